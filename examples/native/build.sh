#!/usr/bin/env bash
# Compiles the SavedModel beside this script to a native program.
#
# usage: ./dev env examples/native/build.sh GRAPHLIFT OUTPUT
set -euo pipefail
here=$(dirname "${BASH_SOURCE[0]}")

# The C++ program has a `main` of its own.
"$1" import "$here/model" --dialect=linalg | sed 's/@main(/@predict(/' |
  mlir-opt --pass-pipeline="$(tr -d '\n' <"$here/pipeline.txt")" |
  mlir-translate --mlir-to-llvmir |
  clang++ -O2 -Wno-override-module "$here/main.cc" -x ir - -o "$2"
