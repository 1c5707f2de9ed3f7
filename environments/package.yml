# What builds the conda package.
name: facespan-package
channels: [conda-forge, nodefaults]
dependencies:
  - rattler-build=0.63.0
