#!/usr/bin/env bash
# The command line's own duties: exit statuses, pipes, and leaving an earlier output alone.
set -euo pipefail
graphlift=$PWD/graphlift
cp testdata/golden/scale.* "$TEST_TMPDIR"
cd "$TEST_TMPDIR"

# Usage: expect STATUS PATTERN ARGUMENTS. The pattern is looked for in all that is printed.
expect() {
  local status=0
  "$graphlift" "${@:3}" >printed 2>&1 || status=$?
  [[ $status == "$1" ]] && grep -qE -- "$2" printed && return
  echo "graphlift ${*:3}: expected status $1 and /$2/, but got $status and:"
  cat printed
  exit 1
}

expect 0 '^IR format 2$' --version
expect 0 'roundtrip' --help
expect 2 'a subcommand is required'
expect 2 '^graphlift: error: .*--bogus' import scale.pbtxt --bogus
expect 2 '^graphlift: error: --weights' import scale.pbtxt --weights=outside
expect 2 '^gone.pb: error: ' import gone.pb
expect 2 '^scale.pbtxt: error: this is a GraphDef, not MLIR' export scale.pbtxt
expect 2 '^scale.mlir: error: .*MLIR' import scale.mlir

expect 0 '^2 of 2 exact, 0 different, 0 with errors$' roundtrip scale.pbtxt scale.mlir
expect 2 '^1 of 2 exact, 0 different, 1 with errors$' roundtrip gone.pb scale.pbtxt
# The first name of a pipe gets all of it.
{ sleep 0.1 && cat scale.pbtxt; } |
  expect 0 '^/dev/stdin: warning: the file is empty' roundtrip - /dev/stdin --threads=2

# Messages name flags for the library's options, but leave the user's own text alone.
expect 2 'has no tags; omit --tags$' info scale.pbtxt --tags serve
expect 2 'use --dialect=executor, ' import scale.pbtxt --outputs product
name="it's the option \`ops\`"
expect 2 "^$name: error: " info "$name"
expect 2 "$name; see --help" info scale.pbtxt "$name"
expect 2 "no node 'it..s the option .ops.'" draw scale.pbtxt --around "$name"

# Only a subcommand that writes the graph warns of what --graph-only leaves unfilled.
echo 'graph_def { node { name: "v" op: "VariableV2" } }' >meta.pbtxt
expect 0 "warning: --graph-only .* the variable 'v'" import meta.pbtxt --graph-only
[[ $("$graphlift" info meta.pbtxt --graph-only 2>&1) == File:*GraphDef* ]]

# Standard input and output, and the encodings that extensions stand for.
cp scale.pbtxt piped
"$graphlift" import - <piped | "$graphlift" export - | "$graphlift" diff scale.pbtxt -
"$graphlift" import scale.pbtxt -o m.mlirbc
[[ $(head -c 2 m.mlirbc) == ML ]]
"$graphlift" export m.mlirbc -o m.json
grep -q '"op": "Mul"' m.json

# An op list, as text, types a custom op's results.
echo 'op { name: "Mul" output_arg { name: "z" type: DT_BOOL } }' >ops.pbtxt
expect 0 'Mul.*-> \(tensor<\*xi1>\)' import --ops ops.pbtxt scale.pbtxt

# Every subcommand takes one, and IR that carries the definition needs none.
cat >custom.pbtxt <<'END'
node { name: "x" op: "Mine" }
library { function { signature { name: "f" }
  node_def { name: "a" op: "Mine" } node_def { name: "b" op: "Neg" input: "a:out:0" } } }
END
echo 'op { name: "Mine" output_arg { name: "out" type: DT_BOOL }
           attr { name: "n" type: "int" default_value { i: 7 } } }' >mine.pbtxt
expect 0 'x  Mine$' info custom.pbtxt
expect 0 'x  Mine  bool$' info custom.pbtxt --ops mine.pbtxt
expect 0 'n0 -> n1 .label=' draw custom.pbtxt --function f
expect 0 'n0 -> n1;' draw custom.pbtxt --function f --ops mine.pbtxt
expect 0 '^exact' roundtrip custom.pbtxt --ops mine.pbtxt
"$graphlift" import custom.pbtxt -o bare.mlir
"$graphlift" import custom.pbtxt --ops mine.pbtxt -o carried.mlir
expect 0 'x  Mine  bool$' info bare.mlir --ops mine.pbtxt
expect 0 'x  Mine  bool$' info carried.mlir
expect 0 'n0 -> n1;' draw carried.mlir --function f
expect 0 'name\("x"\) \{n = 7' opt bare.mlir -p add-default-attrs --ops mine.pbtxt
expect 0 'name\("x"\) \{n = 7' opt carried.mlir -p add-default-attrs --ops ops.pbtxt
"$graphlift" opt -q custom.pbtxt -p add-default-attrs --ops mine.pbtxt -o full.pb
expect 1 'differences' diff --semantic custom.pbtxt full.pb
"$graphlift" diff --semantic custom.pbtxt full.pb --ops mine.pbtxt

echo earlier >kept.pb
sed 's/T = f32/T = index/' scale.mlir >bad.mlir
expect 2 "^bad.mlir:5:[0-9]+: error: node 'product': attribute 'T': " export bad.mlir -o kept.pb
expect 2 '^kept.pb: error: this name is for a model' import scale.pbtxt -o kept.pb
expect 2 '^kept.pb: error: a picture is written to' draw scale.pbtxt -o kept.pb
expect 2 '^m.mlir.gz: error: MLIR is not written gzipped' import scale.pbtxt -o m.mlir.gz
[[ $(cat kept.pb) == earlier ]]

# No control character of a file, of its name or of an argument reaches the terminal.
odd=$'odd\e[31m\n\xc2\x9b'
cat >"$odd.pbtxt" <<'END'
node { name: "a\033[31m\302\233\177" op: "B\007" device: "\033" attr { key: "\033k" value { s: "\302\233" } } }
END
printf '%s\n' 'module attributes {"e\1B[31m\00x" = 1} {' '}' >"$odd.mlir"
expect_tame() {
  "$graphlift" "$@" >printed 2>&1 || true
  [[ -s printed ]] && ! LC_ALL=C grep -qaP '[\x00-\x1f\x7f]|\xc2[\x80-\x9f]' printed && return
  echo "graphlift $1: expected output without control characters, but got:"
  cat -v printed
  exit 1
}
for file in "$odd".{pbtxt,mlir,gone}; do
  for verb in import export info draw roundtrip; do expect_tame "$verb" "$file"; done
  expect_tame info --json "$file"
  expect_tame diff "$file" scale.pbtxt
  expect_tame diff --json scale.pbtxt "$file"
  expect_tame opt "$file" -p strip-devices,toposort
done
expect_tame info scale.pbtxt "--$odd"
expect_tame draw scale.pbtxt -o "$odd.gif"
expect 2 '^odd.033.31m.n.302.233.gone: error: ' info "$odd.gone"

# Only a model that is written or compared needs the data of its constants.
sed 's/dense<2.500000e+00> : tensor<f32>/dense_resource<__elided__> : tensor<64x8xf32>/' \
  scale.mlir >elided.mlir
expect 0 'float32.64,8' info elided.mlir
expect 0 'product' draw elided.mlir
kept='dense_resource<__elided__> : tensor<64x8xf32>'
expect 0 "$kept" opt elided.mlir -p strip-devices
expect 0 "$kept" opt elided.mlir -p strip-devices --graph-only --generic
"$graphlift" opt elided.mlir -p strip-devices --weights=external -o outside.mlir
expect 0 "$kept" opt outside.mlir -p toposort
"$graphlift" opt elided.mlir -p strip-devices -o elided.mlirbc
expect 0 "$kept" opt elided.mlirbc -p toposort
expect 2 'elided' export elided.mlir
expect 2 'elided' opt elided.mlir -p strip-devices -o elided.pb
expect 2 'elided' opt elided.mlir -p strip-devices --graph-only -o elided.pb
expect 2 'elided' diff elided.mlir elided.mlir

# A reader that has had enough gets no complaint. The output is more than a pipe holds.
seq -f 'node { name: "n%g" op: "NoOp" }' 6000 >long.pbtxt
for command in 'import long.pbtxt' 'diff --json long.pbtxt scale.pbtxt'; do
  # shellcheck disable=SC2086
  { "$graphlift" $command 2>printed || echo $? >status; } | head -c 1 >/dev/null
  [[ $(<status) == 2 && ! -s printed ]]
  rm status
done

status=0
"$graphlift" import scale.pbtxt >/dev/full 2>printed || status=$?
[[ $status == 2 ]]
grep -q 'No space left' printed
