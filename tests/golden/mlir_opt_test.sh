#!/usr/bin/env bash
# What stock mlir-opt makes of our generic text and of our bytecode exports exactly.
set -euo pipefail
stock=("$1" --allow-unregistered-dialect)

for model in testdata/golden/*.pbtxt testdata/edge_cases/*.pb; do
  [[ $model != */library_duplicate_function.pb ]] || continue
  ./graphlift import --generic "$model" | "${stock[@]}" --mlir-print-debuginfo | ./graphlift diff "$model" -
done

# A graph with a large tensor, and with a hint.
model=$TEST_TMPDIR/large.pbtxt
printf 'node { name: "a/w" op: "Const" attr { key: "value" value { tensor {
  dtype: DT_INT32 tensor_shape { dim { size: 500 } } int_val: [%s] } } } }' "$(seq -s, 500)" >"$model"

./graphlift import --generic "$model" | "${stock[@]}" --emit-bytecode | ./graphlift diff "$model" -
./graphlift import --bytecode "$model" | "${stock[@]}" --mlir-print-debuginfo | ./graphlift diff "$model" -
./graphlift import --generic --weights=external "$model" -o "$TEST_TMPDIR/ours.mlir"
"${stock[@]}" --mlir-print-debuginfo "$TEST_TMPDIR/ours.mlir" -o "$TEST_TMPDIR/theirs.mlir"
./graphlift diff "$model" "$TEST_TMPDIR/theirs.mlir"

# Without its flag the tool drops the hints, which is never silent.
./graphlift import --generic "$model" | "${stock[@]}" | ./graphlift diff --semantic "$model" - 2>&1 |
  grep 'warning: the IR.s locations were dropped'
