"""What `diff` and `Model.check` give."""

import dataclasses
import json
from typing import Any, Literal, final

from graphlift import _native


@final
class Report:
    """How two models differ. It is false if they are equal, and prints as the command does."""

    __module__ = "graphlift"
    __slots__ = ("_comparison", "_limit")

    def __init__(self, comparison: _native.Comparison, limit: int = 50) -> None:
        self._comparison = comparison
        self._limit = limit

    @property
    def differences(self) -> list[dict[str, Any]]:
        """All of them, as in `graphlift diff --json`."""
        differences: list[dict[str, Any]] = json.loads(self._comparison.to_json())["differences"]
        return differences

    def __len__(self) -> int:
        return self._comparison.count

    def __str__(self) -> str:
        return self._comparison.to_text(self._limit).removesuffix("\n")

    def __repr__(self) -> str:
        return str(self) or "<graphlift.Report: equal>"


@dataclasses.dataclass(frozen=True, kw_only=True)
class Problem:
    """What `Model.check` has found. It prints as the command's line for it does.

    TensorFlow would refuse a model with an error, and load one with only warnings. `function` is
    None in the main graph, and `node` for a problem that is no node's.
    """

    __module__ = "graphlift"

    severity: Literal["error", "warning"]
    function: str | None
    node: str | None
    cause: str
    message: str = dataclasses.field(repr=False)

    def __str__(self) -> str:
        return self.message


def find_problems(model: _native.Model) -> list[Problem]:
    described, *messages = _native.find_problems(model)
    return [
        Problem(
            severity=problem["severity"],
            function=problem["function"],
            node=problem["node"],
            cause=problem["cause"],
            message=message,
        )
        for problem, message in zip(json.loads(described)["problems"], messages, strict=True)
    ]
