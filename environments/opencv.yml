# OpenCV as a peer of ./run bench, in its newest version. That runs networks twice as fast as the one
# that conda-forge has without Qt.
name: facespan-opencv
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.11
  - numpy=2.4.6
  - onnx=1.22.0
  - threadpoolctl
  - pip
  - pip: [opencv-python-headless==5.1.*]
