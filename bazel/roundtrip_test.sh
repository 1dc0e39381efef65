#!/usr/bin/env bash
# Runs one graphlift_roundtrip_test. GOLDEN is empty if the test has none.
#
# usage: roundtrip_test.sh GRAPHLIFT MODEL GOLDEN [--ops=FILE]... [--update]
set -euo pipefail

graphlift=$1 model=$2 golden=$3
shift 3

if [[ $# -gt 0 && ${*: -1} == --update ]]; then
  if [[ -z $golden || -z ${BUILD_WORKSPACE_DIRECTORY:-} ]]; then
    echo "error: --update is for 'bazel run' on a test that has a golden file" >&2
    exit 2
  fi
  "$graphlift" import "$model" "${@:1:$#-1}" -o "$BUILD_WORKSPACE_DIRECTORY/$golden"
  echo "updated $golden"
  exit
fi

for form in text generic bytecode; do
  "$graphlift" roundtrip --through="$form" "$model" "$@"
done
[[ -n $golden ]] || exit 0

printed=$TEST_TMPDIR/printed.mlir
"$graphlift" import "$model" "$@" -o "$printed"
# A line may hold a whole tensor.
if ! diff -u "$golden" "$printed" | cut -c 1-400; then
  echo "error: $model no longer imports as $golden. If that is intended:" >&2
  echo "  bazel run $TEST_TARGET -- --update" >&2
  exit 1
fi
"$graphlift" diff "$model" "$golden"
