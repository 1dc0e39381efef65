"""Prints whole-process time and peak memory beside TensorFlow and beside `cp`.

Usage: ./dev bench --compare
"""

import dataclasses
import os
import pathlib
import shutil
import statistics
import subprocess
import sys
import tempfile
import time

ROOT = pathlib.Path(__file__).resolve().parent.parent
GRAPHLIFT = ROOT / "bazel-bin" / "graphlift"
PEER_SCRIPT = ROOT / "benchmarks" / "tf_peer" / "tf_peer.sh"
RUNS = 3
FORMS = {
    "text": ["m.mlir"],
    "bytecode": ["m.mlirbc"],
    "external": ["m.mlir", "--weights=external"],
    "executor": ["m.mlir", "--dialect=executor"],
    "text proto": ["m.mlir"],
}
# The title of a row, its model and its form.
CASES = [
    ("A tiny graph", "tiny", "text"),
    ("MobileNetV2, 14 MB", "mobilenet_v2", "text"),
    ("ResNet-50, 103 MB", "resnet50", "text"),
    ("ResNet-50", "resnet50", "bytecode"),
    ("ResNet-50", "resnet50", "external"),
    ("904 functions", "functions", "text"),
    ("10,000 nodes", "training_10k", "text"),
    ("100,000 nodes", "training_100k", "text"),
    ("100,000 nodes", "training_100k", "bytecode"),
    ("100,000 nodes", "training_100k", "executor"),
    ("100,000 nodes", "training_100k", "text proto"),
]

Arguments = list[str | pathlib.Path]
Run = tuple[Arguments, pathlib.Path]  # A command, and the folder that it writes into.


@dataclasses.dataclass
class Cost:
    seconds: float
    mebibytes: float


def measure(command: Arguments, folder: pathlib.Path) -> Cost:
    """Runs a command that writes into `folder`, which is emptied first."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    start = time.perf_counter()
    _, status, usage = os.wait4(subprocess.Popen(command, stderr=subprocess.DEVNULL).pid, 0)
    if status != 0:
        sys.exit(f"failed: {' '.join(map(str, command))}")
    return Cost(time.perf_counter() - start, usage.ru_maxrss / 1024)


def compare(ours: Run, theirs: Run, copy: Run) -> str:
    """Ours always follows the same programs, since what ran before changes its time."""
    alone = ([*ours[0], "--threads=1"], ours[1])
    runs = [
        [measure(*run) for run in (ours, theirs, copy, alone, theirs, copy)] for _ in range(RUNS)
    ]
    both, single = [run[:3] for run in runs], [run[3:] for run in runs]
    seconds = statistics.median(own.seconds for own, _, _ in both)
    speed = statistics.median(peer.seconds / own.seconds for own, peer, _ in both)
    speed_alone = statistics.median(peer.seconds / own.seconds for own, peer, _ in single)
    memory = statistics.median(own.mebibytes / peer.mebibytes for own, peer, _ in both)
    copies = statistics.median(own.seconds / cp.seconds for own, _, cp in both)
    return f"{seconds * 1000:.0f} | {speed:.1f} | {speed_alone:.1f} | {memory:.2f} | {copies:.1f}"


def main(work: pathlib.Path) -> None:
    peer = pathlib.Path(subprocess.check_output([PEER_SCRIPT, "where"], text=True).strip())
    models = peer.parent / "workloads"
    if not (models / "resnet50_saved_model").exists():
        maker = ROOT / "benchmarks" / "make_workloads.py"
        subprocess.run([PEER_SCRIPT, "python", maker, models], check=True)
    shutil.copyfile(ROOT / "testdata" / "edge_cases" / "op_if.pb", models / "tiny.pb")

    columns = "ms | × faster | One core | Memory | × `cp`"
    print(f"| Workload | Form | Import {columns} | Export {columns} |")
    print("|---|---|" + "--:|" * 10)
    our_ir, their_ir, out = work / "ours", work / "theirs", work / "out"
    for title, name, form in CASES:
        model, (ir, *flags) = models / f"{name}.pb", FORMS[form]
        if form == "text proto":
            subprocess.run([GRAPHLIFT, "convert", model, "-o", work / "g.pbtxt"], check=True)
            model = work / "g.pbtxt"
        dialect = "executor" if form == "executor" else "tfg"
        copy: Run = (["cp", "--reflink=never", model, out], out)
        imports = compare(
            ([GRAPHLIFT, "import", model, "-o", our_ir / ir, *flags], our_ir),
            ([peer, "import", dialect, model, their_ir / "m.mlir"], their_ir),
            copy,
        )
        exports = compare(
            ([GRAPHLIFT, "export", our_ir / ir, "-o", out / model.name], out),
            ([peer, "export", dialect, their_ir / "m.mlir", out / model.name], out),
            copy,
        )
        print(f"| {title} | {form} | {imports} | {exports} |", flush=True)

    saved, frozen = models / "resnet50_saved_model", out / "frozen.pb"
    freezer = ROOT / "benchmarks" / "freeze_with_tensorflow.py"
    print(f"\n| ResNet-50, as Keras exports it, to | {columns} |\n|---|{'--:|' * 5}")
    ways: dict[str, Arguments] = {
        "a frozen graph": ["freeze", saved, "-o", frozen],
        "Linalg bytecode": ["import", saved, "--dialect=linalg", "-o", out / "m.mlirbc"],
    }
    for title, arguments in ways.items():
        figures = compare(
            ([GRAPHLIFT, *arguments], out),
            ([PEER_SCRIPT, "python", freezer, saved, frozen], out),
            (["cp", "--reflink=never", models / "resnet50.pb", out], out),
        )
        print(f"| {title} | {figures} |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as directory:
        main(pathlib.Path(directory))
