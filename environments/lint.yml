# The linters. clang supplies the built-in headers that clang-tidy needs.
name: facespan-lint
channels: [conda-forge, nodefaults]
dependencies:
  - clang=22.1.0
  - clang-tools=22.1.0
  - mypy=2.3.0
  - ruff=0.16.9
  - shellcheck=0.11.0
