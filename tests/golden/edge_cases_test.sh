#!/usr/bin/env bash
# Every edge case is exact in every form of MLIR, but for the one that is ambiguous.
set -euo pipefail

for form in text generic bytecode; do
  { ./graphlift roundtrip --through "$form" testdata/edge_cases/*.pb || true; } | grep -v '^exact' |
    diff -u - <(printf '%s\n' \
      'error    testdata/edge_cases/library_duplicate_function.pb' \
      '119 of 120 exact, 0 different, 1 with errors')
done
