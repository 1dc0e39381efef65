"""Writes model/, a network that computes exclusive or. Run it with a Python that has TensorFlow."""

import pathlib

import tensorflow as tf

model = tf.Module()
model.hidden = tf.Variable([[1.0, 1.0], [1.0, 1.0]], name="hidden")
model.bias = tf.Variable([0.0, -1.0], name="bias")
model.output = tf.Variable([[8.0], [-16.0]], name="output")


def predict(bits: tf.Tensor) -> dict[str, tf.Tensor]:
    hidden = tf.nn.relu(bits @ model.hidden + model.bias)
    return {"odd": tf.sigmoid(hidden @ model.output - 4.0)}


serve = tf.function(predict, input_signature=[tf.TensorSpec([None, 2], name="bits")])
tf.saved_model.save(model, str(pathlib.Path(__file__).parent / "model"), signatures=serve)
