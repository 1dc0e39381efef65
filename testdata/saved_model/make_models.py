"""Has TensorFlow write the models in this folder. Run it with a Python that has TensorFlow.

Each model comes with some of the forms in which TensorFlow's own importers print it.
"""

import os
import shutil
from pathlib import Path

import tensorflow as tf
from tensorflow.python import pywrap_mlir
from tensorflow.python.compiler.mlir import mlir

v1 = tf.compat.v1
WORDS = "words.txt"


def words() -> tf.lookup.StaticHashTable:
    lines = tf.lookup.TextFileInitializer(WORDS, tf.string, -2, tf.int64, -1)
    return tf.lookup.StaticHashTable(lines, -1)


def table() -> None:
    """A lookup table from an asset, and a weight."""
    model = tf.Module()
    model.table, model.w = words(), tf.Variable([1.0, 2.0], name="w")

    @tf.function(input_signature=[tf.TensorSpec([2], tf.string, name="x")])  # type: ignore[untyped-decorator]
    def look_up(x: tf.Tensor) -> dict[str, tf.Tensor]:
        return {"y": tf.cast(model.table.lookup(x), tf.float32) * model.w}

    model.look_up = look_up
    tf.saved_model.save(model, "table", signatures=look_up)


def counter() -> None:
    """A signature that updates a variable, and one that reads it."""
    model = tf.Module()
    model.total = tf.Variable(1.0, name="total")

    @tf.function(input_signature=[tf.TensorSpec([], tf.float32, name="x")])  # type: ignore[untyped-decorator]
    def add(x: tf.Tensor) -> dict[str, tf.Tensor]:
        before = model.total.read_value()
        model.total.assign_add(x)
        return {"before": before}

    @tf.function(input_signature=[])  # type: ignore[untyped-decorator]
    def read() -> dict[str, tf.Tensor]:
        return {"total": model.total.read_value()}

    model.add, model.read = add, read
    tf.saved_model.save(model, "counter", signatures={"add": add, "read": read})


def objects() -> None:
    """No signature, and functions that capture each kind of object."""
    model = tf.Module()
    model.inner = tf.Module()
    model.scale, model.offset = tf.Variable(3.0, name="scale"), tf.constant([10.0, 20.0])
    model.table, model.file = words(), tf.saved_model.Asset(WORDS)
    model.stock = tf.lookup.experimental.MutableHashTable(tf.string, tf.int64, 0)
    model.stock.insert(["a"], tf.constant([5], tf.int64))
    scalar, texts = tf.TensorSpec([], tf.float32), tf.TensorSpec([None], tf.string)
    model.inner.mix = tf.function(
        lambda z, more: {"sum": z + more["k"] + model.offset, "list": [z * model.scale]},
        input_signature=[scalar, {"k": scalar}],
    )
    model.look_up = tf.function(
        lambda x: model.table.lookup(x) + model.stock.lookup(x), input_signature=[texts]
    )
    model.text = tf.function(lambda: tf.io.read_file(model.file), input_signature=[])
    model.rescale = tf.function(
        lambda x: (model.scale.assign(x), None)[1], input_signature=[scalar]
    )
    model.twice = tf.function(lambda x: x + x)
    model.twice(tf.constant(1))
    model.twice(tf.constant(1.0))
    tf.saved_model.save(model, "objects", signatures={})


def references() -> None:
    """TensorFlow 1: reference variables, a loop, a sparse input and an op as an output."""
    v1.disable_control_flow_v2()
    with tf.Graph().as_default(), v1.Session() as session:
        x = v1.placeholder(tf.string, [2], name="x")
        w = v1.get_variable("w", initializer=[1.0, 2.0], use_resource=False)
        found = tf.cast(words().lookup(x), tf.float32)
        _, y = v1.while_loop(lambda i, _: i < 2, lambda i, y: (i + 1, y * w), (0, found))
        with tf.control_dependencies([v1.assign_add(w, [1.0, 1.0])]):
            doubled = w * 2
        sparse = v1.sparse_placeholder(tf.float32, name="s")
        reset = tf.group(v1.scatter_update(w, [0], [7.0]), name="reset")
        session.run(v1.global_variables_initializer())
        info, signature = v1.saved_model.build_tensor_info, v1.saved_model.build_signature_def
        signatures = {
            "serving_default": v1.saved_model.predict_signature_def({"x": x}, {"y": y}),
            "bump": signature({}, {"doubled": info(doubled)}, "bump"),
            "sparse": signature({"s": info(sparse)}, {"sum": info(tf.reduce_sum(sparse.values))}),
        }
        builder = v1.saved_model.Builder("references")
        builder.add_meta_graph_and_variables(
            session,
            ["serve", "cpu"],
            signatures,
            assets_collection=v1.get_collection("asset_filepaths"),
            main_op=v1.tables_initializer(),
        )
        # The builder lets only its own signatures name an op.
        saved = builder._saved_model.meta_graphs[0]
        saved.signature_def["reset"].outputs["op"].name = reset.name
        builder.save()
    v1.enable_control_flow_v2()


def main() -> None:
    os.chdir(Path(__file__).parent)
    Path(WORDS).write_text("a\nb\nc\n")
    for make in (table, counter, objects, references):
        shutil.rmtree(make.__name__, ignore_errors=True)
        make()
    Path(WORDS).unlink()
    lite = pywrap_mlir.experimental_convert_saved_model_v1_to_mlir_lite
    texts = {
        "table_lifted": mlir.convert_saved_model_v1("table", "", "serve", True, True, True, False),
        "table_lite": lite("table", "", "serve", True, False),
        "counter_objects": mlir.convert_saved_model("counter", "", False),
    }
    for name, text in texts.items():
        Path(f"{name}.mlir").write_text(text)


if __name__ == "__main__":
    main()
