#!/usr/bin/env bash
# `graphlift freeze` on models that TensorFlow saved.
set -euo pipefail

graphlift=$PWD/graphlift
# Bazel's data are links, which a folder's assets may not be.
cp -RL testdata/freeze/saved_model testdata/checkpoint/training "$TEST_TMPDIR"
cd "$TEST_TMPDIR"
saved=saved_model
training=training

fail() {
  echo "FAIL: $*" >&2
  exit 1
}

# refuses TEXT ARGUMENTS: freeze exits with 2, and TEXT is in its error.
refuses() {
  local status=0
  "$graphlift" freeze "${@:2}" 2>err || status=$?
  [[ $status -eq 2 ]] || fail "status $status from ${*:2}"
  grep -qF -- "$1" err || fail "no '$1' in: $(cat err)"
}

# A bare graph needs no flag, gives no warning, and has neither variables nor calls.
"$graphlift" freeze "$saved" -o frozen.pbtxt 2>err
[[ ! -s err ]] || fail "$(cat err)"
ops=$(sed -n 's/^  op: "\(.*\)"/\1/p' frozen.pbtxt | sort -u | xargs)
[[ $ops == 'AddV2 Const Identity MatMul Placeholder' ]] || fail "the ops are $ops"
grep -q 'name: "x"' frozen.pbtxt
grep -q 'name: "output_0"' frozen.pbtxt

# The passes alone give the same, and so does the function behind the signature.
"$graphlift" opt "$saved" -q -o steps.pb \
  -p select-entry,bind-variables,inline-calls,drop-idle-control,strip-meta-graph
"$graphlift" diff frozen.pbtxt steps.pb
"$graphlift" freeze "$saved" --function='__inference_<lambda>_13' -o function.pbtxt
diff <(grep tensor_content frozen.pbtxt) <(grep tensor_content function.pbtxt)

# A folder keeps the signature and the asset.
"$graphlift" freeze "$saved" --input-shapes=4,16 -o folder/
[[ $(cd folder && find . -type f | sort | xargs) == './assets/words.txt ./saved_model.pb' ]]
"$graphlift" info folder | grep -qE 'input +x +float32\[4,16\]'

refuses 'no entry' "$saved" --signature=__saved_model_init_op -o init.pb
"$graphlift" freeze "$saved" -o alone.meta 2>err
grep -q 'assets are only copied to a folder' err

# A .meta file finds its checkpoint, and a bare graph is given one.
"$graphlift" freeze "$training/model-7.meta" --outputs=bias/read -o meta.pb
"$graphlift" import "$training/model-7.meta" --graph-only -o graph.mlir 2>/dev/null
refuses --checkpoint graph.mlir --outputs=bias/read -o graph.pb
"$graphlift" freeze graph.mlir --outputs=bias/read --checkpoint="$training" -o graph.pb
"$graphlift" diff meta.pb graph.pb
refuses "variable 'unsaved'" "$training/model-7.meta" --outputs=unsaved/Read/ReadVariableOp -o no.pb
[[ ! -e no.pb ]]

# A value in the IR that lists only its first elements stays that short.
tensor='dtype: DT_FLOAT tensor_shape { dim { size: 1000000 } } float_val: 1 float_val: 2'
hex=$(printf '%s' "tftensor\$$tensor" | od -An -v -tx1 | tr -d ' \n')
cat >short.mlir <<EOF
module attributes {graphlift.format = 2, graphlift.variables = [
    {key = "v", value = #tf_type<tensor_proto : "0x$hex"> : tensor<1000000xf32>}]} {
  tfg.graph #tf_type.version<producer = 1000, min_consumer = 0> {
    %v, %v.ctl = VariableV2 name("v") {dtype = f32, shape = #tf_type.shape<1000000>} : () -> (tensor<*xf32>)
  }
}
EOF
"$graphlift" opt short.mlir -q -p 'bind-variables{outputs=v}' -o short.pbtxt
[[ $(grep -c float_val short.pbtxt) -eq 2 ]] || fail "the list is not kept"

# Nothing that the source needs is replaced.
refuses 'its own input' "$saved" -o "$saved/"
index=$training/model-7.index
refuses "$index" "$training/model-7.meta" --outputs=bias/read -o "$index"
refuses "$index" graph.mlir --outputs=bias/read --checkpoint="$training" -o "$index"
for named in "$training" "$training/checkpoint"; do
  refuses 'would replace' graph.mlir --outputs=bias/read --checkpoint="$named" -o "$training/checkpoint"
done
"$graphlift" import "$saved" -o saved.mlir
refuses 'would replace' saved.mlir --checkpoint="$saved" --from="$saved" -o "$saved/"
mkdir linked
cp "$saved/saved_model.pb" linked
ln -s "../$saved/variables" linked
refuses "which 'linked' needs" linked -o "$saved/"
