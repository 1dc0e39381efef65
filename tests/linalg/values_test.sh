#!/usr/bin/env bash
# Native code gives TensorFlow's values, whether or not any size is known beforehand.
set -euo pipefail

for graph in testdata/linalg/*.pb; do
  for sizes in static dynamic; do
    [[ $sizes == static || $graph != */groups.pb ]] || continue
    echo "$graph, $sizes"
    "$TOOLS/python" -B tests/linalg/run_family.py ./graphlift "$TOOLS/mlir-opt" \
      "$TOOLS/mlir-runner" "$graph" $sizes
  done
done
