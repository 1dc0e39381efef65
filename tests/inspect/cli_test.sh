#!/bin/bash
# `info` and `draw` as commands, with a stand-in for Graphviz.
set -euo pipefail
graphlift=$PWD/$1
cd "$TEST_TMPDIR"
trap 'echo "failed in line $LINENO" >&2' ERR

echo 'node { name: "x" op: "Placeholder" } node { name: "y" op: "Neg" input: "x" }' >graph.pbtxt
"$graphlift" import graph.pbtxt -o graph.mlir

[[ $("$graphlift" info - <graph.pbtxt) == *"Encoding: text"*"Likely outputs"*"y  Neg"* ]]
[[ $("$graphlift" info graph.mlir --json) == *'"encoding": "mlir"'* ]]
[[ $("$graphlift" draw graph.mlir) == "digraph"*"n0 -> n1;"* ]]
[[ $("$graphlift" draw graph.pbtxt --around y --radius 0) != *"->"* ]]

mkdir bin
draw_svg() { PATH=$PWD/bin "$graphlift" draw graph.pbtxt -o out.svg 2>&1 || echo "status $?"; }
stand_in() { printf '#!/bin/bash\n%s\n' "$1" >bin/dot && chmod +x bin/dot; }

[[ $(draw_svg) == "out.svg: error: "*"not on the PATH"*"status 2" ]]
[[ ! -e out.svg ]]

stand_in "read -r line; echo \"\$1 \$line\""
[[ -z $(draw_svg) ]]
[[ $(<out.svg) == "-Tsvg digraph model {" ]]

stand_in 'echo half; exit 1'
[[ $(draw_svg) == *"failed"*"status 2" ]]
[[ $(<out.svg) == "-Tsvg digraph model {" ]]
