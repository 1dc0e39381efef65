"""Lays out the wheel. The rule `wheel` of this folder runs this."""

import argparse
import base64
import hashlib
import shutil
import tempfile
import zipfile
from pathlib import Path

import licences
import metadata
from bundle import Bundle

MODULE = "graphlift/_native.abi3.so"
LIBRARIES = "graphlift/_libraries"
INFO = f"{metadata.STEM}.dist-info"


class Wheel(Bundle):
    def add_module(self, module: Path) -> None:
        """The process may hold another Abseil or C++ runtime, such as TensorFlow's.

        The loader would take that for ours if it had the same name, and bind to it each symbol of
        the same name. So our copies and their symbols get names of their own. Only the unwinder
        stays the system's, since a process can have just one.
        """
        names = self.add_binary(module, MODULE, LIBRARIES, ("libgcc_s",))
        libraries = [self.folder / LIBRARIES / name for name in names]
        listed = self.run("llvm-nm", "--dynamic", "--defined-only", "--portability", *libraries)
        rows = (line.split() for line in listed.splitlines())
        # An absolute symbol is the name of a version.
        symbols = {row[0].partition("@")[0] for row in rows if len(row) > 2 and row[1] != "A"}
        renamed = [word for name in names for word in ("--replace-needed", name, own_name(name))]
        with tempfile.NamedTemporaryFile("w") as table:
            table.writelines(f"{symbol} graphlift{symbol}\n" for symbol in sorted(symbols))
            table.flush()
            for binary in [self.folder / MODULE, *libraries]:
                self.run("patchelf", "--rename-dynamic-symbols", table.name, binary)
                self.run("patchelf", *renamed, binary)
        for library in libraries:
            self.run("patchelf", "--set-soname", own_name(library.name), library)
            library.rename(library.with_name(own_name(library.name)))

    def add_information(self) -> None:
        scripts = metadata.PROJECT["scripts"].items()
        files = {
            "METADATA": metadata.describe(),
            "WHEEL": "Wheel-Version: 1.0\nGenerator: graphlift\nRoot-Is-Purelib: false\n"
            f"Tag: {metadata.TAG}\n",
            "entry_points.txt": "[console_scripts]\n"
            + "".join(f"{name} = {function}\n" for name, function in scripts),
            "licenses/THIRD_PARTY.txt": licences.collect(self.toolchain, "nanobind"),
        }
        for name, text in files.items():
            self.place(f"{INFO}/{name}").write_text(text, encoding="utf-8")

    def write(self, output: Path) -> None:
        """The same files always give the same bytes."""
        paths = sorted(path for path in self.folder.rglob("*") if path.is_file())
        files = {str(path.relative_to(self.folder)): path.read_bytes() for path in paths}
        record = [f"{name},sha256={digest(data)},{len(data)}\n" for name, data in files.items()]
        files[f"{INFO}/RECORD"] = "".join([*record, f"{INFO}/RECORD,,\n"]).encode()
        with zipfile.ZipFile(output, "w") as wheel:
            for name, data in files.items():
                entry = zipfile.ZipInfo(name)
                entry.external_attr = 0o100644 << 16
                wheel.writestr(entry, data, zipfile.ZIP_DEFLATED)


def own_name(library: str) -> str:
    return library.replace(".so", "-graphlift.so", 1)


def digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for flag in ("--toolchain", "--module", "--output"):
        parser.add_argument(flag, type=Path, required=True)
    parser.add_argument("--files", type=Path, nargs="+", required=True)
    flags = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        wheel = Wheel(Path(folder), flags.toolchain)
        for file in flags.files:
            shutil.copyfile(file, wheel.place(f"graphlift/{file.name}"))
        wheel.add_module(flags.module)
        wheel.add_information()
        wheel.write(flags.output)


if __name__ == "__main__":
    main()
