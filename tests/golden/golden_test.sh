#!/usr/bin/env bash
# Each model in testdata/golden imports to the MLIR beside it, and that exports to the model.
# With --update, as `./dev golden` calls it, the MLIR is written instead.
set -euo pipefail
graphlift=$PWD/graphlift

if [[ ${1:-} == --update ]]; then
  cd "$BUILD_WORKSPACE_DIRECTORY"
  for model in testdata/golden/*.pbtxt; do "$graphlift" import "$model" -o "${model%.*}.mlir"; done
  exit
fi

for model in testdata/golden/*.pbtxt; do
  "$graphlift" import "$model" | diff -u "${model%.*}.mlir" -
  "$graphlift" diff "$model" "${model%.*}.mlir"
done
