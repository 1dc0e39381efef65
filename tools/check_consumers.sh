#!/usr/bin/env bash
# Builds and runs programs that use graphlift from outside the checkout.
#
# usage: ./dev env tools/check_consumers.sh cmake [CMAKE FLAGS]   against the unpacked archive
#        ./dev env tools/check_consumers.sh bazel [BAZEL FLAGS]   against the commit at HEAD
#
# The Bazel workspace compiles the whole library again. Unless the flags say otherwise it does not
# optimise, which is faster and also finds a definition that only inlining had supplied.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
examples=$root/examples
: "${CONDA_PREFIX:?run this with ./dev env}"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# usage: check_example GRAPHLIFT PROGRAM NAME
check_example() {
  "$examples/check.sh" "$1" "$2" "$examples/testdata/model.pbtxt" "$examples/testdata/$3.pbtxt"
}

check_cmake() {
  local archive prefix="$scratch/a prefix" name
  archive=$("$root/dev" package)
  mkdir "$prefix"
  tar -xzf "$archive" -C "$prefix" --strip-components=1
  cp -RL "$examples" "$scratch/source"
  CXX=${CXX:-clang++} cmake -S "$scratch/source" -B "$scratch/build" -G Ninja \
    -DCMAKE_PREFIX_PATH="$prefix;$CONDA_PREFIX" "$@"
  cmake --build "$scratch/build"
  for name in custom_pass import_edit_export; do
    check_example "$prefix/bin/graphlift" "$scratch/build/$name" "$name"
  done
  "$scratch/build/tool_test"
}

bazel() {
  bazel-real --output_user_root="$CONDA_PREFIX/share/bazel" "$1" --config=offline "${@:2}"
}

check_bazel() {
  local commit visible
  commit=$(git -C "$root" rev-parse HEAD)
  cp -RL "$examples/bazel_workspace" "$scratch/workspace"
  cp -R "$root/bazel/stubs" "$scratch/workspace/stubs"
  cd "$scratch/workspace"
  sed -i "s|REMOTE|file://$root|; s|COMMIT|$commit|" WORKSPACE
  trap 'bazel clean --expunge; rm -rf "$scratch"' EXIT

  visible=$(bazel query 'visible(//:tool, kind(rule, @graphlift//...))' | sort)
  diff -u <(printf '@graphlift//:%s\n' graphlift library matchers) - <<<"$visible"

  # The disk cache is that of ./dev, beside the toolchain.
  bazel test --copt=-O0 --incompatible_strict_action_env \
    --disk_cache="${CONDA_PREFIX%/*}/disk" --nocache_test_results --test_output=errors "$@" \
    //... @graphlift//:graphlift
  check_example bazel-bin/external/graphlift/graphlift bazel-bin/tool import_edit_export
}

case ${1:-} in
  cmake | bazel) "check_$1" "${@:2}" ;;
  *) echo "usage: ./dev env $0 cmake|bazel [FLAGS]" >&2 && exit 2 ;;
esac
echo "graphlift works from $1"
