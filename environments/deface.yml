# deface as a peer of ./run bench. It runs its detector in OpenCV, or in ONNX Runtime if it finds that.
name: facespan-deface
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.11
  - libgl # The OpenCV that deface asks for links to these two.
  - libglib
  - pip
  - pip: [deface==1.5.0, onnx, onnxruntime==1.24.*]
