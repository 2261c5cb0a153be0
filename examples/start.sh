# shellcheck shell=bash
# Sourced by each example's `run`, in its own folder. Sets up and starts the bot: nlg-plugin, the
# action server and Rasa. Ctrl-C stops all three.
#
# `run` defines `fill_database`, which writes the SQLite file $database, and `first_message`.
# Ports: RASA_PORT, NLG_PORT, ACTIONS_PORT. Models and logs go to BOT_STATE, and arguments to
# `nlg-plugin serve`.
root=$(cd ../.. && pwd)
state=${BOT_STATE:-$PWD/.state}
rasa_env=$root/examples/film_bot/.venv-rasa
rasa_port=${RASA_PORT:-5005} nlg_port=${NLG_PORT:-5056} actions_port=${ACTIONS_PORT:-5055}
export NLG_URL=http://127.0.0.1:$nlg_port/nlg ACTIONS_URL=http://127.0.0.1:$actions_port/webhook
export RASA_CACHE_DIRECTORY=$state/cache SANIC_HOST=127.0.0.1
export NLG_PLUGIN_TOKEN=${NLG_PLUGIN_TOKEN:-t$(od -An -N16 -tx1 /dev/urandom | tr -d ' ')}
unset PYTHONPATH

"$root/scripts/setup"
bin=$root/.venv/bin

mkdir -p "$state"
database=$state/bot.db
export NLG_PLUGIN_DB=sqlite:///$database
fill_database >&2
echo "Training the bot, after installing Rasa (2.5 GB) if need be. Logs are in $state." >&2
"$root/scripts/rasa" train --out "$state/models" --fixed-model-name "${PWD##*/}" \
  >"$state/train.log" 2>&1 || { tail -20 "$state/train.log" >&2; exit 1; }

pids=()
trap 'kill "${pids[@]}" 2>/dev/null || true; wait' EXIT
trap 'exit 130' INT TERM
"$bin/nlg-plugin" serve --rules nlg_rules.yml --domain domain.yml --port "$nlg_port" "$@" &
echo $! >"$state/nlg.pid"
pids+=($!)
"$rasa_env/bin/python" -m rasa_sdk --actions actions --port "$actions_port" \
  >"$state/actions.log" 2>&1 &
pids+=($!)
"$root/scripts/rasa" run --model "$state/models" --enable-api --interface 127.0.0.1 \
  --port "$rasa_port" >"$state/rasa.log" 2>&1 &
pids+=($!)

all_running() {
  for pid in "${pids[@]}"; do
    kill -0 "$pid" 2>/dev/null || { echo "A server stopped; see the logs in $state." >&2; exit 1; }
  done
}
for url in "$nlg_port/health" "$actions_port/health" "$rasa_port/status"; do
  until curl --silent --fail --noproxy '*' --output /dev/null "http://127.0.0.1:$url"; do
    all_running
    sleep 1
  done
done
cat <<END
The bot is ready. Try:
  curl http://127.0.0.1:$rasa_port/webhooks/rest/webhook \\
    -d '{"sender": "me", "message": "$first_message"}'
END
while sleep 1; do all_running; done
