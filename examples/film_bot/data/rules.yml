version: "3.1"
rules:
  - rule: greet
    steps: [{intent: greet}, {action: utter_greet}]
  - rule: ask_who_played
    steps: [{intent: ask_who_played}, {action: utter_cast}]
  - rule: ask_role
    steps: [{intent: ask_role}, {action: utter_cast}]
  - rule: ask_director
    steps: [{intent: ask_director}, {action: utter_director}]
  - rule: ask_table
    steps: [{intent: ask_table}, {action: utter_kb}]
  - rule: book
    steps: [{intent: book}, {action: utter_booked}]
  - rule: ask_tip
    steps: [{intent: ask_tip}, {action: action_tip}]
  - rule: start the form
    steps:
      - intent: find_actor
      - action: actor_form
      - active_loop: actor_form
  - rule: answer once the form is full
    condition:
      - active_loop: actor_form
    steps:
      - action: actor_form
      - active_loop: null
      - slot_was_set:
          - requested_slot: null
      - action: utter_found_actor
