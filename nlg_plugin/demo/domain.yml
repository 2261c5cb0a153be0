version: "3.1"
responses:
  utter_greet:
    - text: Hello! Ask me who played whom.
  utter_default:
    - text: Sorry, I didn't get that.
