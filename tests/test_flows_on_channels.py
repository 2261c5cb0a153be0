"""Flows together with a channel's limits, Slack's markup, Duckling and entity groups."""

import pytest
from bots import bot_with
from channel_bot import FILMS, YEARS
from pro import Flows, frame
from test_duckling import SHOWS, at, duckling, grouped, initials, of, span

RULES = """rules:
  - {flow: director, response: utter_kb, table: films, where: {title: movie}, focus: director}
  - {flow: year, response: utter_kb, table: films, where: {title: movie}, focus: year}
  - {flow: plot, response: utter_plot, table: films, where: {title: movie}, focus: plot}
  - {flow: both, response: utter_kb, table: films, where: {title: city, genre: kind},
     focus: director}
  - {flow: anything, response: utter_kb, tables: [films, shows]}
  - {flow: price, response: utter_kb, table: shows, where: {price: wish}, focus: name}
  - {flow: day, response: utter_kb, table: shows, where: {day: wish}, focus: name}
  - {flow: pairs, response: utter_kb, table: shows, where: {city: city, kind: kind}, focus: name}
  - {flow: except, response: utter_kb, table: shows, where: {seats: {not: {slot: agent}}},
     focus: name}
"""
DOMAIN = """
slots:
  movie: {type: text, mappings: [{type: from_llm}]}
  wish: {type: any, mappings: [{type: from_entity, entity: value}]}
  city: {type: any, mappings: [{type: from_entity, entity: city}]}
  kind: {type: any, mappings: [{type: from_entity, entity: kind}]}
  agent: {type: any, mappings: [{type: controlled}]}
responses:
  utter_echo:
    - text: "{{ agent }} *{{ movie }}* {{ slots.movie }} {{ context.corrected.movie }} {{ note }}"
      custom: {raw: "{{ slots.movie }}"}
      metadata: {template: jinja}
  utter_agent: [{text: "Ask {agent}."}]
"""
CRIME = "Преступление и наказание"
either_slot = pytest.mark.parametrize("slots", [("nlg_choice",), ()], ids=["nlg_choice", "own"])


@pytest.fixture
def bot(cli, write):
    cli("kb", "load", write("films.csv", FILMS))
    cli("kb", "load", write("shows.csv", SHOWS))

    def start(channel, *slots):
        pipeline = bot_with(RULES, DOMAIN).pipelines[0].pipeline
        talk = Flows(pipeline, "movie", "wish", "city", "kind", "agent", *slots)
        talk.channel = channel
        return talk

    return start


def director(reply):
    assert reply["nlg"]["source"] == "plain"
    [row] = reply["nlg"]["rows"]
    assert row["director"] in reply["text"]
    return row["director"]


@either_slot
def test_a_flows_choice_fits_telegram(bot, slots):
    talk = bot("telegram", *slots)
    asking = talk.hear(f"who directed {CRIME}", "director", movie=CRIME).utter()
    assert [len(button["payload"].encode()) <= 64 for button in asking["buttons"]] == [True] * 2
    assert director(talk.click(asking, "2007").utter()) == "Dmitry Svetozarov"


def test_an_intents_shortened_payload_is_answered_in_its_flow(bot):
    talk = bot("telegram")
    asking = talk.hear(f"who directed {CRIME}", "director", intent="ask", movie=CRIME).utter()
    payload = asking["buttons"][1]["payload"]
    assert len(payload.encode()) <= 64
    assert director(talk.hear(payload, "director", intent="ask").utter()) == "Dmitry Svetozarov"


@either_slot
@pytest.mark.parametrize("channel", ["slack", "facebook", "twilio"])
@pytest.mark.parametrize("typed", ["3", "number 3", "1992", "the third one"])
def test_a_flows_choices_can_be_typed_from_a_list(bot, slots, channel, typed):
    talk = bot(channel, *slots)
    asking = talk.hear("who directed Hamlet", "director", movie="Hamlet").utter()
    assert "buttons" not in asking and "\n3. 1992\n" in asking["text"]
    assert len(asking["nlg"]["flow_choices"]) == len(YEARS)
    filled = {slots[0] if slots else "movie": typed}
    assert director(talk.hear(typed, **filled).utter()) == "Director 1992"


@pytest.mark.parametrize(("flow", "response"), [("year", "utter_kb"), ("plot", "utter_plot")])
def test_a_number_answers_the_flow_that_asked_whichever_it_starts(bot, flow, response):
    talk = bot("twilio")
    talk.hear("who directed Dune", "director", movie="Dune").utter()
    assert director(talk.hear("2", flow).utter(response)) == "Denis Villeneuve"


def test_jinja_echoes_no_markup_on_slack(bot):
    talk = bot("slack").act(agent="<@U1>").hear("<!channel>", "year", movie="<!channel>")
    talk.stack.append(frame("pattern_correction", corrected={"movie": "<!channel>"}))
    assert talk.utter("utter_echo", note="<!channel>") == {
        "text": "<@U1> *&lt;!channel&gt;* &lt;!channel&gt; &lt;!channel&gt; &lt;!channel&gt;",
        "custom": {"raw": "<!channel>"},
        "metadata": {"template": "jinja"},
        "nlg": {"source": "domain"},
    }


def test_what_a_command_put_in_a_controlled_slot_is_no_markup(bot):
    talk = bot("slack").hear("/SetSlots(agent=<!here>)", "year", agent="<!here>").hear("yes")
    reply = talk.utter("utter_agent")
    assert reply == {"text": "Ask &lt;!here&gt;.", "nlg": {"source": "domain"}}


def test_slacks_own_escapes_are_taken_out_of_a_collected_slot(bot):
    talk = bot("slack").hear("who directed Q&amp;A", "director", movie="Q&amp;A")
    assert director(talk.hear("yes").utter()) == "Sidney Lumet"


@pytest.mark.parametrize(
    ("flow", "words", "details", "found"),
    [
        ("price", "[between $20 and $30]", span(of(20), of(30)), "BC"),
        ("price", "[under $30]", span(None, of(30)), "AB"),
        ("price", "[under 30 euros]", span(None, of(30, "EUR")), ""),
        ("day", "[in March]", at("2019-03", "month"), "ABC"),
    ],
)
def test_a_flow_collects_a_range(bot, flow, words, details, found):
    text, entity = duckling(words, details)
    talk = bot(None).hear("find a show", flow)
    reply = talk.hear(text, by="NLU", entities=[entity], wish=entity["value"]).hear("yes").utter()
    assert initials(reply) == found
    assert found or reply["text"].startswith("Sorry, I can't compare the price")


def test_a_command_does_not_lift_a_range_that_binds(bot):
    talk = bot(None).act(agent={"from": 20}).hear("shows", "except")
    assert initials(talk.utter()) == "A"
    assert initials(talk.hear("/SetSlots(agent=1)", agent="1").utter()) == "A"


def test_a_group_borrows_no_slot_that_a_command_set(bot):
    text = "opera in Oslo and all in Rome"
    entities = grouped(text, ("opera", "Oslo"), (None, "Rome"))
    talk = bot(None).hear(text, "pairs", "NLU", entities=entities, kind="opera", city="Rome")
    assert initials(talk.utter()) == "ACG"


def test_each_groups_choices_can_be_clicked(bot):
    text = f"the Fantasy Dune and the Crime {CRIME}"
    entities = grouped(text, ("Fantasy", "Dune"), ("Crime", CRIME))
    talk = bot("telegram", "nlg_choice").hear(text, "both", entities=entities)
    assert director(talk.click(talk.utter(), "2007").utter()) == "Dmitry Svetozarov"


def test_a_rule_with_tables_matches_a_flow(bot):
    talk = bot(None).hear("who is the director of Epic", "anything")
    assert director(talk.utter()) == "Chris Wedge"
    assert talk.hear("who is the director of Epic", "other").utter() == {}
