#!/usr/bin/env bash
# The saved-model dialect on models that TensorFlow wrote, and the flags of tf-mlir-translate.
set -euo pipefail

graphlift=$PWD/graphlift
# Bazel gives links, which lead out of a model's folder.
models=$TEST_TMPDIR/models
cp -rL testdata/saved_model "$models"
chmod -R u+w "$models"
cd "$TEST_TMPDIR"

fail() {
  echo "FAIL: $*" >&2
  exit 1
}

# runs ARGUMENTS: the program succeeds, and leaves what it prints in `out` and `err`.
runs() { "$graphlift" "$@" >out 2>err || fail "$* gave $(cat err)"; }

# has FILE TEXT... and lacks FILE TEXT
has() {
  for text in "${@:2}"; do grep -qF -- "$text" "$1" || fail "no '$text' in $(cat "$1")"; done
}
lacks() { if grep -qF -- "$2" "$1"; then fail "'$2' is in $1"; fi; }

# refuses TEXT ARGUMENTS: the program exits with 2, and TEXT is in its error.
refuses() {
  local status=0
  "$graphlift" "${@:2}" >out 2>err || status=$?
  [[ $status == 2 ]] || fail "status $status from ${*:2}"
  has err "$1"
}

files() { (cd "$1" && find . -type f | sort | xargs); }
whole='./assets/words.txt ./saved_model.pb ./variables/variables.data-00000-of-00001 ./variables/variables.index'
weight='value = dense<[1.000000e+00, 2.000000e+00]>'

# Import.
runs import "$models/table" --dialect=saved-model -o ours.mlir
has ours.mlir "sym_name = \"w\", type = tensor<2xf32>, $weight" 'filename = "assets/words.txt"' \
  'index_path = ["x"]' 'index_path = ["y"]' 'exported_names = ["serving_default"]' \
  'bound_input = @w' 'initializer_type = "init_op"'
has err 'drops the object graph'
runs import "$models/counter" --dialect=saved-model --signature=read
has out '@read('
lacks out '@add('
refuses "the nearest are 'add'" import "$models/counter" --dialect=saved-model --signature=ad
refuses --dialect=executor import "$models/counter" --dialect=saved-model --outputs=x
refuses --dialect=saved-model import "$models/counter" --dialect=executor --object-graph
refuses --object-graph import "$models/objects" --dialect=saved-model
cp -r "$models/counter" bare
rm -r bare/variables
refuses variables.index import bare --dialect=saved-model
runs import bare --dialect=saved-model --checkpoint="$models/counter/variables/variables"
has out 'value = dense<1.000000e+00>'

# Each form gives a whole folder, with the weight and the table's initializer.
runs import "$models/table" --dialect=saved-model -o ours.mlirbc
runs import "$models/table" --dialect=saved-model --generic -o generic.mlir
runs --savedmodel-signaturedefs-to-mlir-lite "$models/table" -o lite.mlir
has lite.mlir 'filename = "variables/variables"' 'initializer_type = "restore_op"' tf.RestoreV2
lacks lite.mlir global_tensor
for form in ours.mlir ours.mlirbc generic.mlir lite.mlir "$models"/table_*.mlir; do
  runs export "$form" --from "$models/table" -o folder/
  [[ $(files folder) == "$whole" ]] || fail "$form gave $(files folder)"
  runs import folder --dialect=saved-model
  has out "$weight" 'index_path = ["y"]' tf.InitializeTableFromTextFileV2
  [[ $(grep -c '"tf.HashTableV2"' out) == 2 ]]
done
refuses 'needs its variables' export lite.mlir -o other/
refuses 'cannot hold the values' export ours.mlir -o model.pb

# A lone function is a graph too, unless a SavedModel is asked for.
cat >lone.mlir <<'END'
module attributes {tf_saved_model.semantics} {
  func.func @main(%x: tensor<f32> {tf_saved_model.index_path = ["x"]})
      -> (tensor<f32> {tf_saved_model.index_path = ["y"]}) attributes {tf_saved_model.exported_names = ["f"]} {
    return %x : tensor<f32>
  }
}
END
runs export lone.mlir
lacks out meta_graphs
runs export lone.mlir --entry=arg-retval -o saved_model.pbtxt
has saved_model.pbtxt _Retval
runs export lone.mlir -o saved_model.pbtxt
has saved_model.pbtxt signature_def
runs export lone.mlir -o lone/
runs export lone.mlir -o lone.pb
runs diff lone.mlir lone.pb
runs import lone --dialect=saved-model -o tagged.mlir
runs freeze tagged.mlir --signature=f -o tagged.pb

# Whoever chooses an entry hears nothing of what every model has.
for entry in "table --signature=serving_default" "counter --exported-names=read" "objects --function=inner.mix"; do
  runs import "$models/${entry% *}" --dialect=saved-model "${entry#* }"
  lacks err warning
done
runs import "$models/objects" --dialect=executor --function=inner.mix
has err --control-outputs
lacks err drops
runs import "$models/objects" --dialect=linalg --function=inner.mix
has out 'identifier = "z"' 'identifier = "sum"'

# A missing asset is a warning.
runs export ours.mlir -o other/
has err "needs 'assets/words.txt'" --from
runs export ours.mlir --from "$models/counter" -o other/
has err "needs 'assets/words.txt', which is not in"

# Other commands read the dialect as export does.
runs info "$models/counter_objects.mlir"
has out add read
runs freeze ours.mlir -o frozen.pbtxt
has frozen.pbtxt LookupTableFindV2
runs opt ours.mlir -p strip-devices --from "$models/table" -o edited/
[[ $(files edited) == "$whole" ]]

# What the dialect has no place for comes back: tags, methods, sparse tensors and ops as outputs.
runs import "$models/references" --dialect=saved-model -o references.mlir
has references.mlir tf.AssignAddVariableOp tf.ResourceScatterUpdate 'index_path = ["s", 2]'
runs export references.mlir --from "$models/references" --encoding=text -o references/
has references/saved_model.pbtxt 'tags: "cpu"' 'method_name: "bump"' 'values_tensor_name: "s/values:0"' \
  'key: "op"'

# Functions of the object graph.
runs --savedmodel-objectgraph-to-mlir "$models/objects"
has out 'index_path = [1, "k"]' 'index_path = ["list", 0]' '["inner.mix"]' '["look_up"]' '["text"]' \
  '["rescale"]' tf.LookupTableImportV2
has err "'twice' was traced 2 times"
runs -savedmodel-objectgraph-to-mlir -tf-savedmodel-exported-names=text,inner.mix "$models/objects"
has out '["inner.mix"]' '["text"]'
lacks out '["look_up"]'
runs -savedmodel-objectgraph-to-mlir -tf-savedmodel-exported-names=total,read "$models/counter" -o total.mlir
has total.mlir 'exported_names = ["total"], type = tensor<f32>, value = dense<1.000000e+00>' '["read"]'
runs export total.mlir -o total/
refuses 'only a global tensor' import "$models/counter" --dialect=saved-model --object-graph \
  --exported-names=total --no-lift-variables
refuses 'no function' import "$models/counter" --dialect=saved-model --function=total
runs import "$models/objects" --dialect=saved-model --function=inner.mix
lacks out '["text"]'
runs import "$models/objects" --dialect=executor --function=inner.mix --input-shapes=scalar:scalar
has out 'inputs = "z:0,more:0", outputs = "list_0:0,sum:0"'
runs freeze "$models/objects" --function=inner.mix -o mix.pbtxt
has mix.pbtxt 'name: "sum"' 'float_val: 3'
runs freeze "$models/objects" --function=look_up -o look_up/
runs info look_up
has out LookupTableImportV2 InitializeTableFromTextFileV2
runs freeze "$models/counter" --function=signatures.read -o read.pbtxt
has read.pbtxt 'name: "total"'
refuses 'writes it' freeze "$models/objects" --function=rescale -o no.pb
refuses 'traced 2 times' freeze "$models/objects" --function=twice -o no.pb
refuses "the nearest are 'inner.mix'" freeze "$models/objects" --function=inner.max -o no.pb

# Signatures, tags and TF1's control flow.
signatures=(--savedmodel-signaturedefs-to-mlir "$models/references")
refuses serve "${signatures[@]}"
signatures+=('-tf-savedmodel-tags=serve,cpu' -tf-upgrade-legacy)
runs "${signatures[@]}" -tf-savedmodel-exported-names=bump,reset
has out '@bump(' '@reset('
refuses 'cannot make functional' "${signatures[@]}" -tf-savedmodel-exported-names=
runs "${signatures[@]}" -tf-upgrade-legacy=false
runs --graphdef-to-mlir "$models/references" -tf-upgrade-legacy --signature=bump
has out 'shared_name = "w"'
refuses --upgrade-legacy --graphdef-to-mlir "$models/references" -tf-upgrade-legacy

constant() {
  echo "node { name: '$1' op: 'Const' attr { key: 'dtype' value { type: $2 } }"
  echo "  attr { key: 'value' value { tensor { dtype: $2 tensor_shape { dim { size: $3 } } $4 } } } }"
}
{
  constant small DT_FLOAT 2 'float_val: [4242, 1]'
  constant large DT_DOUBLE 1000 'double_val: [4242, 1]'
  constant table DT_INT32 17 'int_val: [4242, 1]'
  constant quantized DT_QINT32 2 'int_val: [4242, 1]'
  constant complex DT_COMPLEX64 1 'scomplex_val: [4242, 1]'
  constant axes DT_INT32 2 'int_val: [1, 0]'
} >weights.pbtxt
runs -graphdef-to-splatted-mlir weights.pbtxt -o splatted.mlir
runs export splatted.mlir
lacks out 4242
has splatted.mlir 'dense<[1, 0]> : tensor<2xi32>' '> : tensor<1000xf64>'
[[ $(grep -c 'dense<\["\|dense<"' splatted.mlir || true) == 0 && $(grep -c 'dense<\[' splatted.mlir) == 1 ]]
runs import "$models/table" --dialect=saved-model --splat-weights
lacks out "$weight"

cat >fed.pbtxt <<'END'
node { name: "in" op: "LegacyFedInput" attr { key: "output_types" value { list { type: [DT_HALF, DT_INT32] } } } }
node { name: "y" op: "Custom" input: "in" }
END
fed=(--graphdef-to-mlir -tf-input-arrays=in -tf-convert-legacy-fed-inputs)
runs "${fed[@]}" fed.pbtxt
has out '@main(%arg0: tensor<*xf16>'
runs "${fed[@]}" fed.pbtxt -tf-input-data-types=DT_DOUBLE
has out '@main(%arg0: tensor<*xf64>'
sed -i 's/input: "in"/input: "in:1"/' fed.pbtxt
refuses "'y' reads output 1" "${fed[@]}" fed.pbtxt
