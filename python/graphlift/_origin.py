"""The file or folder that a model came from, where its variables stay until they are needed."""

import dataclasses
import os
import zlib

from graphlift._errors import Error


def _stamp(path: str) -> int | None:
    """The index of a checkpoint has a checksum of each value."""
    folder = os.path.dirname(path) if os.path.basename(path).startswith("saved_model.") else path
    prefix = (
        path.removesuffix(".meta") if path.endswith(".meta") else f"{folder}/variables/variables"
    )
    if not os.path.isfile(index := f"{prefix}.index") or not os.access(index, os.R_OK):
        return None
    with open(index, "rb") as file:
        return zlib.crc32(file.read())


@dataclasses.dataclass(frozen=True)
class Origin:
    path: str | None = None
    stamp: int | None = None  # Of its checkpoint, if it has one.
    is_part: bool = False  # Whether the model is less than all of it.

    @staticmethod
    def at(path: str) -> "Origin":
        path = os.path.abspath(path)
        return Origin(path, _stamp(path))

    def check_unchanged(self) -> None:
        if self.path and _stamp(self.path) not in (self.stamp, None):
            raise Error(
                f"{self.path}: error: its variables have changed since the model was loaded; a"
                " model that is loaded with variables=True keeps its own"
            )
