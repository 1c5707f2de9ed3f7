"""Lays a network with the layers of SFace, and so with its speed, beside YuNet.

sface_shape.py ORL FOLDER

SFace is MobileNet v1 with a first stride of 1. The filters here are random. The last layer is
fitted to tell the people of ORL apart, as facespan refuses an encoder that cannot.
"""

import hashlib
import os
import shutil
import sys
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

Array = NDArray[Any]
NETWORKS = Path(os.environ["FACESPAN_MODELS"])
SFACE = Path(__file__).resolve().parents[2] / "models/catalogue/sface.toml"
BLOCKS = [(64, 1), (128, 2), (128, 1), (256, 2), (256, 1), (512, 2), *[(512, 1)] * 5]
BLOCKS += [(1024, 2), (1024, 1)]  # Each has so many channels, and that stride.
VIEWS = 4  # Of each photo, with its landmarks shaken, as detectors place them differently.
random = np.random.default_rng(0)


class Layers:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.weights: list[onnx.TensorProto] = []
        self.last = "input"

    def add(self, kind: str, *weights: Any, **attributes: Any) -> None:
        names = [f"weight_{len(self.weights) + i}" for i in range(len(weights))]
        for name, values in zip(names, weights, strict=True):
            self.weights.append(numpy_helper.from_array(np.array(values, np.float32), name))
        before, self.last = self.last, f"value_{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, [before, *names], [self.last], **attributes))

    def convolve(self, before: int, after: int, side: int, stride: int, groups: int = 1) -> None:
        shape = (after, before // groups, side, side)
        filters = random.normal(0, (1.9 / np.prod(shape[1:])) ** 0.5, shape)
        window = {"kernel_shape": [side] * 2, "pads": [side // 2] * 4, "strides": [stride] * 2}
        self.add("Conv", filters, np.zeros(after), group=groups, **window)
        self.add("PRelu", random.uniform(0.1, 0.4, (after, 1, 1)))

    def file(self, width: int) -> bytes:
        floats = onnx.TensorProto.FLOAT
        first = helper.make_tensor_value_info("input", floats, [1, 3, 112, 112])
        last = helper.make_tensor_value_info(self.last, floats, [1, width])
        graph = helper.make_graph(self.nodes, "sface-shape", [first], [last], self.weights)
        model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 14)], ir_version=8)
        return bytes(model.SerializeToString())


def features_of(photos: list[Path], network: Path) -> Array:
    detector = cv2.FaceDetectorYN.create(next(NETWORKS.glob("*yunet*.onnx")), "", (92, 112), 0.3)
    encoder = cv2.FaceRecognizerSF.create(network, "")
    features = []
    for image in map(cv2.imread, photos):
        face = detector.detect(image)[1][0]
        for shaken in face + random.normal(0, 1.5, (VIEWS, len(face))).astype(np.float32):
            features.append(encoder.feature(encoder.alignCrop(image, shaken)).ravel())
    return np.array(features)


def main(orl: Path, folder: Path) -> None:
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_ERROR)
    layers = Layers()
    layers.add("Sub", [127.5])
    layers.add("Mul", [1 / 128])
    layers.convolve(3, channels := 32, 3, 1)
    for wider, stride in BLOCKS:
        layers.convolve(channels, channels, 3, stride, groups=channels)
        layers.convolve(channels, channels := wider, 1, 1)
    layers.add("Flatten")
    folder.mkdir()
    network = folder / "sface-shape.onnx"
    network.write_bytes(layers.file(7 * 7 * channels))

    # Ridge regression from the features to a random code for each person.
    photos = sorted(orl.glob("*/*.pgm"))
    features = features_of(photos, network)
    mean = features.mean(axis=0)
    gram = (features - mean) @ (features - mean).T
    codes = random.normal(size=(len(photos) // 10, 128)).repeat(10 * VIEWS, axis=0)
    ridge = gram + 0.3 * gram.trace() / len(gram) * np.eye(len(gram))
    last = np.linalg.solve(ridge, codes).T @ (features - mean)
    layers.add("Gemm", last, -last @ mean, transB=1)
    network.write_bytes(layers.file(128))

    network.with_suffix(".toml").write_text(
        f'job = "embed"\nfile = "{network.name}"\n'
        f'sha256 = "{hashlib.sha256(network.read_bytes()).hexdigest()}"\n'
        f"[input]{SFACE.read_text().partition('[input]')[2]}"
    )
    for detector in NETWORKS.glob("*yunet*"):
        shutil.copy(detector, folder)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
