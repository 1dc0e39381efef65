"""Compares two models."""

from typing import TypedDict, Unpack

from graphlift import _flags, _native
from graphlift._errors import Error
from graphlift._flags import Kind, LoadFlags, Names, Ops, ReadFlags
from graphlift._model import Model, Source, load
from graphlift._reports import Report


class DiffFlags(TypedDict, total=False):
    semantic: bool
    ignore: Names
    signature: str | None
    variables: bool
    limit: int
    kind: Kind | None
    trusted: bool
    tags: Names
    graph_only: bool
    ops: Ops


def load_both(left: Source, right: Source, flags: DiffFlags) -> tuple[Model, Model]:
    _flags.check_keywords("diff", flags, DiffFlags)
    whole = LoadFlags(
        kind=flags.get("kind"), trusted=bool(flags.get("trusted")), ops=flags.get("ops")
    )
    return load(left, **whole), load(right, **whole)


def have_values(*models: Model) -> bool:
    return all(each._model.carries_variables or each._has_values_at_origin() for each in models)


def diff(left: Source, right: Source, **flags: Unpack[DiffFlags]) -> Report:
    """Compares two models, or anything that `load` takes, as `graphlift diff` does.

    The report is false if they are equal. By default every bit of the messages counts.

    Keywords:
        semantic: forgives differences of spelling.
        ignore: forgives what these rules cover, such as "devices" or "attr:_class".
        signature: compares what this signature computes, whatever the names.
        variables: compares the values of the variables too. That is the default if both have
            any, and one carries its own, as after `with_weights`.
        limit: the printed report lists this many differences, or all for 0.
        kind, trusted, tags, graph_only, ops: as for `load`.
    """
    models = load_both(left, right, flags)
    if (limit := flags.get("limit", 50)) < 0:
        raise Error("error: limit cannot be negative")
    carries = any(each._model.carries_variables for each in models)
    variables = bool(flags.get("variables", carries and have_values(*models)))
    read = ReadFlags(graph_only=bool(flags.get("graph_only")), variables=variables)
    # Tags pass over a GraphDef that is compared with a model that has them.
    kinds = {each.kind for each in models} - {"graphdef"} or {"graphdef"}
    ours, theirs = (
        each._select(read | {"tags": flags.get("tags") if each.kind in kinds else None})._model
        for each in models
    )
    signature, rules = flags.get("signature") or "", _flags.name_list(flags.get("ignore"))
    semantic = bool(flags.get("semantic"))
    return Report(_native.diff(ours, theirs, signature, semantic, rules, variables), limit)
