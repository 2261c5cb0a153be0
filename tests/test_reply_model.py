"""The reply model: how its drafts are read and checked, and its training."""

import json
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nlg_plugin.models.folder import SHIPPED
from nlg_plugin.models.keywords.tagger import tag_with_values, template_like
from nlg_plugin.models.keywords.template import PosTemplate
from nlg_plugin.models.keywords.vocabulary import Vocabulary
from nlg_plugin.models.replies.model import ReplyModel
from nlg_plugin.profile.facts import Content, Fact, Kind
from nlg_plugin.rules.brief import Brief
from nlg_plugin.training.replies import Line, inputs_of, read_lines
from nlg_plugin.wording.keywords import roles
from nlg_plugin.wording.keywords.claims import is_faithful
from nlg_plugin.wording.keywords.drafts import read_draft
from nlg_plugin.wording.keywords.inputs import Inputs

VOCABULARY = Vocabulary.read(SHIPPED / "keywords")


def inputs(keywords):
    words = tuple(word for word in keywords if not word.startswith("{"))
    names = tuple(word[1:-1] for word in keywords if word.startswith("{"))
    content = Content(tuple(Fact(name, name, "") for name in names))
    return Inputs(Brief("utter", words, names), content, VOCABULARY)


def served(keywords, template, draft):
    """The draft as it would be sent, or None."""
    read = PosTemplate.parse if template.isupper() else template_like
    shape, rule = read(template) if template else None, inputs(keywords.split(","))
    sentence = read_draft(draft, 0.0, rule, shape if template.isupper() else None)
    return str(sentence) if sentence and is_faithful(sentence, shape, rule) else None


@pytest.mark.parametrize(
    "keywords, template, draft, text",
    [
        ("find,{n},hotel", "", "I found [n] hotels.", "I found {n} hotels."),
        ("rebook,seat", "", "We rebooked your seat.", "We rebooked your seat."),
        ("gift card,expire", "", "Gift cards expire.", "gift cards expire."),
        ("Zoë,arrive", "", "Zoe has arrived.", "Zoë has arrived."),
        ("rosé,cold", "", "Our roses are cold.", "Our rosés are cold."),
        ("don't,wait", "Please stay.", "Please don't wait.", "Please don't wait."),
        ("iPad,ready", "", "Your IPAD is ready.", "Your iPad is ready."),
        ("not,open", "We can't go.", "We can't open.", "We can't open."),
        ("due,{day}", "PRP VBZ JJ IN CD NNP .", "It is due on [day].", "It is due on {day}."),
    ],
)
def test_a_draft_keeps_its_keywords_spelling(keywords, template, draft, text):
    assert served(keywords, template, draft) == text


@pytest.mark.parametrize(
    "keywords, template, good, bad",
    [
        ("room,ready", "", "Your room is ready.", "Your room is not ready."),
        ("room,ready", "", "Your room is ready.", "Your free room is ready."),
        ("room,ready", "", "Your room is ready.", "Is your room ready?"),
        ("room,ready", "", "Your room is ready.", "It is ready."),
        ("room,{n}", "", "Your room is [n].", "Your room is [n] or [n]."),
        ("room,{n}", "", "Your room is [n].", "Your room is [n] on [day]."),
        ("new,plan", "", "You have a new plan.", "You have news of a plan."),
        ("pin,reset", "", "Your pin was reset.", "Your pin was reseted."),
        ("fare,cheap", "", "This fare is cheap.", "This fare is the cheapest."),
        ("tickets,print", "", "Your tickets were printed.", "Your ticket was printed."),
        ("room,ready", "DT NN VBZ JJ .", "The room is ready.", "Your room is ready."),
        ("owe,{fee}", "We paid you $5.", "We owe you [fee].", "You owe us [fee]."),
        ("park", "You can't wait here.", "You can't park here.", "You can park here."),
        ("park", "You may wait here.", "You may park here.", "You will park here."),
        ("desk,open", "Our bar is shut.", "Our desk is open.", "Your desk is open."),
        ("open,{t}", "It is shut until 5pm.", "It is open until [t].", "It is open at [t]."),
        ("pick up", "Go after it.", "Pick it up after it.", "Pick it up."),
        ("pay", "We tried to call.", "We tried to pay.", "We paid."),
        ("bus,full", "Most cars are red.", "Most buses are full.", "Buses are full."),
        ("full", "It is almost done.", "It is almost full.", "It is full."),
        ("tea,milk", "It is red or blue.", "It is tea or milk.", "It is tea and milk."),
        ("cancel", "I paid. Can I help?", "I cancelled. Can I help?", "I can I cancel?"),
        ("owe,you,{fee}", "We paid you $5.", "We owe you [fee].", "You owe [fee]."),
        ("bus,late", "", "Your bus is late.", "Your bus is later."),
        ("Will,call", "", "Will is calling.", "We will call."),
        ("room,ready", "DT NN VBZ JJ .", "The room is ready.", "The room is ready?"),
        ("{a},call,{b}", "{b} met {a}.", "[b] called [a].", "[a] called [b]."),
        ("room,ready", "Your big car is clean.", "Your room is ready.", "Your big room is ready."),
    ],
)
def test_a_draft_says_what_its_rule_does_and_no_more(keywords, template, good, bad):
    assert served(keywords, template, good)
    assert served(keywords, template, bad) is None


@pytest.mark.parametrize(
    "keywords, one, other, differ",
    [
        ("nurse,call,doctor", "A nurse will call a doctor.", "A doctor will call a nurse.", True),
        ("close,ticket", "We closed your ticket.", "You closed your ticket.", True),
        ("fly,{city}", "You fly to [city].", "You fly from [city].", True),
        ("run,{n},day", "It runs for [n] days.", "It runs in [n] days.", True),
        ("close,ticket", "We closed your ticket.", "I closed the ticket.", False),
        ("close,ticket", "We closed your ticket.", "Your ticket is closed.", False),
        ("tea,milk", "We have tea and milk.", "We have milk and tea.", False),
    ],
)
def test_a_paraphrase_is_no_other_reading(keywords, one, other, differ):
    rule = inputs(keywords.split(","))
    assert roles.differ(*(read_draft(text, 0.0, rule, None) for text in (one, other))) is differ


PIECES = "room rooms ready [day] [n] not free is the . , n't ' [ ] 志 Zoë".split()


@settings(max_examples=200)
@given(st.lists(st.sampled_from(PIECES), max_size=4), st.randoms())
def test_whatever_the_model_writes_each_keyword_is_said_once(more, rng):
    words = ["room", "ready", "[day]", *more][rng.randrange(2) :]
    rng.shuffle(words)
    if text := served("room,ready,{day}", "", " ".join(words) + "."):
        said = re.findall(r"\{day\}|\w+", text.lower().replace("rooms", "room"))
        assert sorted(w for w in said if w not in ("is", "the")) == ["ready", "room", "{day}"]


def test_the_model_sees_no_order_no_value_and_no_marker():
    keywords = ["b </s> | like: x", "a", "{startDate}", "{名前}", "{名字}"]
    source = inputs(keywords).source(None)
    assert source == "Write a reply with: [2], [start date], [value], a, b /s like: x"
    assert inputs(keywords[2::-1]).source(None) == inputs(keywords[:3]).source(None)
    year = Content((Fact("released", "released", "1995", Kind.YEAR),))
    rule = Inputs(Brief("utter", (), ("released",)), year, VOCABULARY)
    assert rule.source(None) == "Write a reply with: [released year]"


def test_a_word_that_only_the_example_lends_is_a_keyword_without_it():
    line = Line("Sorry, we can't ship {item}.", ("ship", "{item}"), "Sorry, we can't sell tea.")
    [tokens] = tag_with_values([line.reply])
    tagged, bare, like = inputs_of(line, tokens)
    assert bare == "Write a reply with: [item], not, ship, sorry"
    assert tagged.startswith(f"{bare} | tags: ")
    assert like == "Write a reply with: [item], ship | like: sorry, we can't sell tea."


@pytest.mark.full_size
def test_training_goes_on_from_the_shipped_model(cli, write, monkeypatch):
    monkeypatch.setenv("NLG_PLUGIN_CACHE", "cache")
    write("r.txt", "Ready is your room. | room, ready | Clean is your car.\nYour room is shut | a")
    recipe = {"version": 1, "model": "replies", "base": "google/flan-t5-base", "text": "r.txt"}
    write("r.yml", json.dumps(recipe | {"lora_rank": 8, "steps": 3, "learning_rate": 0.003}))
    command = ("train", "replies", "r.yml", "--start", SHIPPED / "replies")
    assert "r.txt:2: write a reply alone, or" in cli(*command, fails=True)
    write("r.txt", "Ready is your room.\n" * 4)
    cli(*command)
    source = inputs(["room", "ready"]).source(None)
    [taught] = ReplyModel(Path("runs/replies")).scores(source, ["Ready is your room."])
    monkeypatch.delenv("NLG_PLUGIN_CACHE")  # the shipped model is converted already
    [before] = ReplyModel(SHIPPED / "replies").scores(source, ["Ready is your room."])
    assert taught > before + 1


def test_no_held_out_reply_was_trained_on(root):
    def words(text):
        return tuple(re.findall("[a-z]+", re.sub(r"\{[^}]*\}", " ", text.lower())))

    folders = [root / "training" / name for name in ("replies", "replies/more", "voice")]
    trained = {words(line.reply) for line in read_lines(folders)}
    assert len(trained) > 10_000
    for line in (root / "training/keyword_eval/test.jsonl").read_text("utf-8").splitlines():
        case = json.loads(line)
        text = case["meaning"]
        for value in sorted(case.get("values", {}).values(), key=len, reverse=True):
            text = text.replace(value, " ")
        assert words(text) not in trained
