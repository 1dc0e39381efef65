"""`Model`, and the functions that make one."""

from __future__ import annotations

import dataclasses
import json
import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal, NoReturn, Self, Unpack, final, overload

from graphlift import _flags, _native
from graphlift._errors import Error, warn
from graphlift._flags import (
    EditFlags,
    EntryFlags,
    Kind,
    LoadFlags,
    Message,
    MlirFlags,
    Path,
    ReadFlags,
)
from graphlift._origin import Origin
from graphlift._reports import Problem, Report, find_problems

if TYPE_CHECKING:
    import numpy.typing as npt

    from graphlift._weights import Weights

type Source = Model | Path | bytes | bytearray | memoryview | Message

_KINDS: dict[str, Kind] = {
    "GraphDef": "graphdef",
    "MetaGraphDef": "metagraph",
    "SavedModel": "savedmodel",
}

_FILE_EXTENSIONS = [
    ".pb",
    ".pbtxt",
    ".txtpb",
    ".textproto",
    ".prototxt",
    ".txt",
    ".json",
    ".meta",
    ".gz",
]


@final
class Model:
    """A GraphDef, MetaGraph or SavedModel, from `load` or `from_mlir`.

    It never changes: each edit gives a new model. Threads may use one at once.
    A SavedModel's variables and assets stay in its folder until they are needed.

    Each method but `to_bytes` also takes tags, graph_only, ops, variables and checkpoint, as `load`
    does.
    """

    __module__ = "graphlift"
    __slots__ = ("__weakref__", "_model", "_origin", "_weights")

    _model: _native.Model
    _origin: Origin
    _weights: Weights | None

    def __init__(self, model: _native.Model, origin: Origin) -> None:
        if not isinstance(model, _native.Model):
            raise TypeError("a Model comes from graphlift.load or graphlift.from_mlir")
        object.__setattr__(self, "_model", model)
        object.__setattr__(self, "_origin", origin)
        object.__setattr__(self, "_weights", None)

    @property
    def kind(self) -> Kind:
        """Which message it is: "graphdef", "metagraph" or "savedmodel"."""
        return list(_KINDS.values())[int(self._model.kind.value)]

    @overload
    def to_mlir(self, *, bytecode: Literal[False] = False, **flags: Unpack[MlirFlags]) -> str: ...
    @overload
    def to_mlir(self, *, bytecode: Literal[True], **flags: Unpack[MlirFlags]) -> bytes: ...
    @overload
    def to_mlir(self, *, bytecode: bool, **flags: Unpack[MlirFlags]) -> str | bytes: ...
    def to_mlir(self, *, bytecode: bool = False, **flags: Unpack[MlirFlags]) -> str | bytes:
        """Lifts the model into MLIR, as `graphlift import` does: text, or bytes for `bytecode`.

        Keywords:
            dialect: "tfg", which is exact and the default, "executor", "saved-model" or "linalg".
            signature, function, inputs, input_types, input_shapes, outputs, control_outputs:
                the entry, as for `freeze`. Not for "tfg".
            variables, checkpoint, tags, graph_only, ops: as for `load`.
            infer_shapes: gives each tensor the shape that the inputs imply.
            generic: the form that tools without the dialect read.
            weights: "inline" as hex, or "numbers".
            prune, graph_as_function, convert_legacy_fed_inputs, exported_names, object_graph,
                lift_variables, upgrade_legacy, splat_weights: for TensorFlow's dialects.
        """
        _flags.check_keywords("to_mlir", flags, MlirFlags)
        ir = _native.to_ir(
            self._select_to_import(flags),
            _flags.importing(flags),
            _flags.ir_format(flags, bytecode=bytecode) or _native.Format.text,
            _flags.storage(flags),
        )
        return ir if bytecode else ir.decode()

    def save_mlir(self, path: Path, *, bytecode: bool = False, **flags: Unpack[MlirFlags]) -> None:
        """Writes what `to_mlir` gives, and bytecode for a name that ends in .mlirbc.

        With `weights="external"`, large tensors go into a .safetensors file beside it.
        """
        _flags.check_keywords("save_mlir", flags, MlirFlags)
        _native.save_ir(
            self._select_to_import(flags),
            _flags.path_text(path),
            self._origin.path,
            _flags.importing(flags),
            _flags.ir_format(flags, bytecode=bytecode),
            _flags.storage(flags),
        )

    def freeze(self, *, kind: Kind = "graphdef", **flags: Unpack[EditFlags]) -> Model:
        """Turns variables into constants, inlines calls and prunes, as `graphlift freeze` does.

        Keywords:
            kind: "savedmodel" keeps the signature, the initializers and the assets.
            signature: its key; by default the only one, or "serving_default".
            function: a path of Python attributes, or a name in the library, instead.
            inputs, outputs, control_outputs: the names of tensors and nodes, instead.
            input_shapes: one for each input, such as `[(None, 224, 224, 3)]`.
            input_types: one for each input, such as `["float32"]`.
            checkpoint, tags, graph_only, ops: as for `load`.
        """
        _flags.check_keywords("freeze", flags, EditFlags)
        frozen = _native.freeze(
            self._select(_flags.without_values(flags))._model,
            _flags.entry(flags),
            _flags.path_text(flags.get("checkpoint")),
            _flags.choose(_native.Kind, "kind", kind),
        )
        return Model(frozen, self._origin)

    def opt(self, *passes: str, **flags: Unpack[ReadFlags]) -> Model:
        """Runs passes, as `graphlift opt` does: `opt("strip-devices", "prune{outputs=y}")`.

        The keywords are those of `load`. `graphlift opt --help` lists the passes.
        """
        model = self._read("opt", flags)
        return Model(_native.optimize(model._model, ",".join(passes)), model._origin)

    def save(
        self,
        path: Path,
        *,
        encoding: Literal["binary", "text", "json"] | None = None,
        copy_from: Path | None = None,
        allow_loss: bool = False,
        **flags: Unpack[EditFlags],
    ) -> None:
        """Writes the model as `graphlift convert` does, in one step or not at all.

        The name decides: .pb, .pbtxt, .json, X.meta with its checkpoint, .mlir, .mlirbc or a
        SavedModel folder. That is a name that ends in "/", or a SavedModel's with no such extension.

        Keywords:
            encoding: instead of the one that the extension stands for.
            copy_from: the SavedModel whose variables and assets a folder gets; by default its own.
            allow_loss: writes a file even if it cannot hold everything.
            inputs, outputs and the other entry keywords of `freeze`: give a folder its signature.
            tags, graph_only, ops, variables, checkpoint: as for `load`.
        """
        _flags.check_keywords("save", flags, EditFlags)
        output = _flags.path_text(path)
        extension = os.path.splitext(output)[1].lower()
        if extension in (".mlir", ".mlirbc"):
            if encoding or copy_from or allow_loss or flags:
                raise Error(f"{output}: error: these keywords are not for MLIR; see save_mlir")
            return self.save_mlir(path)
        model = self._select(flags)
        has_entry = any(flags.get(keyword) for keyword in EntryFlags.__annotations__)
        # A pathlib.Path cannot end in "/".
        may_be_folder = output and extension not in _FILE_EXTENSIONS and not encoding
        if may_be_folder and (model.kind == "savedmodel" or has_entry):
            output = os.path.join(output, "")
        is_bare = model.kind == "graphdef" and model._model.is_frozen and not has_entry
        if is_bare and output.endswith("/"):
            raise Error(
                f"{output}: error: a GraphDef has no signature; freeze with kind='savedmodel', or"
                " give it one with inputs and outputs"
            )
        _native.save(
            model._model,
            output,
            model._origin.path,
            model._origin.is_part,
            _flags.entry(flags),
            None if encoding is None else _flags.choose(_native.Encoding, "encoding", encoding),
            _flags.path_text(copy_from),
            bool(allow_loss),
        )

    def to_bytes(self, *, allow_loss: bool = False) -> bytes:
        """The message in protobuf's binary encoding, for `GraphDef.FromString` and its kin.

        It has no place for the values of variables, so a model that has taken those from its
        folder, or been given new ones, needs `allow_loss`.
        """
        if self._model.carries_variables and not allow_loss:
            raise Error(
                "error: the message cannot hold the values of the variables; save a folder, freeze"
                " the model, or leave them out with allow_loss"
            )
        return self._model.serialize()

    def info(
        self,
        *,
        signature: str | None = None,
        infer_shapes: bool = False,
        **flags: Unpack[ReadFlags],
    ) -> dict[str, Any]:
        """What `graphlift info --json` gives: signatures, inputs, outputs, ops and weights."""
        described: dict[str, Any] = json.loads(
            _native.info(self._read("info", flags)._model, signature or "", bool(infer_shapes))
        )
        return described

    def check(self, **flags: Unpack[ReadFlags]) -> list[Problem]:
        """What `graphlift check` finds. TensorFlow would load the model unless one is an error."""
        return find_problems(self._read("check", flags)._model)

    def roundtrip(
        self,
        *,
        through: Literal["text", "generic", "bytecode"] = "text",
        **flags: Unpack[ReadFlags],
    ) -> Report:
        """How the model differs after the way through MLIR. It is false if it comes back exact."""
        form = _flags.choose(_native.Format, "through", through)
        return Report(_native.round_trip(self._read("roundtrip", flags)._model, form))

    def draw(
        self,
        *,
        signature: str | None = None,
        main_graph: bool = False,
        function: str | None = None,
        depth: int | None = None,
        around: str | None = None,
        radius: int = 2,
        infer_shapes: bool = False,
        **flags: Unpack[ReadFlags],
    ) -> str:
        """The Graphviz DOT that `graphlift draw` gives."""
        if signature and main_graph:
            raise Error("error: --signature excludes --main-graph")
        return _native.draw(
            self._read("draw", flags)._model,
            signature or "",
            bool(main_graph),
            function or "",
            depth,
            around or "",
            radius,
            bool(infer_shapes),
        )

    def weights(self, **flags: Unpack[ReadFlags]) -> Mapping[str, npt.NDArray[Any]]:
        """The variables and then the constants, by the names of their nodes.

        The arrays are read-only, share the model's memory and may outlive it. A constant in a
        function is "node@function".
        """
        return self._read("weights", flags)._find_weights()

    def with_weights(
        self, weights: Mapping[str, npt.ArrayLike], **flags: Unpack[ReadFlags]
    ) -> Model:
        """The model with copies of these values in place of the weights of those names.

        Each keeps its shape and its type, to which floats are rounded.
        """
        model = self._read("with_weights", flags)
        known = model._find_weights()
        tensors = [known.replacement(name, values) for name, values in weights.items()]
        return Model(_native.replace_weights(model._model, tensors), model._origin)

    def _find_weights(self) -> Weights:
        from graphlift._weights import Weights  # The command has no use for numpy.

        weights = Weights(self._model) if self._weights is None else self._weights
        object.__setattr__(self, "_weights", weights)
        return weights

    def _has_values_at_origin(self) -> bool:
        is_whole = self.kind != "graphdef" and not self._model.is_frozen
        return is_whole and not self._model.carries_variables and self._origin.stamp is not None

    def _select(self, flags: ReadFlags) -> Model:
        """Every call that may read the variables starts here."""
        if self._has_values_at_origin():
            self._origin.check_unchanged()
        if not any(flags.get(keyword) for keyword in ReadFlags.__annotations__):
            return self
        return Model(_native.select(self._model, _flags.reading(flags)), _part(self._origin, flags))

    def _read(self, function: str, flags: ReadFlags) -> Model:
        _flags.check_keywords(function, flags, ReadFlags)
        return self._select(flags)

    def _select_to_import(self, flags: MlirFlags) -> _native.Model:
        freezes = flags.get("dialect") == "linalg"
        return self._select(_flags.without_values(flags) if freezes else flags)._model

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("a Model is immutable")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError("a Model is immutable")

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Model cannot be pickled; pass its to_bytes(), or save it")

    def __repr__(self) -> str:
        kind = list(_KINDS)[self._model.kind.value]
        frozen = "frozen " if self._model.is_frozen else ""
        origin = f" from {os.path.basename(self._origin.path)!r}" if self._origin.path else ""
        return f"<graphlift.Model: {frozen}{kind}{origin}, {self._model.size:,} bytes>"

    def _repr_svg_(self) -> str | None:
        """A notebook shows this, or else the `repr`."""
        import subprocess  # It would slow every start.

        try:
            return subprocess.check_output(["dot", "-Tsvg"], input=self.draw(), encoding="utf-8")
        except FileNotFoundError:
            warn("warning: a picture needs Graphviz's `dot`, which is not on the PATH")
        except (Error, subprocess.CalledProcessError) as error:
            warn(f"warning: the model cannot be drawn: {error}")
        return None


def _part(origin: Origin, flags: ReadFlags) -> Origin:
    is_part = flags.get("tags") or flags.get("graph_only")
    return dataclasses.replace(origin, is_part=True) if is_part else origin


def load(source: Source, **flags: Unpack[LoadFlags]) -> Model:
    """Reads a model, or MLIR, from a path, from bytes, or from a message such as a GraphDef.

    Whatever the command reads is recognised by its content. A file is read into memory, so it may
    be overwritten afterwards.

    Keywords:
        kind: "graphdef", "metagraph" or "savedmodel", where the content is ambiguous.
        tags: takes only the MetaGraph with these tags.
        graph_only: takes only the GraphDef.
        ops: an OpList or its file, or several, with the definitions of custom ops.
        variables: has the model carry its checkpoint, so that its MLIR has the values.
        checkpoint: has it carry this one instead.
        trusted: also reads bytecode that lacks graphlift's checksum, such as another tool's.
            If that is damaged, it may end the interpreter.
        entry: "arg-retval" makes `_Arg` and `_Retval` nodes of the executor dialect's `@main`.
    """
    _flags.check_keywords("load", flags, LoadFlags)
    if isinstance(source, Model):
        if flags.get("kind") not in (None, source.kind):
            raise Error(f"error: this is a {source.kind}, not a {flags['kind']}")
        return source._select(flags)
    if isinstance(source, str | os.PathLike):
        path = _flags.path_text(source)
        if "\n" in path and not os.path.exists(path):
            raise Error("error: a str is a path; pass MLIR to from_mlir, and a text proto as bytes")
        return Model(_native.load_file(path, _flags.reading(flags)), _part(Origin.at(path), flags))
    if isinstance(source, bytes | bytearray | memoryview):
        content, name = bytes(source), "<bytes>"
    elif isinstance(source, Message) and source.DESCRIPTOR.name in _KINDS:
        content, name = source.SerializeToString(), f"<{source.DESCRIPTOR.name}>"
        flags["kind"] = flags.get("kind") or _KINDS[source.DESCRIPTOR.name]
    else:
        raise TypeError(
            "a model is loaded from a path, bytes, a GraphDef, a MetaGraphDef or a SavedModel,"
            f" not from a {type(source).__name__}"
        )
    return Model(_native.load_bytes(content, name, _flags.reading(flags)), Origin())


def from_mlir(mlir: str | bytes, **flags: Unpack[LoadFlags]) -> Model:
    """Lowers MLIR text or bytecode to a model, as `graphlift export` does.

    The keywords are those of `load`, which also reads MLIR from a file.
    """
    _flags.check_keywords("from_mlir", flags, LoadFlags)
    if not isinstance(mlir, str | bytes | bytearray | memoryview):
        raise TypeError(f"from_mlir takes text or bytes, not a {type(mlir).__name__}; see load")
    content = mlir.encode(errors="surrogatepass") if isinstance(mlir, str) else bytes(mlir)
    return Model(_native.load_mlir(content, "<mlir>", _flags.reading(flags)), Origin())
