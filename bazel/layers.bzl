"""Which folder may depend on which. Bazel's visibility holds each folder to this table."""

# A folder may also depend on whatever the folders in its row may depend on.
_LAYERS = {
    "converter": ["proto"],
    "converter/api": [
        "converter/check",
        "converter/compare",
        "converter/executor",
        "converter/export",
        "converter/import",
        "converter/inspect",
        "converter/linalg",
        "converter/saved_model",
        "mlir_bridge/io",
        "mlir_bridge/passes",
    ],
    "converter/check": ["converter", "mlir_bridge/shapes"],
    "converter/compare": ["converter", "proto/saved_model", "proto/view"],
    "converter/executor": ["converter", "mlir_bridge/shapes"],
    "converter/export": ["mlir_bridge/graph"],
    "converter/import": ["mlir_bridge/graph"],
    "converter/inspect": ["converter", "proto/saved_model", "proto/view"],
    "converter/linalg": ["converter/check"],
    "converter/saved_model": ["converter/executor", "mlir_bridge/passes"],
    "mlir_bridge/dialect": [],
    "mlir_bridge/graph": ["mlir_bridge/values"],
    "mlir_bridge/io": ["mlir_bridge/values"],
    "mlir_bridge/passes": ["mlir_bridge/shapes"],
    "mlir_bridge/shapes": ["mlir_bridge/graph"],
    "mlir_bridge/values": ["mlir_bridge/dialect", "proto/saved_model"],
    "proto": ["proto/schema"],
    "proto/base": [],
    "proto/checkpoint": ["proto/formats", "proto/ops", "proto/tensor"],
    "proto/containers": ["proto/checkpoint"],
    "proto/formats": ["proto", "proto/os"],
    "proto/ops": ["proto/base", "proto/schema"],
    "proto/os": ["proto/base"],
    "proto/saved_model": ["proto/containers"],
    "proto/schema": [],
    "proto/tensor": ["proto/base", "proto/schema"],
    "proto/view": ["proto/ops"],
}

def layers_above():
    """Gives the visibility of the calling package.

    Returns:
      The folders that may depend on it, and the tests.
    """
    above = [native.package_name()]
    for _ in _LAYERS:
        above += [
            layer
            for layer, row in _LAYERS.items()
            if layer not in above and any([below in above for below in row])
        ]
    return ["//%s:__pkg__" % layer for layer in above] + ["//tests:__subpackages__"]
