"""Runs mlir-tblgen."""

load("@graphlift_env//:paths.bzl", "PREFIX")

def tablegen(name, src, outs, includes = []):
    """Generates files from one ODS file.

    Args:
      name: The target's name.
      src: The ODS file.
      outs: Maps each generated file to the mlir-tblgen flags that write it.
      includes: The project's other ODS files that `src` includes.
    """
    tool = Label("@graphlift_env//:bin/mlir-tblgen")
    root = native.package_relative_label(src).workspace_root or "."
    command = "$(location {tool}) -I {prefix}/include -I {root} {flags} $(location {src}) -o $(location {out})"
    native.genrule(
        name = name,
        srcs = [src] + includes,
        outs = outs.keys(),
        cmd = " && ".join([
            command.format(tool = tool, prefix = PREFIX, root = root, flags = flags, src = src, out = out)
            for out, flags in outs.items()
        ]),
        tools = [tool],
    )
