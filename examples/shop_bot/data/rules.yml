version: "3.1"
rules:
  - rule: greet
    steps: [{intent: greet}, {action: utter_greet}]
  - rule: ask_where
    steps: [{intent: ask_where}, {action: utter_where}]
  - rule: ask_items
    steps: [{intent: ask_items}, {action: utter_items}]
  - rule: ask_spent
    steps: [{intent: ask_spent}, {action: utter_spent}]
  - rule: ask_maker
    steps: [{intent: ask_maker}, {action: utter_maker}]
  - rule: show_more
    steps: [{intent: show_more}, {action: utter_more}]
  - rule: start the log-in
    steps:
      - intent: log_in
      - action: log_in_form
      - active_loop: log_in_form
  - rule: check the email and the code
    condition:
      - active_loop: log_in_form
    steps:
      - action: log_in_form
      - active_loop: null
      - slot_was_set:
          - requested_slot: null
      - action: action_demo_log_in
