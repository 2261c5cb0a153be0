nlg:
  # Optional. With it, the domain's responses are served while the server is down.
  type: nlg_fallback.ServerOrDomain
  timeout: 5
  url: ${NLG_URL}
  token: ${NLG_PLUGIN_TOKEN}
action_endpoint:
  url: ${ACTIONS_URL}
