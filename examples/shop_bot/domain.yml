version: "3.1"
intents: [greet, log_in, ask_where, ask_items, ask_spent, ask_maker, show_more]
entities: [order, product, nlg_row, nlg_column]
slots:
  customer:  # the owner in nlg_rules.yml. Only action_demo_log_in sets it
    type: text
    influence_conversation: false
    mappings: [{type: custom}]
  email:
    type: text
    influence_conversation: false
    mappings:
      - {type: from_text, conditions: [{active_loop: log_in_form, requested_slot: email}]}
  code:
    type: text
    influence_conversation: false
    mappings:
      - {type: from_text, conditions: [{active_loop: log_in_form, requested_slot: code}]}
forms:
  log_in_form:
    required_slots: [email, code]
# Responses that nlg_rules.yml answers need a name here, and no text.
actions: [action_demo_log_in, utter_where, utter_items, utter_spent, utter_maker, utter_more]
responses:
  utter_greet:
    - text: Hello! Say "log in", then ask me about your orders.
  utter_ask_email:
    - text: This is a demonstration log-in. What is your email address?
  utter_ask_code:
    - text: What is your code?
  utter_logged_in:
    - text: Welcome, {name}.
  utter_not_logged_in:
    - text: That email and code don't match, so nobody is logged in.
  utter_default:
    - text: Sorry, I didn't get that.
