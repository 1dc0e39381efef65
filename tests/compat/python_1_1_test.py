"""A program that was written against release 1.1, and names every public function and keyword.

Every later release must pass it unchanged.
"""

import pathlib

import graphlift
import graphlift.testing
import numpy as np
import pytest

MODEL = pathlib.Path("testdata/compat/v2/keras/model").resolve()
READ = {"tags": ["serve"], "graph_only": False, "ops": [], "variables": False, "checkpoint": None}
ENTRY = {
    "signature": "serve",
    "function": None,
    "inputs": [],
    "input_types": ["float32"],
    "input_shapes": [(None, 16)],
    "outputs": [],
    "control_outputs": [],
}
pytestmark = pytest.mark.filterwarnings("ignore::graphlift.ModelWarning")


@pytest.fixture
def model():
    return graphlift.load(source=MODEL, kind="savedmodel", trusted=False, **READ)


def test_mlir(model, tmp_path):
    off = ["generic", "infer_shapes", "prune", "graph_as_function", "convert_legacy_fed_inputs"]
    off += ["object_graph", "upgrade_legacy", "splat_weights", "bytecode"]
    flags = dict.fromkeys(off, False) | {"lift_variables": True, "exported_names": []}
    text = model.to_mlir(dialect="tfg", weights="inline", **flags, **READ)
    assert not graphlift.diff(graphlift.from_mlir(mlir=text, entry="placeholders", **READ), model)
    assert "linalg.matmul" in model.to_mlir(dialect="linalg", **ENTRY)
    assert "tf_executor" in model.to_mlir(dialect="executor")
    assert "tf_saved_model" in model.to_mlir(dialect="saved-model")
    assert isinstance(model.to_mlir(bytecode=True), bytes)
    model.save_mlir(path=tmp_path / "m.mlir", weights="external", variables=True)
    assert not graphlift.diff(tmp_path / "m.mlir", MODEL, variables=True)


def test_edits(model, tmp_path):
    frozen = model.freeze(kind="graphdef", **ENTRY, **READ).opt("toposort", variables=False)
    assert (model.kind, frozen.kind) == ("savedmodel", "graphdef")
    frozen.save(path=tmp_path / "f.pb", encoding="binary", copy_from=None, allow_loss=False)
    assert (tmp_path / "f.pb").read_bytes() == frozen.to_bytes(allow_loss=False)
    frozen.save(f"{tmp_path}/served/", inputs=["keras_tensor"], outputs=["output_0"])
    assert graphlift.load(tmp_path / "served").kind == "savedmodel"


def test_weights(model):
    kernel = model.weights()["net/dense/kernel_1"]
    assert (kernel.dtype, kernel.shape, kernel.flags.writeable) == (np.float32, (16, 20), False)
    edited = model.with_weights(weights={"net/dense/kernel_1": kernel + 1})
    assert np.array_equal(edited.weights()["net/dense/kernel_1"], kernel + 1)


def test_reports(model):
    assert model.info(signature="serve", infer_shapes=True)["graphs"]
    flags = {"function": None, "depth": 0, "around": None, "radius": 2, "infer_shapes": False}
    assert model.draw(signature=None, main_graph=True, **flags).startswith("digraph")
    assert not model.roundtrip(through="text")
    assert model.check(**READ) == []
    (problem,) = graphlift.load(b'node { name: "a" op: "NoOp" input: "^b" }').check()
    assert isinstance(problem, graphlift.Problem) and problem.cause in str(problem)
    assert (problem.severity, problem.function, problem.node) == ("error", None, "a")

    other = model.opt("rename-signature{from=serve to=run}")
    flags = {"semantic": True, "ignore": ["devices"], "signature": None, "limit": 0}
    read = {"kind": None, "trusted": False, "tags": [], "graph_only": False, "ops": []}
    flags["variables"] = False
    report = graphlift.diff(left=model, right=other, **flags, **read)
    assert isinstance(report, graphlift.Report) and len(report) == len(report.differences) > 0
    graphlift.testing.assert_equal(actual=other, expected=model, signature="serving_default")
    with pytest.raises(AssertionError):
        graphlift.testing.assert_equal(other, model)


def test_errors():
    with pytest.raises(graphlift.Error):
        graphlift.from_mlir("tfg.graph {")
    with pytest.warns(graphlift.ModelWarning):
        assert isinstance(graphlift.load(b""), graphlift.Model)
    assert graphlift.__version__.startswith("1.")
