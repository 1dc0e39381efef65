#!/usr/bin/env bash
# Work on a Keras export by its signature, `convert`, event files, and help.
set -euo pipefail
PATH=$PWD:$PATH
cp -rL testdata/everyday/* testdata/checkpoint/training "$TEST_TMPDIR"
cd "$TEST_TMPDIR"
chmod -R u+w .
serving=--signature=serving_default

fail() {
  echo "line ${BASH_LINENO[1]}: $*, but got:"
  cat printed
  exit 1
}

# Usage: expect STATUS PATTERN ARGUMENTS. An empty pattern expects silence.
expect() {
  local status=0
  graphlift "${@:3}" >printed 2>&1 || status=$?
  [[ $status == "$1" ]] || fail "expected status $1, not $status"
  if [[ -z $2 ]]; then [[ ! -s printed ]]; else grep -qE -- "$2" printed; fi || fail "expected /$2/"
}
shows() { grep -qE -- "$1" printed || fail "expected /$1/"; }
lacks() { ! grep -qE -- "$1" printed || fail "expected no /$1/"; }
has_lines() { [[ $(wc -l <printed) == "$1" ]] || fail "expected $1 lines"; }

# diff
expect 1 'differences' diff model rebuilt --semantic
expect 0 '' diff model rebuilt $serving --variables
expect 1 "op: 'Relu' -> 'Tanh'" diff model changed $serving --variables
has_lines 5
expect 2 "no signature 'serving'; the nearest .*'serve'" diff model rebuilt --signature=serving
expect 2 'diff takes two models' diff model
graphlift opt -q model -o first.pb -p 'rename-key{from=image to=keras_tensor}'
graphlift opt -q model -o second.pb -p 'rename-key{from=image to=keras_tensor_4}'
expect 0 "the input 'keras_tensor_4' is taken for 'keras_tensor'" diff first.pb second.pb $serving
expect 1 "inputs\['image'\]" diff first.pb model $serving
graphlift import pair --variables -o pair.mlir
sed '/name = "Variable"/s/dense<2.0*e+00>/dense<3.0>/' pair.mlir >scaled.mlir
expect 1 "variable 'Variable': key 'scale/.ATTRIBUTES/VARIABLE_VALUE'" diff pair scaled.mlir $serving --variables
expect 0 '' diff pair scaled.mlir --signature=ids --variables
sed 's/dense<"a">/dense<"b">/' pair.mlir >reworded.mlir
expect 1 '1 of 1 element differs' diff pair reworded.mlir --signature=ids --variables
expect 0 '' diff pair reworded.mlir $serving --variables

# As git's driver it always exits with 0. The recipes run git itself.
old=(model/saved_model.pb 1234 100644) new=(changed/saved_model.pb 5678 100644)
expect 0 '^\+\+\+ b/moved.pb$' diff $serving m.pb "${old[@]}" "${new[@]}" moved.pb 'rename from m.pb'
shows Tanh
expect 0 '^a new file$' diff m.pb /dev/null . . "${new[@]}"
expect 0 '^a deleted file$' diff m.pb "${old[@]}" /dev/null . .
expect 0 '^not compared: ' diff m.pb "${old[@]}" model/variables/variables.index 5678 100644
GIT_DIFF_PATH_TOTAL=1 expect 0 'Unmerged path m.pb' diff m.pb

# info and draw
expect 0 'Conv2D 1' info model $serving
shows 'in 4 variables'
lacks 'SaveV2|NoOp|PartitionedCall|_all_variables'
expect 0 '\\n[0-9]+ nodes, 1 Conv2D' draw model
shows 'label="flat_1'
lacks 'saver_filename|NoOp|VarHandleOp'
expect 0 'Conv2D\\nfloat32\[\?,6,6,4\]' draw model --infer-shapes
expect 0 'Layers: 402 parameters' info model $serving --infer-shapes
expect 0 'saver_filename' draw model --main-graph
expect 0 'HashTableV2' draw pair --signature=ids
expect 0 'label="gap' draw pair
lacks 'HashTableV2'
graphlift opt -q pair -o saved_model.pb -p 'rename-signature{from=serving_default to=first}'
expect 0 'no signature is the default; --signature' draw saved_model.pb
expect 0 'Relu.*penwidth' draw model --around net_1/conv_1/Relu
expect 0 'label="__inference__traced_save' draw model --around SaveV2
expect 2 "no node 'SaveV2'" draw model $serving --around SaveV2
expect 2 "no node 'conv_1/Relu'; the nearest are 'net_1/conv_1/Relu'" draw model --around conv_1/Relu

# An import by signature tells only what the user can mend.
expect 0 'nothing fills .*--control-outputs keeps it' import model --dialect=executor $serving -o main.mlir
has_lines 1
expect 0 '' import model --dialect=saved-model $serving -o main.mlir
expect 0 'drops the object graph' import model --dialect=saved-model -o main.mlir
expect 0 '' freeze model -o frozen/
expect 0 '' import frozen --dialect=executor $serving -o main.mlir

# Weights as numbers, both those in blobs and the smaller ones.
expect 0 'dense<"0x' import model --variables
for form in '' --generic; do
  expect 0 'dense<\[\[-?[0-9]\.' import model --variables --weights=numbers ${form:+"$form"}
  lacks 'dense<"0x'
  mv printed numbers.mlir
  expect 0 '' diff model numbers.mlir --variables
done
expect 2 'weights as numbers need a .mlir file' import model --weights=numbers -o m.mlirbc

# convert
expect 0 "a file does not hold the model's variables" convert model -o model.json
expect 0 '' convert model.json -o model.pbtxt
expect 2 'needs its variables' convert model.pbtxt -o again/
expect 0 '' convert model.pbtxt -o again/ --from model
expect 0 '' diff model again --variables
expect 0 '' convert model -o one.meta
expect 0 '' convert one.meta -o back/
expect 0 '' diff model back --variables
expect 2 'replace its own input' convert model.json -o model.json
for flag in --checkpoint=changed --from=changed --tags=serve; do
  expect 2 'replace its own input' convert back -o back/ $flag
done
expect 2 "which 'back' needs" convert back -o back/variables/variables.meta
expect 0 '' convert back -o back/
expect 0 '' diff model back --variables
expect 0 '' freeze model -o frozen.pb
expect 2 'has no signature; give it one with --inputs and --outputs' convert frozen.pb -o served/
expect 2 'only a SavedModel holds' convert frozen.pb -o served.pb --outputs=output_0
expect 0 '' convert frozen.pb -o served/ --inputs=image --outputs=output_0
expect 0 'Tags: serve' info served
expect 0 '' diff served frozen $serving
expect 0 '' convert training/model-7.meta -o trained/ --outputs=bias/read
expect 0 'Checkpoint trained/variables/variables' info trained
# With no saver to restore them, variables become constants.
expect 0 'warning' convert training/model-7.meta --graph-only -o bare.pb
expect 0 '' convert bare.pb --checkpoint=training -o bare/ --outputs=bias/read
[[ ! -e bare/variables ]]

# Event files
events=events.out.tfevents.0
expect 0 'op: "Neg"' convert $events
expect 0 'Kind: MetaGraph' info $events --kind=metagraph
expect 2 'would replace' opt $events -o $events -p toposort
head -c -3 $events >cut.events
expect 0 'warning: the record at offset [0-9]+ is cut short' info cut.events
shows 'Neg 1'
LC_ALL=C sed 's/Neg/Nog/' $events >damaged.events
expect 2 'holds no GraphDef, and the record at offset [0-9]+ is damaged' info damaged.events

# Help. Each example has only flags that exist, so it gets as far as its input.
mkdir empty
for command in $(graphlift help | grep -oP '^  \K[a-z]+(?=  )'); do
  expect 0 "^  graphlift $command " help "$command"
  graphlift "$command" --help | cmp - printed
  grep "^  graphlift $command " printed >examples
  while read -r example; do
    (cd empty && eval "$example") >printed 2>&1 || true
    [[ $command == help ]] || shows 'No such file'
  done <examples
done
expect 2 "no subcommand 'imprt'; the nearest is 'import'" imprt model
expect 2 "no subcommand 'frezee'; the nearest is 'freeze'" help frezee
expect 2 "info has no flag '--signatur'; the nearest is '--signature'" info model --signatur=a
expect 2 "draw has no flag '--hlep'; the nearest is '--help'" draw --hlep
expect 2 "the nearest are 'rename-key'" opt model -p rename-keys
