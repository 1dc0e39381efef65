"""A model's tensors as numpy's arrays. Only this module imports numpy."""

import difflib
import math
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import numpy.typing as npt

from graphlift import _native
from graphlift._errors import Error

type Array = npt.NDArray[Any]

_NUMPY_NAMES = {"float": "float32", "double": "float64", "half": "float16", "string": "object"}
_PLAIN_TYPES = {"bool", "complex64", "complex128"} | {
    f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)
}
# What holds the bits of a type that numpy lacks. Any other takes one unsigned byte.
_STORAGE = {"bfloat16": "u2", "qint8": "i1", "qint16": "i2", "quint16": "u2", "qint32": "i4"}


def _dtype_of(tensor: _native.Tensor) -> np.dtype[Any]:
    name = tensor.dtype.removeprefix("DT_").lower()
    if name in _NUMPY_NAMES or name in _PLAIN_TYPES:
        return np.dtype(_NUMPY_NAMES.get(name, name))
    # As TensorFlow gives its quantized types: a record, so that no one takes the bits for numbers.
    return np.dtype([(name, _STORAGE.get(name, "u1"))])


def _array_of(tensor: _native.Tensor) -> Array:
    dtype, shape = _dtype_of(tensor), tensor.shape
    stored = np.array(tensor.strings(), dtype) if dtype.hasobject else tensor.buffer().view(dtype)
    if stored.size == 1:
        stored = np.broadcast_to(stored.reshape(()), shape)
    elif missing := math.prod(shape) - stored.size:
        stored = np.concatenate([stored, np.broadcast_to(stored[-1:], missing)])
    stored.flags.writeable = False
    return stored.reshape(shape)


def _convert(given: Array, dtype: np.dtype[Any]) -> Array:
    """Rounds floats, as an assignment would. Any other loss is a `ValueError`."""
    if dtype.names:
        # Those of the package ml_dtypes have the same names and the same bits.
        spellings = {name.replace("_", "") for name in (given.dtype.name, *dtype.names)}
        if given.dtype != dtype and len(spellings) > 1:
            raise ValueError(f"it is {dtype}, not {given.dtype}")
        return given
    is_exact = dtype.kind in "biu"
    kinds = "biufc" if dtype.kind == "c" else "biuf"
    if given.dtype.kind not in kinds and not np.can_cast(given.dtype, dtype):
        raise ValueError(f"it is {dtype}, not {given.dtype}")
    with np.errstate(all="ignore"):
        converted = given.astype(dtype, copy=False)
    if converted is not given and not (
        np.array_equal(converted, given)
        if is_exact
        else np.array_equal(np.isfinite(converted), np.isfinite(given))
    ):
        raise ValueError(f"{dtype} cannot hold these values")
    return converted


def _with_values(tensor: _native.Tensor, values: npt.ArrayLike) -> _native.Tensor:
    dtype = _dtype_of(tensor)
    if not dtype.hasobject:
        array = _convert(np.asarray(values), dtype)
        numbers = np.ascontiguousarray(array).reshape(-1).view(np.uint8)
        return tensor.with_values(array.shape, numbers, [])
    array = np.asarray(values, object)
    if not all(isinstance(item, str | bytes) for item in array.flat):
        raise ValueError("it holds strings")
    strings = [item.encode() if isinstance(item, str) else bytes(item) for item in array.flat]
    return tensor.with_values(array.shape, np.empty(0, np.uint8), strings)


class Weights(Mapping[str, Array]):
    """Makes an array only when it is asked for, since a few bytes may stand for a huge one."""

    def __init__(self, model: _native.Model) -> None:
        self._tensors = {
            tensor.name.decode(errors="surrogateescape"): tensor
            for tensor in _native.read_weights(model)
        }

    def _lacks(self, name: object) -> str:
        nearest = ", ".join(map(repr, difflib.get_close_matches(str(name), self)))
        return f"there is no weight {name!r}" + (nearest and f"; the nearest are {nearest}")

    def __getitem__(self, name: str) -> Array:
        if (tensor := self._tensors.get(name)) is None:
            raise KeyError(self._lacks(name))
        try:
            return _array_of(tensor)
        except ValueError as error:  # Too many dimensions or elements.
            raise Error(f"error: weight {name!r}: numpy cannot hold it: {error}") from None

    def __contains__(self, name: object) -> bool:
        return name in self._tensors

    def __iter__(self) -> Iterator[str]:
        return iter(self._tensors)

    def __len__(self) -> int:
        return len(self._tensors)

    def __repr__(self) -> str:
        lines = [
            f"  {name!r}: {_dtype_of(tensor)} {tensor.shape}\n"
            for name, tensor in self._tensors.items()
        ]
        return "<weights\n" + "".join(lines) + ">"

    def replacement(self, name: str, values: npt.ArrayLike) -> _native.Tensor:
        if (tensor := self._tensors.get(name)) is None:
            raise Error(f"error: {self._lacks(name)}")
        try:
            return _with_values(tensor, values)
        except ValueError as error:
            raise Error(f"error: weight {name!r}: {error}") from None
