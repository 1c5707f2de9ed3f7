"""The catalogue and downloads, against a hub on loopback."""

import hashlib
import shutil
import time

import onnx
import pytest
from conftest import Facespan
from hubs import running_hub
from onnx import helper
from pictures import copy_people

CONTENT = bytes(range(256)) * 400
PATH = "/someone/some-net/resolve/main/net.onnx"
MANIFEST = f"""
job = "find-faces"
file = "net.onnx"
hub = "someone/some-net"
bytes = {len(CONTENT)}
sha256 = "{hashlib.sha256(CONTENT).hexdigest()}"
[input]
colour = "bgr"
"""


@pytest.fixture
def hub():
    with running_hub({PATH: CONTENT}) as hub:
        yield hub


@pytest.fixture
def online(hub, tmp_path):
    (tmp_path / "nets").mkdir()
    (tmp_path / "nets/net.toml").write_text(MANIFEST)
    return Facespan(tmp_path, tmp_path / "cache", HF_ENDPOINT=hub.url, FACESPAN_MODELS="nets")


def cached(tmp_path):
    return [path for path in (tmp_path / "cache").rglob("*") if path.is_file()]


def test_the_catalogue_gives_licence_and_source(facespan):
    networks = {network["name"]: network for network in facespan.document("models")["networks"]}
    bodies = {"mediapipe-person", "mediapipe-pose", "mediapipe-hand"}
    assert {name for name in networks if networks[name]["default"]} == {"yunet", "sface"} | bodies
    assert networks["sface"]["licence"] == "Apache-2.0"
    assert networks["yunet"]["source"] == "https://huggingface.co/opencv/face_detection_yunet"


def test_a_network_is_downloaded_once_and_again_if_damaged(online, hub, tmp_path):
    online("models", "fetch", "net")
    online("models", "fetch", "net")
    assert [request.path for request in hub.requests + hub.storage.requests] == [PATH, PATH]
    (file,) = cached(tmp_path)
    assert file.read_bytes() == CONTENT

    file.write_bytes(b"damaged")
    online("models", "fetch", "net")
    assert file.read_bytes() == CONTENT


@pytest.mark.parametrize(
    ("body", "cause"),
    [(CONTENT[::-1], "SHA-256"), (CONTENT[:999], "102400 bytes"), (CONTENT * 2, "102400 bytes")],
    ids=["altered", "too short", "too long"],
)
def test_a_bad_download_leaves_nothing(online, hub, tmp_path, body, cause):
    hub.files[PATH] = body
    assert cause in online.error("models", "fetch", "net")
    assert cached(tmp_path) == []


def ranges(hub):
    return [request.headers["Range"] for request in hub.storage.requests]


def holds_the_network(tmp_path):
    return [file.read_bytes() for file in cached(tmp_path)] == [CONTENT]


def test_a_busy_hub_is_tried_again(online, hub, tmp_path):
    hub.troubles = [{"status": 429, "retry_after": 1}]
    hub.storage.troubles = [{"status": 503}]
    notes = online("models", "fetch", "net").stderr
    assert "429; trying again in 1 s" in notes
    assert "503; trying again" in notes
    assert holds_the_network(tmp_path)


@pytest.mark.parametrize(
    ("trouble", "tries", "cause"),
    [
        ({"status": 500}, 5, "500"),
        ({"status": 429, "retry_after": 3600}, 1, "a wait of 3600 s"),
        ({"status": 429, "limit": '"resolvers";r=0;t=301'}, 1, "a wait of 301 s"),
        ({"status": 404}, 1, "404"),
    ],
)
def test_trying_again_has_an_end(online, hub, trouble, tries, cause):
    hub.troubles = [trouble] * 9
    assert cause in online.error("models", "fetch", "net")
    assert len(hub.requests) == tries


def test_a_hub_that_cannot_be_reached_is_not_tried_again(facespan):
    assert "trying again" not in facespan.error("models", "fetch", "yunet")


def test_a_download_goes_on_for_as_long_as_it_gets_further(online, hub, tmp_path):
    hub.storage.troubles = [{"break_after": 1000}] * 5
    online("models", "fetch", "net")
    assert ranges(hub) == [None] + [f"bytes={n}000-" for n in range(1, 6)]
    assert holds_the_network(tmp_path)


def test_a_server_may_ignore_the_range(online, hub, tmp_path):
    hub.storage.troubles = [{"break_after": 1000}, {"ignore_range": True}]
    online("models", "fetch", "net")
    assert ranges(hub) == [None, "bytes=1000-"]
    assert holds_the_network(tmp_path)


@pytest.fixture
def stalled(online, hub, tmp_path):
    """A download that has its first thousand bytes, and waits for the hub to go on."""
    hub.storage.troubles = [{"stall_after": 1000}]
    with online.start("models", "fetch", "net") as process:
        while [file.stat().st_size for file in cached(tmp_path)] != [1000]:
            assert process.poll() is None
            time.sleep(0.02)
        yield process
        process.kill()


@pytest.mark.parametrize(
    ("left", "asked"),
    [
        (None, ["bytes=1000-"]),
        (bytes(1000), ["bytes=1000-", None]),
        (CONTENT, []),
        (CONTENT * 2, [None]),
    ],
    ids=["as it was", "damaged", "whole", "too long"],
)
def test_the_next_run_takes_up_a_killed_download(online, hub, stalled, tmp_path, left, asked):
    stalled.kill()
    stalled.wait()
    if left:
        cached(tmp_path)[0].write_bytes(left)
    online("models", "fetch", "net")
    assert ranges(hub)[1:] == asked
    assert holds_the_network(tmp_path)


def test_two_processes_download_at_once(online, hub, stalled, tmp_path):
    online("models", "fetch", "net")
    hub.storage.go_on.set()
    assert stalled.wait() == 0
    assert holds_the_network(tmp_path)


def test_the_token_goes_to_the_hub_alone(online, hub):
    online.environment["HF_TOKEN"] = "hf_made_up\n"
    hub.troubles = [{"status": 401}]
    hub.storage.troubles = [{"break_after": 1000}]
    refused, served = online("models", "fetch", "net", code=2), online("models", "fetch", "net")

    def tokens(server):
        return [request.headers["Authorization"] for request in server.requests]

    assert tokens(hub) == ["Bearer hf_made_up"] * 3
    assert tokens(hub.storage) == [None, None]
    assert "without HF_TOKEN" in refused.stderr
    assert "hf_made_up" not in refused.stdout + refused.stderr + served.stdout + served.stderr


def test_a_proxy_is_used(online, hub):
    online.environment |= {"HF_ENDPOINT": "http://127.0.0.1:1", "http_proxy": hub.url}
    online("models", "fetch", "net")
    assert hub.requests[0].path == "http://127.0.0.1:1" + PATH


def test_a_refusal_gives_the_ways_on_and_changes_nothing(hub, demo_faces, tmp_path):
    facespan = Facespan(tmp_path, tmp_path / "cache", HF_ENDPOINT=hub.url)
    message = facespan.error("enroll", demo_faces)
    assert all(part in message for part in ("403", "try again", "FACESPAN_MODELS", "--builtin"))
    assert list(tmp_path.iterdir()) == []


def test_the_publishers_file_is_imported_under_any_name(test_networks, demo_faces, tmp_path):
    facespan = Facespan(tmp_path, tmp_path / "cache")
    assert "none of the networks" in facespan.error("models", "import", demo_faces)
    (tmp_path / "stick").mkdir()
    shutil.copyfile(test_networks / "face_detection_yunet_2023mar.onnx", tmp_path / "stick/a (1)")
    facespan("models", "import", "stick")
    assert len(facespan.document("detect", demo_faces / "s1/1.pgm")["faces"]) == 1


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        ("divisor = 256", "divisor = 1", "does not tell"),
        ("divisor = 256", "divisor = 65536", "does not tell"),
        ("divisor", "diviser", "did you mean 'divisor'"),
        ("size = [150, 150]", "size = [112, 112]", "does not run as"),
        ('sha256 = "', 'sha256 = "' + "0" * 64 + '" #', "damaged or is another file"),
        ("[input]", "[input", "line"),
    ],
)
def test_a_wrong_manifest_is_refused(test_networks, demo_faces, tmp_path, right, wrong, cause):
    for file in [*test_networks.glob("*yunet*"), *test_networks.glob("dlib-resnet.*")]:
        (tmp_path / file.name).symlink_to(file)
    manifest = tmp_path / "dlib-resnet.toml"
    text = manifest.read_text()
    manifest.unlink()
    manifest.write_text(text.replace(right, wrong))
    facespan = Facespan(tmp_path, tmp_path / "cache", FACESPAN_MODELS=tmp_path)
    photo = demo_faces / "s1/1.pgm"
    assert cause in facespan.error("verify", photo, photo)


def test_calibrating_on_own_photos_moves_the_threshold(demo_faces, cache, tmp_path):
    facespan = Facespan(tmp_path, shutil.copytree(cache, tmp_path / "cache"))
    # Each of ten people under two names: strangers who look as alike as can be.
    twins = {f"{twin}{n}": n for twin in "ab" for n in range(1, 11)}
    for name, number in twins.items():
        copy_people(
            demo_faces, tmp_path / "twins", {name: number}, [1, 2] if "a" in name else [3, 4]
        )
    photo = demo_faces / "s40/1.pgm"
    before = facespan.document("verify", "--builtin", photo, photo)["threshold"]

    assert facespan.document("models", "calibrate", "--builtin", "twins")["people"] == 20
    assert facespan.document("verify", "--builtin", photo, photo)["threshold"] > before + 0.1

    shutil.rmtree(tmp_path / "twins/a1")
    assert "fewer than 20" in facespan.error("models", "calibrate", "--builtin", "twins")


@pytest.mark.parametrize("format_version", [3, 8])
def test_weights_may_be_listed_as_inputs(demo_faces, tmp_path, format_version):
    """Before version 4 of ONNX's format they had to be. This network gives a crop's own pixels."""
    floats = onnx.TensorProto.FLOAT
    graph = helper.make_graph(
        [helper.make_node("Mul", ["gain", "crop"], ["pixels"])],
        "pixels",
        [
            helper.make_tensor_value_info("gain", floats, [1]),
            helper.make_tensor_value_info("crop", floats, [1, 1, 8, 8]),
        ],
        [helper.make_tensor_value_info("pixels", floats, [1, 1, 8, 8])],
        [helper.make_tensor("gain", floats, [1], [0.01])],
    )
    opsets = [helper.make_opsetid("", 8)]
    network = helper.make_model(graph, ir_version=format_version, opset_imports=opsets)
    onnx.save(network, tmp_path / "pixels.onnx")
    (tmp_path / "pixels.toml").write_text(f"""
job = "describe-images"
file = "pixels.onnx"
sha256 = "{hashlib.sha256(network.SerializeToString()).hexdigest()}"
[input]
size = [8, 8]
colour = "gray"
""")
    copy_people(demo_faces, tmp_path / "faces", {"Ada": 1, "Bo": 2}, [1, 2, 3])
    facespan = Facespan(tmp_path, tmp_path / "cache", FACESPAN_MODELS=tmp_path)
    facespan("train", "faces", "-p", "embed(pixels) | knn", "-o", "a.model")
    assert "Bo" in facespan("predict", "a.model", demo_faces / "s2/1.pgm").stdout


def test_a_network_is_optimised_once_and_again_if_that_is_damaged(
    test_networks, demo_faces, tmp_path
):
    for name in ("yunet.toml", "face_detection_yunet_2023mar.onnx"):
        network = shutil.copy(test_networks / name, tmp_path / name)
    facespan = Facespan(tmp_path, tmp_path / "cache", FACESPAN_MODELS=tmp_path)
    detect = ["detect", demo_faces / "s1/1.pgm"]
    first = facespan.document(*detect)
    (kept,) = cached(tmp_path)
    made, size = kept.stat().st_mtime_ns, kept.stat().st_size
    assert facespan.document(*detect) == first
    assert kept.stat().st_mtime_ns == made

    whole = kept.read_bytes()
    for damaged in (whole[: size // 2] + bytes(999) + whole[size // 2 + 999 :], whole[:5], b""):
        kept.write_bytes(damaged)
        assert facespan.document(*detect) == first
        assert kept.stat().st_size == size

    network.write_bytes(bytes(network.stat().st_size))
    assert "damaged or is another file" in facespan.error(*detect)
