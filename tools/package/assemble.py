"""Lays out the release archive. bazel/archive.bzl runs this."""

import argparse
import gzip
import re
import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path

import completions
import licences
from bundle import Bundle

# Apart from lib/, where an installed libstdc++ would take the place of the system's.
PRIVATE_LIBRARIES = "lib/graphlift"


class Release(Bundle):
    """The top folder of the archive, while it is being filled."""

    def add_library(self, name: str, objects: list[Path]) -> None:
        # Appending keeps objects that have the same name.
        self.run("llvm-ar", "qcsD", self.place(f"lib/lib{name}.a"), *objects)

    def add_headers(self, headers: list[Path]) -> None:
        for header in headers:
            name = str(header).rpartition("/graphlift/")[2]
            shutil.copyfile(header, self.place(f"include/graphlift/{name}"))

    def add_cmake_package(self, values: dict[str, str]) -> None:
        for template in Path(__file__).parent.glob("*.cmake.in"):
            text = re.sub(r"@(\w+)@", lambda match: values[match[1]], template.read_text())
            self.place(f"lib/cmake/graphlift/{template.stem}").write_text(text)

    def add_completions(self, program: Path) -> None:
        command = completions.read_command(program)
        for name, write in completions.WRITERS.items():
            self.place(f"share/{name}").write_text(write(command))

    def add_licences(self) -> None:
        self.place("share/doc/graphlift/THIRD_PARTY.txt").write_text(
            licences.collect(self.toolchain)
        )

    def write(self, output: Path, top_folder: str) -> None:
        """The same files always give the same bytes."""

        def anonymous(entry: tarfile.TarInfo) -> tarfile.TarInfo:
            entry.mode = 0o755 if entry.mode & 0o100 else 0o644
            entry.mtime = 946684800  # 2000-01-01, since some tools take 0 for "missing".
            entry.uid = entry.gid = 0
            entry.uname = entry.gname = ""
            return entry

        with (
            gzip.GzipFile(output, "wb", compresslevel=6, mtime=0) as compressed,
            tarfile.open(fileobj=compressed, mode="w") as archive,
        ):
            archive.add(self.folder, top_folder, filter=anonymous)


def find(pattern: str, text: str) -> str:
    match = re.search(pattern, text)
    if not match:
        raise SystemExit(f"error: found no {pattern!r} in {text[:200]!r}")
    return match[1]


def read_versions(program: Path, toolchain: Path) -> dict[str, str]:
    """The program is the one source of its own version."""

    def of_package(file: str) -> str:
        return find(r'set\(PACKAGE_VERSION "(.+)"', (toolchain / "lib/cmake" / file).read_text())

    text = subprocess.check_output([program, "--version"], text=True)
    return {
        "VERSION": find(r"graphlift (\S+)", text),
        "MLIR_VERSION": find(r"MLIR (\S+)", text),
        "ABSEIL_VERSION": of_package("absl/abslConfigVersion.cmake"),
        "PROTOBUF_VERSION": of_package("protobuf/protobuf-config-version.cmake"),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for flag in ("--toolchain", "--environment", "--output", "--program", "--plugin"):
        parser.add_argument(flag, type=Path, required=True)
    for flag in ("--headers", "--objects", "--matcher-objects"):
        parser.add_argument(flag, type=Path, nargs="+", required=True)
    parser.add_argument("--link-flag", action="append", required=True)
    flags = parser.parse_args()

    values = read_versions(flags.program, flags.toolchain)
    with tempfile.TemporaryDirectory() as folder:
        release = Release(Path(folder), flags.toolchain)
        bundled = " ".join(release.add_binary(flags.program, "bin/graphlift", PRIVATE_LIBRARIES))
        # The plug-in must share these with the mlir-opt that loads it.
        of_host = ("libLLVM", "libMLIR")
        release.add_binary(flags.plugin, "lib/graphlift_plugin.so", PRIVATE_LIBRARIES, of_host)
        values["ABSEIL_LIBRARIES"] = " ".join(re.findall(r"libabsl_(\w+)", bundled))
        values["MLIR_LIBRARIES"] = " ".join(re.findall(r"-l(MLIR\w+)", " ".join(flags.link_flag)))
        release.add_library("graphlift", flags.objects)
        release.add_library("graphlift_matchers", flags.matcher_objects)
        release.add_headers(flags.headers)
        release.add_cmake_package(values)
        shutil.copyfile(flags.environment, release.place("lib/cmake/graphlift/environment.yml"))
        release.add_completions(flags.program)
        release.add_licences()
        release.write(flags.output, f"graphlift-{values['VERSION']}-linux-x86_64")


if __name__ == "__main__":
    main()
