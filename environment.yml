# The whole toolchain. `./dev` creates this environment on first use.
name: graphlift
channels: [conda-forge, nodefaults]
dependencies:
  - bazel=7.7.1
  - buildifier
  - clangxx=21.1.8
  - clang-tools=21.1.8
  - compiler-rt=21.1.8
  - lld=21.1.8
  - libgcc-devel_linux-64=14 # must match libstdcxx-devel, or clang finds no C++ headers
  - libstdcxx-devel_linux-64=14
  - sysroot_linux-64=2.28
  - mlir=21.1.8
  - libprotobuf=6.33.5 # the version that this Bazel is built against
  - libprotobuf-static=6.33.5
  - libabseil=20260107.1
  - gtest=1.17
  - benchmark=1.9
  - cli11=2.6
  - zlib
  - snappy=1.2.2
  - lit
  - python=3.12
  - nanobind=2.12
  - numpy
  - pip
  - pytest
  - graphviz
  - cmake
  - ninja
  - patchelf=0.19 # renames symbols, for the wheel
  - ruff
  - mypy
  - shellcheck
