"""The licences of the libraries that the program is linked or shipped with."""

import json
import sys
from pathlib import Path

PACKAGES = [
    "cli11",
    "libabseil",
    "libgcc",
    "libprotobuf",
    "libstdcxx",
    "llvmdev",
    "mlir",
    "snappy",
    "zlib",
    "zstd",
]


def describe(name: str, toolchain: Path) -> str:
    (path,) = toolchain.glob(f"conda-meta/{name}-[0-9]*.json")
    record = json.loads(path.read_text())
    # Most packages leave their licence in conda's cache, and a few install it.
    files = sorted(Path(record["extracted_package_dir"]).glob("info/licenses/**/*"))
    files += [toolchain / file for file in record["files"] if file.startswith("share/licenses/")]
    texts = [file.read_text(errors="replace") for file in files if file.is_file()]
    if not texts:
        print(
            f"warning: the archive only names the licence of {name}, whose text has left conda's"
            f" cache; to get it back, remove {toolchain}",
            file=sys.stderr,
        )
    return "\n".join([f"==== {name} {record['version']}: {record['license']}\n", *texts])


def collect(toolchain: Path, *more_packages: str) -> str:
    return "\n".join(describe(name, toolchain) for name in [*PACKAGES, *more_packages])
