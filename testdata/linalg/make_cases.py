"""Writes a graph for each family of ops, and what TensorFlow computes from it.

Usage, with a Python that has TensorFlow: python testdata/linalg/make_cases.py
"""

import inspect
import itertools
import json
import pathlib
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import tensorflow as tf

v1, raw = tf.compat.v1, tf.raw_ops
random = np.random.default_rng(0)
# Its name, what builds it, the values that are fed, and what computes it where a CPU cannot.
Case = tuple[str, Callable[..., Any], list[Any], Callable[..., Any] | None]
Attrs = dict[str, Any]
BFLOAT16 = tf.bfloat16.as_numpy_dtype


def array(dtype: type, values: object) -> Any:
    return np.array(values, dtype)


def real(*shape: int, dtype: Any = np.float32, low: float = -2) -> Any:
    return np.asarray(np.round(random.uniform(low, 2, shape) * 16) / 16).astype(dtype)


def whole(*shape: int, dtype: Any = np.int32, low: int = -9, high: int = 9) -> Any:
    return np.asarray(random.integers(low, high, shape), dtype)


def both(*shape: int) -> Any:
    return (real(*shape, low=0.1) + 1j * real(*shape, low=0.1)).astype(np.complex64)


def op(name: str, /, *fed: Any, rest: tuple[Any, ...] = (), **attrs: Any) -> Case:
    """`rest` are further inputs, as constants."""
    function = getattr(raw, name)
    keys = inspect.signature(function).parameters

    def build(*tensors: Any) -> Any:
        return function(**dict(zip(keys, (*tensors, *rest), strict=False)), **attrs)

    return name, build, list(fed), None


def case(name: str, build: Callable[..., Any], *fed: Any) -> Case:
    return name, build, list(fed), None


def first(count: int, of: Case) -> Case:
    return of[0], lambda *fed: of[1](*fed)[:count], of[2], None


def channels_first(name: str, image: Any, rest: tuple[Any, ...] = (), **attrs: Any) -> Case:
    order = [0, image.ndim - 1, *range(1, image.ndim - 1)]
    moved = {k: [v[i] for i in order] if isinstance(v, list) else v for k, v in attrs.items()}
    layout = "NCHW" if image.ndim == 4 else "NCDHW"
    usual = op(name, rest=rest, **attrs)[1]

    def reference(x: Any) -> Any:
        return tf.transpose(usual(tf.transpose(x, np.argsort(order))), order)

    build = op(name, rest=rest, data_format=layout, **moved)[1]
    return name, build, [image.transpose(order)], reference


def elementwise() -> Iterator[Case]:
    edges = array(np.float32, [0, -0.5, 2.5, -3, 90, -90, np.inf, np.nan])
    for name in [
        "Abs",
        "Neg",
        "Sign",
        "Square",
        "Floor",
        "Ceil",
        "Round",
        "Tanh",
        "Sigmoid",
        "Relu",
        "Elu",
        "Selu",
        "Softplus",
        "Erf",
        "Erfc",
        "Atan",
        "Asinh",
        "LeakyRelu",
        "IsNan",
        "IsInf",
        "IsFinite",
        "ZerosLike",
        "OnesLike",
    ]:
        yield op(name, edges)
    for name in [
        "Exp",
        "Expm1",
        "Log",
        "Log1p",
        "Sqrt",
        "Rsqrt",
        "Reciprocal",
        "Sin",
        "Cos",
        "Tan",
        "Sinh",
        "Cosh",
        "Asin",
        "Acos",
    ]:
        yield op(name, real(3, low=0.2) / 2)
        yield op(name, both(2))
    for name in [
        "Atan",
        "Asinh",
        "Acosh",
        "Atanh",
        "Tanh",
        "Sigmoid",
        "Sign",
        "Conj",
        "Angle",
        "ComplexAbs",
        "Square",
    ]:
        yield op(name, both(2))
    for dtype in (np.float16, BFLOAT16, np.float64):
        for name in ("Softsign", "Relu6", "Exp"):
            yield op(name, real(3, dtype=dtype))
        yield op("RealDiv", real(3, dtype=dtype), real(3, dtype=dtype, low=1))
    for name in [
        "AddV2",
        "Sub",
        "Mul",
        "RealDiv",
        "Pow",
        "SquaredDifference",
        "Equal",
        "NotEqual",
        "DivNoNan",
    ]:
        yield op(name, both(2, 1), both(2))
    for name in [
        "Maximum",
        "Minimum",
        "FloorDiv",
        "FloorMod",
        "Mod",
        "TruncateDiv",
        "Atan2",
        "Less",
        "Xlogy",
    ]:
        yield op(name, real(2, 1, 2), real(2, 1, low=0.2) * array(np.float32, [[1], [-1]]) ** 2)
    for name in [
        "Div",
        "FloorDiv",
        "FloorMod",
        "TruncateMod",
        "GreaterEqual",
        "Minimum",
        "RightShift",
    ]:
        yield op(name, array(np.int32, [7, -7, 7, -7, 5]), array(np.int32, [2, 2, -2, -2, -1]))
    for name in [
        "Div",
        "FloorMod",
        "Greater",
        "Maximum",
        "BitwiseXor",
        "LeftShift",
        "RightShift",
        "Sub",
    ]:
        yield op(name, array(np.uint8, [200, 3, 255]), array(np.uint8, [100, 250, 2]))
    for name in ("Abs", "Sign", "Invert", "PopulationCount", "Relu"):
        yield op(name, array(np.int16, [-5, 0, 9]))
    yield op("Pow", whole(4), whole(4, low=0, high=4))
    yield op("MulNoNan", array(np.float32, [np.inf, 2]), array(np.float32, [0, 2]))
    yield op("Select", np.array([True, False]), whole(2, 3), whole(2, 3))
    yield op("Select", np.bool_(False), real(2), real(2))
    yield op("SelectV2", np.array([[True], [False]]), real(3), real())
    yield op("ClipByValue", whole(4), whole(4, high=0), whole(4, low=0))
    yield op("BiasAdd", real(1, 2, 2, 3), real(2), data_format="NCHW")
    yield op("Bucketize", real(5), boundaries=[-1.0, 0.0, 0.5])
    yield op("Bitcast", array(np.int32, [1 << 30]), type=tf.float32)
    yield op("Cast", array(np.float32, [1.9999, -3.3]), DstT=tf.bfloat16, Truncate=True)
    kinds = (np.bool_, np.uint8, np.int8, np.uint32, np.float16, np.float64, np.complex64)
    for source, target in itertools.permutations(kinds, 2):
        yield op("Cast", np.array([0, 100.5]).astype(source), DstT=tf.as_dtype(target))
    yield case("AddN", lambda x, y: tf.add_n([x, y, x]), real(2), real(2))


def reductions() -> Iterator[Case]:
    for name, dtype in itertools.product(
        ["Sum", "Mean", "Prod", "Max", "Min"], (np.float16, np.uint8)
    ):
        yield op(name, whole(2, 3, 2, dtype=dtype, low=0, high=4), rest=([0, -1],), keep_dims=True)
    for name in ["Sum", "Mean", "Prod", "EuclideanNorm"]:
        yield op(name, both(2, 2), rest=(1,))
    yield op("Mean", array(np.int8, [100, 100, -7]), rest=(0,))
    yield op("Max", real(0, 2), rest=(0,))
    yield op("All", whole(3, 2) > -5, rest=(1,))
    yield op("Any", whole(3, 2) > 5, rest=([0, 1],))
    yield op("ArgMax", array(np.uint8, [[0, 0], [200, 3]]), rest=(1,))
    yield op("ArgMin", whole(3, 4, low=0, high=2), rest=(0,), output_type=tf.int32)
    yield op("Softmax", real(2, 3) * 60)
    yield op("LogSoftmax", real(3, dtype=np.float64))
    flags = (False, True)
    for name, exclusive, reverse in itertools.product(("Cumsum", "Cumprod"), flags, flags):
        yield op(name, real(2, 3), rest=(-1,), exclusive=exclusive, reverse=reverse)
    yield op("Cumsum", whole(4), rest=(0,))
    yield op("TopKV2", array(np.float32, [[1, -np.inf, 1, np.inf], [0, 0, 0, 0]]), rest=(4,))
    yield op("TopKV2", whole(5, dtype=np.uint8, low=0, high=256), np.int32(2))
    yield op("L2Loss", real(2, 2))


def contractions() -> Iterator[Case]:
    yield op("MatMul", whole(3, 2), whole(2, 3), transpose_a=True, transpose_b=True)
    yield op("MatMul", real(2, 3, dtype=np.float16), real(3, 1, dtype=np.float16))
    yield op("MatMul", real(2, 0), real(0, 2))
    yield op("BatchMatMulV2", both(2, 3, 2), both(3, 2), adj_x=True)
    yield op("BatchMatMulV2", real(2, 1, 2, 3), real(3, 2, 3), adj_y=True)
    for equation, *shapes in (
        ("ii->i", (3, 3)),
        ("ijk->ki", (2, 2, 3)),
        ("i,j->ji", (2,), (3,)),
        ("ab,ab->", (2, 3), (2, 3)),
        ("iij,kl->lj", (2, 2, 3), (2, 2)),
        ("...ij,...jk->k...i", (1, 2, 3), (2, 2, 3, 2)),
    ):
        inputs = [real(*shape) for shape in shapes]
        yield case("Einsum", lambda *x, e=equation: raw.Einsum(inputs=x, equation=e), *inputs)


def windows() -> Iterator[Case]:
    image, volume = real(1, 5, 4, 2), real(1, 3, 3, 4, 2)
    same: Attrs = {"strides": [1, 2, 3, 1], "padding": "SAME"}
    unit: Attrs = {"strides": [1, 1, 1, 1], "padding": "SAME", "dilations": [1, 2, 1, 1]}
    deep: Attrs = {"strides": [1, 1, 2, 2, 1], "padding": "SAME"}
    explicit: Attrs = {"padding": "EXPLICIT", "explicit_paddings": [0, 0, 1, 0, 1, 1, 0, 0]}
    yield op("Conv2D", image, real(2, 3, 2, 2), **same)
    yield op("Conv2D", whole(1, 3, 3, 1), rest=(whole(2, 2, 1, 2),), **same)
    yield op("Conv2D", image.astype(np.float16), rest=(real(2, 2, 2, 1, dtype=np.float16),), **unit)
    yield op("Conv2D", image, rest=(real(2, 2, 2, 1),), strides=[1, 2, 2, 1], **explicit)
    yield op("Conv3D", volume, rest=(real(2, 2, 2, 2, 1),), **deep)
    yield op(
        "DepthwiseConv2dNative", image, rest=(real(2, 2, 2, 2),), strides=[1, 2, 2, 1], **explicit
    )
    yield channels_first("Conv2D", image, (real(3, 2, 2, 3),), **same)
    yield channels_first("Conv3D", volume, (real(1, 2, 2, 2, 2),), **deep)
    yield channels_first(
        "DepthwiseConv2dNative", image, (real(1, 2, 2, 1),), strides=[1] * 4, padding="SAME"
    )
    for name in ("MaxPool", "AvgPool"):
        yield op(name, image - 3, ksize=[1, 3, 2, 1], **same)
        yield channels_first(name, image, ksize=[1, 2, 2, 1], **same)
        yield op(name + "3D", volume, ksize=[1, 2, 2, 3, 1], **deep)
    yield op("MaxPool", image, ksize=[1, 1, 1, 2], strides=[1, 1, 1, 2], padding="VALID")
    yield op("MaxPool", image, ksize=[1, 2, 2, 1], strides=[1, 2, 2, 1], **explicit)
    yield op("MaxPoolV2", whole(1, 3, 3, 1, dtype=np.uint8, low=0, high=256),
             rest=([1, 2, 2, 1], [1, 1, 1, 1]), padding="SAME")  # fmt: skip
    attrs: Attrs
    for sizes, shape, attrs in (
        ([1, 5, 4, 2], (1, 3, 2, 1), same),
        ([5, 4], (1, 4, 3, 1), {"strides": [1] * 4, "padding": "VALID"}),
        ([1, 4, 4, 2], (1, 2, 3, 1), {"strides": [1, 2, 2, 1], **explicit}),
    ):
        build = op("Conv2DBackpropInput", **attrs)[1]
        kernel = real(2, 2, 2, 1)
        yield case("Transposed", lambda x, b=build, s=sizes, k=kernel: b(s, k, x), real(*shape))
    yield op("LRN", real(1, 1, 2, 5), depth_radius=1, alpha=0.3, beta=0.75)
    scale, offset, mean, variance = real(2), real(2), real(2), real(2, low=0.1)
    moments = scale, offset, mean, variance
    yield first(1, op("FusedBatchNormV3", volume, *moments, is_training=False, data_format="NDHWC"))
    yield first(3, op("FusedBatchNormV3", image, *moments, exponential_avg_factor=0.25))
    yield first(3, op("FusedBatchNorm", real(2, 2, 1, 2), *moments, data_format="NCHW"))
    for name, key in itertools.product(
        ("ResizeBilinear", "ResizeNearestNeighbor"), ("align_corners", "half_pixel_centers", "name")
    ):
        attrs = {key: None if key == "name" else True}
        resize, pixels = op(name, **attrs)[1], whole(1, 3, 4, 1, dtype=np.uint8, low=0)
        yield case(name, lambda x, n, f=resize: f(x, tf.stack([n, 3])), pixels, np.int32(5))


def groups() -> Iterator[Case]:
    """The number of groups must be known, so these have static sizes only."""
    unit: Attrs = {"strides": [1, 1, 1, 1], "padding": "VALID"}
    yield op("Conv2D", real(1, 3, 3, 4), rest=(real(2, 2, 2, 6),), **unit)
    kernel = real(1, 2, 2, 1, 4)

    def convolve(x: Any, k: Any = kernel) -> Any:
        return tf.nn.conv3d(x, k, [1] * 5, "SAME")

    def by_group(x: Any) -> Any:
        return tf.concat(
            [convolve(x[..., i : i + 1], kernel[..., 2 * i : 2 * i + 2]) for i in (0, 1)], -1
        )

    yield "Conv3D", convolve, [real(1, 1, 2, 3, 2)], by_group
    yield op("Squeeze", real(1, 3, 1))
    yield op("Equal", real(2), real(3), incompatible_shape_error=False)


def layout() -> Iterator[Case]:
    x = whole(2, 3, 4)
    yield op("Reshape", x, rest=([-1, 3],))
    yield op("Reshape", real(0, 4), rest=([0, -1],))
    yield op("Reshape", real(1, 1), rest=(array(np.int32, []),))
    yield case("Reshape", lambda x, n: tf.reshape(x, [n, 2, -1]), x, np.int32(4))
    yield op("ExpandDims", x, rest=(-2,))
    yield op("Squeeze", real(2, 1), axis=[-1])
    yield op("ConjugateTranspose", both(2, 3), rest=([1, 0],))
    yield case("ConcatV2", lambda x, y: tf.concat([x, y, x[:, :0]], 1), x, whole(2, 1, 4))
    yield case("Pack", lambda x, y: tf.stack([x, y], -1), real(2), real(2))
    yield op("Unpack", real(2, 2), num=2, axis=1)
    yield case("Split", lambda x: tf.split(x, 2, 2), x)
    yield case("SplitV", lambda x, n: tf.split(x, tf.stack([n, -1]), 2), x, np.int32(1))
    yield case("Slice", lambda x, n: tf.slice(x, [1, n, 0], [-1, -1, n]), x, np.int32(2))
    for index in (
        np.s_[-1],
        np.s_[..., ::3],
        np.s_[:, None, -2:],
        np.s_[::-1, 2:0:-2, 1],
        np.s_[9:],
    ):
        yield case("StridedSlice", lambda x, i=index: x[i], x)
    yield case("StridedSlice", lambda x, a, b: x[a, a:b, b:a:a], x, np.int32(-1), np.int32(3))
    yield case(
        "Pad", lambda x, n: tf.pad(x, [[n, 0], [1, 1]], constant_values=7), real(1, 2), np.int32(2)
    )
    for mode in ("REFLECT", "SYMMETRIC"):
        yield op("MirrorPad", whole(3, 3), rest=([[2, 1], [0, 2]],), mode=mode)
    yield op("Tile", whole(2, 1) > 0, rest=([2, 3],))
    yield op("BroadcastTo", real(2, 1), rest=([2, 2, 3],))
    yield op("ReverseV2", x, rest=([0, -1],))
    yield op("ReverseSequence", real(2, 3), array(np.int32, [2, 3]), seq_dim=1)
    yield op("Roll", x, rest=([2, -7, 1], [1, 2, 1]))
    yield op("MatrixBandPart", whole(3, 4), np.int64(1), np.int64(0))
    yield op("SpaceToDepth", whole(1, 2, 4, 2), block_size=2)
    yield channels_first("DepthToSpace", whole(1, 1, 2, 8), block_size=2)
    yield op("SpaceToBatchND", whole(1, 3, 2), rest=([2], [[1, 0]]))
    yield op("BatchToSpaceND", whole(6, 1, 2, 1), rest=([2, 3], [[0, 1], [2, 0]]))
    yield case("Sizes", lambda x: [raw.Shape(input=x), raw.Size(input=x), raw.Rank(input=x)], x)
    yield case("Fill", lambda n, x: tf.fill([n, 2], x), np.int32(2), real())
    yield op("Range", np.int64(7), np.int64(-2), np.int64(-3))
    yield op("Range", np.float32(0), np.float32(1), np.float32(0.3))
    yield op("LinSpace", real(), real(), np.int32(3))
    yield case(
        "Weights", lambda x: x + np.arange(300, dtype=np.float32)[::50] * tf.range(300.0)[7], real()
    )
    yield case(
        "Weights", lambda i: tf.gather(np.arange(2000) % 3 == 0, i), array(np.int32, [3, 1999])
    )
    yield case("Weights", lambda i: tf.gather(np.arange(2000, dtype=np.uint8), i), np.int32(1000))


def gathers() -> Iterator[Case]:
    x = whole(2, 3, 2)
    yield op("GatherV2", x, whole(2, 2, low=0, high=3), rest=(-2,))
    yield op("GatherV2", x, whole(2, 1, dtype=np.int64, low=0, high=2), rest=(2,), batch_dims=1)
    yield case(
        "GatherNd", lambda x, i: tf.gather_nd(x, tf.stack([i, i], -1)), x, array(np.int32, [1, 0])
    )
    rows = array(np.int32, [1, 0, 1])
    yield case("ScatterNd", lambda i, x: tf.scatter_nd(i[:, None], x, [3, 2]), rows, real(3, 2))
    for name in ("Update", "Add", "Sub", "Max", "Min"):
        build = op("TensorScatter" + name)[1]
        yield case(
            name, lambda x, i, y, b=build: b(x, tf.stack([i, i], 1), y), x, rows[:2], whole(2, 2)
        )
    for name in ("Sum", "Prod", "Max", "Min"):
        yield op("UnsortedSegment" + name, real(4, 2), array(np.int32, [2, 0, 2, -1]), rest=(3,))
    yield op("OneHot", array(np.uint8, [200, 1]), np.int32(3), rest=(2.0, -1.0), axis=0)


def quantization() -> Iterator[Case]:
    yield op("FakeQuantWithMinMaxArgs", real(6), min=0.2, max=1.3, num_bits=4)
    yield op(
        "FakeQuantWithMinMaxVars", real(6), np.float32(-1.1), np.float32(1.3), narrow_range=True
    )
    yield op("FakeQuantWithMinMaxVarsPerChannel", real(3, 2), rest=([-1.0, 0.0], [1.3, 2.0]))

    def quantized(x: Any) -> Any:
        low, high = tf.reduce_min(tf.reshape(x, [-1]), 0), tf.reduce_max(tf.reshape(x, [-1]), 0)
        return raw.QuantizeV2(input=x, min_range=low, max_range=high, T=tf.quint8, mode="MIN_FIRST")

    def narrowed(wide: Any) -> Any:
        used = op("RequantizationRange")[1](*wide)
        return op("Requantize", out_type=tf.quint8)[1](*wide, *used)

    def restored(narrow: Any) -> Any:
        return op("Dequantize", mode="MIN_FIRST")[1](*narrow)

    def product(name: str, x: Any, y: Any, **attrs: Any) -> Any:
        a, b = quantized(x), quantized(y)
        return narrowed(op(name, **attrs)[1](a[0], b[0], *a[1:], *b[1:]))

    def network(x: Any, y: Any) -> Any:
        unit: Attrs = {"strides": [1, 1, 1, 1], "padding": "SAME"}
        image = op("QuantizedRelu")[1](*product("QuantizedConv2D", x, y, **unit))
        image = op("QuantizedMaxPool", ksize=[1, 2, 2, 1], **unit)[1](*image)
        return restored(op("QuantizedReshape")[1](image[0], [-1], *image[1:]))

    for shape in ((3,), ()):
        add = lambda x, y: restored(product("QuantizedAdd", x, y))
        yield case(
            "Add",
            lambda x, y, s=shape, f=add: f(tf.reshape(x, [4, 3]), tf.reshape(y, s)),
            real(12),
            real(*shape),
        )
    yield case(
        "Dense", lambda x, y: restored(product("QuantizedMatMul", x, y)), real(4, 3), real(3, 5)
    )
    yield case("Network", network, real(1, 4, 4, 2), real(2, 2, 2, 2))

    def on_a_step(x: Any) -> Any:
        limits = (7593.005, -0.49872544, 0.5908216)
        wide = tf.bitcast(x, tf.qint32), -limits[0], limits[0]
        return tf.bitcast(op("Requantize", out_type=tf.quint8)[1](*wide, *limits[1:])[0], tf.uint8)

    yield case("Step", on_a_step, array(np.int32, [39608, 39609]))


def control() -> Iterator[Case]:
    def grow(n: Any, x: Any) -> Any:
        def body(i: Any, y: Any) -> Any:
            return i + 1, tf.concat([y, y[-1:] * 2], 0)

        return tf.while_loop(
            lambda i, _: i < n, body, (0, x), (tf.TensorShape([]), tf.TensorShape([None]))
        )

    def nested(x: Any) -> Any:
        return tf.map_fn(
            lambda row: tf.cond(row[0] > 0, lambda: tf.scan(tf.add, row), lambda: -row), x
        )

    def stack(x: Any) -> Any:
        empty = raw.EmptyTensorList(element_shape=-1, max_num_elements=-1, element_dtype=tf.float32)
        push = op("TensorListPushBack")[1]
        rest, last = op("TensorListPopBack", element_dtype=tf.float32)[1](
            push(push(empty, x), -x), -1
        )
        return last, raw.TensorListLength(input_handle=rest)

    def guarded(x: Any) -> Any:
        with tf.control_dependencies([tf.debugging.assert_greater(tf.reduce_max(x), -5.0)]):
            return tf.debugging.check_numerics(x, "") + 1

    for flag in (True, False):
        yield case("If", lambda p, x: tf.cond(p, lambda: x[1:], lambda: x), np.bool_(flag), real(3))
    for index in (0, 1, -4):
        choose = lambda i, x: tf.switch_case(i, [lambda: x, lambda: x * x, lambda: x + 1])
        yield case("Case", choose, np.int32(index), real(2))
    for count in (0, 2):
        yield case("While", grow, np.int32(count), real(2))
    yield case("Nested", nested, array(np.float32, [[1, 2, 3], [-1, 2, 3]]))
    yield case("Stack", stack, real(2))
    yield case("Assert", guarded, real(2))


def switches() -> Iterator[Case]:
    def nested(p: Any, q: Any, x: Any, i: Any) -> Any:
        # Each side would fail on the other's index.
        def inner() -> Any:
            return v1.cond(q, lambda: tf.gather(x, [i]), lambda: tf.gather(x, [i - 9, i - 9]))

        return v1.cond(p, inner, lambda: x * 2) + 1

    def by_default(x: Any) -> Any:
        return v1.cond(
            v1.placeholder_with_default(False, []), lambda: tf.random.normal([2]), lambda: x
        )

    v1.disable_control_flow_v2()
    for p, q, index in ((True, True, 1), (True, False, 10), (False, True, 99)):
        yield case("Switch", nested, np.bool_(p), np.bool_(q), real(3), np.int32(index))
    yield case("Default", by_default, real(2))


def corners() -> Iterator[Case]:
    """Empty tensors, the ends of types, and roundings that decide a whole number."""
    yield case("StridedSlice", lambda x, n: x[3:n], real(3), np.int32(3))
    yield case("SplitV", lambda x, n: tf.split(x, tf.stack([3, n])), real(3), np.int32(0))
    transposed = op("Conv2DBackpropInput", strides=[1] * 4, padding="VALID")[1]
    kernel = np.ones((2, 2, 1, 1), np.float32)
    yield case("Transposed", lambda x: transposed([1, 1, 3, 1], kernel, x), real(1, 0, 2, 1))
    yield case(
        "TopKV2", lambda x: tf.reduce_sum(tf.math.top_k(x, 3)[1]), array(np.float32, [1, np.nan, 2])
    )
    yield op("Range", np.int64(-(2**62) - 5), np.int64(2**62 + 5), np.int64(2**62))
    for name in ("Asin", "Acos"):
        yield op(name, array(np.complex64, [2, -4]))
    for name, dtype in itertools.product(("FloorDiv", "TruncateDiv"), (np.float16, BFLOAT16)):
        divide, tenths = op(name)[1], (np.arange(1, 20) / 10).astype(dtype)
        yield case(name, lambda x, f=divide: tf.cast(f(x, x[0]), tf.int32), tenths)
    ties = array(np.float32, [1 + 2**-8, 1 + 3 * 2**-8, -1.004, 3.4e38, np.inf, np.nan, 0])
    yield case("Cast", lambda x: tf.cast(tf.cast(x, tf.bfloat16), tf.float32), ties)
    for attrs in ({}, {"align_corners": True}, {"half_pixel_centers": True}):
        yield op("ResizeBicubic", real(1, 3, 5, 1), rest=([7, 3],), **attrs)
    values = array(np.int32, [[0, 2, 2], [1, 7, 1]])
    yield op("DenseBincount", values, rest=(3, array(np.float32, [])), binary_output=True)
    yield op("DenseBincount", values, np.int32(3), real(2, 3))
    yield op("DenseBincount", values[0], np.int32(3), whole(0))
    yield op("Bincount", values, np.int32(3), real(2, 3))

    def scattered(x: Any, at: Any) -> Any:
        return tf.TensorArray(tf.float32, 3, dynamic_size=True).scatter(at, x)

    v1.enable_control_flow_v2()
    yield case(
        "Scatter", lambda x, at: scattered(x, at).stack(), real(2, 2), array(np.int32, [3, 0])
    )
    yield case(
        "Concat", lambda x, at: scattered(x, at).concat(), real(3, 2, 2), array(np.int32, [1, 2, 0])
    )


def printable(result: Any) -> list[Any]:
    """The runner prints only some types."""
    if result.dtype.is_complex:
        return [tf.math.real(result), tf.math.imag(result)]
    wide = result.dtype in (tf.float32, tf.float64, tf.int32, tf.int64)
    return [
        result if wide else tf.cast(result, tf.float32 if result.dtype.is_floating else tf.int64)
    ]


def write(family: Callable[[], Iterator[Case]], folder: pathlib.Path) -> None:
    graph, judge = tf.Graph(), tf.Graph()
    feeds: dict[Any, Any] = {}
    rough: set[str] = set()
    inputs, fetches = [], {}
    for number, (name, build, values, reference) in enumerate(family()):
        for each, function in ((graph, build), (judge, reference or build)):
            with each.as_default(), tf.name_scope(f"{name}{number}"):
                fed = [v1.placeholder(tf.as_dtype(a.dtype), [None] * a.ndim) for a in values]
                results = tf.nest.flatten(function(*fed))
                named = [tf.identity(t, "out") for result in results for t in printable(result)]
        feeds.update(zip(fed, values, strict=True))
        fetches.update({tensor.op.name: tensor for tensor in named})
        if any(result.dtype in (tf.half, tf.bfloat16) for result in results):
            rough.update(tensor.op.name for tensor in named)
    for tensor, value in feeds.items():
        data = (
            (np.packbits(value, None, "little") if value.dtype == bool else value).tobytes().hex()
        )
        inputs.append(
            {"name": tensor.op.name, "type": tensor.dtype.name, "shape": value.shape, "hex": data}
        )
    config = v1.ConfigProto()
    config.graph_options.rewrite_options.disable_meta_optimizer = True
    with v1.Session(graph=judge, config=config) as runner:
        seen = runner.run(fetches, feeds)
    outputs = [
        {
            "name": name,
            "shape": np.shape(value),
            "values": [float(f"{number:.7g}") for number in np.ravel(value).tolist()],
            "tolerance": 1e-2 if name in rough else 2e-5,
        }
        for name, value in seen.items()
    ]
    (folder / f"{family.__name__}.pb").write_bytes(
        graph.as_graph_def().SerializeToString(deterministic=True)
    )
    lines = [json.dumps(entry, separators=(",", ":")) for entry in (*inputs, *outputs)]
    (folder / f"{family.__name__}.jsonl").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    v1.enable_control_flow_v2()
    families = elementwise, reductions, contractions, windows, groups, layout, gathers
    for each in (*families, quantization, control, switches, corners):
        write(each, pathlib.Path(__file__).parent)
