"""Encoders by name: aligned for, side by side, on crops, and added from a user's own file."""

import json
import re
import shutil
from hashlib import sha256

import numpy as np
import onnx
import pytest
from conftest import Facespan
from onnx import helper, numpy_helper
from pictures import copy_people
from PIL import Image
from safetensors import safe_open
from safetensors.numpy import save_file


@pytest.fixture
def people(demo_faces, tmp_path):
    return copy_people(
        demo_faces, tmp_path / "people", {f"s{n}": n for n in range(1, 5)}, (1, 2, 3)
    )


def test_a_named_encoder_gives_what_a_gallery_holds(with_networks, people):
    def vector(pipeline):
        with_networks("train", people, "-p", pipeline, "--closed-set", "-o", "m")
        return with_networks.document("predict", "m", people / "s1/1.pgm")["vector"]

    assert vector("face | embed(network=mobilefacenet)") == vector("face | embed")
    assert vector("face | embed(network=mobilefacenet, align=false)") != vector("face | embed")
    assert "align=false" in with_networks.error(
        "evaluate", people, "-p", "face | gray | embed(network=mobilefacenet) | knn"
    )


def test_a_model_of_format_1_still_stretches_the_crop(with_networks, people, tmp_path):
    pipeline = "face | embed(network=mobilefacenet, align=false)"
    with_networks("train", people, "-p", pipeline, "--closed-set", "-o", "new.model")
    with safe_open(tmp_path / "new.model", "np") as model:
        tensors = {name: model.get_tensor(name) for name in sorted(model.keys())}
        fields = model.metadata() | {"format_version": "1"}
    fields = dict(sorted((fields | {"pipeline": pipeline.replace(", align=false", "")}).items()))
    del fields["sha256"]
    summary = fields | {k: [*v.shape, sha256(v.tobytes()).hexdigest()] for k, v in tensors.items()}
    fields["sha256"] = sha256(json.dumps(summary, separators=(",", ":")).encode()).hexdigest()
    save_file(tensors, tmp_path / "old.model", fields)

    photo = people / "s1/1.pgm"
    old, new = (with_networks.document("predict", f"{age}.model", photo) for age in ("old", "new"))
    assert old == new


def test_encoders_side_by_side(with_networks, people):
    call = ["evaluate", people, "--task", "verify"]
    both = with_networks.document(*call, "--encoder", "builtin", "--encoder", "mobilefacenet")
    (alone,) = with_networks.document(*call, "--split", "all")["results"]

    assert [result["title"] for result in both["results"]] == ["builtin", "mobilefacenet"]
    assert both["results"][1]["metrics"] == alone["metrics"] != both["results"][0]["metrics"]
    assert "models add" in with_networks.error(*call, "--encoder", "builtin", "--encoder", "a.onnx")


def test_aligned_crops_need_no_detector(with_networks, people, tmp_path):
    with_networks("train", people, "-p", "face | embed", "--closed-set", "-o", "photos.model")
    with_networks("enroll", people)
    with_networks("people", "export", "crops")
    crop = Image.open(tmp_path / "crops/s1/1.png")
    side = crop.width
    framed = Image.new(crop.mode, (side, side + side // 8))
    framed.paste(crop, (0, side // 8))
    framed.save(tmp_path / "framed.png")

    def vector(model, photo):
        return np.array(with_networks.document("predict", model, photo)["vector"])

    found = [vector("photos.model", people / f"s1/{photo}.pgm") for photo in (1, 2, 3)]
    with_networks("train", "crops", "-p", "embed", "--closed-set", "-o", "crops.model")
    assert max(found @ vector("crops.model", "crops/s1/1.png")) > 0.995

    eyes = f"resize({side}, {side + side // 8}) | embed(eyes=(0.342, 0.521))"
    (tmp_path / "framed").mkdir()
    (tmp_path / "framed.png").rename(tmp_path / "framed/Ada.png")
    with_networks("train", "framed", "-p", eyes, "--closed-set", "-o", "framed.model")
    assert max(found @ vector("framed.model", "framed/Ada.png")) > 0.995


def test_missed_faces_in_crops_lead_to_their_framing(with_networks, data, tmp_path):
    for i, path in enumerate(sorted((data / "groups/utkface/white-men").iterdir())[:12]):
        (tmp_path / f"set/p{i % 2}").mkdir(parents=True, exist_ok=True)
        shutil.copy(path, tmp_path / f"set/p{i % 2}")
    Image.new("RGB", (200, 200)).save(tmp_path / "set/p0/dark.png")

    (note,) = with_networks.document("evaluate", "set", "-p", "face | embed | knn")["notes"]

    # UTKFace is aligned as dlib's chips are, whose manifest has the eye at 0.285 and 0.315.
    eyes = re.search(r"embed\(eyes=\((.*), (.*)\)\)", note).groups()
    assert list(map(float, eyes)) == pytest.approx([0.285, 0.315], abs=0.05)


def rewired(source, target):
    """The same encoder, made to take BGR from 0 to 255 with its planes last."""
    network = onnx.load(source)
    graph, inner = network.graph, network.graph.input[0].name
    values = {
        "order": np.array([2, 1, 0]),
        "mean": np.float32([122.782, 117.001, 104.298]).reshape(3, 1, 1),
        "divisor": np.float32(256),
    }
    graph.initializer.extend(numpy_helper.from_array(v, f"my_{k}") for k, v in values.items())
    nodes = [
        helper.make_node("Transpose", ["photo"], ["my_planes"], perm=[0, 3, 1, 2]),
        helper.make_node("Gather", ["my_planes", "my_order"], ["my_rgb"], axis=1),
        helper.make_node("Sub", ["my_rgb", "my_mean"], ["my_centred"]),
        helper.make_node("Div", ["my_centred", "my_divisor"], [inner]),
    ]
    for node in reversed(nodes):
        graph.node.insert(0, node)
    graph.input[0].CopyFrom(helper.make_tensor_value_info("photo", 1, [1, 150, 150, 3]))
    onnx.save(network, target)


def test_an_added_file_gets_the_manifest_that_it_needs(test_networks, people, tmp_path):
    facespan = Facespan(tmp_path, tmp_path / "cache", FACESPAN_MODELS=test_networks)
    rewired(test_networks / "dlib-resnet.onnx", tmp_path / "My net.v2.onnx")

    added = facespan.document("models", "add", "My net.v2.onnx")
    (tmp_path / "My net.v2.onnx").unlink()

    assert added["name"] == "My-net-v2"
    assert added["input"] == {
        "size": [150, 150], "colour": "bgr", "mean": [0, 0, 0], "divisor": [1, 1, 1],
        "landmarks": [[42.8, 47.2], [104.4, 47.7], [73, 78.6], [47.8, 103.6], [100, 103.9]],
    }  # fmt: skip
    own, same = facespan.document(
        "evaluate", people, "--task", "verify", "--split", "first:1",
        "--encoder", "My-net-v2", "--encoder", "dlib-resnet",
    )["results"]  # fmt: skip
    thresholds = [result["metrics"]["match_threshold"]["mean"] for result in (own, same)]
    assert thresholds[0] == pytest.approx(thresholds[1], abs=1e-4)
    networks = facespan.document("models")["networks"]
    assert [one["default"] for one in networks if one["name"] == "My-net-v2"] == [False]


def test_a_file_that_is_no_encoder_is_not_added(tmp_path):
    facespan = Facespan(tmp_path, tmp_path / "cache")
    graph = helper.make_graph(
        [helper.make_node("GlobalAveragePool", ["image"], ["means"])],
        "colours",
        [helper.make_tensor_value_info("image", 1, [1, 3, 8, 8])],
        [helper.make_tensor_value_info("means", 1, [1, 3, 1, 1])],
    )
    opsets = [helper.make_opsetid("", 13)]
    onnx.save(helper.make_model(graph, opset_imports=opsets, ir_version=8), tmp_path / "a.onnx")
    (tmp_path / "b.onnx").write_text("not a network")

    assert "does not tell people apart" in facespan.error("models", "add", "a.onnx", "--builtin")
    assert "cannot load" in facespan.error("models", "add", "b.onnx", "--builtin")
    assert "already" in facespan.error("models", "add", "a.onnx", "--name", "sface")
    assert "--name" in facespan.error("models", "add", "a.onnx", "--name", "../a")
    assert not list(tmp_path.glob("cache/**/*.onnx"))
