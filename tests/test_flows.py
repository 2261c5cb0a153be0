"""Conversations under Rasa Pro's flows."""

import json
import subprocess
from pathlib import Path

import pytest
from bots import bot_with
from hypothesis import given, settings
from hypothesis import strategies as st
from pro import Flows, frame

from nlg_plugin.assembly import build_pipeline, open_knowledge
from nlg_plugin.dialogue import set_slots
from nlg_plugin.dialogue.history import MOST_EVENTS
from nlg_plugin.rules.yaml_file import read_yaml

LONG = "Crouching Tiger, Hidden Dragon (卧虎藏龙) = the director's own long cut"
OTHERS = "Big Cube Drive Elf Fargo Gravity Hook Jaws Klute Memento Network Psycho".split()
FILMS = f"""title,year,director,chain
Alien,1979,Ridley Scott,north
Heat,1995,Michael Mann,south
Dune,1984,David Lynch,north
Dune,2021,Denis Villeneuve,south
"{LONG}",2000,Ang Lee,north
"{LONG}",2016,Yuen Woo-ping,north
""" + "".join(f"{title},1990,{title}son,south\n" for title in OTHERS)
RULES = """rules:
  - {flow: year, response: utter_kb, table: films, where: {title: movie}, focus: year}
  - {flow: [director, crew], response: utter_kb, table: films, where: {title: movie},
     focus: director}
  - {flow: stock, response: utter_kb, table: films, where: {chain: branch}, focus: title,
     buttons: [{title: "{title}", payload: "/SetSlots(movie={title})"}]}
  - {flow: open, response: utter_kb, table: films, where: {title: movie}}
"""
DOMAIN = """slots:
  movie: {type: text, mappings: [{type: from_llm}]}
  branch: {type: text, mappings: [{type: controlled}]}
"""
OWNED = "tables: {films: {owner: {chain: branch}}}\n" + RULES
either_way = pytest.mark.parametrize("domain", [DOMAIN, None], ids=["domain", "no domain"])


@pytest.fixture
def bot(cli, write):
    cli("kb", "load", write("films.csv", FILMS))

    def start(*slots, rules=RULES, domain=DOMAIN):
        pipeline = bot_with(rules, domain, "sqlite:///nlg.db").pipelines[0].pipeline
        return Flows(pipeline, "movie", "branch", *slots)

    return start


def told(reply, column="director"):
    assert reply["nlg"]["source"] == "plain"
    cells = [row[column] for row in reply["nlg"].get("rows", ())]
    assert all(cell in reply["text"] for cell in cells)
    return cells


def which_dune(talk, name="Dune"):
    asking = talk.hear(f"who directed {name}", "director", movie=name).utter()
    assert asking["text"].startswith("Which ") and told(asking) == []
    return asking


@either_way
@pytest.mark.parametrize("by", ["LLM", "CommandPayloadReader", "NLU"])
@pytest.mark.parametrize("last", ["yes, not Alien", "Alien is next", "thanks Bob", "yes"])
def test_a_slot_that_a_flow_collected_is_kept(bot, domain, by, last):
    talk = bot("sure", domain=domain).hear("who directed it", "director")
    talk.hear("the one with De Niro", by=by, movie="heat").hear(last, sure=True)
    assert told(talk.utter()) == ["Michael Mann"]


def test_what_an_earlier_flow_left_yields_to_a_new_question(bot):
    talk = bot().hear("who directed Heat", "director", movie="Heat")
    assert told(talk.hear("when was Alien made", "year").utter(), "year") == ["1979"]


def test_a_rule_matches_the_running_flow_or_its_caller(bot):
    talk = bot().hear("Heat", "year", movie="Heat")
    assert told(talk.utter(), "year") == ["1995"]
    for above in (frame("crew", "interrupt"), frame("director", "link")):
        talk.stack = [frame("year"), above, frame("pattern_collect_information")]
        assert told(talk.utter(), "title") == ["Heat"] and "Mann" in talk.utter()["text"]
    talk.stack = [frame("crew"), frame("child", "call")]
    assert told(talk.utter()) == ["Michael Mann"]
    for stack in ([frame("crew"), frame("other", "interrupt")], [], "?", [1, {"flow_id": []}]):
        talk.stack = stack
        assert talk.utter() == {}


@either_way
@pytest.mark.parametrize("slots", [("nlg_choice",), ()], ids=["nlg_choice", "own slot"])
@pytest.mark.parametrize(
    ("name", "year", "director"),
    [
        ("Dune", "1984", "David Lynch"),
        ("Dune", "2021", "Denis Villeneuve"),
        (LONG, "2016", "Yuen Woo-ping"),
    ],
)
def test_a_click_sets_a_slot_and_is_answered(bot, domain, slots, name, year, director):
    talk = bot(*slots, domain=domain)
    assert told(talk.click(which_dune(talk, name), year).utter()) == [director]


def test_an_older_button_still_means_its_own_row(bot):
    talk = bot("nlg_choice")
    older = which_dune(talk)
    which_dune(talk, LONG)
    assert told(talk.click(older, "1984").utter()) == ["David Lynch"]


@pytest.mark.parametrize(
    ("text", "slots", "director"),
    [
        ("2021", {}, "Denis Villeneuve"),
        ("1984", {"movie": "1984"}, "David Lynch"),
        ("Dune (2021)", {"movie": "Dune (2021)"}, "Denis Villeneuve"),
        ("the one from 1984, please", {"nlg_choice": "x"}, "David Lynch"),
        ("the second one", {}, "Denis Villeneuve"),
        ("not 1984", {"nlg_choice": "2021"}, "Denis Villeneuve"),
        ("no, Heat", {"movie": "Heat"}, "Michael Mann"),
        ("not 1984", {}, None),
        ("1984 or 2021", {}, None),
        ("the third one", {}, None),
        ("who directed 1984", {"movie": "1984"}, None),
    ],
)
def test_a_typed_choice(bot, text, slots, director):
    talk = bot("nlg_choice")
    which_dune(talk)
    assert told(talk.hear(text, **slots).utter()) == ([director] if director else [])


@pytest.mark.parametrize("slots", [("nlg_choice",), ()], ids=["nlg_choice", "own slot"])
def test_choosing_a_column_and_then_a_namesake(bot, slots):
    talk = bot(*slots).hear("I have a question", "open")
    asking = talk.hear("Dune", movie="Dune").utter()
    asking = talk.click(asking, "director").utter()
    assert told(talk.click(asking, "2021").utter()) == ["Denis Villeneuve"]


def test_a_flow_that_an_intent_started_gets_that_intent_again(bot):
    asking = bot().hear("who directed Dune", "director", intent="ask", movie="Dune").utter()
    assert told(asking) == [] and all(b["payload"].startswith("/ask") for b in asking["buttons"])


def test_a_cell_in_a_rules_button_cannot_end_the_value(bot):
    talk = bot().act(branch="north")
    reply = talk.hear("what is in stock", "stock").utter()
    [payload] = [b["payload"] for b in reply["buttons"] if b["title"] == LONG]
    [value] = set_slots.values_in(payload)
    assert value == "Crouching Tiger Hidden Dragon 卧虎藏龙 the director's own long cut"
    assert LONG in talk.hear(payload, "year", movie=value).utter()["text"]


@either_way
@pytest.mark.parametrize("by", ["LLM", "CommandPayloadReader"])
def test_a_command_never_sets_an_owner_or_replaces_a_binding_value(bot, domain, by):
    claim = {"by": by, "branch": "south", "movie": "Heat"}
    talk = bot(rules=OWNED, domain=domain).hear("/SetSlots(branch=south)", "director", **claim)
    assert "sign in" in talk.utter()["text"]
    talk.events += [{"event": "action", "name": "action_session_start"}]
    talk.events += [
        {"event": "session_started"},
        {"event": "slot", "name": "branch", "value": "south"},
    ]
    assert "sign in" in talk.hear("Heat", "director", movie="Heat").utter()["text"]
    assert told(talk.act(branch="north").hear("south", **claim).utter()) == []
    assert told(talk.hear("Alien", movie="Alien").utter()) == ["Ridley Scott"]
    talk = bot(domain=domain).act(branch="north").hear("south", "stock", **claim)
    assert {*told(talk.utter(), "chain")} == {"north"}


def new_session(talk, keeps_events, by=None):
    """Rasa sets each slot again, and a tracker store then hands it only the last session."""
    carried = [{**event, "filled_by": by} for event in talk.events if event["event"] == "slot"]
    start = [{"event": "action", "name": "action_session_start"}, {"event": "session_started"}]
    talk.events = [*(talk.events if keeps_events else ()), *start, *carried]
    return talk


def stock(talk):
    return told(talk.hear("what is in stock", "stock").utter(), "title")


COLLECTING = DOMAIN + "flows: {move: {steps: [{collect: branch}]}}"
any_domain = pytest.mark.parametrize(
    "domain", [COLLECTING, DOMAIN, None], ids=["flows", "no flows", "no domain"]
)


@any_domain
@pytest.mark.parametrize("keeps_events", [True, False])
@pytest.mark.parametrize("by", ["LLM", "CommandPayloadReader", "NLU", None])
def test_a_commands_value_is_no_owner_in_any_later_turn_or_session(bot, domain, keeps_events, by):
    talk = bot(rules=OWNED, domain=domain).hear("/SetSlots(branch=south)", by=by, branch="south")
    assert not any(stock(talk) for _ in range(30))
    for _ in range(2):
        assert stock(new_session(talk, keeps_events)) == []
    assert "Alien" in stock(talk.act(branch="north"))


@any_domain
@pytest.mark.parametrize("rules", [OWNED, RULES], ids=["owner", "binding"])
@pytest.mark.parametrize("lost", ["session", "oldest events"])
def test_a_value_binds_only_if_code_is_seen_to_set_it(bot, rules, domain, lost):
    talk = bot(rules=rules, domain=domain).hear("/SetSlots(branch=south)", branch="south")
    if lost == "session":
        new_session(talk, keeps_events=False)
    else:
        talk.events += [{"event": "action", "name": "action_listen"}] * MOST_EVENTS
    assert stock(talk) == []
    assert "Alien" in stock(talk.act(branch="north"))


@any_domain
def test_an_undone_sign_in_does_not_vouch_for_a_commands_value(bot, domain):
    talk = bot(rules=OWNED, domain=domain).hear("south", branch="south")
    carried = [{"event": "session_started"}, {**talk.events[-1], "filled_by": None}]
    talk.hear("sign me in").act(branch="north").events += [{"event": "rewind"}, *carried]
    talk.slots["branch"] = "south"
    assert stock(talk) == []


@any_domain
@pytest.mark.parametrize("way", ["correction", "agent", "intent", "own session start"])
def test_a_commands_value_is_known_where_the_event_does_not_say_so(bot, domain, way):
    talk = bot(rules=OWNED, domain=domain).hear("I meant South")
    if way == "correction":
        corrected = [{"name": "branch", "value": "South"}]
        talk.message["commands"] = [{"command": "correct slot", "corrected_slots": corrected}]
        talk.act(branch="south").events[-2]["name"] = "action_correct_flow_slot"
    elif way == "agent":
        talk.events.append({"event": "agent_started"})
        talk.act(branch="south")
    elif way == "intent":
        talk.hear("the other one", branch="south").message["commands"] = []
    else:
        new_session(talk.hear("south", branch="south"), keeps_events=True, by="CUSTOM")
    first = next(event for event in talk.events if event["event"] == "slot")
    first["filled_by"] = "NLU" if way == "intent" else None
    assert stock(talk) == []


@any_domain
def test_what_code_is_seen_to_set_binds_in_a_new_session(bot, domain):
    talk = bot(rules=OWNED, domain=domain).act(branch="north")
    assert "Alien" in stock(new_session(talk, keeps_events=True))
    assert "Alien" in stock(new_session(talk, keeps_events=False, by="CUSTOM"))
    assert "Alien" in stock(talk.hear("/SetSlots(branch=south)", branch="south"))
    talk.events, talk.slots["branch"] = [{"event": "session_started"}], "north"  # its initial value
    assert "Alien" in stock(talk)


@pytest.mark.parametrize("keeps_events", [True, False])
def test_without_a_domain_an_entity_is_no_owner_in_a_new_session(bot, keeps_events):
    talk = bot_with(OWNED.replace("flow: stock, ", ""), None, "sqlite:///nlg.db")
    talk.parsed("south", "utter_kb", [{"entity": "branch", "value": "south"}], branch="south")
    carried = {"event": "slot", "name": "branch", "value": "south"}
    talk.events = [*(talk.events if keeps_events else ()), {"event": "session_started"}, carried]
    reply = talk.say("what is in stock")
    assert told(reply, "title") == [] and "sign in" in reply["text"]


@either_way
@pytest.mark.parametrize("action", ["action_run_slot_rejections", "validate_branch"])
def test_a_commands_value_is_still_the_users_once_it_is_validated(bot, domain, action):
    talk = bot(rules=OWNED, domain=domain).hear("South", "stock", branch="South")
    talk.act(branch="south").events[-2]["name"] = action
    reply = talk.utter()
    assert told(reply, "title") == [] and "sign in" in reply["text"]


def test_a_choice_from_the_tracker_grants_nothing(bot):
    talk = bot("nlg_choice", rules=OWNED).act(branch="north")
    which_dune(talk, LONG)
    altered = [["2016", {"title": "Heat", "chain": "south"}, "chain"], 5, ["x", [], None]]
    talk.events[-1]["metadata"]["nlg"]["flow_choices"] = altered
    reply = talk.hear("2016").utter()
    assert told(reply) == [] and "Mann" not in json.dumps(reply)


@settings(derandomize=True)
@given(st.lists(st.text(), max_size=3))
def test_any_choice_fits_a_payload_and_comes_back_whole(parts):
    value = set_slots.value_for("nlg_choice", parts)
    payload = set_slots.payload("nlg_choice", value)
    assert len(payload.encode()) <= 64 and set_slots.values_in(payload) == [value]
    assert value != set_slots.value_for("nlg_choice", [*parts, "x" * 60])


def test_check_knows_the_flows(bot, cli, write):
    write("rules.yml", OWNED.replace("flow: year", "flow: yeer"))
    write("domain.yml", DOMAIN + "actions: [utter_kb]")
    write("flows.yml", "flows: {year: {steps: [{collect: branch}]}}")
    with pytest.raises(AssertionError) as failure:
        cli("check", "--rules", "rules.yml", "--domain", "domain.yml", "--domain", "flows.yml")
    assert "no flow 'yeer'; did you mean 'year'" in str(failure.value)
    assert "is collected by the flow 'year', so a payload can set it" in str(failure.value)


@pytest.fixture
def project(cli, write):
    assert "--domain ." in cli("init", write("films.csv", FILMS), "--calm")
    pipeline = build_pipeline(
        open_knowledge(None, Path("nlg_rules.yml")), domain=Path(), use_models=False
    )
    return Flows(pipeline, *pipeline.domain.declared.slots)


def test_init_calm_writes_a_flow_that_waits_for_a_choice(project, cli):
    assert "valid" in cli("check", "--rules", "nlg_rules.yml", "--domain", ".")
    assert not Path("data/nlu.yml").exists()
    answer, asked = read_yaml(Path("data/flows.yml")).value["flows"]["ask_table"]["steps"]
    [waiting] = asked["next"][0]["then"]
    assert (waiting["collect"], waiting["next"]) == ("nlg_choice", answer["id"])
    for choose in (project.click, lambda _, text: project.hear(text)):
        asking = project.hear("who is the director of Dune", "ask_table").utter(answer["action"])
        assert told(choose(asking, "1984").utter(answer["action"])) == ["David Lynch"]
    assert project.hear("hi", "greet").utter("utter_greet")["nlg"]["source"] == "domain"
    assert "nothing is overwritten" in cli("init", "films.csv", "--calm", fails=True)


RUN_ACTION = """
import json, sys
from rasa_sdk import Tracker
from rasa_sdk.executor import CollectingDispatcher
from actions.asking_back import AskChoice, NoteAskingBack
for events in json.load(sys.stdin):
    tracker = Tracker.from_dict({"sender_id": "a", "events": events})
    AskChoice().run(dispatcher := CollectingDispatcher(), tracker, {})
    print(NoteAskingBack().run(None, tracker, {})[0]["value"], len(dispatcher.messages))
"""


@pytest.mark.rasa
def test_the_projects_action_tells_when_the_reply_asked_back(project, root):
    environment = root / "examples/film_bot/.venv-rasa"
    if not (environment / ".ready").exists():
        subprocess.run([root / "scripts/rasa", "--version"], check=True)
    trackers = [[]]
    for film in ("Dune", "Heat"):
        project.hear(f"who is the director of {film}", "ask_table").utter("utter_answer")
        trackers.append(list(project.events))
    command = [environment / "bin/python", "-c", RUN_ACTION]
    printed = subprocess.check_output(command, input=json.dumps(trackers), text=True)
    assert printed.splitlines() == ["False 1", "True 0", "False 1"]
