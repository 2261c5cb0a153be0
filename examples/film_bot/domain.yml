version: "3.1"
intents:
  [greet, ask_who_played, ask_role, ask_director, ask_table, find_actor, inform, ask_tip, book]
entities: [character, movie, person, day, nlg_row, nlg_column]
slots:
  character:
    type: text
    influence_conversation: false
    mappings: [{type: from_entity, entity: character}]
  movie:
    type: text
    influence_conversation: false
    mappings: [{type: from_entity, entity: movie}]
  quiz_film:
    type: text
    influence_conversation: false
    mappings:
      - {type: from_text, conditions: [{active_loop: actor_form, requested_slot: quiz_film}]}
  quiz_role:
    type: text
    influence_conversation: false
    mappings:
      - {type: from_text, conditions: [{active_loop: actor_form, requested_slot: quiz_role}]}
forms:
  actor_form:
    required_slots: [quiz_film, quiz_role]
# Responses that nlg_rules.yml answers need a name here, and no text.
actions: [action_tip, utter_cast, utter_director, utter_kb, utter_found_actor, utter_booked]
responses:
  utter_greet:
    - text: Hello! Ask me who played whom.
  utter_ask_quiz_film:
    - text: Which film?
  utter_ask_quiz_role:
    - text: Which role in {quiz_film}?
  utter_tip:
    - text: "Today's tip is {film}."
  utter_default:
    - text: Sorry, I didn't get that.
