#!/usr/bin/env bash
# Runs an example on a model, and compares what it writes with the expected one.
#
# usage: check.sh GRAPHLIFT EXAMPLE MODEL EXPECTED
set -euo pipefail

output=$(mktemp -d)
trap 'rm -rf "$output"' EXIT
"$2" "$3" "$output/model.pb"
"$1" diff "$4" "$output/model.pb"
