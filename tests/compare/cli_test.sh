#!/usr/bin/env bash
# The diff subcommand, and the script behind graphlift_roundtrip_test.
set -euo pipefail

before=testdata/diff/before.pbtxt after=testdata/diff/after.pbtxt
golden=testdata/diff/before.mlir out=$TEST_TMPDIR/out

# usage: expect STATUS PATTERN COMMAND...; an empty pattern expects silence.
expect() {
  local status=0
  "${@:3}" >"$out" 2>&1 || status=$?
  if [[ $status == "$1" ]] && { [[ -z $2 && ! -s $out ]] || grep -qF -- "${2:-^$}" "$out"; }; then
    return
  fi
  echo "'${*:3}' exited $status; expected $1 and '$2' in:" >&2
  cat "$out" >&2
  exit 1
}

expect 0 '' ./graphlift diff $before $golden
expect 0 '' ./graphlift diff - $before <$golden
expect 1 "--- $before" ./graphlift diff $before $after
expect 1 '6 differences' ./graphlift diff $before $after
expect 1 '4 differences' ./graphlift diff --semantic $before $after
expect 1 '2 differences' ./graphlift diff --semantic --ignore devices --ignore attr:value $before $after
expect 1 '... and 5 more' ./graphlift diff --limit 1 $before $after
expect 1 '"largest_error": 0.25' ./graphlift diff --json $before $after
expect 0 '"equal": true' ./graphlift diff --json $before $before
expect 1 $'\033[31m- node' ./graphlift diff --color=always $before $after
expect 2 "no rule is named 'typo'" ./graphlift diff --ignore typo $before $before
expect 2 'missing.pb: error:' ./graphlift diff $before missing.pb
expect 2 'only one of the two' ./graphlift diff - -

meta=$TEST_TMPDIR/meta.pbtxt
{ echo 'graph_def {' && cat $before && echo '}'; } >"$meta"
expect 1 'GraphDef -> MetaGraph' ./graphlift diff $before "$meta"
expect 0 '' ./graphlift diff --graph-only $before "$meta"

old=$TEST_TMPDIR/old new=$TEST_TMPDIR/new
mkdir -p "$old/variables"
{
  echo "meta_graphs { meta_info_def { tags: 'train' } }"
  echo "meta_graphs { meta_info_def { tags: 'serve' }" && cat "$meta" && echo '}'
} >"$old/saved_model.pbtxt"
expect 0 '' ./graphlift diff --graph-only --tags serve "$old" $before
expect 0 '' ./graphlift diff --graph-only --tags serve - "$old" <$golden
expect 1 '4 removed' ./graphlift diff --graph-only --tags train $before "$old"
expect 2 'has no tags' ./graphlift diff --tags serve $before $before

seq 100000 >"$old/variables/data"
cp -R "$old" "$new"
mkdir -p "$new/assets/nested"
expect 0 '' ./graphlift diff "$old" "$new"
touch "$new/assets/nested/words"
expect 0 'warning: the files in assets/ are not the same' ./graphlift diff "$old" "$new"
sed -i s/99999/00000/ "$new/variables/data"
expect 0 'warning: the files in variables/ are not the same' ./graphlift diff "$old" "$new"
expect 0 '' ./graphlift diff --graph-only --tags serve "$old" "$new"

TEST_TARGET=//a:b expect 1 'bazel run //a:b -- --update' \
  bazel/roundtrip_test.sh ./graphlift $after $golden
BUILD_WORKSPACE_DIRECTORY=$TEST_TMPDIR expect 0 'updated new.mlir' \
  bazel/roundtrip_test.sh ./graphlift $before new.mlir --update
cmp $golden "$TEST_TMPDIR/new.mlir"
