#!/bin/sh
# Starts a Redis server of its own on the loopback address, tests it against the model, and learns it.
set -eu
here=$(dirname "$0")
fsmtutor=${FSMTUTOR:-fsmtutor}
port=${PORT:-6390}
scratch=$(mktemp -d)

redis-server --bind 127.0.0.1 --port "$port" --save '' --dir "$scratch" >"$scratch/log" &
server=$!
trap 'kill "$server" 2>/dev/null; rm -rf "$scratch"' EXIT
# Its own log says that it listens, so a server that had the port before is never touched.
until grep -q 'Ready to accept' "$scratch/log"; do
  kill -0 "$server" 2>/dev/null || { cat "$scratch/log" >&2; exit 2; }
  sleep 0.05
done

"$fsmtutor" suite "$here/transactions.toml" --extra-states 1 >"$scratch/tests"
"$fsmtutor" run "$here/transactions.toml" "$scratch/tests" --connect "127.0.0.1:$port" --protocol "$here/protocol.toml"

"$fsmtutor" learn --inputs set,exists,multi,exec,discard --extra-states 1 --observations "$scratch/answers" \
  --connect "127.0.0.1:$port" --protocol "$here/protocol.toml" >"$scratch/learned.toml"
"$fsmtutor" compare "$here/transactions.toml" "$scratch/learned.toml"
