"""Assertions for golden tests, in pytest or unittest."""

from typing import Unpack

from graphlift._diff import DiffFlags, diff, have_values, load_both
from graphlift._model import Source

__all__ = ["assert_equal"]


def assert_equal(actual: Source, expected: Source, **flags: Unpack[DiffFlags]) -> None:
    """Raises an `AssertionError` with the report of `graphlift.diff`, unless the models are equal.

    Each may be anything that `graphlift.load` takes, such as the path of a golden .pbtxt or .mlir
    file. The keywords are those of `diff`, and the report leads from `expected` to `actual`. If
    both have the values of variables, those are compared too.
    """
    __tracebackhide__ = True  # pytest shows the caller's line.
    models = load_both(expected, actual, flags)
    flags.setdefault("variables", have_values(*models))
    if report := diff(*models, **flags):
        raise AssertionError(f"the models differ\n{report}")
