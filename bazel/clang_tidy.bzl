"""Runs clang-tidy on each C++ source as an action of its own, so that results are cached."""

load("@graphlift_env//:paths.bzl", "PREFIX")

_FLAGS = [
    "-std=c++20",
    "-DNDEBUG",
    "-isystem" + PREFIX + "/include",
    "--sysroot=" + PREFIX + "/x86_64-conda-linux-gnu/sysroot",
]

def _declarations_impl(ctx):
    output = ctx.actions.declare_file(ctx.label.name + ".pch")
    flags = ["--no-default-config", "-c", "-xc++-header", "-o", output.path]
    flags += ["-Xclang", "-skip-function-bodies", "-Xclang", "-fno-pch-timestamp"]
    flags += ["--include=" + header for header in ctx.attr.headers[1:]]
    ctx.actions.run(
        outputs = [output],
        executable = PREFIX + "/bin/clang++",
        arguments = _FLAGS + flags + [PREFIX + "/include/" + ctx.attr.headers[0]],
        mnemonic = "Precompile",
    )
    return [DefaultInfo(files = depset([output]))]

declarations = rule(
    doc = "The libraries' headers without function bodies, where clang-tidy spends most time.",
    implementation = _declarations_impl,
    attrs = {"headers": attr.string_list()},
)

def _clang_tidy_impl(target, ctx):
    if CcInfo not in target or target.label.workspace_name:
        return []
    files = getattr(ctx.rule.files, "srcs", [])
    context = cc_common.merge_compilation_contexts(compilation_contexts = [
        each[CcInfo].compilation_context
        for each in [target] + getattr(ctx.rule.attr, "implementation_deps", [])
    ])
    flags = ctx.actions.args()
    flags.add_all(_FLAGS)
    libraries = ctx.file._test_libraries if ctx.rule.attr.testonly else ctx.file._libraries
    flags.add("-include-pch", libraries)
    flags.add_all(context.defines, format_each = "-D%s")
    flags.add_all(getattr(ctx.rule.attr, "local_defines", []), format_each = "-D%s")
    flags.add_all(context.quote_includes, before_each = "-iquote")
    flags.add_all(context.includes, before_each = "-I")
    flags.add_all(context.system_includes, before_each = "-I")

    inputs = [ctx.file._config, libraries] + [file for file in files if file.extension != "cc"]
    stamps = []
    for source in files:
        if not source.is_source or source.extension != "cc":
            continue
        stamp = ctx.actions.declare_file("%s.%s.tidy" % (target.label.name, source.basename))
        ctx.actions.run_shell(
            inputs = depset([source] + inputs, transitive = [context.headers]),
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
    attrs = {
        "_config": attr.label(default = Label("//:.clang-tidy"), allow_single_file = True),
        "_libraries": attr.label(default = Label(":library_declarations"), allow_single_file = True),
        "_test_libraries": attr.label(default = Label(":test_declarations"), allow_single_file = True),
    },
)
