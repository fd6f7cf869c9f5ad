#!/usr/bin/env bash
# Kafka's name for "quorate metadata-quorum", for scripts that are written for Kafka.
export JAVA_OPTS="${KAFKA_HEAP_OPTS:-} ${KAFKA_OPTS:-} ${JAVA_OPTS:-}"
exec "$(dirname "$(readlink -f -- "$0")")/quorate" metadata-quorum "$@"
