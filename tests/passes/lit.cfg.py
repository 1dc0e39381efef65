"""Configures lit. Run the tests through Bazel, which supplies the tools."""

import os
import pathlib

import lit.formats

settings = globals()["config"]  # lit runs this file with that name defined.
here = pathlib.Path(__file__).parent

settings.name = "graphlift"
settings.test_format = lit.formats.ShTest(execute_external=True)
settings.suffixes = [".test"]
settings.test_source_root = str(here)
settings.test_exec_root = os.environ["TEST_TMPDIR"]
settings.substitutions += [
    ("%show", f"{here}/opt.sh show"),
    ("%refuse", f"{here}/opt.sh refuse"),
]
