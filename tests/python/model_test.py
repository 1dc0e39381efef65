"""Each method gives what its subcommand does."""

import copy
import json
import pathlib
import re
import runpy
import types

import graphlift
import numpy as np
import pytest

GRAPH = b"""
node { name: "x" op: "Placeholder" device: "/GPU:3" attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "y" op: "Neg" input: "x" attr { key: "T" value { type: DT_FLOAT } } }
versions { producer: 2129 }
"""


class Message:
    def __init__(self, name, content):
        self.DESCRIPTOR = types.SimpleNamespace(name=name)
        self.SerializeToString = lambda: content


def test_every_source_gives_the_same_model():
    content = graphlift.load(GRAPH).to_bytes()
    pathlib.Path("-").write_bytes(content)
    text = graphlift.load(content).to_mlir()
    sources = ["-", pathlib.Path("-"), bytearray(content), memoryview(content), text.encode()]
    for source in [*sources, Message("GraphDef", content), graphlift.load(content)]:
        assert graphlift.load(source).to_bytes() == content


def test_a_message_settles_its_kind():
    with pytest.raises(graphlift.Error, match="<SavedModel>.*GraphDef"):
        graphlift.load(Message("SavedModel", graphlift.load(GRAPH).to_bytes()))
    for source in [Message("NodeDef", b""), 3, None]:
        with pytest.raises(TypeError, match="a model is loaded from"):
            graphlift.load(source)


@pytest.mark.parametrize(
    ("flags", "keywords"),
    [
        ([], {}),
        (["--generic", "--infer-shapes"], {"generic": True, "infer_shapes": True}),
        (["--variables", "--weights=numbers"], {"variables": True, "weights": "numbers"}),
        (["--dialect=saved-model"], {"dialect": "saved-model"}),
        (
            ["--dialect=executor", "--signature=serve"],
            {"dialect": "executor", "signature": "serve"},
        ),
        (
            ["--dialect=linalg", "--input-shapes=2,?,8,3", "--input-types=float32"],
            {"dialect": "linalg", "input_shapes": [(2, None, 8, 3)], "input_types": [np.float32]},
        ),
    ],
)
@pytest.mark.filterwarnings("ignore::graphlift.ModelWarning")
def test_to_mlir_is_import(command, keras, flags, keywords):
    assert graphlift.load(keras).to_mlir(**keywords) == command("import", keras, *flags).stdout


@pytest.mark.parametrize("form", [{}, {"generic": True}, {"bytecode": True}])
def test_mlir_comes_back_exactly(keras, form):
    model = graphlift.load(keras)
    graphlift.testing.assert_equal(graphlift.from_mlir(model.to_mlir(**form)), model)


@pytest.mark.filterwarnings("ignore::graphlift.ModelWarning")
def test_the_entry_may_become_arg_and_retval():
    text = graphlift.load(GRAPH).to_mlir(dialect="executor", inputs="x", outputs="y")
    assert "_Retval" in graphlift.from_mlir(text, entry="arg-retval").to_mlir()


def test_save_mlir_writes_each_form(data):
    model = graphlift.load(data / "freeze/saved_model")
    model.save("a.mlirbc")
    model.save_mlir("b.mlir", weights="external")
    assert pathlib.Path("a.mlirbc").read_bytes() == model.to_mlir(bytecode=True)
    assert pathlib.Path("b.safetensors").exists()
    assert not graphlift.diff("b.mlir", model)


def test_a_chain_of_edits_is_that_of_the_commands(command, keras):
    graphlift.load(keras).freeze(signature="serve").opt("remove-identity", "toposort").save("a.pb")
    command("freeze", keras, "--signature=serve", "-o", "b.pb")
    command("opt", "b.pb", "-p", "remove-identity,toposort", "-o", "b.pb")
    assert pathlib.Path("a.pb").read_bytes() == pathlib.Path("b.pb").read_bytes()


def test_a_folder_keeps_its_variables_and_assets(data):
    source = data / "freeze/saved_model"
    graphlift.load(source).opt("strip-devices").save(pathlib.Path("copy"))
    assert not graphlift.diff("copy", source, variables=True, ignore="devices")
    graphlift.load(source).freeze(kind="savedmodel").save("frozen/")
    assert not list(pathlib.Path("frozen").glob("variables/*"))
    assert len(list(pathlib.Path("frozen/assets").iterdir())) == 1


def test_a_graph_becomes_a_folder_with_an_entry(keras):
    frozen = graphlift.load(keras).freeze()
    with pytest.raises(graphlift.Error, match="kind='savedmodel'"):
        frozen.save("served/")
    frozen.save("served/", outputs=["output_0"])
    assert "output_0" in json.dumps(graphlift.load("served").info()["graphs"][0]["signatures"])


def test_a_frozen_model_spares_its_source(keras):
    graphlift.load(keras).save("own/")
    with pytest.raises(graphlift.Error, match="own"):
        graphlift.load("own").freeze(kind="savedmodel").save("own/")
    with pytest.raises(graphlift.Error, match="own"):
        graphlift.load("own", tags="serve").save("own/")
    assert not graphlift.diff("own", keras, variables=True)


def test_the_checkpoint_is_found_from_another_folder(data, monkeypatch, tmp_path):
    for source in ["everyday/model", "checkpoint/training/model-7.meta"]:
        monkeypatch.chdir(data)
        model = graphlift.load(source)
        monkeypatch.chdir(tmp_path)
        assert model.info()["checkpoint"]


def test_info_and_draw_are_the_commands(command, keras):
    model = graphlift.load(keras)
    flags = ["--signature=serve", "--infer-shapes"]
    described = json.loads(command("info", keras, "--json", *flags).stdout)
    assert model.info(signature="serve", infer_shapes=True) == described
    assert model.draw(depth=1) == command("draw", keras, "--depth=1").stdout


def test_check_lists_the_problems(command):
    assert graphlift.load(GRAPH).check() == []
    pathlib.Path("bad.pbtxt").write_bytes(GRAPH.replace(b'input: "x"', b""))
    (problem,) = graphlift.load("bad.pbtxt").check()
    assert (problem.severity, problem.function, problem.node) == ("error", None, "y")
    assert str(problem) == command("check", "bad.pbtxt", status=1).stdout.splitlines()[0]


def test_a_report_is_true_if_the_models_differ(command):
    pathlib.Path("a.pbtxt").write_bytes(GRAPH)
    graphlift.load("a.pbtxt").opt("strip-devices").save("b.pb")
    report = graphlift.diff("a.pbtxt", "b.pb")
    assert f"{report}\n" == command("diff", "a.pbtxt", "b.pb", status=1).stdout
    assert [each["node"] for each in report.differences] == ["x"]
    assert report and not graphlift.diff("a.pbtxt", "b.pb", ignore=["devices"])
    assert not graphlift.load("a.pbtxt").roundtrip(through="bytecode")
    with pytest.raises(AssertionError, match="GPU:3"):
        graphlift.testing.assert_equal("b.pb", GRAPH)


def test_custom_ops_stay_with_the_model():
    pathlib.Path("ops.pbtxt").write_text(
        'op { name: "Mine" output_arg { name: "z" type: DT_INT8 } }'
    )
    model = graphlift.load(b'node { name: "m" op: "Mine" }', ops="ops.pbtxt")
    assert "xi8>" in model.opt("toposort").to_mlir()
    assert "xi8>" in graphlift.from_mlir(model.to_mlir()).to_mlir()


def test_a_model_is_immutable_and_shows_itself(keras):
    model = graphlift.load(keras)
    with pytest.raises(AttributeError):
        model._origin = None
    assert copy.deepcopy(model) is model
    assert re.fullmatch(r"<graphlift.Model: SavedModel from 'model', [\d,]+ bytes>", repr(model))
    assert "<svg" in model._repr_svg_()


def test_without_graphviz_a_notebook_shows_the_repr(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.warns(graphlift.ModelWarning, match="Graphviz"):
        assert graphlift.load(GRAPH)._repr_svg_() is None


def test_the_examples_of_the_docs_run(data):
    for name in ["model", "changed"]:
        pathlib.Path(name).symlink_to(data / "everyday" / name)
    examples = re.findall(r"(?s)```python\n(.*?)```", (data / "../docs/python.md").read_text())
    pathlib.Path("examples.py").write_text("".join(examples))
    names = runpy.run_path("examples.py")
    names["test_export"]()
