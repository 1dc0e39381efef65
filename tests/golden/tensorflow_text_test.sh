#!/usr/bin/env bash
# TensorFlow's own text exports to a graph that means what its source does.
set -euo pipefail

for text in testdata/tensorflow_tfg/*.mlir; do
  ./graphlift diff --semantic "testdata/edge_cases/$(basename "$text" .mlir).pb" "$text"
done
