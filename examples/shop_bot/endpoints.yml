nlg:
  url: ${NLG_URL}
  token: ${NLG_PLUGIN_TOKEN}
action_endpoint:
  url: ${ACTIONS_URL}
