# For FiveThirtyEight's table of the casts of 2016's top films. docs/training.md says where it is.
version: 1
tables:
  film_cast_2016:
    label: film cast
    subject: MOVIE
    columns:
      CHARACTER_NAME: {label: character}
rules:
  - intent: ask_who_played
    response: utter_cast
    table: film_cast_2016
    where: {CHARACTER_NAME: character, MOVIE: movie}
    focus: ACTOR
    answer: first
  - intent: ask_role
    response: utter_cast
    table: film_cast_2016
    where: {ACTOR: person, MOVIE: movie}
    focus: CHARACTER_NAME
