"""Compares two models."""

from typing import Unpack

from graphlift import _flags, _native
from graphlift._flags import Names, ReadFlags
from graphlift._model import Source, load
from graphlift._reports import Report


class DiffFlags(ReadFlags, total=False):
    semantic: bool
    ignore: Names
    signature: str | None
    limit: int


def diff(left: Source, right: Source, **flags: Unpack[DiffFlags]) -> Report:
    """Compares two models, or anything that `load` takes, as `graphlift diff` does.

    The report is false if they are equal. By default every bit of the messages counts.

    Keywords:
        semantic: forgives differences of spelling.
        ignore: forgives what these rules cover, such as "devices" or "attr:_class".
        signature: compares what this signature computes, whatever the names.
        variables: compares the values of the variables too.
        limit: the printed report lists this many differences, or all for 0.
        tags, graph_only, ops: as for `load`.
    """
    _flags.check_keywords("diff", flags, DiffFlags)
    models = [load(left), load(right)]
    # Tags pass over a GraphDef that is compared with a model that has them.
    untagged = flags if models[0].kind == models[1].kind else flags | {"tags": ()}
    ours, theirs = (each._select(untagged if each.kind == "graphdef" else flags) for each in models)
    comparison = _native.diff(
        ours,
        theirs,
        flags.get("signature") or "",
        bool(flags.get("semantic")),
        _flags.name_list(flags.get("ignore", ())),
        bool(flags.get("variables")),
    )
    return Report(comparison, flags.get("limit", 50))
