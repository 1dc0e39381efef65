"""Has TensorFlow write the checkpoints in this folder. Run it with a Python that has TensorFlow."""

import os
import shutil
from pathlib import Path

import numpy as np
import tensorflow as tf

v1 = tf.compat.v1


def save(prefix: str, tensors: list[tuple[str, str, object]]) -> None:
    """Each tensor comes with its key and its slice."""
    keys, slices, values = zip(*tensors, strict=True)
    tf.raw_ops.SaveV2(prefix=prefix, tensor_names=keys, shape_and_slices=slices, tensors=values)


def every_type() -> None:
    iterator = iter(tf.data.Dataset.range(3))
    state = tf.raw_ops.SerializeIterator(resource_handle=iterator._iterator_resource)
    tensors = {
        "bool": np.array([True, False, True]),
        "complex": np.complex64(1 + 2j),
        "empty": np.zeros((2, 0), np.float32),
        "half": np.array([1.5], np.float16),
        "int64": np.array([[1], [-2]], np.int64),
        "no_strings": tf.constant([], tf.string),
        "strings": tf.constant([b"a", b"", b"\0\xff", b"b" * 300]),
        "variant": state,
    }
    save("types", [(key, "", value) for key, value in tensors.items()])


def slices_in_two_shards() -> None:
    w = np.arange(24, dtype=np.int32).reshape(6, 4)
    long = (np.arange(8200) % 251).astype(np.uint8)
    first = [("w", "6 4 0,3:-", w[:3]), ("s", "3 0,1", ["a"]), ("long", "8200 0,64", long[:64])]
    second = [
        ("w", "6 4 3,3:0,1", w[3:, :1]),
        ("w", "6 4 3,3:1,3", w[3:, 1:]),
        ("s", "3 1,2", ["bc", "d"]),
        ("long", "8200 64,8128", long[64:8192]),
        ("long", "8200 8192,8", long[8192:]),
    ]
    save("parts/0", [*first, ("first", "", np.int32(1))])
    save("parts/1", [*second, ("second", "", np.int32(2))])
    tf.raw_ops.MergeV2Checkpoints(
        checkpoint_prefixes=["parts/0", "parts/1"], destination_prefix="sliced"
    )
    shutil.rmtree("parts", ignore_errors=True)


def training_folder() -> None:
    with tf.Graph().as_default(), v1.Session() as session:
        bias = v1.Variable([1, 2], name="bias", use_resource=False)
        halves = v1.fixed_size_partitioner(2)
        values = tf.constant([3, 4, 5, 6])
        weight = v1.get_variable("weight", dtype=tf.int32, initializer=values, partitioner=halves)
        v1.Variable(0, name="unsaved")
        saver = v1.train.Saver({"b": bias, "weight": weight}, save_relative_paths=True)
        session.run(v1.global_variables_initializer())
        saver.save(session, "training/model", 7, strip_default_attrs=True)


def saved_model() -> None:
    root = tf.Module()
    root.kernel = tf.Variable([7, 8], name="dense/kernel")
    root.table = tf.lookup.experimental.MutableHashTable(tf.int64, tf.int64, 0)
    tf.saved_model.save(root, "saved_model")
    Path("saved_model/fingerprint.pb").unlink()


def keras_export() -> None:
    tf.keras.utils.set_random_seed(0)
    layers = [tf.keras.Input((16,)), tf.keras.layers.Dense(20, name="dense")]
    tf.keras.Sequential(layers, name="net").export("keras", verbose=False)
    Path("keras/assets").rmdir()


def main() -> None:
    os.chdir(Path(__file__).parent)
    save("example", [("w", "", np.array([1, 2], np.float32))])
    tf.raw_ops.Save(filename="v1", tensor_names=["w"], data=[[1.0, 2.0]])
    every_type()
    slices_in_two_shards()
    training_folder()
    saved_model()
    keras_export()


if __name__ == "__main__":
    main()
