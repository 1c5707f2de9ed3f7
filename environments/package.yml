# What builds the conda package, and the wheel from that.
name: facespan-package
channels: [conda-forge, nodefaults]
dependencies:
  - rattler-build=0.63.0
  - python=3.14
  - auditwheel=6.6.0
  - patchelf=0.19.2
  - binutils
  - wheel
  - pyyaml=6.0.3
