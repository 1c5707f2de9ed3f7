# Clang with its sanitizers and libFuzzer. The libraries are those of the build environment.
name: facespan-sanitize
channels: [conda-forge, nodefaults]
dependencies:
  - clang=22.1.0
  - clangxx=22.1.0
  - compiler-rt=22.1.0
  - llvm-tools=22.1.0
