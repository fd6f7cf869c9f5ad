#!/usr/bin/env bash
# Runs a node from QUORATE_* variables. With arguments, runs that Quorate command instead.
set -euo pipefail
quorate=$(dirname "$(readlink -f -- "$0")")/../../bin/quorate
(($# == 0)) || exec "$quorate" "$@"

if [[ -n ${CLUSTER_ID:-} ]]; then
  # shellcheck disable=SC2086 # FORMAT_OPTIONS is a list of words
  "$quorate" storage format "--cluster-id=$CLUSTER_ID" --ignore-formatted ${FORMAT_OPTIONS:-}
fi
exec "$quorate" server
