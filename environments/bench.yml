# The peers of ./run bench. They get OpenBLAS, as facespan does: on AMD's processors MKL is slower.
name: facespan-bench
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.12
  - libblas=3.11.0=*openblas
  - numpy=2.5.4
  - pillow=12.3.0
  - scikit-learn=1.9.1
  - py-opencv=4.13.0=headless*
  - face_recognition=1.3.0
  - dlib=20.0.1=cpu*
  - setuptools=79.0.1 # face_recognition imports its pkg_resources.
  - pytorch=2.10.0=cpu_generic*
  - faiss=1.10.0=cpu*
  - libfaiss=1.10.0=cpu_openblas*

  # These write the large photos and the video. conda-forge has no pillow-heif for this Python.
  - ffmpeg=*=gpl*
  - pip
  - pip: [pillow-heif==1.9.0]
