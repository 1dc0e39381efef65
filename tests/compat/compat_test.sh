#!/usr/bin/env bash
# Holds this release to what earlier ones stored and offered. See docs/compatibility.md.
#
# usage: compat_test.sh GRAPHLIFT
set -euo pipefail

graphlift=$PWD/$1
# A weight file or an asset may not be a link that leads out of its folder, as runfiles are.
cp -RL testdata/compat "$TEST_TMPDIR/compat"
cd "$TEST_TMPDIR"

fail() {
  echo "error: $*" >&2
  exit 1
}

# Runs the program, which must succeed without a warning.
quietly() {
  local output
  output=$("$graphlift" "$@" 2>&1) && [[ $output != *warning:* ]] || fail "graphlift $*: $output"
}

# usage: check_ir FOLDER IR, where FOLDER holds model.pb or the SavedModel model/.
check_ir() {
  if [[ -d $1/model ]]; then
    quietly export "$2" -o exported/ --from "$1/model"
    quietly diff "$1/model" exported
    diff -r --exclude=saved_model.pb --exclude=fingerprint.pb "$1/model" exported
  else
    quietly export "$2" -o exported.pb
    quietly diff "$1/model.pb" exported.pb
  fi
}

check_command_line() {
  local subcommand word words help
  while read -r subcommand words; do
    help=$("$graphlift" "$subcommand" --help)
    for word in $words; do
      grep -qE -- "(^|[ {,])${word}([ ,{}:*]|$)" <<<"$help" ||
        fail "graphlift $subcommand has lost $word"
    done
  done <"$1"
}

format=$("$graphlift" --version | sed -n 's/^IR format //p')
for version in $(seq "$format"); do
  frozen=compat/v$version
  [[ -d $frozen ]] || fail "testdata/$frozen is missing: every format needs frozen files"
  (cd "$frozen" && sha256sum --check --quiet SHA256SUMS) || fail "frozen files have changed"
  for ir in "$frozen"/*/*.mlir "$frozen"/*/*.mlirbc; do
    check_ir "${ir%/*}" "$ir"
  done
  check_command_line "$frozen/command_line.txt"
done

# What a later release stores is refused, never misread.
later=$((format + 1))
sed "s/graphlift.format = 1 /graphlift.format = $later /" compat/v1/graph/text.mlir >later.mlir
status=0
message=$("$graphlift" export later.mlir -o later.pb 2>&1) || status=$?
[[ $status == 2 && $message == *error:*" $later"*" $format"* && ! -e later.pb ]] ||
  fail "format $later gave status $status and: $message"
