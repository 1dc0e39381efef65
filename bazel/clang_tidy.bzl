"""Runs clang-tidy on each C++ source as an action of its own, so that results are cached."""

load("@graphlift_env//:paths.bzl", "PREFIX")

def _clang_tidy_impl(target, ctx):
    if CcInfo not in target or target.label.workspace_name:
        return []
    files = getattr(ctx.rule.files, "srcs", [])
    context = cc_common.merge_compilation_contexts(compilation_contexts = [
        each[CcInfo].compilation_context
        for each in [target] + getattr(ctx.rule.attr, "implementation_deps", [])
    ])
    flags = ctx.actions.args()
    flags.add_all(["-std=c++20", "-DNDEBUG", "-isystem", PREFIX + "/include"])
    flags.add("--sysroot=" + PREFIX + "/x86_64-conda-linux-gnu/sysroot")
    flags.add_all(context.defines, format_each = "-D%s")
    flags.add_all(getattr(ctx.rule.attr, "local_defines", []), format_each = "-D%s")
    flags.add_all(context.quote_includes, before_each = "-iquote")
    flags.add_all(context.includes, before_each = "-I")
    flags.add_all(context.system_includes, before_each = "-I")

    private_headers = [file for file in files if file.extension != "cc"]
    stamps = []
    for source in files:
        if not source.is_source or source.extension != "cc":
            continue
        stamp = ctx.actions.declare_file("%s.%s.tidy" % (target.label.name, source.basename))
        ctx.actions.run_shell(
            inputs = depset([source, ctx.file._config] + private_headers, transitive = [context.headers]),
            outputs = [stamp],
            command = '{}/bin/clang-tidy --quiet --config-file={} {} -- "$@" >{stamp} 2>&1 || {{ cat {stamp}; exit 1; }}'.format(
                PREFIX,
                ctx.file._config.path,
                source.path,
                stamp = stamp.path,
            ),
            arguments = [flags],
            mnemonic = "ClangTidy",
            progress_message = "Linting " + source.short_path,
        )
        stamps.append(stamp)
    return [OutputGroupInfo(clang_tidy = depset(stamps))]

clang_tidy = aspect(
    implementation = _clang_tidy_impl,
    attrs = {"_config": attr.label(default = Label("//:.clang-tidy"), allow_single_file = True)},
)
