# shellcheck shell=bash
# Shared by the scripts: runs a server on a free loopback port.

# Takes the server's command, and sets server_address.
start_server() {
    server_log=$(mktemp)
    "$@" --port 0 >"$server_log" 2>&1 </dev/null &
    server_pid=$!
    for _ in {1..600}; do
        server_address=$(sed -n 's/.*listening on \([0-9.:]*[0-9]\).*/\1/p' "$server_log" | head -n 1)
        [[ -z $server_address ]] || return 0
        kill -0 "$server_pid" 2>/dev/null || break
        sleep 0.05
    done
    echo "The server did not start: $(cat "$server_log")" >&2
    stop_server
    return 1
}

stop_server() {
    [[ -n ${server_pid:-} ]] || return 0
    kill "$server_pid" 2>/dev/null || true
    wait "$server_pid" || true
    rm -f "$server_log"
    server_pid=
}
