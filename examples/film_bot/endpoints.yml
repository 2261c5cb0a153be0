nlg:
  url: ${NLG_URL}
action_endpoint:
  url: ${ACTIONS_URL}
