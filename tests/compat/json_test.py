#!/usr/bin/env python3
"""Holds `info --json` and `diff --json` to what earlier releases wrote. See docs/compatibility.md.

usage: json_test.py GRAPHLIFT
"""

import json
import os
import pathlib
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator

FROZEN = pathlib.Path("testdata/compat/v1/json")
NOT_UTF8 = os.fsdecode(b"\xff.pbtxt")

# Each frozen output, with the exit status and the arguments that gave it.
CASES = {
    "info_saved_model.json": (0, "info", "before.pbtxt"),
    "info_graph.json": (0, "info", NOT_UTF8),
    "diff_different.json": (1, "diff", "before.pbtxt", "after.pbtxt"),
    "diff_equal.json": (0, "diff", "bare.pbtxt", NOT_UTF8),
    "diff_kinds.json": (1, "diff", "bare.pbtxt", "after.pbtxt"),
    "diff_limited.json": (1, "diff", "--limit=1", "after.pbtxt", "before.pbtxt"),
}
MANUALS = {"info": pathlib.Path("docs/inspect.md"), "diff": pathlib.Path("docs/diff.md")}

# Text for a person keeps its type, but not its wording.
WORDING = re.compile(r"\.differences\[\d+\]\.(left|right|note)")
# The keys of these objects come from the model.
COUNTS = {"ops", "custom_ops"}


def breaks(frozen: object, actual: object, path: str = "") -> Iterator[str]:
    """Yields what `actual` has lost or changed. It may have more keys."""
    if type(frozen) is not type(actual):
        yield f"{path} was of type {type(frozen).__name__}, and is {actual!r}"
    elif isinstance(frozen, dict):
        for key, value in frozen.items():
            if key in actual:
                yield from breaks(value, actual[key], f"{path}.{key}")
            else:
                yield f"{path}.{key} is gone"
    elif isinstance(frozen, list) and len(frozen) == len(actual):
        for index, value in enumerate(frozen):
            yield from breaks(value, actual[index], f"{path}[{index}]")
    elif frozen != actual and not WORDING.fullmatch(path):
        yield f"{path} was {frozen!r}, and is {actual!r}"


def keys_in(value: object) -> Iterator[str]:
    if isinstance(value, list):
        for item in value:
            yield from keys_in(item)
    elif isinstance(value, dict):
        for key, item in value.items():
            yield key
            if key not in COUNTS:
                yield from keys_in(item)


def parse_strictly(text: bytes) -> object:
    def refuse(word: str) -> None:
        raise ValueError(f"{word} is not JSON")

    return json.loads(text.decode("utf-8"), parse_constant=refuse)


def check(graphlift: pathlib.Path, folder: pathlib.Path, name: str) -> Iterator[str]:
    status, command, *arguments = CASES[name]
    done = subprocess.run(
        [graphlift, command, "--json", *arguments], cwd=folder, stdout=subprocess.PIPE, check=False
    )
    if done.returncode != status:
        yield f"the exit status was {status}, and is {done.returncode}"
        return
    actual = parse_strictly(done.stdout)
    yield from breaks(parse_strictly((FROZEN / name).read_bytes()), actual)
    manual = MANUALS[command].read_text(encoding="utf-8")
    for key in sorted(set(keys_in(actual))):
        if f"`{key}`" not in manual:
            yield f"{MANUALS[command]} does not describe the key {key}"


def main() -> int:
    graphlift = pathlib.Path(sys.argv[1]).absolute()
    folder = shutil.copytree(FROZEN, pathlib.Path(os.environ["TEST_TMPDIR"], "json"))
    shutil.copy(folder / "bare.pbtxt", folder / NOT_UTF8)
    failures = [f"{name}: {each}" for name in CASES for each in check(graphlift, folder, name)]
    for failure in failures:
        print(failure, file=sys.stderr)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
