#!/usr/bin/env python3
"""Holds `--json` to the keys that release 1.1 added. See docs/compatibility.md.

usage: json_1_1_test.py GRAPHLIFT
"""

import pathlib
import re
import subprocess
import sys
from collections.abc import Iterator

from json_test import breaks, keys_in, parse_strictly

FROZEN = pathlib.Path("testdata/compat/v2")

# Each frozen output, with the exit status and the arguments that gave it.
CASES = {
    "check_sound.json": (0, "check", "shapes/text.mlir"),
    "check_unsound.json": (1, "check", "json/inputs/bad.mlir"),
    "info_checkpoint.json": (0, "info", "sliced/model"),
    "info_layers.json": (0, "info", "--infer-shapes", "--signature=serve", "keras/model"),
    "diff_variables.json": (1, "diff", "--variables", "keras/model", "json/inputs/new.mlirbc"),
}
MANUALS = {"check": "docs/check.md", "info": "docs/inspect.md", "diff": "docs/diff.md"}


def check(graphlift: pathlib.Path, name: str) -> Iterator[str]:
    status, command, *arguments = CASES[name]
    done = subprocess.run(
        [graphlift, command, "--json", *arguments], cwd=FROZEN, stdout=subprocess.PIPE, check=False
    )
    if done.returncode != status:
        yield f"the exit status was {status}, and is {done.returncode}"
        return
    actual = parse_strictly(done.stdout)
    for change in breaks(parse_strictly((FROZEN / "json" / name).read_bytes()), actual):
        # A cause is for a person, and may be worded anew.
        if not re.search(r"\.cause was ['\"]", change):
            yield change
    manual = pathlib.Path(MANUALS[command]).read_text(encoding="utf-8")
    for key in sorted(set(keys_in(actual))):
        if f"`{key}`" not in manual:
            yield f"{MANUALS[command]} does not describe the key {key}"


def main() -> int:
    graphlift = pathlib.Path(sys.argv[1]).absolute()
    failures = [f"{name}: {each}" for name in CASES for each in check(graphlift, name)]
    for failure in failures:
        print(failure, file=sys.stderr)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
