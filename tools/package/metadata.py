"""What pyproject.toml says of the Python package. As a script, it prints the wheel's name.

Paths are from the top of the checkout.
"""

import re
import tomllib
from pathlib import Path

# The toolchain's sysroot has this glibc, and the extension keeps to CPython's stable interface.
TAG = "cp312-abi3-manylinux_2_28_x86_64"
PROJECT = tomllib.loads(Path("pyproject.toml").read_text())["project"]
(VERSION,) = re.findall(r'\.program = "(.+?)"', Path("converter/api/version.cc").read_text())
STEM = f"{PROJECT['name']}-{VERSION}"


def describe() -> str:
    """The text of METADATA and of PKG-INFO."""
    fields = [
        ("Metadata-Version", "2.2"),
        ("Name", PROJECT["name"]),
        ("Version", VERSION),
        ("Summary", PROJECT["description"]),
        ("Requires-Python", PROJECT["requires-python"]),
        *(("Requires-Dist", name) for name in PROJECT["dependencies"]),
        ("Description-Content-Type", "text/markdown"),
    ]
    readme = Path(PROJECT["readme"]).read_text(encoding="utf-8")
    return "".join(f"{name}: {value}\n" for name, value in fields) + "\n" + readme


if __name__ == "__main__":
    print(f"{STEM}-{TAG}.whl")
