"""Copies programs and libraries into a folder, with the toolchain's libraries that they need."""

import os
import shutil
import subprocess
from pathlib import Path


class Bundle:
    def __init__(self, folder: Path, toolchain: Path) -> None:
        self.folder = folder
        self.toolchain = toolchain

    def run(self, tool: str, *arguments: str | Path) -> str:
        return subprocess.check_output([self.toolchain / "bin" / tool, *arguments], text=True)

    def place(self, name: str) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def add_binary(
        self, source: Path, name: str, libraries: str, left_out: tuple[str, ...] = ()
    ) -> list[str]:
        """Returns the names of the libraries that went into the folder `libraries`.

        Those are all but the C library's, and those whose names start with one of `left_out`.
        """
        bundled: set[str] = set()
        needed = self._copy(source, name, libraries)
        while needed:
            library = needed.pop()
            source = self.toolchain / "lib" / library
            if library not in bundled and not library.startswith(left_out) and source.exists():
                bundled.add(library)
                needed += self._copy(source, f"{libraries}/{library}", libraries)
        return sorted(bundled)

    def _copy(self, source: Path, name: str, libraries: str) -> list[str]:
        """Returns the names of the shared libraries that it needs."""
        copy = self.place(name)
        shutil.copyfile(source, copy)
        copy.chmod(0o755)
        self.run("strip", "--strip-unneeded", copy)
        search_path = os.path.join("$ORIGIN", os.path.relpath(self.folder / libraries, copy.parent))
        # An RPATH, unlike a RUNPATH, also wins over LD_LIBRARY_PATH.
        self.run("patchelf", "--force-rpath", "--set-rpath", search_path, copy)
        return self.run("patchelf", "--print-needed", copy).split()
