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
  - response: utter_director  # also called by action_tip, with `movie` as an argument
    table: cast
    where: {title: movie}
    focus: director
  - response: utter_found_actor  # after the form
    table: cast
    where: {title: quiz_film, role: quiz_role}
    focus: name
    answer: last
  - response: utter_kb  # the values and the column are read from the question
    table: cast
  - response: utter_booked  # worded by the keyword model
    keywords: [seat, reserve, "{day}"]
    pos: PRP$ NN VBZ VBN IN NNP .
