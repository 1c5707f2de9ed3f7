# What the end-to-end tests and the test networks need.
name: facespan-test
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.11
  - pytest=9.1.1
  - pytest-xdist=3.8.0
  - hypothesis=6.170.1
  - numpy=2.4.6
  - pillow=12.3.0
  - onnx=1.22.0
  - face_recognition_models=0.3.0
  - jsonschema=4.26.0
  - pyyaml=6.0.3
  - safetensors=0.8.0
  - playwright-python=1.58.0
  - nodejs=24.16.0

  # Says what the face regions in a file are. It is under the GPL, and for the tests alone.
  - exiftool=13.54
