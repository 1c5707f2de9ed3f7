"""Fills a folder, for FACESPAN_MODELS, with networks that the tests and measurements run on."""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
from importlib.metadata import distribution
from pathlib import Path

import dlib_resnet

ROOT = Path(__file__).resolve().parent.parent

DLIB_MANIFEST = """\
# A stand-in for tests. It is older and weaker than the default encoder.
job = "embed"
file = "dlib-resnet.onnx"
sha256 = "{sha256}"
licence = "public domain"
source = "https://github.com/davisking/dlib-models"

[input]
size = [150, 150]
colour = "rgb"
mean = [122.782, 117.001, 104.298]
divisor = 256
landmarks = [[42.8, 47.2], [104.4, 47.7], [73, 78.6], [47.8, 103.6], [100, 103.9]]
"""


def lay_dlib_resnet(folder: Path) -> None:
    weights = distribution("face_recognition_models").locate_file(
        "face_recognition_models/models/dlib_face_recognition_resnet_model_v1.dat"
    )
    network = dlib_resnet.convert(Path(str(weights)).read_bytes())
    (folder / "dlib-resnet.onnx").write_bytes(network)
    manifest = DLIB_MANIFEST.format(sha256=hashlib.sha256(network).hexdigest())
    (folder / "dlib-resnet.toml").write_text(manifest)


def lay_yunet(folder: Path) -> None:
    """The default detector itself: from the models folder beside the test data, else the hub."""
    manifest = ROOT / "models/catalogue/yunet.toml"
    name = tomllib.loads(manifest.read_text())["file"]
    data = Path(os.environ.get("FACESPAN_TEST_DATA", ROOT.parent / "shared/data"))
    if not (folder / name).exists():
        with tempfile.TemporaryDirectory() as cache:
            network = data.parent / "models" / name
            if not network.exists():
                network = Path(cache) / "facespan/networks" / name
                fetch = [str(ROOT / "build/bin/facespan"), "models", "fetch", "yunet"]
                if subprocess.run(fetch, env=os.environ | {"XDG_CACHE_HOME": cache}).returncode:
                    print("YuNet could not be laid, so the tests that need it will skip.")
                    return
            shutil.copyfile(network, folder / name)
    shutil.copyfile(manifest, folder / manifest.name)


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    lay_dlib_resnet(folder)
    lay_yunet(folder)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
