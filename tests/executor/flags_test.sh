#!/usr/bin/env bash
# The flags of the executor dialect, in our spelling and in TensorFlow's.
set -euo pipefail

graphlift=$PWD/graphlift
model=$PWD/testdata/executor/scale.pbtxt
saved=$PWD/testdata/freeze/saved_model
page=$PWD/docs/executor.md
cd "$TEST_TMPDIR"

fail() {
  echo "FAIL: $*" >&2
  exit 1
}

# prints TEXT ARGUMENTS: the program succeeds, and prints TEXT.
prints() {
  "$graphlift" "${@:2}" >out
  grep -qF -- "$1" out || fail "no '$1' from ${*:2}"
}

# refuses TEXT ARGUMENTS: the program exits with 2, and TEXT is in its error.
refuses() {
  local status=0
  "$graphlift" "${@:2}" 2>err || status=$?
  [[ $status == 2 ]] || fail "status $status from ${*:2}"
  grep -qF -- "$1" err || fail "no '$1' in $(cat err)"
}

executor=(import "$model" --dialect=executor)
"$graphlift" "${executor[@]}" -o ours.mlir --inputs=x,two --input-types=float32, \
  --input-shapes='?,3:' --outputs=scaled --control-outputs=y --prune
grep -qF '(%arg0: tensor<?x3xf32> loc("x"), %arg1: tensor<f32> loc("two"))' ours.mlir
if grep -q NoOp ours.mlir; then fail "not pruned"; fi

"$graphlift" -tf-input-arrays=x,two --tf-input-data-types DT_FLOAT,DT_FLOAT -graphdef-to-mlir \
  --tf-input-shapes=-1,3: -tf-output-arrays=scaled, --tf-control-output-arrays=y \
  --tf-prune-unused-nodes -tf-enable-shape-inference-on-import=false -o=theirs.mlir <"$model"
cmp ours.mlir theirs.mlir

prints 'tensor<*xf32> loc("two")' "${executor[@]}" --inputs=two --input-shapes='*'
prints NoOp --graphdef-to-mlir -tf-input-shapes= "$model" --tf-output-arrays=y \
  --tf-prune-unused-nodes=false
prints '"_Arg"' --mlir-to-graphdef ours.mlir
prints '"_Retval"' export ours.mlir --entry=arg-retval
prints '"Placeholder"' export ours.mlir
prints '"Placeholder"' --mlir-to-graphdef ours.mlir --entry=placeholders

# The example in the docs is what the program writes.
"$graphlift" "${executor[@]}" --inputs=x --input-shapes='?,3' --outputs=y --prune |
  sed 's/^ *//; s/ loc(unknown)//' >example.mlir
# shellcheck disable=SC2016
shown=$(sed -n '/^```mlir/,/^```$/{//!p}' "$page" | sed 's/^ *//')
[[ -n $shown ]]
if grep -vxFf example.mlir <<<"$shown"; then fail "the docs show other lines"; fi

# To TensorFlow, no shapes are scalars.
scalars='(%arg0: tensor<f32> loc("x"), %arg1: tensor<f32> loc("two"))'
prints "$scalars" --graphdef-to-mlir "$model" --tf-input-shapes= --tf-input-arrays=x,two
prints "$scalars" --graphdef-to-mlir "$model" -tf-input-arrays x,two -tf-input-shapes ''

refuses 'need --inputs or --signature' "${executor[@]}" --input-shapes=4,3
signed=(import "$saved" --dialect=executor --signature=serving_default)
prints '(%arg0: tensor<4x16xf32>' "${signed[@]}" --input-shapes=4,16
refuses 'for the 1 inputs of the signature' "${signed[@]}" --input-shapes=4,16:2

handles=(--graphdef-to-mlir fed.pbtxt '--inputs=a,b')
echo 'node { name: "y" op: "Custom" input: ["a", "b"] }' >fed.pbtxt
prints 'resource<tensor<2x3xf32>>> loc("a"), %arg1: tensor<*x!tf_type.variant<tensor<*xi32>>>' \
  "${handles[@]}" '--tf-input-data-types=DT_RESOURCE(2,3:DT_FLOAT),DT_VARIANT(DT_INT32)'
refuses "only a resource or a variant" "${handles[@]}" '--input-types=float(2:float),float'
refuses "cannot have 'resource(2:)'" "${handles[@]}" '--input-types=resource(2:),float'

"$graphlift" --mlir-to-graphdef ours.mlir -o function.pb
prints '(%arg0: tensor<?x3xf32> loc("x")' --graphdef-to-mlir function.pb -tf-graph-as-function
refuses --graph-as-function --graphdef-to-mlir function.pb --graph-as-function --outputs=y

# Every form of the IR gives the same graph.
"$graphlift" "${executor[@]}" -o whole.mlirbc
"$graphlift" "${executor[@]}" --generic -o generic.mlir
for form in whole.mlirbc generic.mlir; do
  "$graphlift" diff --semantic "$model" "$form"
done

{
  echo 'meta_graphs { meta_info_def { tags: "train" } graph_def {} }'
  echo 'meta_graphs { meta_info_def { tags: "serve" } graph_def {'
  cat "$model"
  echo '} signature_def { key: "s" value { outputs { key: "o" value { name: "y:0" } } } } }'
} >saved_model.pbtxt
refuses --tags --graphdef-to-mlir saved_model.pbtxt
prints 'outputs = "y:0"' --graphdef-to-mlir saved_model.pbtxt --tf-savedmodel-tags=serve \
  --signature=s

refuses "the nearest are 'scaled'" "${executor[@]}" --outputs=scale
refuses "has 2 items for 1 inputs" "${executor[@]}" --inputs=x --input-shapes=1:2
refuses "cannot have '1,b'" "${executor[@]}" --inputs=x --input-shapes=1,b
refuses "cannot have 'real'" "${executor[@]}" --inputs=x --input-types=real
refuses --dialect=executor import "$model" --outputs=y
