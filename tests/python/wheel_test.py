"""What the wheel holds, and how it lives in a process."""

import ast
import concurrent.futures
import importlib.metadata
import inspect
import pathlib
import subprocess
import sys
import threading

import graphlift
from graphlift import _native

PACKAGE = pathlib.Path(graphlift.__file__).parent


def test_the_command_and_the_module_run_the_program(command):
    version = command("--version").stdout
    assert version.startswith(f"graphlift {graphlift.__version__}\n")
    module = [sys.executable, "-m", "graphlift", "--version"]
    assert subprocess.check_output(module, text=True) == version
    assert importlib.metadata.version("graphlift") == graphlift.__version__


def test_it_needs_only_numpy_and_that_only_for_weights():
    assert importlib.metadata.requires("graphlift") == ["numpy"]
    code = "import graphlift, sys; assert 'numpy' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_no_symbol_could_be_taken_for_another_librarys():
    def defined(*files):
        listed = subprocess.check_output(["llvm-nm", "-DP", "--defined-only", *files], text=True)
        rows = [line.split() for line in listed.splitlines()]
        return {row[0] for row in rows if len(row) > 2 and row[1] != "A"}

    libraries = list((PACKAGE / "_libraries").iterdir())
    assert defined(_native.__file__) == {"PyInit__native"}
    assert {symbol[:9] for symbol in defined(*libraries)} == {"graphlift"}
    needed = subprocess.check_output(["patchelf", "--print-needed", _native.__file__, *libraries])
    foreign = {name.split(".")[0] for name in needed.decode().split() if "graphlift" not in name}
    system = {"libc", "libdl", "libgcc_s", "libm", "libpthread", "librt", "ld-linux-x86-64"}
    assert foreign <= system


def test_the_stub_names_what_the_extension_has():
    def public(thing):
        return {name for name in vars(thing) if not name.startswith("_")}

    def declared(tree):
        targets = [getattr(each, "targets", [getattr(each, "target", each)]) for each in tree.body]
        names = {getattr(each, "id", getattr(each, "name", "_")) for (each,) in targets}
        return {name for name in names if not name.startswith("_")}

    stub = ast.parse((PACKAGE / "_native.pyi").read_text())
    assert declared(stub) == public(_native)
    for each in stub.body:
        if isinstance(each, ast.ClassDef) and not each.bases:
            assert declared(each) == public(getattr(_native, each.name))
    assert (PACKAGE / "py.typed").exists()


def test_all_that_is_public_has_a_docstring():
    things = [getattr(graphlift, name) for name in graphlift.__all__]
    things += [each for name, each in vars(graphlift.Model).items() if not name.startswith("_")]
    assert all(map(inspect.getdoc, things))


def test_a_call_lets_other_threads_run():
    # The read ends only once this thread has written, which takes the GIL.
    subprocess.run(["mkfifo", "pipe"], check=True)
    loaded = []
    reader = threading.Thread(target=lambda: loaded.append(graphlift.load("pipe")), daemon=True)
    reader.start()
    pathlib.Path("pipe").write_text('node { name: "x" op: "NoOp" }')
    reader.join()
    assert "NoOp" in loaded[0].to_mlir()


def test_threads_share_a_model(keras):
    model = graphlift.load(keras)
    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        texts = set(pool.map(lambda _: model.freeze().to_mlir(), range(16)))
    assert texts == {model.freeze().to_mlir()}


def test_the_interpreter_may_end_during_a_call(keras):
    code = f"""if True:
        import graphlift, threading, time
        model = graphlift.load({str(keras)!r})
        threading.Thread(target=lambda: list(iter(model.freeze, None)), daemon=True).start()
        time.sleep(0.1)"""
    subprocess.run([sys.executable, "-c", code], check=True)
