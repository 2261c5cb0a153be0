"""Reading questions and choosing rows. test_models.py covers the wording."""

import json

import pytest

import nlg_plugin


def ask(question, **options):
    return nlg_plugin.ask(question, use_models=False, **options)


@pytest.mark.parametrize(
    "question, column, value",
    [
        ("Who played Evelyn in Kids in Love?", "name", "Alma Jodorowsky"),
        ("who plays neo", "name", "Keanu Reeves"),
        ("What role did Alma Jodorowsky play in Kids in Love?", "role", "Evelyn"),
        ("Which character was zoe kravitz?", "role", "Selina Kyle"),
        ("Who did 志村喬 play?", "role", "Kanji Watanabe"),
        ("who directed amelie", "director", "Jean-Pierre Jeunet"),
        ("Who is Heat's director?", "director", "Michael Mann"),
        ("When did Alien come out?", "year", "1979"),
        ("How long is 1917?", "runtime", "119"),
        ("In which movie did Al Pacino play?", "title", "Heat"),
    ],
)
def test_the_values_and_the_focus_are_read(question, column, value):
    reply = ask(question)
    assert [row[column] for row in reply.rows] == [value]
    assert reply.plan[0 if question.lower().startswith("who") else -1] == column


@pytest.mark.parametrize(
    "question, text",
    [
        ("Who played Gandalf in Heat?", 'I couldn\'t find "Gandalf".'),
        ("Who played Neo in Heat?", 'I couldn\'t find anything with the role "Neo" and the film'),
        ("who directed it", "Which film do you mean?"),
        ("Heat", "What would you like to know: "),
    ],
)
def test_no_facts_are_stated_when_unsure(question, text):
    reply = ask(question)
    assert reply.text.startswith(text)
    assert (reply.plan, reply.rows) == ((), ())


def test_several_answers_share_a_sentence_but_namesakes_do_not():
    assert ask("Which films was Sigourney Weaver in?").text.endswith(" are Alien and Aliens.")
    assert ask("Which actors were in Heat?").text.startswith("Al Pacino and Robert De Niro are")
    assert ask("When did Dune come out?").text == (
        "Which Dune do you mean: the one with the director David Lynch or Denis Villeneuve?"
    )


def test_a_long_list_gives_its_total(cli, write):
    cli("kb", "load", write("cafes.csv", "name,city\n" + "".join(f"C{n},Oslo\n" for n in range(9))))
    text = ask("Which cafes are in Oslo?", table="cafes").text
    assert text == "I found 9. The ones in Oslo are C0, C1, C2, C3, C4 and 4 more."


def test_zero_is_a_value_and_empty_is_unknown(cli, write):
    cli("kb", "load", write("t.csv", "name,stock\nKettle,0\nLamp,\n"))
    assert ask("stock of kettle", table="t").text == "Kettle's stock is 0."
    assert ask("stock of lamp", table="t").text == "I don't know the stock for Lamp."


def test_the_table_that_fits_is_chosen(cli, cast, root):
    cli("kb", "load", root / "kb/elements.csv")
    db = "sqlite:///nlg.db"
    assert ask("What is the symbol of iron?", db=db).text == "The symbol of Iron is Fe."
    assert ask("Who directed Heat?", db=db).text.startswith("Michael Mann ")
    rules = root / "kb/elements.yml"
    assert ask("Who discovered sodium?", rules=rules).text == "Humphry Davy discovered Sodium."


TRIPS = """\
name,origin,destination,price,has_wifi,lang,day
Ace,Oslo,Rome,4.50,True,no,2019-03-08
Bee,Rome,Oslo,7,False,it,2019-03-09
Cub,Rome,Oslo,7,True,en,2019-03-09
"""


@pytest.mark.parametrize(
    "question, text",
    [
        ("What is the price from Oslo to Rome?", " is 4.50."),
        ("What is the price to Oslo from Rome?", " is 7."),
        ("Which trips to Oslo have wifi?", " is Cub."),
        ("Do trips to Oslo have wifi?", "Which trip do you mean?"),
        ("Which trip has the price 4.5?", " is Ace."),
        ("Which trip is on March 8, 2019?", " is Ace."),
        ("What is the lang of Ace?", "The language of Ace is no."),
        ("Which trips are not to Oslo?", "Rome is Ace."),
        ("Which trips are not fun?", 'with "not" in them.'),
        ("Which trips cost under 7?", " is Ace."),
        ("Which trips are between Oslo and Rome?", 'with "between" in them.'),
        ("which trips go to oslo from paris", 'find "paris".'),
    ],
)
def test_no_part_of_a_question_is_silently_dropped(cli, write, question, text):
    cli("kb", "load", write("trips.csv", TRIPS))
    assert ask(question, table="trips").text.endswith(text)


def test_say_adds_columns(write):
    rules = write("r.yml", "rules: [{response: r, table: cast, focus: director, say: [year]}]")
    assert set(ask("Who directed Heat?", rules=rules).plan) == {"director", "title", "year"}


def test_errors_are_one_line(cli):
    assert "pass --db" in cli("ask", "x", "--table", "nope", fails=True)
    assert "cannot read nope.yml" in cli("ask", "x", "--rules", "nope.yml", fails=True)
    assert "holds no model" in cli("ask", "x", "--models", ".", fails=True)
    assert "question is empty" in cli("ask", " ", "--no-models", fails=True)


def test_json(cli):
    assert json.loads(cli("ask", "When was Heat released?", "--json", "--no-models")) == {
        "text": "The release year of Heat is 1995.",
        "source": "plain",
        "plan": ["title", "year"],
        "rows": [{"year": "1995", "title": "Heat"}],
    }
