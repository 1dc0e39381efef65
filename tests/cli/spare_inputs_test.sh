#!/usr/bin/env bash
# No output replaces its input, or a file that the input needs.
set -euo pipefail
graphlift=$PWD/graphlift
mkdir "$TEST_TMPDIR/files"
cd "$TEST_TMPDIR/files"
trap 'echo "failed in line $LINENO" >&2' ERR

fingerprint() { find . -type f -exec cksum {} + | sort; }

# Usage: refused ARGUMENTS. No file may change.
refused() {
  local before status=0
  before=$(fingerprint)
  "$graphlift" "$@" 2>../printed || status=$?
  [[ $status == 2 && $(fingerprint) == "$before" ]] && grep -q 'would replace' ../printed && return
  echo "graphlift $*: expected a refusal, but got status $status and: $(<../printed)" >&2
  exit 1
}

graph="node { name: 'w' op: 'Const' device: '/cpu:0' attr { key: 'value' value { tensor {
  dtype: DT_UINT8 tensor_shape { dim { size: 2000 } } tensor_content: '$(printf %2000d 1)' } } } }"
echo "$graph" >model
echo 'op { name: "Mine" }' >ops
echo "graph_def { $graph }" >run.meta
mkdir -p saved/{variables,assets}
echo "meta_graphs { graph_def { $graph } }" >saved/saved_model.pbtxt
for file in run.index saved/variables/{variables.index,data} saved/assets/words; do
  echo kept >"$file"
done
"$graphlift" import model -o ir
"$graphlift" import model -o m.mlir --weights=external
ln -s model soft
ln model hard
ln -s m.safetensors soft_weights
ln saved/variables/data hard_data

for output in model ./model soft hard ops; do
  refused import model --ops ops -o "$output"
  refused draw model --ops ops -o "$output"
done
refused export ir -o ir
# shellcheck disable=SC2094
refused import - -o model <model
refused opt model -p toposort --ops ops -o ops
for output in saved/assets/words saved/variables/data hard_data; do
  refused import saved -o "$output"
  refused draw saved/saved_model.pbtxt -o "$output"
  refused opt saved/ -p toposort -o "$output"
  refused export ir --from saved -o "$output"
done
refused import run.meta -o run.index

refused export m.mlir -o m.safetensors
refused draw m.mlir -o soft_weights
refused opt m.mlir -p toposort -o m.safetensors
refused export - -o m.safetensors < <(cat m.mlir)
cp m.mlir copy.mlir
ln m.mlir hard.mlir
refused opt copy.mlir -p toposort -o m.mlir --weights=external
refused opt hard.mlir -p toposort -o m.mlir --weights=external

"$graphlift" import saved -o saved/assets/m.mlir
cp -R saved other
refused export saved/assets/m.mlir -o saved/ --from other

# What damages nothing is allowed: editing in place, and one's own files in a model's folder.
"$graphlift" import saved -o saved/assets.mlir
"$graphlift" import saved -o saved/assets.mlir
"$graphlift" export saved/assets.mlir -o saved/ --from saved
"$graphlift" opt -q saved -p strip-devices -o saved/
"$graphlift" opt -q model -p strip-devices -o soft
"$graphlift" opt -q m.mlir -p strip-devices -o m.mlir --weights=external
"$graphlift" diff model m.mlir
"$graphlift" diff --graph-only model saved
cp -Rl saved linked
"$graphlift" opt -q saved -p toposort -o linked/
