"""Parses the libraries' headers once, which is most of the time that a file takes to compile."""

load("@graphlift_env//:paths.bzl", "PREFIX")

def _precompiled_headers_impl(ctx):
    toolchain = ctx.toolchains["@bazel_tools//tools/cpp:toolchain_type"]
    toolchain = getattr(toolchain, "cc", toolchain)
    features = cc_common.configure_features(ctx = ctx, cc_toolchain = toolchain)
    output = ctx.actions.declare_file(ctx.label.name + ".pch")

    # No file of the project is read, since the output would record its path in the sandbox.
    flags = ["-xc++-header", "-fpch-instantiate-templates", "-Xclang", "-fno-pch-timestamp"]
    flags += ["--include=" + header for header in ctx.attr.headers[1:]]
    ctx.actions.run(
        outputs = [output],
        executable = cc_common.get_tool_for_action(
            feature_configuration = features,
            action_name = "c++-compile",
        ),
        arguments = cc_common.get_memory_inefficient_command_line(
            feature_configuration = features,
            action_name = "c++-compile",
            variables = cc_common.create_compile_variables(
                cc_toolchain = toolchain,
                feature_configuration = features,
                source_file = PREFIX + "/include/" + ctx.attr.headers[0],
                output_file = output.path,
                user_compile_flags = ctx.fragments.cpp.copts + ctx.fragments.cpp.cxxopts + flags,
                use_pic = True,
            ),
        ),
        mnemonic = "Precompile",
    )
    context = cc_common.create_compilation_context(headers = depset([output]))

    # MLIR's headers bring a few functions into each object, which need its libraries.
    libraries = ctx.attr._mlir[CcInfo].linking_context
    return [CcInfo(compilation_context = context, linking_context = libraries)]

precompiled_headers = rule(
    implementation = _precompiled_headers_impl,
    attrs = {
        "headers": attr.string_list(),
        "_mlir": attr.label(default = "@graphlift_env//:mlir"),
    },
    fragments = ["cpp"],
    toolchains = ["@bazel_tools//tools/cpp:toolchain_type"],
)
