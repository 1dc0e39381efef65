"""The keywords that several functions share, and what the extension makes of them."""

from __future__ import annotations

import enum
import operator
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, Protocol, TypedDict, cast, runtime_checkable

from graphlift import _native
from graphlift._errors import Error

type Path = str | os.PathLike[str]
type Kind = Literal["graphdef", "metagraph", "savedmodel"]
# A list, or its items with commas between them as on the command line.
type Names = str | Sequence[str] | None
# None is an unknown size, or in place of all sizes an unknown rank.
type Shape = str | Iterable[int | None] | None


@runtime_checkable
class Message(Protocol):
    """A protobuf message of TensorFlow's."""

    @property
    def DESCRIPTOR(self) -> Any: ...
    def SerializeToString(self) -> bytes: ...


type Ops = Path | bytes | Message | Sequence[Path | bytes | Message] | None


class ReadFlags(TypedDict, total=False):
    tags: Names
    graph_only: bool
    ops: Ops
    variables: bool
    checkpoint: Path | None


class EntryFlags(TypedDict, total=False):
    signature: str | None
    function: str | None
    inputs: Names
    input_types: str | Sequence[Any] | None
    input_shapes: str | Sequence[Shape] | None
    outputs: Names
    control_outputs: Names


class EditFlags(ReadFlags, EntryFlags, total=False):
    pass


class LoadFlags(ReadFlags, total=False):
    kind: Kind | None
    trusted: bool
    entry: Literal["placeholders", "arg-retval"]


class MlirFlags(ReadFlags, EntryFlags, total=False):
    dialect: Literal["tfg", "executor", "linalg", "saved-model"]
    weights: Literal["inline", "numbers", "external"]
    generic: bool
    infer_shapes: bool
    prune: bool
    graph_as_function: bool
    convert_legacy_fed_inputs: bool
    exported_names: Names
    object_graph: bool
    lift_variables: bool
    upgrade_legacy: bool
    splat_weights: bool


def check_keywords(function: str, given: Mapping[str, object], allowed: type) -> None:
    for keyword in given:
        if keyword not in allowed.__annotations__:
            raise TypeError(f"{function}() got an unexpected keyword argument {keyword!r}")


def choose[Choice: enum.Enum](choices: type[Choice], keyword: str, value: str) -> Choice:
    by_name = {choice.name.replace("_", "-"): choice for choice in choices}
    if (choice := by_name.get(str(value).replace("_", "-"))) is None:
        raise Error(f"error: {keyword} is one of {', '.join(by_name)}, not {value!r}")
    return choice


def path_text(path: Path | None) -> str:
    text = os.fsdecode(path) if path is not None else ""
    if "\0" in text:
        raise Error(f"error: a path cannot hold a zero byte: {text[:80]!r}")
    return "./-" if text == "-" else text  # No standard stream is meant.


def name_list(names: Names) -> list[str]:
    return (
        [name for name in names.split(",") if name] if isinstance(names, str) else list(names or ())
    )


def _shape_text(shape: Shape) -> str:
    if isinstance(shape, int):
        raise TypeError("input_shapes is a list with a shape for each input, such as [(1, 3)]")
    # A TensorShape of TensorFlow's has a rank.
    if shape is None or getattr(shape, "rank", 0) is None:
        return "*"
    if isinstance(shape, str):
        return shape
    sizes = ["?" if size is None else str(operator.index(size)) for size in shape]
    return ",".join(sizes) or "scalar"


def _type_text(dtype: object) -> str:
    """Takes a name, or a type of numpy's or of TensorFlow's. None is the graph's type."""
    if dtype is None:
        return ""
    return dtype.__name__ if isinstance(dtype, type) else str(getattr(dtype, "name", dtype))


def entry(flags: EntryFlags) -> _native.Entry:
    types, shapes = flags.get("input_types") or "", flags.get("input_shapes") or ""
    return _native.Entry(
        flags.get("signature") or "",
        flags.get("function") or "",
        ",".join(name_list(flags.get("inputs", ()))),
        types if isinstance(types, str) else ",".join(map(_type_text, types)),
        shapes if isinstance(shapes, str) else ":".join(map(_shape_text, shapes)),
        ",".join(name_list(flags.get("outputs", ()))),
        ",".join(name_list(flags.get("control_outputs", ()))),
    )


def reading(read: ReadFlags) -> _native.Reading:
    flags = cast(LoadFlags, read)  # Each further key may be missing.
    kind = flags.get("kind")
    result = _native.Reading(
        kind=None if kind is None else choose(_native.Kind, "kind", kind),
        tags=name_list(flags.get("tags", ())),
        graph_only=bool(flags.get("graph_only")),
        variables=bool(flags.get("variables")),
        checkpoint=path_text(flags.get("checkpoint")),
        trusted=bool(flags.get("trusted")),
        entry=choose(_native.EntryNodes, "entry", flags.get("entry", "placeholders")),
    )
    ops = flags.get("ops") or ()
    for each in [ops] if isinstance(ops, str | bytes | os.PathLike | Message) else ops:
        if isinstance(each, bytes):
            result.add_ops_from_bytes(each)
        elif not isinstance(each, Message):
            result.add_ops_from_file(path_text(each))
        elif each.DESCRIPTOR.name == "OpList":
            result.add_ops_from_bytes(each.SerializeToString())
        else:
            raise Error(f"error: ops takes an OpList, not a {each.DESCRIPTOR.name}")
    return result


def without_values(flags: ReadFlags) -> ReadFlags:
    """For freezing, which reads only the values that it needs."""
    return {**flags, "variables": False, "checkpoint": None}


def importing(flags: MlirFlags) -> _native.Importing:
    return _native.Importing(
        dialect=choose(_native.Dialect, "dialect", flags.get("dialect", "tfg")),
        entry=entry(flags),
        checkpoint=path_text(flags.get("checkpoint")) if flags.get("dialect") == "linalg" else "",
        exported_names=name_list(flags.get("exported_names", ())),
        prune=bool(flags.get("prune")),
        graph_as_function=bool(flags.get("graph_as_function")),
        convert_legacy_fed_inputs=bool(flags.get("convert_legacy_fed_inputs")),
        object_graph=bool(flags.get("object_graph")),
        infer_shapes=bool(flags.get("infer_shapes")),
        lift_variables=bool(flags.get("lift_variables", True)),
        upgrade_legacy=bool(flags.get("upgrade_legacy")),
        splat_weights=bool(flags.get("splat_weights")),
    )


def ir_format(flags: MlirFlags, *, bytecode: bool) -> _native.Format | None:
    """None leaves it to the output's name."""
    if bytecode and flags.get("generic"):
        raise Error("error: --generic excludes --bytecode")
    if bytecode:
        return _native.Format.bytecode
    return _native.Format.generic if flags.get("generic") else None


def storage(flags: MlirFlags) -> _native.Storage:
    return choose(_native.Storage, "weights", flags.get("weights", "inline"))
