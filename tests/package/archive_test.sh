#!/usr/bin/env bash
# Unpacks the release archive and uses it as someone without the toolchain would.
#
# usage: archive_test.sh ARCHIVE MODEL
set -euo pipefail

fail() {
  echo "error: $*" >&2
  exit 1
}

# The sanitizers' build is never shipped.
[[ -n ${ASAN_OPTIONS:-} || $(stat -Lc %s "$1") -lt $((25 << 20)) ]] || fail "it takes 25 MiB or more"

mkdir "$TEST_TMPDIR/unpacked"
tar -xzf "$1" -C "$TEST_TMPDIR/unpacked"
top=$(ls "$TEST_TMPDIR/unpacked")
prefix="$TEST_TMPDIR/moved to a path with spaces"
mv "$TEST_TMPDIR/unpacked/$top" "$prefix"
ln -s "$prefix/bin/graphlift" "$TEST_TMPDIR/link"

version=$(env -i "$TEST_TMPDIR/link" --version | sed -n 's/^graphlift //p')
[[ $top == "graphlift-$version-linux-x86_64" ]] || fail "the top folder is $top"
env -i ASAN_OPTIONS="${ASAN_OPTIONS:-}" "$prefix/bin/graphlift" roundtrip "$2"

# The toolchain is still on this machine, so running is no proof that it goes unused.
libraries=$(env -i LD_TRACE_LOADED_OBJECTS=1 "$prefix/bin/graphlift" | grep -F '=>')
outside=$(grep -vF "=> $prefix/" <<<"$libraries" |
  grep -vE '^\s(lib(c|dl|m|pthread|resolv|rt|util)\.so|/.*ld-linux)') || true
[[ -z $outside ]] || fail "libraries from outside the archive: $outside"

for file in include/graphlift/{convert,matchers,model,node,proto/graph.pb}.h \
  lib/libgraphlift{,_matchers}.a lib/cmake/graphlift/{graphliftConfig{,Version}.cmake,environment.yml}; do
  [[ -s $prefix/$file ]] || fail "$file is missing"
done
grep -q '^==== mlir .*: Apache-2.0' "$prefix/share/doc/graphlift/THIRD_PARTY.txt"
while read -r header; do
  [[ $header =~ ^(absl|google|llvm|mlir)/ || -f $prefix/include/$header ]] ||
    fail "a public header includes $header, which is not in the archive"
done < <(grep -rhoP '^#include "\K[^"]+' "$prefix/include")

# shellcheck source=/dev/null
source "$prefix/share/bash-completion/completions/graphlift"
# usage: expect_completion EXPECTED WORD...
expect_completion() {
  COMP_WORDS=(graphlift "${@:2}") COMP_CWORD=$(($# - 1))
  _graphlift
  [[ ${COMPREPLY[*]} == "$1" ]] || fail "'${*:2}' completes to '${COMPREPLY[*]}', not '$1'"
}
expect_completion import imp
expect_completion --version --v
expect_completion --weights import --we
expect_completion --from export model.mlir --fr
expect_completion 'external inline numbers' import --weights ''
expect_completion external import --weights = e
expect_completion '--output --outputs' import --generic --out
expect_completion '' import -o ''
grep -qF -- '--weights=[Keep large' "$prefix/share/zsh/site-functions/_graphlift"
grep -qF -- "-lweights -x -a 'external inline numbers'" "$prefix/share/fish/vendor_completions.d/graphlift.fish"
