"""Has TensorFlow write the models in this folder. Run it with a Python that has TensorFlow."""

import os
import shutil
import tempfile
from pathlib import Path

import keras
import tensorflow as tf


def export(folder: str, activation: str, names: tuple[str | None, ...]) -> None:
    keras.utils.set_random_seed(0)
    image = keras.Input((8, 8, 3), name="image")
    features = keras.layers.Conv2D(4, 3, activation=activation, name=names[0])(image)
    logits = keras.layers.Dense(2, name=names[2])(keras.layers.Flatten(name=names[1])(features))
    shutil.rmtree(folder, ignore_errors=True)
    keras.Model(image, logits, name=names[3]).export(folder, verbose=False)


class Pair(tf.Module):  # type: ignore[misc]
    """Two signatures with two inputs and two outputs, and one that reads a table."""

    def __init__(self) -> None:
        self.scale = tf.Variable(2.0)
        self.table = tf.lookup.StaticHashTable(tf.lookup.KeyValueTensorInitializer(["a"], [1]), 0)

    def save(self, folder: str) -> None:
        both = tf.function(lambda a, b: {"gap": a - b * self.scale, "sum": a + b})
        numbers = both.get_concrete_function(
            tf.TensorSpec([], name="a"), tf.TensorSpec([], name="b")
        )
        find = tf.function(lambda word: {"id": self.table.lookup(word)})
        ids = find.get_concrete_function(tf.TensorSpec([], tf.string, name="word"))
        shutil.rmtree(folder, ignore_errors=True)
        tf.saved_model.save(
            self, folder, {"serving_default": numbers, "again": numbers, "ids": ids}
        )


def write_events(path: str) -> None:
    with tempfile.TemporaryDirectory() as logs, tf.Graph().as_default() as graph:
        tf.negative(tf.compat.v1.placeholder(tf.float32, name="x"), name="y")
        tf.compat.v1.summary.FileWriter(logs, graph).close()
        shutil.copyfile(next(Path(logs).iterdir()), path)


if __name__ == "__main__":
    os.chdir(Path(__file__).parent)
    export("model", "relu", ("conv", "flat", "head", "net"))
    export("rebuilt", "relu", (None, None, None, None))
    export("changed", "tanh", ("conv", "flat", "head", "net"))
    Pair().save("pair")
    write_events("events.out.tfevents.0")
