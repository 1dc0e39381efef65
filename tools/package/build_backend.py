"""Lets pip build the package, as PEP 517 describes. It runs at the top of the checkout."""

import io
import os
import subprocess
import tarfile
from pathlib import Path

import metadata


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    # pip points these at its own environment, which is not the toolchain's.
    environment = {
        name: value for name, value in os.environ.items() if not name.startswith("PYTHON")
    }
    was_built = Path("bazel-bin").is_symlink()
    try:
        command = ["bash", "dev", "wheel", os.path.abspath(wheel_directory)]
        return Path(subprocess.check_output(command, env=environment, text=True).strip()).name
    finally:
        # A checkout that pip has made would leave a server and a gigabyte of outputs behind.
        if not was_built and Path("bazel-bin").is_symlink():
            clean = ["bash", "dev", "bazel", "clean", "--expunge"]
            subprocess.run(clean, env=environment, check=False)


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    name = f"{metadata.STEM}.tar.gz"
    description = metadata.describe().encode()
    with tarfile.open(Path(sdist_directory, name), "w:gz") as archive:
        for file in subprocess.check_output(["git", "ls-files", "-z"], text=True).split("\0")[:-1]:
            archive.add(file, f"{metadata.STEM}/{file}")
        entry = tarfile.TarInfo(f"{metadata.STEM}/PKG-INFO")
        entry.size = len(description)
        archive.addfile(entry, io.BytesIO(description))
    return name
