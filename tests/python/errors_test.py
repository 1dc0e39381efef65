"""Errors, warnings, and inputs that must not end the interpreter."""

import contextlib
import pathlib
import random
import subprocess

import graphlift
import pytest


def test_an_error_has_the_message_of_the_command(command, keras):
    pathlib.Path("bad.mlir").write_text("tfg.graph {")
    for call, arguments in [
        (lambda: graphlift.load("absent.pb"), ["info", "absent.pb"]),
        (lambda: graphlift.load("bad.mlir"), ["export", "bad.mlir"]),
        (lambda: graphlift.load(keras).opt("strip"), ["opt", keras, "-p", "strip"]),
        (
            lambda: graphlift.load(keras).to_mlir(prune=True),
            ["import", keras, "--prune"],
        ),
    ]:
        with pytest.raises(graphlift.Error) as raised:
            call()
        assert f"{raised.value}\n" == command(*arguments, status=2).stderr


def test_a_wrong_keyword_is_named(keras):
    model = graphlift.load(keras)
    with pytest.raises(TypeError, match="freeze.*'output'"):
        model.freeze(output="y")
    with pytest.raises(graphlift.Error, match="dialect is one of tfg, executor"):
        model.to_mlir(dialect="hlo")
    with pytest.raises(graphlift.Error, match="need a .mlir file"):
        model.to_mlir(weights="external")
    with pytest.raises(graphlift.Error, match="not MLIR"):
        graphlift.from_mlir('node { name: "x" }')


def test_a_warning_points_at_the_caller(data):
    text = (data / "golden/scale.mlir").read_text().replace("{T = f32}", "{T = i32}")
    with pytest.warns(graphlift.ModelWarning, match="<mlir>:5:.*'product'") as caught:
        graphlift.from_mlir(text)
    assert caught[0].filename == __file__


def test_another_tools_bytecode_must_be_trusted(data):
    model = graphlift.load(data / "golden/scale.pbtxt")
    stock = ["mlir-opt", "--allow-unregistered-dialect", "--emit-bytecode"]
    bytecode = subprocess.check_output(stock, input=model.to_mlir(generic=True).encode())
    pathlib.Path("stock.mlirbc").write_bytes(bytecode)
    for read, source in [(graphlift.from_mlir, bytecode), (graphlift.load, "stock.mlirbc")]:
        with pytest.raises(graphlift.Error, match="checksum"):
            read(source)
        assert not graphlift.diff(read(source, trusted=True), model)


def test_linalg_is_one_way(keras):
    for form in [{}, {"bytecode": True}]:
        with pytest.raises(graphlift.Error, match="one way"):
            graphlift.from_mlir(graphlift.load(keras).to_mlir(dialect="linalg", **form))


def lower(op, attrs, **inputs):
    """Lowers the one node 'y'. Each input is the name of a type, and a shape."""
    text = "".join(
        f"node {{ name: '{name}' op: 'Placeholder'"
        f" attr {{ key: 'dtype' value {{ type: DT_{dtype} }} }} }}"
        for name, (dtype, _) in inputs.items()
    )
    fields = " ".join(
        f"attr {{ key: '{key}' value {{ {value} }} }}" for key, value in attrs.items()
    )
    text += f"node {{ name: 'y' op: '{op}' input: {list(inputs)} {fields} }}"
    shapes = [shape for _, shape in inputs.values()]
    return graphlift.load(text.encode()).to_mlir(
        dialect="linalg", inputs=list(inputs), input_shapes=shapes, outputs="y"
    )


def test_linalg_takes_no_value_for_an_empty_list():
    old, new = (
        lower("Bucketize", {"T": "type: DT_FLOAT", "boundaries": value}, x=("FLOAT", [2]))
        for value in ("", "list {}")
    )
    assert old == new


@pytest.mark.parametrize("op", ["TensorScatterMax", "TensorScatterMin"])
def test_linalg_names_a_node_that_orders_complex_numbers(op):
    attrs = {"T": "type: DT_COMPLEX64", "Tindices": "type: DT_INT32"}
    with pytest.raises(graphlift.Error, match="'y'.*complex numbers have no order"):
        lower(op, attrs, x=("COMPLEX64", [2]), at=("INT32", [1, 1]), new=("COMPLEX64", [1]))


def test_a_file_may_be_cut_while_its_model_lives(keras):
    graphlift.load(keras).freeze().save("a.pb")
    model = graphlift.load("a.pb")
    content = model.to_bytes()
    pathlib.Path("a.pb").write_bytes(b"")
    assert model.to_bytes() == content


@pytest.mark.filterwarnings("ignore::graphlift.ModelWarning")
def test_damaged_inputs_only_raise(data):
    generator = random.Random(1)
    model = graphlift.load(data / "golden/functions.pbtxt")
    forms = [model.to_mlir().encode(), model.to_mlir(bytecode=True), model.to_bytes()]
    refused = 0
    for content in forms * 150:
        damaged = bytearray(content)
        damaged[generator.randrange(len(damaged))] = generator.randrange(256)
        try:
            loaded = graphlift.load(damaged)
        except graphlift.Error:
            refused += 1
            continue
        for use in [loaded.to_mlir, loaded.check, loaded.info, loaded.draw, loaded.weights]:
            with contextlib.suppress(graphlift.Error):
                use()
    assert 0 < refused < 450
