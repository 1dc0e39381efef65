"""Freezes a SavedModel's default signature as TensorFlow's users do.

Usage: benchmarks/tf_peer/tf_peer.sh python benchmarks/freeze_with_tensorflow.py MODEL OUT.pb
"""

import pathlib
import sys

import tensorflow as tf
from tensorflow.python.framework.convert_to_constants import (
    convert_variables_to_constants_v2,
)

model = tf.saved_model.load(sys.argv[1])
frozen = convert_variables_to_constants_v2(model.signatures["serving_default"])
pathlib.Path(sys.argv[2]).write_bytes(frozen.graph.as_graph_def().SerializeToString())
