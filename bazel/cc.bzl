"""Bazel's C++ rules, with precompiled headers under `--define=precompile=on`.

Those hide an include that is missing. CI builds the Bazel example without them, and so finds it.
"""

def _precompiled(name, deps, copts):
    headers = Label(":" + name)
    path = "/".join(["$(BINDIR)", headers.workspace_root or ".", headers.package, name + ".pch"])
    enabled = Label(":precompile")
    return {
        "copts": copts + select({enabled: ["-include-pch", path], "//conditions:default": []}),
        "deps": deps + select({enabled: [headers], "//conditions:default": []}),
    }

def cc_library(name, deps = [], copts = [], testonly = False, **attributes):
    headers = "test_headers" if testonly else "library_headers"
    attributes |= _precompiled(headers, deps, copts)
    native.cc_library(name = name, testonly = testonly, **attributes)

def cc_binary(name, deps = [], copts = [], **attributes):
    native.cc_binary(name = name, **(attributes | _precompiled("library_headers", deps, copts)))

def cc_test(name, deps = [], copts = [], **attributes):
    native.cc_test(name = name, **(attributes | _precompiled("test_headers", deps, copts)))
