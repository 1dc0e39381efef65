#!/usr/bin/env bash
# In the given pages, each line of an `mlir` block is one that the `textproto` block before it
# imports to.
set -euo pipefail

awk -v folder="$TEST_TMPDIR" '
  /^```textproto/ { file = folder "/" ++example ".pbtxt"; next }
  /^```mlir/ { file = folder "/" example ".mlir"; next }
  /^```/ { file = "" }
  file { print >file }' "$@"

for model in "$TEST_TMPDIR"/*.pbtxt; do
  ./graphlift import "$model" | sed 's/^ *//' >"$TEST_TMPDIR/imported"
  if sed 's/^ *//' "${model%.*}.mlir" | grep -vxFf "$TEST_TMPDIR/imported"; then
    echo "The lines above are not among these:"
    cat "$TEST_TMPDIR/imported"
    exit 1
  fi
  [[ -s ${model%.*}.mlir ]]
done
