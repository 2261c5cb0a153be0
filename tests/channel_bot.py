"""A bot whose replies strain each channel."""

from pathlib import Path

from bots import bot_with

YEARS = range(1990, 1997)
FILMS = "title,year,director,genre,plot\n" + "".join(
    f"{title},{year},{director},{genre},{plot}\n"
    for title, year, director, genre, plot in [
        ("Dune", 1984, "David Lynch", "Fantasy", "Sand."),
        ("Dune", 2021, "Denis Villeneuve", "Fantasy", "More sand."),
        *(("Hamlet", year, f"Director {year}", "Drama", "A prince.") for year in YEARS),
        ("Преступление и наказание", 1969, "Lev Kulidzhanov", "Crime", "An axe."),
        ("Преступление и наказание", 2007, "Dmitry Svetozarov", "Crime", "An axe."),
        ("Ping", 2000, "<!here> & *Sons*", "Short", "A call."),
        ("Q&A", 1990, "Sidney Lumet", "Short", "A case."),
        ("Epic", 2013, "Chris Wedge", "Saga", "Then Dr. Bomba walks on. " * 300),
        *(
            (f"Part {n}", 2001, "Ann Lee", "Serial", f"Of {n}. " + "It goes on. " * 70)
            for n in "ABCD"
        ),
    ]
)
RULES = """
rules:
  - {response: utter_director, intent: ask_who_directed, table: films, where: {title: movie},
     focus: director}
  - {response: utter_any, table: films, where: {title: movie}, focus: director}
  - {response: utter_dated, table: films, where: {title: movie, year: year}, focus: director}
  - {response: utter_year, table: films, where: {title: movie}, focus: year}
  - {response: utter_plot, table: films, where: {title: movie}, focus: plot}
  - {response: utter_plots, table: films, where: {genre: genre}, plan: [title, plot]}
  - {response: utter_more, more: true}
  - response: utter_link
    table: films
    where: {title: movie}
    focus: director
    text: "*{title}* is by <https://films.example|{director}>."
    otherwise: {no_row: utter_none}
  - response: utter_genre
    table: films
    where: {genre: genre}
    focus: title
    buttons: [{title: "See {title}", payload: '/ask_plot{{"movie": "{title}"}}'}]
"""
DOMAIN = """
entities: [movie, year, genre, nlg_row]
slots:
  movie: {type: text, mappings: [{type: from_entity, entity: movie}]}
  agent: {type: text, mappings: [{type: custom}]}
responses:
  utter_default: [{text: Pardon?}]
  utter_none: [{text: "*No* {movie} here."}]
  utter_echo: [{text: "{agent} will look for *{movie}*."}]
"""


def bot_on(channel, cli):
    Path("films.csv").write_text(FILMS, encoding="utf-8")
    cli("kb", "load", "films.csv")
    bot = bot_with(RULES, DOMAIN)
    bot.channel, bot.intent = channel, "ask_who_directed"
    return bot
