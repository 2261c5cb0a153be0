"""Matching, asking back and context, over several turns. The wording is plain, so it is exact."""

import json

import pytest
from conversation import Conversation, InProcess

from nlg_plugin.assembly import build_pipeline, open_knowledge

FILMS = """\
title,year,director,genre,rating,oscars,released
Alien,1979,Ridley Scott,Horror,8.5,1,1979-05-25
Aliens,1986,James Cameron,Action,8.4,2,1986-07-18
Heat,1995,Michael Mann,Action,8.3,0,1995-12-15
Dune,1984,David Lynch,Fantasy,6.3,0,1984-12-14
Dune,2021,Denis Villeneuve,Fantasy,8.0,6,2021-10-22
Apollo 13,1995,Ron Howard,Drama,7.7,2,1995-06-30
The Godfather Part II,1974,Francis Ford Coppola,Drama,9.0,6,1974-12-20
The Matrix,1999,The Wachowskis,Action,8.7,4,1999-03-31
Speed,1994,Jan de Bont,Action,7.3,2,1994-06-10
Ronin,1998,John Frankenheimer,Action,7.2,NA,1998-09-25
Taken,2008,Pierre Morel,Action,10,0,2008-02-27
Token,2010,,Action,NA,0,2010-01-01
Amélie,2001,Jean-Pierre Jeunet,Comedy,8.3,0,2001-04-25
"Say ""Hi"" {x}",2003,Ann Lee,Short,5,0,2003-01-01
"""
RULES = """
tables: {films: {unknown: NA}}
rules:
  - {response: utter_director, table: films, where: {title: movie, year: year}, focus: director}
  - {response: utter_oscars, table: films, where: {title: movie}, focus: oscars}
  - {response: utter_genre, table: films, where: {genre: genre}, focus: title}
  - {response: utter_fixed, table: films, where: {title: movie}, plan: [year, genre]}
  - {response: utter_best, table: films, where: {genre: genre}, focus: title,
     sort: -rating, limit: 2}
  - {response: utter_count, table: films, where: {genre: genre}, count: true}
  - response: utter_range
    table: films
    where:
      genre: {value: Action}
      released: {at_least: {entity: date, role: from}, below: {entity: date, role: to}}
    focus: title
  - response: utter_buttons
    table: films
    where: {genre: genre}
    focus: title
    buttons: [{title: "{title} ({year})", payload: '/ask{{"movie": "{title}"}}'},
              {title: Quit, payload: /bye}]
  - response: utter_own
    table: films
    where: {title: movie}
    focus: director
    otherwise:
      no_row: "No {movie} here."
      several: "{total} of those: {answers}."
      unknown: "Nobody knows who made {title}."
      missing: utter_ask_movie
  - {response: utter_seats, columns: [flight, seats], focus: seats}
  - {response: utter_kb, table: films}
"""


@pytest.fixture
def bot(cli, write):
    cli("kb", "load", write("films.csv", FILMS))
    domain = write("domain.yml", "responses: {utter_ask_movie: [{text: Name a film.}]}")
    knowledge = open_knowledge(None, write("rules.yml", RULES))
    return Conversation(InProcess(build_pipeline(knowledge, domain=domain, use_models=False)))


@pytest.mark.parametrize(
    "given, text",
    [
        ("Alien", "The director of Alien is Ridley Scott."),
        ("AMELIE", "The director of Amélie is Jean-Pierre Jeunet."),
        ("The Matirx", "The director of The Matrix is The Wachowskis."),
        ("matrix", "The director of The Matrix is The Wachowskis."),
        ("Apolo 13", "The director of Apollo 13 is Ron Howard."),
        (["Heat", "Heat"], "The director of Heat is Michael Mann."),
        (["Heat", "Jaws"], 'I couldn\'t find "Jaws". The director of Heat is Michael Mann.'),
        ("Tiken", "Did you mean Taken or Token?"),
        ("Token", "I don't know the director for Token."),
    ],
)
def test_matching(bot, given, text):
    assert bot.text("/ask", "utter_director", movie=given) == text


@pytest.mark.parametrize(
    "given", ["Apollo 12", "The Godfather Part III", "Hea%", "H_at", "%", "Hat"]
)
def test_what_is_no_typo(bot, given):
    assert bot.text("/ask", "utter_director", movie=given).startswith("I couldn't find")


def test_a_correction_is_named_even_when_the_plan_leaves_its_column_out(bot):
    assert bot.text("/ask", "utter_fixed", movie="Speeed").startswith(
        'I took "Speeed" to mean Speed.'
    )


def test_zero_is_a_value_and_a_declared_mark_is_not(bot):
    assert bot.text("/ask", "utter_oscars", movie="Heat") == "Heat has 0 oscars."
    assert bot.text("/ask", "utter_oscars", movie="Ronin") == "I don't know the oscars for Ronin."


def test_a_missing_value_is_asked_for(bot):
    assert bot.text("who is the director", "utter_director") == "Which film or year do you mean?"


def test_seven_matches_come_in_order_with_their_total(bot):
    text = bot.text("/ask", "utter_genre", genre="action")
    assert text.startswith("I found 7. ")
    assert text.endswith(" are Aliens, Heat, The Matrix, Speed, Ronin and 2 more.")


@pytest.mark.parametrize("response", ["utter_director", "utter_kb"])
def test_namesakes_are_told_apart_by_year_and_the_click_is_understood(bot, response):
    asking = bot.say("Who directed Dune?", response, movie="Dune")
    assert asking["text"] == "Which Dune do you mean: the one with the year 1984 or 2021?"
    assert asking["nlg"]["plan"] == []
    assert bot.click(asking, "2021", response)["text"].startswith(("Denis V", "The director"))
    assert bot.text("how many oscars did it win", "utter_oscars") == "Dune (2021) has 6 oscars."
    assert "David Lynch" in bot.click(asking, "1984", response)["text"]  # an old button


@pytest.mark.parametrize("typed", ["1984", "the first one", "the one from 1984"])
def test_a_typed_choice_is_understood(bot, typed):
    bot.say("Who directed Dune?")
    assert "David Lynch" in bot.text(typed)


@pytest.mark.parametrize("response", ["utter_director", "utter_kb"])
def test_places_in_a_list(bot, response):
    bot.say("which films are drama", "utter_genre", genre="Drama")
    assert (
        bot.text("who directed the third one", response)
        == "There were only two. Which do you mean?"
    )
    assert bot.text("who directed it", response).startswith("Which film")
    assert bot.text("who directed the last one", response) == (
        "Francis Ford Coppola is the director of The Godfather Part II."
    )
    assert bot.text("and what is its rating") == "The rating of The Godfather Part II is 9.0."


def test_rewinds_and_restarts_are_respected(bot):
    bot.say("Who directed Heat?")
    bot.say("Who directed Speed?")
    bot.events += [{"event": "user", "text": "/back"}, {"event": "rewind"}, {"event": "rewind"}]
    assert bot.text("what is its rating") == "The rating of Heat is 8.3."
    bot.events.append({"event": "restart"})
    assert bot.text("what is its rating") == "Which film do you mean?"


def test_a_slot_is_context_until_it_contradicts_the_turn(bot):
    bot.say("/ask", "utter_director", movie="Dune", year="1984")
    assert "David Lynch" in bot.text("/ask", "utter_director", movie="Dune")
    assert (
        bot.text("/ask", "utter_director", movie="Heat") == "The director of Heat is Michael Mann."
    )


@pytest.mark.parametrize(
    "missed, text",
    [
        ("Who directed Speed?", "Jan de Bont is the director of Speed."),
        ("Who directed The Hobbit?", 'I couldn\'t find "Hobbit".'),
        ("who directed jaws", "Which film or year do you mean?"),
        ("who is the director of frozen?", "Which film or year do you mean?"),
        ("and who was the director?", "Michael Mann is the director of Heat."),
    ],
)
def test_the_previous_question_is_not_answered_when_nlu_misses_the_new_one(bot, missed, text):
    bot.say("how many oscars has Heat", "utter_oscars", movie="Heat")
    assert bot.text(missed, "utter_director") == text


def test_it_is_not_an_older_film_after_one_that_was_not_found(bot):
    bot.say("Who directed Heat?")
    bot.say("Who directed Jaws?")
    assert bot.text("what is its rating") == "Which film do you mean?"


def test_sorting_counting_roles_and_comparisons(bot):
    assert bot.text("/ask", "utter_best", genre="Action") == (
        "Taken (10) and The Matrix (8.7) are the highest-rated films with the genre Action."
    )
    assert bot.text("/ask", "utter_count", genre="drama") == "I found 2 films with the genre Drama."
    roles = [("date", "from", "July 1, 1994"), ("date", "to", 1999)]
    assert bot.text("/ask", "utter_range", roles=roles).endswith(
        ": Heat (December 15, 1995) and Ronin (September 25, 1998)."
    )


def test_a_rules_buttons_keep_values_as_text(bot):
    first, last = bot.say("/ask", "utter_buttons", genre="Short")["buttons"]
    assert first["title"] == 'Say "Hi" {x} (2003)'
    assert json.loads(first["payload"].removeprefix("/ask")) == {"movie": 'Say "Hi" {x}'}
    assert last == {"title": "Quit", "payload": "/bye"}


def test_a_rule_overrides_each_default_reply(bot):
    assert bot.say("/ask", "utter_own") == {"text": "Name a film.", "nlg": {"source": "domain"}}
    assert bot.text("/ask", "utter_own", movie="{title}") == "No {title} here."
    assert bot.text("/ask", "utter_own", movie="Token") == "Nobody knows who made Token."
    several = bot.say("/ask", "utter_own", movie="Dune")
    assert (several["text"], several["nlg"]["source"]) == ("2 of those: 1984 or 2021.", "template")
    assert len(several["buttons"]) == 2


def test_an_action_may_supply_the_rows(bot):
    rows = [{"title": "Jaws", "director": "Steven Spielberg", "extra": 1}]
    reply = bot.say("/ask", "utter_director", {"rows": rows})
    assert reply["text"] == "The director of Jaws is Steven Spielberg."
    seats = bot.text("/ask", "utter_seats", {"rows": [{"flight": "BA117", "seats": 0}]})
    assert seats == "BA117 has 0 seats."
    assert bot.text("/ask", "utter_seats", {"rows": []}) == "I couldn't find anything."


def test_a_search_is_narrowed_or_repeated(bot):
    bot.say("which films are drama")
    assert "The Godfather Part II is the highest-rated" in bot.text(
        "which one has the highest rating?"
    )
    assert bot.text("how many films are drama").startswith("I found 2 films")
    assert bot.text("and action?").startswith("I found 7 films")
    assert bot.text("how many of those are from 1995?").startswith("I found 1 film ")
    bot.say("Who directed Heat?")
    assert bot.text("what about Speed?") == "The director of Speed is Jan de Bont."


def test_when_unsure_of_the_column_it_asks_and_remembers_the_row(bot):
    asking = bot.say("Heat")
    assert asking["text"].startswith("What would you like to know: ")
    assert bot.click(asking, "genre")["text"] == "The genre of Heat is Action."
    bot.say("Speed")
    assert bot.text("the rating") == "The rating of Speed is 7.3."


@pytest.mark.parametrize(
    "question, text",
    [
        ("Who directed The Matirx?", "The Wachowskis is the director of The Matrix."),
        ("How many action films are there?", "I found 7 films with the genre Action."),
        (
            "Which drama has the highest rating?",
            "Part II is the highest-rated film with the genre Drama",
        ),
        ("Which films have a rating above 8.6?", "II (9.0), The Matrix (8.7) and Taken (10)."),
        ("films rated 9+", "with a rating of at least 9: "),
        ("films with 4 or more oscars", "I found 3 films"),
        ("Is Heat a comedy?", "No, the genre of Heat is Action."),
        ("action films for 2", 'I couldn\'t find "2".'),
        ("which action films have at least 3 oscars", "The Matrix"),
    ],
)
def test_a_rule_with_only_a_table(bot, question, text):
    assert text in bot.text(question)
