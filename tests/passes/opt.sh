#!/usr/bin/env bash
# usage: opt.sh show|refuse INPUT PIPELINE [FLAGS]
#
# `show` prints what `graphlift opt` says, and then the edited model as a text proto with one line
# for each node, function, signature and so on. `refuse` prints the error, and fails unless the
# exit status is 2 and there is no output.
set -euo pipefail

work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
output=$work/edited.pbtxt
status=0
# Most test graphs leave out the attributes that do not matter to them.
graphlift opt "$2" -o "$output" -p "$3" "${@:4}" 2>&1 | sed '/warning \[unsound\]/d' || status=$?
if [[ $1 == refuse ]]; then
  [[ $status -eq 2 && ! -e $output ]]
  exit
fi
[[ $status -eq 0 ]]
starts='node|node_def|function|ret|control_ret|gradient|registered_gradients|debug_info|op'
starts+='|meta_graphs|saver_def|collection_def|signature_def|asset_file_def|object_graph_def'
grep -v '^#' "$output" | tr -s ' \n' ' ' | sed -E "s/ ($starts) \{/\n\1 {/g"
echo
