#!/usr/bin/env bash
# The library names no flag, and the command line's table has each option that it names.
# This searches the compiled library, since a source may split a phrase over two lines.
#
# usage: option_names_test.sh ARCHIVE TABLE
set -euo pipefail

fail() {
  echo "error: $*" >&2
  exit 1
}

tar -xzf "$1" -C "$TEST_TMPDIR" --strip-components=1
program=$TEST_TMPDIR/bin/graphlift
library=$TEST_TMPDIR/lib/libgraphlift.a

flags=$(for verb in $("$program" --help | grep -oP '^  \K[a-z]+(?=  )'); do
  "$program" "$verb" --help
done | grep -oP -- '--[a-z][a-z-]+' | sort -u | paste -sd '|')
[[ $flags == *--allow-loss* ]] || fail "the flags were not found in --help"
if named=$(LC_ALL=C grep -aoP -- "[ -~]{0,40}($flags)(?![a-z-])" "$library"); then
  fail "the library names a flag: $named"
fi

options=$(LC_ALL=C grep -aoP 'the option \x60\w*\x60?' "$library" | sort -u) ||
  fail "the library's messages were not found"
while read -r option; do
  grep -qF "{\"$option" "$2" || fail "$2 lacks $option"
done <<<"$options"
