#!/usr/bin/env python3
"""Runs each recipe of docs/recipes.md in a folder of its own.

A command must print the lines that the page shows below it, where `...` stands for any text. It
may exit with 1 only if it is a `graphlift diff` that is shown to print something.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path


def run(command: str, shown: list[str], folder: str) -> None:
    environment = {"PATH": f"{Path.cwd()}:{os.environ['PATH']}", "HOME": folder}
    environment["ASAN_OPTIONS"] = os.environ.get("ASAN_OPTIONS", "")
    for role in ("AUTHOR", "COMMITTER"):
        environment |= {f"GIT_{role}_NAME": "Test", f"GIT_{role}_EMAIL": "test@example.com"}
    done = subprocess.run(
        ["bash", "-eo", "pipefail", "-c", command],
        cwd=folder,
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )
    expected = 1 if command.startswith("graphlift diff") and shown else 0
    patterns = [re.escape(line).replace(re.escape("..."), ".*") for line in shown]
    missing = [each for each in patterns if not re.search(f"^{each}$", done.stdout, re.MULTILINE)]
    if done.returncode != expected or missing:
        sys.exit(f"$ {command}\nexited {done.returncode}, lacks {missing}:\n{done.stdout}")


def main() -> None:
    recipes = re.split(r"^## ", Path("docs/recipes.md").read_text(), flags=re.MULTILINE)[1:]
    assert recipes
    for recipe in recipes:
        session = "".join(re.findall(r"^```console\n(.*?)^```", recipe, re.MULTILINE | re.DOTALL))
        steps = re.split(r"^\$ ", session.replace("\\\n", ""), flags=re.MULTILINE)[1:]
        assert steps, f"no commands in: {recipe}"
        with tempfile.TemporaryDirectory() as folder:
            for name in ("model", "changed"):
                source = Path("testdata/everyday", name)
                for file in (each for each in source.rglob("*") if each.is_file()):
                    copy = Path(folder, name, file.relative_to(source))
                    copy.parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(file, copy)
            for step in steps:
                command, *shown = step.splitlines()
                run(command, shown, folder)


if __name__ == "__main__":
    main()
