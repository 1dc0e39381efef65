workspace(name = "graphlift")

# Keeps Bazel's built-in WORKSPACE suffix from downloading rules_cc.
local_repository(
    name = "rules_cc",
    path = "bazel/stubs/rules_cc",
)

load("//bazel:dependencies.bzl", "graphlift_dependencies")

graphlift_dependencies()
