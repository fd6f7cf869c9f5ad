#!/usr/bin/env bash
# Kafka's name for "quorate server", for scripts that are written for Kafka.
set -euo pipefail
export JAVA_OPTS="${KAFKA_HEAP_OPTS:-} ${KAFKA_OPTS:-} ${JAVA_OPTS:-}"
bin=$(dirname "$(readlink -f -- "$0")")
[[ ${1:-} == -daemon ]] || exec "$bin/quorate" server "$@"

shift
logs=${LOG_DIR:-$bin/../logs}
mkdir -p "$logs"
exec 3>>"$logs/server.log"
nohup "$bin/quorate" server "$@" </dev/null >&3 2>&3 3>&- &
