"""Sends SavedModels through the `tf_saved_model` dialect, and has TensorFlow judge the results.

Usage, with a Python that has TensorFlow:
  python tests/saved_model/check_with_tensorflow.py bazel-bin/graphlift

Each model of testdata/saved_model is printed by graphlift and by each of TensorFlow's importers
that can. Each text is exported, as it is and after TensorFlow's pipelines. The folder must then
answer a series of calls as the source does, in Python's loader and in a session.
"""

import pathlib
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator

import numpy as np
import tensorflow as tf
from tensorflow.core.protobuf import saved_model_pb2
from tensorflow.python import pywrap_mlir
from tensorflow.python.compiler.mlir import mlir

v1 = tf.compat.v1
MODELS = pathlib.Path(__file__).parents[2] / "testdata/saved_model"
PIPELINES = (
    "tf-standard-pipeline",
    "tf-standard-pipeline,tf-functional-control-flow-to-regions,inline",
)
WORDS = np.array([b"c", b"b"], object)
SPARSE = v1.SparseTensorValue([[0], [2]], [1.5, 2.0], [4])

Calls = list[tuple[str, dict[str, object]]]
Answers = list[dict[str, object]]


def graphlift(*arguments: object) -> str:
    done = subprocess.run(
        [sys.argv[1], *map(str, arguments)], capture_output=True, text=True, check=False
    )
    if done.returncode != 0:
        sys.exit(done.stderr)
    return done.stdout


def in_python(folder: pathlib.Path, calls: Calls) -> Answers:
    model = tf.saved_model.load(str(folder))
    return [
        model.signatures[key](**{name: tf.constant(value) for name, value in inputs.items()})
        for key, inputs in calls
    ]


def in_session(folder: pathlib.Path, calls: Calls) -> Answers:
    """As a server does it: restore, run the init op, then feed and fetch by name."""
    tags = tags_of(folder)
    with tf.Graph().as_default(), v1.Session() as session:
        signatures = v1.saved_model.loader.load(session, tags, str(folder)).signature_def
        tensor = v1.saved_model.get_tensor_from_tensor_info
        return [
            session.run(
                {name: info.name for name, info in signatures[key].outputs.items()},
                {tensor(signatures[key].inputs[name]): value for name, value in inputs.items()},
            )
            for key, inputs in calls
        ]


def tags_of(folder: pathlib.Path) -> list[str]:
    model = saved_model_pb2.SavedModel.FromString((folder / "saved_model.pb").read_bytes())
    return list(model.meta_graphs[0].meta_info_def.tags)


def our_forms(source: pathlib.Path) -> Iterator[tuple[str, str]]:
    yield "ours", graphlift("import", source, "--dialect=saved-model")
    yield "ours, lite", graphlift("import", source, "--dialect=saved-model", "--no-lift-variables")


def all_forms(source: pathlib.Path) -> Iterator[tuple[str, str]]:
    yield from our_forms(source)
    for name, lift in (("theirs", True), ("theirs, not lifted", False)):
        yield name, mlir.convert_saved_model_v1(str(source), "", "serve", lift, True, True, False)
    lite = pywrap_mlir.experimental_convert_saved_model_v1_to_mlir_lite
    yield "theirs, lite", lite(str(source), "", "serve", True, False)


def check(
    model: str,
    forms: Iterator[tuple[str, str]],
    calls: Calls,
    expected: Answers,
    loaders: tuple[Callable[[pathlib.Path, Calls], Answers], ...] = (in_python, in_session),
) -> None:
    for form, text in forms:
        for passes in ("", *PIPELINES):
            with tempfile.TemporaryDirectory() as scratch:
                # The export must not need the source once it is written.
                source = shutil.copytree(MODELS / model, f"{scratch}/source")
                ir, out = pathlib.Path(scratch, "in.mlir"), pathlib.Path(scratch, "out")
                ir.write_text(mlir.run_pass_pipeline(text, passes, False) if passes else text)
                graphlift("export", ir, "-o", f"{out}/", "--from", source)
                shutil.rmtree(source)
                for load in loaders:
                    np.testing.assert_equal(
                        plain(load(out, calls)), plain(expected), f"{model}, {form}, '{passes}'"
                    )
                # This goes through the C++ loader of TensorFlow Serving, which runs the init op.
                if in_python in loaders:
                    mlir.convert_saved_model_v1(
                        str(out), calls[0][0], "serve", True, True, True, False
                    )
        print(f"{model}, {form}: {plain(expected)}")


def plain(answers: Answers) -> object:
    return tf.nest.map_structure(lambda value: np.asarray(value).tolist(), answers)


def main() -> None:
    calls: Calls = [("serving_default", {"x": WORDS})]
    check("table", all_forms(MODELS / "table"), calls, in_python(MODELS / "table", calls))

    calls = [("add", {"x": 2.0}), ("add", {"x": 4.0}), ("read", {})]
    check("counter", all_forms(MODELS / "counter"), calls, in_python(MODELS / "counter", calls))
    theirs = mlir.convert_saved_model(str(MODELS / "counter"), "", False)
    check(
        "counter", iter([("theirs, objects", theirs)]), calls, in_python(MODELS / "counter", calls)
    )

    source = MODELS / "references"
    served: Calls = [("serving_default", {"x": WORDS})]
    calls = [*served, ("bump", {}), *served, ("reset", {}), *served, ("sparse", {"s": SPARSE})]
    check("references", our_forms(source), calls, in_session(source, calls), (in_session,))

    source = MODELS / "objects"
    loaded = tf.saved_model.load(str(source))
    mix: Calls = [("inner.mix", {"z": 1.0, "more": 2.0})]
    calls = [*mix, ("look_up", {"x": np.array([b"a", b"c"], object)}), ("text", {})]
    calls += [("rescale", {"x": 5.0}), *mix]

    def mixed() -> dict[str, object]:
        result = loaded.inner.mix(1.0, {"k": 2.0})
        return {"sum": result["sum"], "list_0": result["list"][0]}

    expected: Answers = [
        mixed(),
        {"output_0": loaded.look_up(["a", "c"])},
        {"output_0": loaded.text()},
    ]
    expected += [{"done": loaded.rescale(5.0)}, mixed()]
    ours = graphlift("--savedmodel-objectgraph-to-mlir", source)
    check("objects", iter([("ours, objects", ours)]), calls, expected)


if __name__ == "__main__":
    main()
