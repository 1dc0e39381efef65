"""Exposes the active conda environment as the repository @graphlift_env."""

def _conda_environment_impl(ctx):
    prefix = ctx.os.environ.get("CONDA_PREFIX")
    if not prefix or not ctx.path(prefix + "/bin/mlir-tblgen").exists:
        fail("CONDA_PREFIX must name an environment made from graphlift's environment.yml; " +
             "./dev sets that up")
    for tool in ["clang-tidy", "dot", "lit", "mlir-opt", "mlir-tblgen", "protoc"]:
        ctx.symlink(prefix + "/bin/" + tool, "bin/" + tool)
    for tool in ["FileCheck", "not", "split-file"]:
        ctx.symlink(prefix + "/libexec/llvm/" + tool, "bin/" + tool)
    ctx.symlink(prefix + "/lib/python3.12/site-packages/nanobind", "nanobind")
    ctx.symlink(prefix + "/include/python3.12", "python")
    abseil = [
        library.basename.removeprefix("lib").removesuffix(".so")
        for library in ctx.path(prefix + "/lib").readdir()
        if library.basename.startswith("libabsl_") and library.basename.endswith(".so")
    ]
    ctx.file("paths.bzl", "PREFIX = %r\nABSEIL_LIBRARIES = %r\n" % (prefix, sorted(abseil)))
    ctx.symlink(ctx.attr._build_file, "BUILD.bazel")

_conda_environment = repository_rule(
    implementation = _conda_environment_impl,
    attrs = {"_build_file": attr.label(default = Label("//bazel:environment.BUILD.bazel"))},
    environ = ["CONDA_PREFIX"],
)

# buildifier: disable=unnamed-macro
def graphlift_dependencies():
    """Declares what graphlift needs. Call it from the WORKSPACE of a project that uses it."""
    _conda_environment(name = "graphlift_env")
