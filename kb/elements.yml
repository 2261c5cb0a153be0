version: 1
rules:
  - intent: ask_symbol
    response: utter_element
    table: elements
    where: {name: element}
    focus: symbol
  - intent: ask_discoverer
    response: utter_element
    table: elements
    where: {name: element}
    focus: discovered_by
    answer: first
  - response: utter_element
    table: elements
