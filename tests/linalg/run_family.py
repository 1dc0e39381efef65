"""Compiles a graph of testdata/linalg with stock MLIR, runs it, and compares with TensorFlow's values.

Usage: run_family.py GRAPHLIFT MLIR_OPT MLIR_RUNNER GRAPH.pb static|dynamic
"""

import json
import math
import pathlib
import re
import subprocess
import sys

PIPELINE = pathlib.Path("examples/native/pipeline.txt")
TYPES = {"bool": "i1", "bfloat16": "bf16", "complex64": "complex<f32>"}


def run(*command, text=None):
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{command[0]} exited {done.returncode}: {done.stderr[:3000]}{done.stdout[-300:]}")
    return done.stdout


def constant(entry):
    element = TYPES.get(entry["type"]) or re.sub(r"^u?(.)[a-z]*", r"\1", entry["type"])
    kind = "tensor<" + "".join(f"{size}x" for size in entry["shape"]) + element + ">"
    if entry["type"] == "bool" and math.prod(entry["shape"]) == 1:
        return f"dense<{'true' if entry['hex'] == '01' else 'false'}>", kind
    return (f'dense<"0x{entry["hex"]}">' if entry["hex"] else "dense<>"), kind


def driver(module, inputs):
    """A function that calls @main on the inputs, and prints its results."""
    header = next(line for line in module.splitlines() if "@main(" in line)
    arguments, results = (re.findall(r"tensor<\S*>", side) for side in header.split(") -> ("))
    lines = ["func.func @test() {"]
    for i, (entry, wanted) in enumerate(zip(inputs, arguments, strict=True)):
        value, kind = constant(entry)
        lines += [
            f"%c{i} = arith.constant {value} : {kind}",
            f"%a{i} = tensor.cast %c{i} : {kind} to {wanted}",
        ]
    names = ", ".join(f"%a{i}" for i in range(len(inputs)))
    lines.append(
        f"%r:{len(results)} = call @main({names}) : ({', '.join(arguments)}) -> ({', '.join(results)})"
    )
    for i, kind in enumerate(results):
        element = kind[-4:-1]
        lines.append(f"%u{i} = tensor.cast %r#{i} : {kind} to tensor<*x{element}>")
        lines.append(f"call @printMemref{element.upper()}(%u{i}) : (tensor<*x{element}>) -> ()")
    lines.append("return }")
    for element in ("f32", "f64", "i32", "i64"):
        read_only = '{bufferization.access = "read"}'
        lines.append(
            f"func.func private @printMemref{element.upper()}(tensor<*x{element}> {read_only})"
        )
    return "\n".join(lines)


def differs(printed, expected):
    head, data = printed.split("data =")
    shape = json.loads(re.search(r"sizes = (\[.*?\])", head)[1])
    if 0 in shape:  # The runner prints a row even then.
        return shape != expected["shape"]
    values = [float(number) for number in re.findall(r"[^\s\[\],]+", data)]
    scale = max((abs(v) for v in expected["values"] if math.isfinite(v)), default=0)
    slack = expected["tolerance"] * min(scale, 10)
    return shape != expected["shape"] or not all(
        math.isclose(ours, theirs, rel_tol=expected["tolerance"], abs_tol=slack)
        or (math.isnan(ours) and math.isnan(theirs))
        for ours, theirs in zip(values, expected["values"], strict=True)
    )


def main(graphlift, optimizer, runner, graph, sizes):
    entries = [json.loads(line) for line in pathlib.Path(graph).with_suffix(".jsonl").open()]
    inputs = [entry for entry in entries if "hex" in entry]
    outputs = [entry for entry in entries if "values" in entry]
    flags = [
        f"--{side}={','.join(e['name'] for e in each)}"
        for side, each in (("inputs", inputs), ("outputs", outputs))
    ]
    if sizes == "static":
        flags.append(
            "--input-shapes=" + ":".join(",".join(map(str, e["shape"])) or "scalar" for e in inputs)
        )
    module = run(graphlift, "import", graph, "--dialect=linalg", *flags)
    start = module.index("  func.func @main")
    text = module[:start] + driver(module, inputs) + "\n" + module[start:]
    lowered = run(
        optimizer, "--pass-pipeline=" + "".join(PIPELINE.read_text().split("\n")), text=text
    )
    folder = pathlib.Path(runner).resolve().parent.parent / "lib"
    libraries = ",".join(
        str(next(folder.glob(f"libmlir_{name}_utils.so*"))) for name in ("runner", "c_runner")
    )
    printed = run(
        runner,
        "-e",
        "test",
        "--entry-point-result=void",
        f"--shared-libs={libraries}",
        text=lowered,
    )
    results = printed.split("Unranked Memref")[1:]
    wrong = [f"{e}\nbut got {p}" for p, e in zip(results, outputs, strict=True) if differs(p, e)]
    sys.exit("\n".join(wrong) or 0)


if __name__ == "__main__":
    main(*sys.argv[1:])
