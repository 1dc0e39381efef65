"""What a C++ target links, for the rules that link it in a way of their own."""

def _linker_inputs(target):
    return target[CcInfo].linking_context.linker_inputs.to_list()

def objects_of(target):
    """Lists the object files of a target and of all that it depends on.

    Args:
      target: A C++ library.

    Returns:
      The files.
    """
    objects = []
    for linker_input in _linker_inputs(target):
        for library in linker_input.libraries:
            if library.alwayslink:
                fail("%s is alwayslink, which a static library cannot keep" % linker_input.owner)
            objects += library.pic_objects or library.objects
    return objects

def link_flags(target):
    return [flag for each in _linker_inputs(target) for flag in each.user_link_flags]

def _shared_module_impl(ctx):
    toolchain = ctx.toolchains["@bazel_tools//tools/cpp:toolchain_type"]
    toolchain = getattr(toolchain, "cc", toolchain)
    features = cc_common.configure_features(ctx = ctx, cc_toolchain = toolchain)
    exports = ctx.actions.declare_file(ctx.label.name + ".exports")
    ctx.actions.write(exports, "{ global: %s; local: *; };" % "; ".join(ctx.attr.exports))
    flags = [
        flag
        for flag in link_flags(ctx.attr.library)
        if not any([flag.startswith(prefix) for prefix in ctx.attr.without_flags])
    ]
    objects = depset(objects_of(ctx.attr.library))
    linked = cc_common.link(
        actions = ctx.actions,
        name = ctx.label.name,
        feature_configuration = features,
        cc_toolchain = toolchain,
        compilation_outputs = cc_common.create_compilation_outputs(pic_objects = objects),
        output_type = "dynamic_library",
        user_link_flags = ["-Wl,--version-script=" + exports.path] + ctx.attr.linkopts + flags,
        additional_inputs = [exports],
    )
    library = linked.library_to_link
    return [DefaultInfo(files = depset([library.resolved_symlink_dynamic_library or library.dynamic_library]))]

shared_module = rule(
    doc = "A library that another program loads, and that shows it no symbol but `exports`.",
    implementation = _shared_module_impl,
    attrs = {
        "exports": attr.string_list(mandatory = True),
        "library": attr.label(mandatory = True, providers = [CcInfo]),
        "linkopts": attr.string_list(),
        "without_flags": attr.string_list(doc = "Leaves out the link flags that start so."),
    },
    fragments = ["cpp"],
    toolchains = ["@bazel_tools//tools/cpp:toolchain_type"],
)
