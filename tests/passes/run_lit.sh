#!/usr/bin/env bash
# usage: run_lit.sh TEST TOOL...
set -euo pipefail

for tool in "${@:2}"; do
  PATH=$PWD/$(dirname "$tool"):$PATH
done
exec lit --verbose --workers=1 "$1"
