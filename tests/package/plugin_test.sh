#!/usr/bin/env bash
# Stock mlir-opt with the archive's plug-in.
#
# usage: plugin_test.sh ARCHIVE
set -euo pipefail

tar -xzf "$1" -C "$TEST_TMPDIR" --strip-components=1
cp -RL examples/native testdata/golden "$TEST_TMPDIR"
cd "$TEST_TMPDIR"
PATH=$PWD/bin:$TOOLS:$PATH
plugin=$PWD/lib/graphlift_plugin.so

# usage: stock PIPELINE [FLAGS]
stock() {
  LD_BIND_NOW=1 mlir-opt --load-dialect-plugin="$plugin" --load-pass-plugin="$plugin" \
    --mlir-print-debuginfo --pass-pipeline="builtin.module($1)" "${@:2}"
}

for model in golden/*.pbtxt; do
  graphlift import "$model" | stock canonicalize,symbol-dce | graphlift diff "$model" -
  graphlift import --bytecode "$model" | stock '' --emit-bytecode | graphlift diff "$model" -
done
graphlift import native/model --variables -o model.mlir
stock '' model.mlir | graphlift diff --variables native/model -

# Our passes give what they give in `opt`.
passes='inline-calls,infer-shapes{annotate=true},rename-signature{from=serving_default to=xor}'
graphlift opt model.mlir -p "$passes" -o expected.mlir
stock "$passes,symbol-dce" model.mlir | graphlift diff --variables expected.mlir -

# One pipeline goes from the model's text to LLVM.
upstream=$(sed '1d;$d' native/pipeline.txt | tr -d '\n')
stock "lower-to-linalg{input-shapes=?,2},$upstream" model.mlir | sed 's/\(@\|ciface_\)main(/\1predict(/' |
  mlir-translate --mlir-to-llvmir | clang++ -O2 -Wno-override-module native/main.cc -x ir - -o xor
diff <(./xor) <(printf '%s\n' '0 xor 0: 0.02' '0 xor 1: 0.98' '1 xor 0: 0.98' '1 xor 1: 0.02')

graphlift import native/model -o bare.mlir
stock 'lower-to-linalg{checkpoint=native/model}' bare.mlir | grep -q linalg.matmul
if message=$(stock 'lower-to-linalg{signature=other}' model.mlir 2>&1); then exit 1; fi
[[ $message == *"error: "*"'other'"* ]]

# The passes without the dialects fail, and do not fault.
graphlift import native/model --generic -o generic.mlir
for pass in prune lower-to-linalg; do
  status=0
  mlir-opt --allow-unregistered-dialect --load-pass-plugin="$plugin" \
    --pass-pipeline="builtin.module($pass)" generic.mlir || status=$?
  [[ $status == 1 ]]
done
