"""An encoder gives its own embedding, whichever engine and precision run it."""

import hashlib

import numpy as np
import onnx
import pytest
from conftest import Facespan
from onnx import helper, numpy_helper
from PIL import Image

SIDE = 8


def embedding(facespan, *arguments):
    (face,) = facespan.document("embed", *arguments)["faces"]
    return np.array(face["embedding"])


def test_both_precisions_give_nearly_one_embedding(with_networks, demo_faces):
    photo = demo_faces / "s1/1.pgm"
    quick = embedding(with_networks, photo)
    with_networks.environment["FACESPAN_PRECISION"] = "float32"
    assert embedding(with_networks, photo) @ quick > 0.999
    with_networks.environment["FACESPAN_PRECISION"] = "half"
    assert "set it to float32" in with_networks.error("embed", photo)


def test_an_encoder_is_compiled_once_and_again_if_that_is_damaged(
    test_networks, demo_faces, tmp_path
):
    facespan = Facespan(tmp_path, tmp_path / "cache", FACESPAN_MODELS=test_networks)
    photo = demo_faces / "s1/1.pgm"
    first = embedding(facespan, photo)
    (kept,) = tmp_path.glob("cache/facespan/optimised/*.openvino")
    made, whole = kept.stat().st_mtime_ns, kept.read_bytes()
    assert len(whole) > 4_000_000  # It holds the weights, so OpenVINO took the network.
    assert (embedding(facespan, photo) == first).all()
    assert kept.stat().st_mtime_ns == made

    for damaged in (whole[:99_999] + bytes(999) + whole[100_998:], whole[:5], b""):
        kept.write_bytes(damaged)
        assert (embedding(facespan, photo) == first).all()
        assert kept.stat().st_size == len(whole)


# Each gives its input back. The first loses it in bfloat16, and OpenVINO lacks the second's layer.
LAYERS = {
    "sensitive": [
        helper.make_node("Conv", ["crop", "one", "large"], ["raised"]),
        helper.make_node("Relu", ["raised"], ["kept"]),
        helper.make_node("Conv", ["kept", "one", "less"], ["pixels"]),
    ],
    "unknown": [
        helper.make_node(
            "Scaler", ["crop"], ["pixels"], domain="ai.onnx.ml", offset=[0.0], scale=[1.0]
        )
    ],
}


@pytest.mark.parametrize("kind", LAYERS)
def test_an_encoder_that_the_quick_engine_gets_wrong_is_run_exactly(tmp_path, kind):
    weights = {"one": [[[[1]]]], "large": [2**16], "less": [-(2**16)]}
    first, last = (
        helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, [1, 1, SIDE, SIDE])
        for name in ("crop", "pixels")
    )
    constants = [numpy_helper.from_array(np.float32(one), name) for name, one in weights.items()]
    network = helper.make_model(
        helper.make_graph(LAYERS[kind], kind, [first], [last], constants),
        ir_version=8,
        opset_imports=[helper.make_opsetid("", 14), helper.make_opsetid("ai.onnx.ml", 2)],
    )
    onnx.save(network, tmp_path / "pixels.onnx")
    landmarks = [[0.342, 0.461], [0.657, 0.461], [0.5, 0.64], [0.371, 0.824], [0.631, 0.824]]
    (tmp_path / "pixels.toml").write_text(f"""
job = "embed"
file = "pixels.onnx"
sha256 = "{hashlib.sha256(network.SerializeToString()).hexdigest()}"
[input]
size = [{SIDE}, {SIDE}]
colour = "gray"
landmarks = {(SIDE * np.array(landmarks)).tolist()}
""")
    pixels = np.random.default_rng(0).integers(0, 256, (SIDE, SIDE), np.uint8)
    Image.fromarray(pixels).save(tmp_path / "crop.png")
    facespan = Facespan(tmp_path, tmp_path / "cache", FACESPAN_MODELS=tmp_path)
    for _ in ("choosing", "from the cache"):
        found = embedding(facespan, "crop.png", "--aligned")
        assert found == pytest.approx(pixels.ravel() / np.linalg.norm(pixels), abs=1e-4)
