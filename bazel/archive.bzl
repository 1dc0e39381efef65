"""Makes the release archive from what the public targets depend on."""

load("@graphlift_env//:paths.bzl", "PREFIX")
load(":linking.bzl", "link_flags", "objects_of")

def _public_headers(target):
    # Users include these, and only these, as "graphlift/...".
    headers = target[CcInfo].compilation_context.headers.to_list()
    return [header for header in headers if "/graphlift/" in header.short_path]

def _release_archive_impl(ctx):
    objects = objects_of(ctx.attr.library)
    matcher_objects = [each for each in objects_of(ctx.attr.matchers) if each not in objects]
    headers = depset(_public_headers(ctx.attr.library) + _public_headers(ctx.attr.matchers))
    archive = ctx.actions.declare_file(ctx.label.name + ".tar.gz")

    arguments = ctx.actions.args()
    arguments.add(ctx.file._assemble)
    arguments.add("--toolchain", PREFIX)
    arguments.add("--environment", ctx.file._environment)
    arguments.add("--output", archive)
    arguments.add("--program", ctx.executable.program)
    arguments.add("--plugin", ctx.file.plugin)
    arguments.add_all("--headers", headers)
    arguments.add_all("--objects", objects)
    arguments.add_all("--matcher-objects", matcher_objects)
    arguments.add_all(link_flags(ctx.attr.library), format_each = "--link-flag=%s")
    ctx.actions.run(
        executable = PREFIX + "/bin/python",
        arguments = ["-B", arguments],
        inputs = depset(
            [ctx.executable.program, ctx.file.plugin, ctx.file._assemble, ctx.file._environment] + ctx.files._sources + objects + matcher_objects,
            transitive = [headers],
        ),
        outputs = [archive],
        mnemonic = "ReleaseArchive",
    )
    return [DefaultInfo(files = depset([archive]))]

release_archive = rule(
    implementation = _release_archive_impl,
    attrs = {
        "library": attr.label(mandatory = True, providers = [CcInfo]),
        "matchers": attr.label(mandatory = True, providers = [CcInfo]),
        "plugin": attr.label(mandatory = True, allow_single_file = True),
        "program": attr.label(mandatory = True, executable = True, cfg = "target"),
        "_assemble": attr.label(default = Label("//tools/package:assemble.py"), allow_single_file = True),
        "_environment": attr.label(default = Label("//:environment.yml"), allow_single_file = True),
        "_sources": attr.label(default = Label("//tools/package:sources")),
    },
)
