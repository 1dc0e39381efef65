"""Freeze, check, compare and compile TensorFlow models, with no TensorFlow.

    model = graphlift.load("model/")
    model.freeze(signature="serving_default").save("frozen.pb")
    text = model.to_mlir(dialect="linalg")

Keywords are the flags of the `graphlift` command, with `_` for `-`.
"""

from graphlift import _native, testing
from graphlift._diff import diff
from graphlift._errors import Error, ModelWarning
from graphlift._model import Model, from_mlir, load
from graphlift._reports import Problem, Report

__all__ = [
    "Error",
    "Model",
    "ModelWarning",
    "Problem",
    "Report",
    "diff",
    "from_mlir",
    "load",
    "testing",
]
__version__: str = _native.version
