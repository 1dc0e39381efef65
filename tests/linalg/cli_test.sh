#!/usr/bin/env bash
# What the module looks like, what is refused, and the example.
set -euo pipefail
PATH=$TOOLS:$PATH
graphlift=$PWD/graphlift
diff docs/linalg_ops.md <(tests/linalg/list_ops)
cp -RL examples/native testdata/freeze/saved_model "$TEST_TMPDIR"
cd "$TEST_TMPDIR"

# Usage: expect STATUS GLOB ARGUMENTS. The pattern must match all that is printed.
expect() {
  local status=0 output
  output=$("$graphlift" "${@:3}" 2>&1) || status=$?
  # shellcheck disable=SC2053
  [[ $status == "$1" && $output == $2 ]] && return
  echo "line ${BASH_LINENO[0]}: graphlift ${*:3} gave status $status and: $output" >&2
  exit 1
}

native/build.sh "$graphlift" xor
diff <(./xor) <(printf '%s\n' '0 xor 0: 0.02' '0 xor 1: 0.98' '1 xor 0: 0.98' '1 xor 1: 0.02')
expect 0 '*@main(%arg0: tensor<?x2xf32> {ml_program.identifier = "bits"}*linalg.matmul*loc("matmul")*' \
  import native/model --dialect=linalg

# A dynamic batch is one value, so nothing needs asserting.
"$graphlift" import native/model --dialect=linalg -o xor.mlir
[[ $(grep -cE 'tensor\.dim|cf\.assert|_shape' xor.mlir) == 1 ]]

# Usage: node NAME OP INPUTS [TYPE_KEY [TYPE [MORE]]]
node() {
  echo "node { name: '$1' op: '$2' input: [$3] ${6:-}
        attr { key: '${4:-T}' value { type: DT_${5:-FLOAT} } } }"
}
{
  node b Placeholder '' dtype FLOAT "attr { key: 'shape' value { shape { dim { size: 300 } } } }"
  node a Placeholder '' dtype
  node w Const '' dtype FLOAT "attr { key: 'value' value { tensor {
    dtype: DT_FLOAT tensor_shape { dim { size: 300 } } float_val: [$(seq -s, 300)] } } }"
  node sum AddV2 "'b', 'w'"
  node less Sub "'sum', 'a'"
  node narrow Cast "'b'" SrcT FLOAT "attr { key: 'DstT' value { type: DT_BFLOAT16 } }"
  node whole Floor "'narrow'" T BFLOAT16
  node gamma Lgamma "'b'"
  node again Lgamma "'gamma'"
  node text AsString "'again'"
  node mine Mine "'b'"
  node unsound Neg "'b', 'b'"
  echo 'versions { producer: 2129 }'
} >g.pbtxt
linalg=(import g.pbtxt --dialect=linalg)

# The help does not offer what Linalg refuses.
expect 0 '*--prune*With --dialect=executor:*--graph-as-function*--convert-legacy-fed-inputs*' import --help

# Arguments and results are in the order of the flags.
expect 0 '*identifier = "b"*identifier = "a"*) -> (*identifier = "sum"*identifier = "less"*' \
  "${linalg[@]}" --inputs=b,a --input-shapes=300:scalar --outputs=sum,less

# A weight is an aligned resource, in the text and in the bytecode.
for ir in m.mlir m.mlirbc; do
  expect 0 '' "${linalg[@]}" --outputs=sum -o $ir
  mlir-opt $ir -o stock.mlir
  grep -q 'linalg.add' stock.mlir
  grep -q 'dense_resource<' stock.mlir
  grep -q '"0x100000000000803F' stock.mlir
  expect 2 '*the linalg dialect is one way*' export $ir -o back.pb
done

# Computing with bfloat16 needs no function of a C runtime.
expect 0 '' "${linalg[@]}" --outputs=whole -o narrow.mlir
mlir-opt narrow.mlir "--pass-pipeline=$(tr -d '\n' <native/pipeline.txt)" -o narrow.llvm.mlir
[[ $(<narrow.llvm.mlir) == *bf16* && $(<narrow.llvm.mlir) != *llvm.fp[te]* ]]

expect 2 "*'Placeholder' (1 node, 'a'): its rank is not known*--input-shapes" "${linalg[@]}" --outputs=less
expect 2 "g.pbtxt: error: 3 ops cannot*'AsString' (1 node, 'text')*'Lgamma' (2 nodes, such as 'gamma')*'Mine'*--inputs and --outputs" \
  "${linalg[@]}" --outputs=text,mine,sum
expect 2 "*'Neg' (1 node, 'unsound'): it has 2 inputs*" "${linalg[@]}" --outputs=unsound
expect 0 '*func.func @main*' "${linalg[@]}" --inputs=again --input-shapes=300 --outputs=again

# An Assert's condition and a Case's index have one element.
{
  node flag Placeholder '' dtype BOOL
  node index Placeholder '' dtype INT32
  echo "node { name: 'check' op: 'Assert' input: ['flag', 'flag']
               attr { key: 'T' value { list { type: DT_BOOL } } } }
        node { name: 'case' op: 'Case' input: ['index', 'index']
               attr { key: 'Tin' value { list { type: DT_INT32 } } }
               attr { key: 'Tout' value { list { type: DT_INT32 } } }
               attr { key: 'branches' value { list { func { name: 'f' } func { name: 'f' } } } } }
        library { function { signature { name: 'f' input_arg { name: 'i' type: DT_INT32 }
                                         output_arg { name: 'o' type: DT_INT32 } }
                             ret { key: 'o' value: 'i' } } }"
  node checked Identity "'flag', '^check'" T BOOL
} >one.pbtxt
asserts=(import one.pbtxt --dialect=linalg --inputs=flag --outputs=checked)
expect 0 '*the assertion failed*' "${asserts[@]}" --input-shapes=1
expect 0 '*a scalar is needed*the assertion failed*' "${asserts[@]}" '--input-shapes=?'
expect 2 "*'Assert' (1 node, 'check'): its condition is no scalar*" "${asserts[@]}" --input-shapes=2
expect 2 "*'Case' (1 node, 'case'): its index is no scalar*" \
  import one.pbtxt --dialect=linalg --inputs=index --input-shapes=2 --outputs=case
