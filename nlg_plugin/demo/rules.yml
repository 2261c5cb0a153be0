version: 1
tables:
  cast:
    label: film cast
    subject: title
    columns:
      name: {label: actor}
      title: {label: film}
      year: {label: release year}
      runtime: {unit: minutes}
rules:
  - intent: ask_who_played
    response: utter_cast
    table: cast
    where: {role: character, title: movie}
    focus: name
    answer: first
  - intent: ask_role
    response: utter_cast
    table: cast
    where: {name: person, title: movie}
    focus: role
  - response: utter_year
    table: cast
    where: {title: movie}
    focus: year
  - response: utter_kb
    table: cast
