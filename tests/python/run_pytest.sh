#!/usr/bin/env bash
# usage: run_pytest.sh WHEEL TEST...
set -euo pipefail

stem=$("$TOOLS/python" -m zipfile --list "$1" | grep -om1 '^graphlift-[0-9.]*[0-9]')
wheel=$TEST_TMPDIR/$stem-cp312-abi3-linux_x86_64.whl
cp "$1" "$wheel"
export PYTHONPATH=$TEST_TMPDIR/site PATH=$TEST_TMPDIR/site/bin:$TOOLS:$PATH HOME=$TEST_TMPDIR
export PYTHONDONTWRITEBYTECODE=1
python -m pip install --quiet --no-index --no-deps --root-user-action=ignore --no-cache-dir \
  --target "$PYTHONPATH" "$wheel"

# A weight file or an asset may not be a link that leads out of its folder, as runfiles are.
cp -RL . "$TEST_TMPDIR/files"
cd "$TEST_TMPDIR/files"
exec python -m pytest -q -p no:cacheprovider --basetemp="$TEST_TMPDIR/tmp" \
  -o filterwarnings=$'error\nignore:.*fingerprint.pb is left out' "${@:2}"
