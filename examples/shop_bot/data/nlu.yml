version: "3.1"
nlu:
  - intent: greet
    examples: |
      - hello
      - hi
      - hey there
      - good morning
  - intent: log_in
    examples: |
      - log in
      - login
      - log me in
      - sign in
      - I want to sign in
      - switch account
  - intent: ask_where
    examples: |
      - where is my order
      - where is it
      - where is order 1234
      - where is my latest order
      - track my parcel
      - what is the status of order 2345
      - has my order been delivered
      - is it delivered
      - is order 3456 on its way
  - intent: ask_items  # a bare number answers "Which order number do you mean?"
    examples: |
      - what is in it
      - what is in my order
      - what is in order 1234
      - what's in it
      - what did I order
      - which items are in order 2345
      - list the items
      - 3456
      - order 4567
  - intent: ask_spent
    examples: |
      - how much did I spend last month
      - how much have I spent
      - how much did I spend this year
      - what did I spend in March
      - what is my total spending
      - how much did I spend on order 1234
  - intent: ask_maker  # a bare name answers "Which product do you mean?"
    examples: |
      - who makes it
      - who makes the second one
      - who makes the last one
      - who makes Earl Grey
      - who made that
      - who is the supplier of Plum Jam
      - Earl Grey
      - Jasmine Tea
      - House Espresso
      - Cold Brew
      - Heather Honey
      - Plum Jam
      - Shortbread
      - Ginger Cake
  - intent: show_more
    examples: |
      - show more
      - more
      - more please
      - next
      - show me the rest
      - what else
