"""Assertions for golden tests, in pytest or unittest."""

from typing import Unpack

from graphlift._diff import DiffFlags, diff
from graphlift._model import Source

__all__ = ["assert_equal"]


def assert_equal(actual: Source, expected: Source, **flags: Unpack[DiffFlags]) -> None:
    """Raises an `AssertionError` with the report of `graphlift.diff`, unless the models are equal.

    Each may be anything that `graphlift.load` takes, such as the path of a golden .pbtxt or .mlir
    file. The keywords are those of `diff`, and the report leads from `expected` to `actual`.
    """
    __tracebackhide__ = True  # pytest shows the caller's line.
    if report := diff(expected, actual, **flags):
        raise AssertionError(f"the models differ\n{report}")
