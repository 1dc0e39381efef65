#!/usr/bin/env bash
# Runs one fuzzer, as `./dev fuzz` has built it, on seeds from testdata/.
# Usage: fuzz.sh PROGRAM FOLDER [LIBFUZZER FLAGS]. The corpus and any findings go into FOLDER.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

mkdir -p "$2/corpus"
# The prebuilt libraries do not unpoison memory that inlined allocator code has poisoned.
export ASAN_OPTIONS=allow_user_poisoning=0:detect_container_overflow=0
exec "$1" -max_total_time=600 -max_len=8192 -timeout=60 -artifact_prefix="$2/" "${@:3}" \
  "$2/corpus" "$root/testdata"
