#!/usr/bin/env bash
# --variables and --checkpoint in each subcommand.
#
# usage: cli_test.sh GRAPHLIFT MLIR_OPT
set -euo pipefail
graphlift=$PWD/$1
stock=("$PWD/$2" --allow-unregistered-dialect --mlir-print-debuginfo)
cp -RL testdata/checkpoint/. "$TEST_TMPDIR"
cd "$TEST_TMPDIR"
chmod -R u+w .
trap 'echo "failed in line $LINENO" >&2' ERR

# usage: expect STATUS GLOB ARGUMENT..., where GLOB matches all that is printed.
expect() {
  local status=0 output
  output=$("$graphlift" "${@:3}" 2>&1) || status=$?
  # shellcheck disable=SC2053
  [[ $status == "$1" && $output == $2 ]] && return
  echo "line ${BASH_LINENO[0]}: graphlift ${*:3} gave status $status and: $output" >&2
  exit 1
}
quietly() { expect 0 '' "$@"; }
files_in() { (cd "$1" && find . -type f -printf '%P\n' | LC_ALL=C sort | xargs); }
one_shard='variables/variables.data-00000-of-00001 variables/variables.index'
meta=training/model-7.meta
echo 'node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }' >plain.pbtxt

# Each form holds the values, and no --from is needed for them.
for form in 'm.mlir' 'm.mlirbc' 'm.mlir --generic' 'm.mlir --weights=external'; do
  read -ra words <<<"$form"
  quietly import keras --variables -o "${words[@]}"
  quietly export "${words[0]}" -o out/
  quietly diff --variables keras out
  quietly diff --variables "${words[0]}" keras
done
[[ $(files_in out) == "saved_model.pb $one_shard" ]]
grep -q '^    {key = "_all_variables/0/[^"]*", name = "net/dense/kernel_1", value = dense_resource<"net/dense/kernel_1"> : tensor<16x20xf32>},$' m.mlir
grep -q '"net/dense/kernel_1"' m.safetensors
grep -q 'graphlift.format = 2 ' m.mlir
for form in --generic --bytecode; do
  "$graphlift" import keras --variables $form | "${stock[@]}" >stock.mlir
  quietly diff --variables keras stock.mlir
done
for through in text generic bytecode; do
  expect 0 '*3 of 3 exact*' roundtrip --variables --through $through keras saved_model $meta
  expect 0 '*1 of 1 exact*' roundtrip --checkpoint types --through $through plain.pbtxt
done

# Other IR stays in the first format. A checkpoint may be missing only if it is not needed.
expect 0 '*graphlift.format = 1 *' import keras
expect 0 '*graphlift.format = 1 *' import plain.pbtxt --variables
cp $meta lone.meta
expect 2 "lone.meta: error: *there is no 'lone.index'" import lone.meta --variables
quietly import lone.meta --checkpoint training -o lone.mlir
quietly diff --variables lone.mlir $meta
quietly import keras -o bare.mlir
expect 2 'bare.mlir: error: *without --variables' diff --variables bare.mlir keras
expect 2 '*executor dialect cannot hold*--variables*' import keras --variables --dialect=executor
expect 2 "*would replace 'types.index'*" import plain.pbtxt --checkpoint types -o types.index

# An edited value is reported under its name and its key.
quietly import saved_model --variables -o a.mlir
edit() { sed "$1" a.mlir >b.mlir; }
owner="variable 'dense/kernel': key 'kernel/.ATTRIBUTES/VARIABLE_VALUE'"
edit 's/dense<\[7, 8\]>/dense<[7, 11]>/'
quietly export b.mlir -o edited/
expect 1 "*~ $owner*value: 1 of 2 elements differs, first at \[1\], largest error 3*variables: 1 changed" \
  diff --variables saved_model edited
expect 1 '*"variables": {*"changed": 1*"differing": 1,*"variable": "dense/kernel",*"key": "kernel/*' \
  diff --variables --json saved_model b.mlir
expect 0 '*warning: *compares neither variables nor assets' diff saved_model edited
expect 0 'b.mlir: warning: *only with --variables' diff saved_model b.mlir
mkdir edited/assets && touch edited/assets/new
expect 1 '*warning: the files in assets/ *does not compare assets*' diff --variables saved_model edited

# So is one that no longer fits its variable, and a mistake in the list.
edit 's/dense<\[7, 8\]> : tensor<2xi32>/dense<7> : tensor<3xi32>/'
expect 0 "b.mlir: warning: $owner: the checkpoint has DT_INT32 \[3\], but*" export b.mlir -o out/
expect 1 '*shape: DT_INT32\[2\] -> DT_INT32\[3\]*' diff --variables saved_model out
edit 's/\(dense<\[7, 8\]> : tensor<2xi\)32/\164/'
expect 1 '*warning: *has DT_INT64*dtype: DT_INT32\[2\] -> DT_INT64\[2\]*' diff --variables a.mlir b.mlir
edit 's/{key = "kernel/{key = "other/'
expect 1 "*no such key*- $owner: DT_INT32*+ key 'other/*1 added, 1 removed" diff --variables a.mlir b.mlir
edit 's/name = "dense\/kernel", value/valeu/'
expect 2 "b.mlir: error: attribute 'graphlift.variables': key 'kernel/*'valeu'" export b.mlir -o out/
edit '/{key = "kernel/p'
expect 2 '*two tensors have the key*' export b.mlir -o out/

# No stale shard is kept, and a fingerprint only while it is true.
cp -R keras source
touch source/variables/variables.data-00001-of-00002 out/variables/variables.data-00002-of-00003
quietly export m.mlir -o out/ --from source
[[ $(files_in out) == "fingerprint.pb saved_model.pb $one_shard" ]]
cmp out/variables/variables.index keras/variables/variables.index
sed -i '/{key = /s/dense<0.000000e+00>/dense<1.0>/' m.mlir
for target in out source; do
  expect 0 '*warning: fingerprint.pb is left out*' export m.mlir -o $target/ --from source
  [[ $(files_in $target) == "saved_model.pb $one_shard" ]]
  expect 1 "*variable 'net/dense/bias_1'*20 of 20 elements differ*" diff --variables keras $target
done

# A .meta file gets its checkpoint beside it, and no other file loses it in silence.
touch copy.data-00001-of-00002
quietly opt $meta --variables -q -p toposort -o copy.meta
[[ $(echo copy.*) == 'copy.data-00000-of-00001 copy.index copy.meta' ]]
quietly diff --variables --semantic $meta copy.meta
expect 2 'a.pb: error: this file cannot hold the values*--allow-loss' export a.mlir -o a.pb
[[ ! -e a.pb ]]
expect 0 'a.pb: warning: the values of the variables are left out' export a.mlir -o a.pb --allow-loss

# Freezing takes the values from the IR, and leaves nothing of the checkpoint in a folder.
quietly freeze m.mlir -o from_ir.pb
quietly freeze source -o from_folder.pb
quietly diff from_ir.pb from_folder.pb
quietly freeze lone.mlir --outputs=weight/part_1/Read/ReadVariableOp -o sliced_ir.pb
quietly freeze $meta --outputs=weight/part_1/Read/ReadVariableOp -o sliced_meta.pb
quietly diff sliced_ir.pb sliced_meta.pb
cp -R keras full
mkdir full/assets full/debug
touch full/assets/kept full/debug/info full/keras_metadata.pb
for command in freeze 'opt -q -p bind-variables' 'opt -q -p bind-variables --variables'; do
  read -ra words <<<"$command"
  rm -rf frozen && cp -R full frozen
  quietly "${words[@]}" full -o frozen/
  [[ $(files_in frozen) == 'assets/kept saved_model.pb' ]]
done
quietly opt m.mlir -q -p bind-variables -o frozen.mlir
grep -q 'graphlift.format = 1 ' frozen.mlir
quietly export frozen.mlir -o frozen/ --from full
[[ $(files_in frozen) == 'assets/kept saved_model.pb' ]]

# Shards and slices make no difference.
expect 0 '*expects a MetaGraph*' opt plain.pbtxt --checkpoint sliced -q -p toposort -o whole.meta
quietly import plain.pbtxt --checkpoint sliced -o sliced.mlir
quietly import plain.pbtxt --checkpoint whole -o whole.mlir
cmp sliced.mlir whole.mlir

# `info` reads the index alone, and goes on without it. Keras has three nodes for a weight.
expect 0 '*in 2 variables*Checkpoint keras/variables/variables.index, 5 keys*float32\[16,20\]*' info keras
expect 0 '*"variables": 2,*"variable_bytes": 1360,*' info keras --json
expect 0 '*"checkpoint": \[*"key": "weight",*"dtype": "int32",*4*' info $meta --json
expect 0 '*Checkpoint types.index, 8 keys*' info plain.pbtxt --checkpoint types
expect 0 '*"checkpoint": null*' info plain.pbtxt --json
truncate -s 5 saved_model/variables/variables.data*
expect 0 'File: *Checkpoint*' info saved_model
expect 2 '*data-00000-of-00001: error: *cut short*' import saved_model --variables
expect 2 '*data-00000-of-00001: error: *cut short*' diff --variables saved_model a.mlir
truncate -s 5 saved_model/variables/variables.index
expect 0 'saved_model/variables/variables.index: warning: *Kind: SavedModel*' info saved_model
cp v1 lone
expect 0 'lone: warning: this is a V1 checkpoint*Kind: MetaGraph*' info lone.meta

# variables/ keeps its access, whether its files are written or copied.
quietly import keras --variables -o shared.mlir
quietly export shared.mlir -o shared/
chmod 2770 shared/variables
quietly export shared.mlir -o shared/
[[ $(stat -c %a shared/variables) == 2770 ]]
quietly export shared.mlir -o shared/ --from keras
[[ $(stat -c %a shared/variables) == 2770 ]]
