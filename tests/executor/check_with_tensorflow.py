"""Sends models through TensorFlow's compiler pipeline, and compares what they compute.

Usage, with a Python that has TensorFlow:
  python tests/executor/check_with_tensorflow.py bazel-bin/graphlift

Each model is imported in the executor dialect, optimised by `tf-standard-pipeline` and exported.
TensorFlow then runs the source and the result on the same input.
"""

import dataclasses
import pathlib
import subprocess
import sys
import tempfile
from collections.abc import Callable

import numpy as np
import tensorflow as tf
from tensorflow.python.framework import convert_to_constants

v1 = tf.compat.v1


@dataclasses.dataclass
class Model:
    graph: v1.GraphDef
    shape: tuple[int, ...]  # Of the input "x".
    output: str


def frozen(function: Callable[[tf.Tensor], tf.Tensor], shape: tuple[int, ...]) -> Model:
    concrete = tf.function(function).get_concrete_function(tf.TensorSpec(shape, name="x"))
    result = convert_to_constants.convert_variables_to_constants_v2(
        concrete, lower_control_flow=False
    )
    return Model(result.graph.as_graph_def(), shape, result.outputs[0].name)


def mobilenet_v2() -> Model:
    shape = (1, 224, 224, 3)
    network = tf.keras.applications.MobileNetV2(weights=None, classifier_activation=None)
    # With its initial statistics, the network gives the same for every input.
    for layer in network.layers:
        if isinstance(layer, tf.keras.layers.BatchNormalization):
            layer.momentum = 0.0
    network(tf.random.uniform((2, *shape[1:])), training=True)
    return frozen(lambda x: network(x, training=False), shape)


def functional_control_flow() -> Model:
    def body(x: tf.Tensor) -> tf.Tensor:
        rows = tf.map_fn(lambda row: tf.cond(row[0] > 0.5, lambda: -row, lambda: row * 2), x)
        branches = [lambda: rows + 1, lambda: rows - 1]
        return tf.switch_case(tf.cast(x[0, 0] > 0.5, tf.int32), branches)

    return frozen(body, (6, 3))


def side_effects() -> Model:
    with tf.Graph().as_default() as graph:
        x = v1.placeholder(tf.float32, (4,), name="x")
        handle = tf.raw_ops.VarHandleOp(dtype=tf.float32, shape=(4,), shared_name="v")
        with tf.control_dependencies([tf.raw_ops.AssignVariableOp(resource=handle, value=x)]):
            before = tf.raw_ops.ReadVariableOp(resource=handle, dtype=tf.float32) * 3
        with tf.control_dependencies(
            [tf.raw_ops.AssignAddVariableOp(resource=handle, value=before)]
        ):
            after = tf.raw_ops.ReadVariableOp(resource=handle, dtype=tf.float32)
        return finish(graph, after - before)


def dataflow_loop() -> Model:
    v1.disable_control_flow_v2()
    with tf.Graph().as_default() as graph:
        x = v1.placeholder(tf.float32, (4,), name="x")
        _, y = v1.while_loop(
            lambda i, _: i < 5,
            lambda i, y: (i + 1, v1.cond(i < 2, lambda: y * x, lambda: y + 1)),
            (0, x),
        )
        v1.enable_control_flow_v2()
        return finish(graph, y)


def finish(graph: tf.Graph, result: tf.Tensor) -> Model:
    output = tf.identity(result, name="y")
    return Model(graph.as_graph_def(), tuple(output.shape), output.name)


def run(graph: v1.GraphDef, output: str, x: np.ndarray) -> np.ndarray:
    with tf.Graph().as_default(), v1.Session() as session:
        tf.import_graph_def(graph, name="")
        return session.run(output, {"x:0": x})


def through_pipeline(program: str, model: Model, folder: pathlib.Path) -> v1.GraphDef:
    source, text, result = folder / "source.pb", folder / "model.mlir", folder / "result.pb"
    source.write_bytes(model.graph.SerializeToString())
    entry = ["--dialect=executor", "--inputs=x", f"--outputs={model.output}"]
    subprocess.run([program, "import", source, "-o", text, *entry], check=True)
    text.write_text(
        tf.mlir.experimental.run_pass_pipeline(text.read_text(), "tf-standard-pipeline")
    )
    subprocess.run([program, "export", text, "-o", result], check=True)
    return v1.GraphDef.FromString(result.read_bytes())


def main() -> None:
    tf.keras.utils.set_random_seed(0)
    for make in (functional_control_flow, side_effects, dataflow_loop, mobilenet_v2):
        model = make()
        with tempfile.TemporaryDirectory() as folder:
            result = through_pipeline(sys.argv[1], model, pathlib.Path(folder))
        x, other = np.random.default_rng(0).random((2, *model.shape), np.float32)
        expected, actual = run(model.graph, model.output, x), run(result, model.output, x)
        if np.allclose(expected, run(model.graph, model.output, other), atol=1e-3):
            sys.exit(f"{make.__name__}: its output does not depend on its input")
        np.testing.assert_allclose(actual, expected, rtol=1e-4, atol=1e-4)
        print(
            f"{make.__name__}: {len(model.graph.node)} nodes became {len(result.node)};"
            f" largest value {np.abs(expected).max():.3g},"
            f" largest difference {np.abs(actual - expected).max():.3g}"
        )


if __name__ == "__main__":
    main()
