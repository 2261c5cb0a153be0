"""Replies fitted to their channel. `test_real_channels` sends them through Rasa's own classes."""

import re

import pytest
from bots import bot_with
from channel_bot import YEARS, bot_on
from hypothesis import given
from hypothesis import strategies as st

from nlg_plugin.rasa.channels.cutting import cut
from nlg_plugin.rasa.channels.limits import LIMITS, length
from nlg_plugin.rasa.channels.markup import escaped, escaped_within


def director(reply):
    assert reply["nlg"]["source"] == "plain"
    [row] = reply["nlg"]["rows"]
    return row["director"]


@pytest.mark.parametrize(
    ("movie", "year", "name"),
    [("Dune", "1984", "David Lynch"), ("Преступление и наказание", "2007", "Dmitry Svetozarov")],
)
def test_telegrams_payloads_fit_and_an_old_one_still_works(cli, movie, year, name):
    bot = bot_on("telegram", cli)
    asking = bot.say(f"who directed {movie}", "utter_director", movie=movie)
    assert [len(button["payload"].encode()) <= 64 for button in asking["buttons"]] == [True] * 2
    bot.say("who directed Hamlet", "utter_director", movie="Hamlet")
    assert director(bot.click(asking, year, "utter_director")) == name


def test_a_button_that_the_tracker_has_lost_picks_no_other_row(cli):
    bot = bot_on("telegram", cli)
    asking = bot.say("who directed Dune", "utter_director", movie="Dune")
    bot.events.clear()
    bot.say("who directed Epic", "utter_director", movie="Epic")
    reply = bot.click(asking, "1984", "utter_director")
    assert reply["text"] == "Sorry, that button is too old. Please ask again."
    assert reply["nlg"]["source"] == "plain"


def test_an_intent_too_long_for_any_payload_gives_a_list(cli):
    bot = bot_on("telegram", cli)
    bot.intent = "ask_" + "very_" * 10 + "long"
    assert "buttons" not in bot.say("who directed Dune", "utter_any", movie="Dune")
    assert director(bot.say("2", "utter_any")) == "Denis Villeneuve"


@pytest.mark.parametrize("channel", ["slack", "facebook", "twilio"])
@pytest.mark.parametrize("typed", ["3", "3.", "number 3", "1992", "the third one"])
def test_too_many_choices_are_listed_and_can_be_typed(cli, channel, typed):
    bot = bot_on(channel, cli)
    asking = bot.say("who directed Hamlet", "utter_director", movie="Hamlet")
    listed = [f"{at}. {year}" for at, year in enumerate(YEARS, 1)]
    assert "buttons" not in asking
    assert asking["text"].splitlines()[1:] == [*listed, "Reply with a number."]
    assert director(bot.say(typed, "utter_director")) == "Director 1992"


@pytest.mark.parametrize(
    ("intent", "response"), [("nlu_fallback", "utter_default"), ("ask_year", "utter_year")]
)
def test_a_number_answers_the_question_that_was_asked_whatever_nlu_made_of_it(
    cli, intent, response
):
    bot = bot_on("twilio", cli)
    bot.say("who directed Dune", "utter_director", movie="Dune")
    bot.intent = intent
    assert director(bot.say("2", response)) == "Denis Villeneuve"


def test_a_number_answers_only_the_last_message(cli):
    bot = bot_on("twilio", cli)
    bot.say("who directed Dune", "utter_director", movie="Dune")
    bot.intent = "nlu_fallback"
    for text in ("what?", "2"):
        assert bot.say(text, "utter_default") == {"text": "Pardon?", "nlg": {"source": "domain"}}


def test_a_number_stands_for_the_title_of_a_payload_that_sets_a_slot(cli):
    bot = bot_on("twilio", cli)
    asking = bot.say("who directed Dune", "utter_dated", movie="Dune")
    for option in asking["nlg"]["choices"]["options"]:  # which the tracker holds too
        option[2] = "/SetSlots(movie=Dune)"
    assert director(bot.say("2", "utter_dated")) == "Denis Villeneuve"


def test_options_that_are_small_numbers_get_letters(cli, write):
    cli("kb", "load", write("rooms.csv", "name,floor,phone\nLab,2,111\nLab,1,222\nHall,7,909\n"))
    bot = bot_with(
        "rules: [{response: r, table: rooms, where: {name: n, floor: f}, focus: phone}]",
        "entities: [n, f]",
    )
    bot.channel = "twilio"
    for typed, phone in (("b", "222"), ("2", "111")):
        assert bot.text("phone of Lab", "r", n="Lab").endswith("A. 2\nB. 1\nReply with a letter.")
        record = bot.say(typed, "r")["nlg"]
        assert (record["source"], record["rows"][0]["phone"]) == ("plain", phone)


@pytest.mark.parametrize("channel", ["twilio", "telegram"])
def test_a_kept_choice_reaches_no_other_owners_row(cli, write, channel):
    rows = "name,year,customer,colour\nLong Lamp,2019,ann,red\nLong Lamp,2020,ann,blue\n"
    cli("kb", "load", write("orders.csv", rows))
    bot = bot_with(
        "tables: {orders: {owner: {customer: customer}}}\n"
        "rules: [{response: r, table: orders, where: {name: product, year: year}, focus: colour}]",
        "entities: [product, year]\nslots: {customer: {mappings: [{type: custom}]}}",
    )
    bot.channel = channel
    asking = bot.set_slot("customer", "ann").say("colour", "r", product="Long Lamp")
    assert asking["nlg"]["choices"]
    bot.set_slot("customer", "bob")
    reply = bot.click(asking, "2020", "r") if channel == "telegram" else bot.say("2", "r")
    assert (reply["nlg"]["source"], reply["nlg"]["rows"]) == ("plain", [])
    assert "blue" not in reply["text"]


def test_an_actions_own_buttons_count(cli):
    own = {"buttons": [{"title": "Quit", "payload": "/bye"}] * 2}
    reply = bot_on("facebook", cli).say("who directed Dune", "utter_director", own, movie="Dune")
    assert "buttons" not in reply and reply["text"].endswith("2. 2021\nReply with a number.")


def test_a_rules_buttons_go_whole_or_are_named(cli, caplog):
    bot = bot_on("facebook", cli)
    reply = bot.say("serials", "utter_genre", genre="Serial")
    assert [b["payload"] for b in reply["buttons"]] == [
        f'/ask_plot{{"movie": "Part {n}"}}' for n in "ABC"
    ]
    assert reply["text"].endswith("\nYou can type See Part D.")
    bot.channel = "telegram"
    reply = bot.say("crime films", "utter_genre", genre="Crime")
    assert "buttons" not in reply and reply["nlg"]["source"] == "plain"
    assert "over the channel's 64 bytes" in caplog.text


def test_other_channels_get_the_reply_as_it_is(cli):
    bot = bot_on("collector", cli)
    assert len(bot.say("who directed Hamlet", "utter_director", movie="Hamlet")["buttons"]) == 7
    assert "<!here> & *Sons*" in bot.text("who directed Ping", "utter_director", movie="Ping")


@pytest.mark.parametrize("channel", LIMITS)
def test_a_long_reply_is_cut_at_a_sentence(cli, channel):
    reply = bot_on(channel, cli).say("plot of Epic", "utter_plot", movie="Epic")
    assert LIMITS[channel].text - 30 < len(reply["text"]) <= LIMITS[channel].text
    assert reply["text"].endswith(" walks on. The rest is too long to send here.")
    assert reply["nlg"]["source"] == "plain"


def test_more_goes_on_from_the_rows_that_were_sent(cli):
    bot = bot_on("twilio", cli)
    first = bot.say("serials", "utter_plots", genre="Serial")
    assert "Part C" not in first["text"] and first["nlg"]["source"] == "plain"
    following = bot.say("more", "utter_more")
    assert "Part C" in following["text"]
    assert "Part C" not in [row["title"] for row in first["nlg"]["rows"]]


@pytest.mark.parametrize(
    ("response", "movie", "source", "text"),
    [
        ("utter_director", "<!channel>", "plain", '"&lt;!channel&gt;"'),
        ("utter_director", "Ping", "plain", "&lt;!here&gt; &amp; \u200b*\u200bSons\u200b*\u200b"),
        ("utter_director", "Q&amp;A", "plain", "of Q&amp;A is Sidney Lumet"),
        ("utter_link", "Ping", "template", "*Ping* is by <https://films.example|&lt;!here&gt; "),
        ("utter_link", "<!channel>", "domain", "*No* &lt;!channel&gt; here."),
        ("utter_echo", "<!channel>", "domain", "<@U1> will look for *&lt;!channel&gt;*."),
    ],
)
def test_slack_reads_only_the_developers_markup(cli, response, movie, source, text):
    reply = bot_on("slack", cli).set_slot("agent", "<@U1>").say(movie, response, movie=movie)
    assert text in reply["text"] and reply["nlg"]["source"] == source


_TEXTS = st.lists(st.sampled_from([*"<>&*|!. aB😀", "&lt;", ": <", "|site>"])).map("".join)


@given(_TEXTS, _TEXTS)
def test_no_value_opens_or_closes_a_tag(one, other):
    sent = escaped_within(f"{one}: <{other}|site>", ["{one}: <{other}|site>"])
    whole = escaped(f"{one}: <{other}|site>")
    assert sent in (whole, f"{escaped(one)}: <{escaped(other)}|site>")
    assert not re.search("[<>]", whole)


@given(_TEXTS, st.integers(8, 30))
def test_a_cut_text_fits_and_begins_as_it_did(text, most):
    said = cut(text, most, "Cut.")
    assert length(said) <= most
    assert said == text or text.startswith(said.removesuffix(" Cut.").removesuffix("…"))
