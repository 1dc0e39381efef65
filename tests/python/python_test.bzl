"""Runs pytest on the wheel, as pip installs it."""

load("@graphlift_env//:paths.bzl", "PREFIX")

def python_test(name, srcs, data = []):
    native.sh_test(
        name = name,
        size = "small",
        srcs = ["//tests/python:run_pytest.sh"],
        args = ["$(rootpath //tools/package:wheel)"] + ["$(rootpath %s)" % each for each in srcs],
        data = srcs + data + ["//tools/package:wheel"],
        env = {"TOOLS": PREFIX + "/bin"},
        tags = ["loads_module"],
    )
