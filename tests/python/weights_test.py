import gc
import pathlib
import shutil

import graphlift
import numpy as np
import pytest


def constant(dtype, shape, values):
    dims = " ".join(f"dim {{ size: {size} }}" for size in shape)
    return graphlift.load(
        f"""node {{ name: "w" op: "Const" attr {{ key: "dtype" value {{ type: {dtype} }} }}
          attr {{ key: "value" value {{ tensor {{
            dtype: {dtype} tensor_shape {{ {dims} }} {values} }} }} }} }}""".encode()
    )


@pytest.mark.parametrize(
    ("dtype", "values", "expected"),
    [
        ("DT_FLOAT", "float_val: [1, 2]", np.float32([[1, 2], [2, 2]])),
        ("DT_DOUBLE", "", np.zeros((3, 2))),
        ("DT_HALF", "half_val: 15360", np.float16(1)),
        ("DT_INT64", "", np.zeros((0, 4), np.int64)),
        ("DT_UINT8", r'tensor_content: "\001\377"', np.uint8([1, 255])),
        ("DT_BOOL", "bool_val: [true, false]", np.array([True, False])),
        ("DT_COMPLEX64", "scomplex_val: [1, 2]", np.complex64([1 + 2j])),
        ("DT_STRING", r'string_val: ["a\000", "b"]', np.array([b"a\0", b"b", b"b"], object)),
        ("DT_BFLOAT16", "half_val: [1, 2]", np.uint16([1, 2]).view([("bfloat16", "u2")])),
        ("DT_QINT8", "int_val: [-1, 2]", np.int8([-1, 2]).view([("qint8", "i1")])),
    ],
)
def test_each_type_is_read_and_replaced(dtype, values, expected):
    model = constant(dtype, expected.shape, values)
    np.testing.assert_array_equal(model.weights()["w"], expected, strict=True)
    assert not model.weights()["w"].flags.writeable
    flipped = np.flip(expected)
    stored = graphlift.load(model.with_weights({"w": flipped}).to_bytes())
    np.testing.assert_array_equal(stored.weights()["w"], flipped, strict=True)


def test_an_array_is_a_view_that_outlives_model_and_file():
    values = np.arange(4096, dtype=np.float32)
    constant("DT_FLOAT", [4096], "").with_weights({"w": values}).save("a.pb")
    model = graphlift.load("a.pb")
    array = model.weights()["w"]
    assert np.shares_memory(array, model.weights(graph_only=True)["w"])
    with pytest.raises(ValueError):
        array.flags.writeable = True
    del model
    gc.collect()
    pathlib.Path("a.pb").write_bytes(b"")
    np.testing.assert_array_equal(array, values)


def test_new_values_are_copied():
    values = np.arange(4096, dtype=np.float32)
    model = constant("DT_FLOAT", [4096], "").with_weights({"w": values})
    values[:] = 0
    assert model.weights()["w"][5] == 5


def test_a_splat_is_not_expanded():
    array = constant("DT_FLOAT", [1 << 20, 1 << 20], "float_val: 3").weights()["w"]
    assert array[-1, -1] == 3 and array.strides == (0, 0)


def test_a_keras_weight_is_one_and_changes_under_both_keys(keras):
    model = graphlift.load(keras)
    assert not [name for name in model.weights() if name.startswith("Variable")]
    doubled = model.weights()["conv/kernel_1"] * 2
    edited = model.with_weights({"conv/kernel_1": doubled})
    np.testing.assert_array_equal(edited.freeze().weights()["conv/kernel_1"], doubled)
    edited.save("edited/")
    keys = [each["key"] for each in graphlift.diff(keras, "edited", variables=True).differences]
    assert sorted(key.split("/")[0] for key in keys) == ["_all_variables", "variables"]
    with pytest.raises(graphlift.Error, match="allow_loss"):
        edited.to_bytes()
    assert edited.to_bytes(allow_loss=True) == model.to_bytes()


def test_a_constant_in_a_function_is_named_after_both(data):
    model = graphlift.load(data / "freeze/saved_model")
    name = "MatMul/b@__inference_<lambda>_13"
    edited = model.with_weights({name: np.eye(16)})
    np.testing.assert_array_equal(edited.weights()[name], np.eye(16, dtype=np.float32), strict=True)
    assert len(graphlift.diff(model, edited)) == 1


def test_a_missing_checkpoint_is_a_warning_and_a_damaged_one_an_error(keras):
    shutil.copytree(keras, "model")
    shard = next(pathlib.Path("model/variables").glob("*.data-*"))
    shard.unlink()
    shard.write_bytes(b"cut")
    with pytest.raises(graphlift.Error, match="data-00000"):
        graphlift.load("model").weights()
    shutil.rmtree("model/variables")
    with pytest.warns(graphlift.ModelWarning, match="in a checkpoint"):
        assert "conv/kernel_1" not in graphlift.load("model").weights()


@pytest.mark.parametrize(
    ("dtype", "weights", "message"),
    [
        ("DT_FLOAT", {"ww": [1, 2]}, "no weight 'ww'; the nearest are 'w'"),
        ("DT_FLOAT", {"w": [1, 2, 3]}, r"weight 'w': it is DT_FLOAT \[2\], not DT_FLOAT \[3\]"),
        ("DT_FLOAT", {"w": [1j, 2]}, "float32, not complex128"),
        ("DT_FLOAT", {"w": ["1", "2"]}, "float32, not"),
        ("DT_HALF", {"w": [1e9, 2]}, "float16 cannot hold"),
        ("DT_INT8", {"w": [300, 2]}, "int8 cannot hold"),
        ("DT_INT32", {"w": [0.5, 2]}, "int32 cannot hold"),
        ("DT_BFLOAT16", {"w": np.float16([1, 2])}, "bfloat16.*not float16"),
        ("DT_STRING", {"w": [1, 2]}, "strings"),
    ],
)
def test_values_that_do_not_fit_are_refused(dtype, weights, message):
    with pytest.raises(graphlift.Error, match=message):
        constant(dtype, [2], "").with_weights(weights)


def test_no_name_stands_for_another(keras):
    with pytest.raises(KeyError, match="nearest are 'conv/kernel_1'"):
        graphlift.load(keras).weights()["conv/kernel"]


def test_a_model_never_takes_the_values_that_replace_its_own(keras):
    graphlift.load(keras).save("own/")
    lazy, eager = graphlift.load("own"), graphlift.load("own", variables=True)
    lazy.with_weights({"head/bias_1": [9, 9]}).save("own/")
    with pytest.raises(graphlift.Error, match="changed since"):
        lazy.freeze()
    graphlift.testing.assert_equal(eager, keras)


def test_new_values_are_a_difference_and_no_silent_loss(keras):
    edited = graphlift.load(keras).with_weights({"head/bias_1": [9, 9]})
    assert graphlift.diff(edited, keras)
    edited.save(pathlib.Path("v1.2"))
    with pytest.raises(AssertionError, match="head/bias_1"):
        graphlift.testing.assert_equal("v1.2", keras)
    with pytest.warns(graphlift.ModelWarning) as caught:
        edited.to_mlir(dialect="saved-model", lift_variables=False)
    assert "does not hold the values" in str(caught[0].message)
