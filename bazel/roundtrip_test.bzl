"""A test that a model survives the trip through MLIR. See docs/testing.md."""

def _quoted(text):
    return "'" + text.replace("'", "'\\''") + "'"

def _roundtrip_test_impl(ctx):
    files = [ctx.executable._graphlift, ctx.file._script, ctx.file.model]
    files += ctx.files.golden + ctx.files.ops
    words = [
        "./" + ctx.file._script.short_path,
        "./" + ctx.executable._graphlift.short_path,
        ctx.file.model.short_path,
        ctx.file.golden.short_path if ctx.file.golden else "",
    ] + ["--ops=" + file.short_path for file in ctx.files.ops]
    launcher = ctx.actions.declare_file(ctx.label.name + ".sh")
    command = " ".join([_quoted(word) for word in words])
    ctx.actions.write(launcher, "#!/bin/sh\nexec %s \"$@\"\n" % command, is_executable = True)
    runfiles = ctx.runfiles(files).merge(ctx.attr._graphlift[DefaultInfo].default_runfiles)
    return [DefaultInfo(executable = launcher, runfiles = runfiles)]

_roundtrip_test = rule(
    implementation = _roundtrip_test_impl,
    test = True,
    attrs = {
        "golden": attr.label(allow_single_file = [".mlir"]),
        "model": attr.label(allow_single_file = True, mandatory = True),
        "ops": attr.label_list(allow_files = True),
        "_graphlift": attr.label(default = Label("//:graphlift"), executable = True, cfg = "target"),
        "_script": attr.label(default = Label(":roundtrip_test.sh"), allow_single_file = True),
    },
)

def graphlift_roundtrip_test(name, model, golden = None, ops = [], size = "small", **kwargs):
    """Tests that a model comes back from MLIR exactly, and that its MLIR is as expected.

    Args:
      name: The test's name.
      model: A GraphDef, MetaGraph or `saved_model.pb`, in any encoding.
      golden: The `.mlir` file that importing must print, and that must export the model.
        `bazel run :NAME -- --update` rewrites it; a new one can start empty.
      ops: Files that define custom ops.
      size: As for any test.
      **kwargs: Other attributes that all tests have, such as `tags`.
    """
    _roundtrip_test(name = name, model = model, golden = golden, ops = ops, size = size, **kwargs)
