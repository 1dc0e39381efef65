#!/usr/bin/env python3
"""TensorFlow.js graph models, good and bad."""

import base64
import json
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

GRAPHLIFT = Path("graphlift").resolve()
Json = dict[str, Any]


def const(name: str, dtype: str = "FLOAT", size: int = 2) -> Json:
    tensor = {"dtype": f"DT_{dtype}", "tensorShape": {"dim": [{"size": str(size)}]}}
    attrs = {"dtype": {"type": f"DT_{dtype}"}, "value": {"tensor": tensor}}
    return {"name": name, "op": "Const", "attr": attrs}


def weight(name: str, dtype: str = "float32", size: int = 2, **more: object) -> Json:
    return {"name": name, "shape": [size], "dtype": dtype, **more}


def content(node: Json) -> bytes:
    return base64.b64decode(node["attr"]["value"]["tensor"]["tensorContent"])


class TfjsTest(unittest.TestCase):
    def setUp(self) -> None:
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.root / "web").mkdir()

    def write(self, nodes: list[Json], weights: list[Json], data: bytes, **more: object) -> None:
        """Cuts the data within a weight."""
        (self.root / "web/1.bin").write_bytes(data[:3])
        (self.root / "web/2.bin").write_bytes(data[3:])
        manifest = [{"paths": ["1.bin", "2.bin"], "weights": weights}]
        model = {"format": "graph-model", "modelTopology": {"node": nodes}}
        text = json.dumps(model | {"weightsManifest": manifest} | more)
        (self.root / "web/model.json").write_text(text)

    def run_graphlift(self, *arguments: str, status: int = 0) -> subprocess.CompletedProcess[str]:
        done = subprocess.run(
            [GRAPHLIFT, *arguments], cwd=self.root, capture_output=True, text=True, check=False
        )
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def graph(self) -> Any:
        return json.loads(self.run_graphlift("convert", "web", "--encoding=json").stdout)

    def assert_refused(self, cause: str) -> None:
        self.assertIn(cause, self.run_graphlift("info", "web/model.json", status=2).stderr)

    def test_each_type_is_widened_or_dequantized(self) -> None:
        def steps(dtype: str) -> Json:
            return {"dtype": dtype, "min": -1, "scale": 0.25}

        # The node's type, the manifest's, the quantization, the stored bytes and those expected.
        cases: list[tuple[str, str, Json | None, bytes, bytes]] = [
            ("FLOAT", "float32", None, struct.pack("<2f", 1, 2), struct.pack("<2f", 1, 2)),
            ("DOUBLE", "float32", None, struct.pack("<2f", 1, 2), struct.pack("<2d", 1, 2)),
            ("HALF", "float32", None, struct.pack("<2f", 1, 2), struct.pack("<2e", 1, 2)),
            ("INT64", "int32", None, struct.pack("<2i", -1, 2), struct.pack("<2q", -1, 2)),
            ("FLOAT", "float32", steps("uint8"), b"\0\xff", struct.pack("<2f", -1, 62.75)),
            ("INT32", "int32", steps("uint16"), b"\0\0\x0b\0", struct.pack("<2i", -1, 2)),
            ("FLOAT", "float32", {"dtype": "float16"}, b"\0\x3c\0\xc0", struct.pack("<2f", 1, -2)),
            ("BOOL", "bool", None, b"\1\0", b""),
            ("STRING", "string", None, b"\1\0\0\0a\0\0\0\0", b""),
            ("COMPLEX64", "complex64", None, struct.pack("<4f", 1, 2, 3, 4), b""),
        ]
        self.write(
            [const(str(i), case[0]) for i, case in enumerate(cases)],
            [weight(str(i), case[1], quantization=case[2]) for i, case in enumerate(cases)],
            b"".join(case[3] for case in cases),
        )
        nodes = self.graph()["node"]
        for node, case in zip(nodes, cases, strict=True):
            if case[4]:
                self.assertEqual(content(node), case[4], case)
        tensors = [node["attr"]["value"]["tensor"] for node in nodes]
        self.assertEqual(tensors[7]["boolVal"], [True, False])
        self.assertEqual(tensors[8]["stringVal"], ["YQ==", ""])
        self.assertEqual(tensors[9]["scomplexVal"], [1, 2, 3, 4])

    def test_functions_and_older_spellings(self) -> None:
        attrs = {"T": {"type": 1}, "s": {"s": [72, 105]}, "all": {"list": {"s": [[72], "aQ=="]}}}
        function = {"signature": {"name": "f"}, "nodeDef": [const("w")]}
        topology = {"node": [{"name": "n", "op": "Mine", "attr": attrs}]}
        data = struct.pack("<2f", 1, 2)
        library = {"library": {"function": [function]}}
        self.write([], [weight("f/w")], data, modelTopology=topology | library)
        graph = self.graph()
        self.assertEqual(content(graph["library"]["function"][0]["nodeDef"][0]), data)
        self.assertEqual(
            graph["node"][0]["attr"],
            {
                "T": {"type": "DT_FLOAT"},
                "s": {"s": "SGk="},
                "all": {"list": {"s": ["SA==", "aQ=="]}},
            },
        )

    def test_a_function_does_not_take_a_weight_of_the_graph(self) -> None:
        def write(inner: Json) -> None:
            library = {"function": [{"signature": {"name": "f"}, "nodeDef": [inner]}]}
            topology = {"node": [const("w")], "library": library}
            self.write([], [weight("w")], bytes(8), modelTopology=topology)

        inner = const("w")
        write(inner)
        self.assert_refused("the manifest has no weight")
        inner["attr"]["value"]["tensor"]["floatVal"] = [3, 4]
        write(inner)
        self.assertEqual(self.graph()["library"]["function"][0]["nodeDef"], [inner])

    def test_a_weight_has_the_shape_of_its_constant(self) -> None:
        node = const("w")
        node["attr"]["value"]["tensor"]["tensorShape"]["dim"].append({"size": "3"})
        self.write([node], [weight("w", shape=[3, 2])], bytes(24))
        self.assert_refused("its weight is DT_FLOAT[3,2]")

    def test_a_signature_of_bare_names_is_completed(self) -> None:
        x = {"name": "x", "op": "Placeholder", "attr": {"dtype": {"type": "DT_INT32"}}}
        signature = {"outputs": {"out": {"name": "w"}}}
        self.write([x, const("w")], [weight("w")], bytes(8), signature=signature)
        self.run_graphlift("convert", "web", "-o", "served/")
        model = json.loads(self.run_graphlift("convert", "served", "--encoding=json").stdout)
        shape = {"tensorShape": {"unknownRank": True}}
        self.assertEqual(
            model["metaGraphs"][0]["signatureDef"]["serving_default"],
            {
                "inputs": {"x": {"name": "x:0", "dtype": "DT_INT32"} | shape},
                "outputs": {"out": {"name": "w:0", "dtype": "DT_FLOAT"} | shape},
                "methodName": "tensorflow/serving/predict",
            },
        )

    def test_a_folder_gets_the_signature(self) -> None:
        signature = {"outputs": {"out": {"name": "w:0", "dtype": "DT_FLOAT"}}}
        self.write([const("w")], [weight("w")], bytes(8), signature=signature)
        self.run_graphlift("convert", "web", "-o", "served/")
        self.assertRegex(self.run_graphlift("info", "served").stdout, r"output +out +float32")

    def test_what_is_left_out_gets_a_warning(self) -> None:
        self.write([], [weight("w")], bytes(8))
        self.assertIn("no constant takes the weight 'w'", self.run_graphlift("info", "web").stderr)
        self.write([], [weight("w")], bytes(8), modelInitializer={})
        self.assertIn("nothing fills its tables", self.run_graphlift("info", "web").stderr)

    def test_no_path_leaves_the_folder(self) -> None:
        outside = self.root / "outside.bin"
        outside.write_bytes(bytes(8))
        (self.root / "web/link.bin").symlink_to(outside)
        for path in ("../outside.bin", str(outside), "link.bin", "1.bin\0"):
            manifest = [{"paths": [path], "weights": [weight("w")]}]
            self.write([const("w")], [], b"", weightsManifest=manifest)
            self.assert_refused("outside the model's folder")

    def test_no_output_replaces_its_files(self) -> None:
        self.write([const("w")], [weight("w")], bytes(8))
        self.run_graphlift("convert", "web", "-o", "web/2.bin", status=2)
        self.run_graphlift("opt", "web", "-o", "web/model.json", "-p", "toposort", status=2)

    def test_bad_models_are_refused(self) -> None:
        w, huge = [const("w")], weight("w", size=2**62)
        twice = [{"paths": ["1.bin", "./1.bin"], "weights": []}]
        cases: list[tuple[str, list[Json], list[Json], int, Json]] = [
            ("layers model", [], [], 0, {"format": "layers-model"}),
            ("layers model", [], [], 0, {"modelTopology": {"model_config": {}}}),
            ("weight 'w': the shards end before it does", w, [weight("w")], 7, {}),
            ("the shards end before it does", w, [huge], 8, {}),
            ("1 bytes more", w, [weight("w")], 9, {}),
            ("node 'w': the manifest has no weight", w, [], 0, {}),
            ("lists it twice", w, [weight("w"), weight("w")], 16, {}),
            ("lists the shard './1.bin' twice", [], [], 0, {"weightsManifest": twice}),
            ("its weight is DT_INT32[2]", w, [weight("w", "int32")], 8, {}),
            ("its weight is DT_FLOAT[1]", w, [weight("w", size=1)], 4, {}),
            ("no type 'int4'", w, [weight("w", "int4")], 1, {}),
            ("no shape", w, [weight("w", size=-1)], 0, {}),
            ("lacks 'scale'", w, [weight("w", quantization={"dtype": "uint8"})], 2, {}),
            ("weightsManifest[0].weights[0].name", w, [{}], 0, {}),
            ("field 'modelTopology'", [{"nmae": "n"}], [], 0, {}),
            ("100 levels", [], [], 0, {"deep": json.loads("[" * 200 + "]" * 200)}),
        ]
        for cause, nodes, weights, size, more in cases:
            with self.subTest(cause):
                self.write(nodes, weights, bytes(size), **more)
                self.assert_refused(cause)


if __name__ == "__main__":
    unittest.main()
