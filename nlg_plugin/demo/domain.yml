version: "3.1"
entities: [character, movie, person]
slots:
  character: {type: text, mappings: [{type: from_entity, entity: character}]}
  movie: {type: text, mappings: [{type: from_entity, entity: movie}]}
  person: {type: text, mappings: [{type: from_entity, entity: person}]}
responses:
  utter_greet:
    - text: Hello! Ask me who played whom.
  utter_default:
    - text: Sorry, I didn't get that.
