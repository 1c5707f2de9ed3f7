"""The catalogue and downloads, against a hub on loopback."""

import hashlib
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from conftest import Facespan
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


class Hub(BaseHTTPRequestHandler):
    """Redirects to its storage, as the real one does. It also answers as a proxy."""

    def do_GET(self):
        self.server.requests.append(self.path)
        if self.path.endswith(PATH):
            self.send_response(302)
            self.send_header("Location", "/storage")
            self.end_headers()
        elif self.path.endswith("/storage"):
            self.send_response(200)
            self.send_header("Content-Length", str(max(len(CONTENT), len(self.server.body))))
            self.end_headers()
            self.wfile.write(self.server.body)
        else:
            self.send_error(403)

    def log_message(self, *_):
        pass


@pytest.fixture
def hub():
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.requests, server.body = [], CONTENT
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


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
    assert hub.requests == [PATH, "/storage"]
    (file,) = cached(tmp_path)
    assert file.read_bytes() == CONTENT

    file.write_bytes(b"damaged")
    online("models", "fetch", "net")
    assert file.read_bytes() == CONTENT


@pytest.mark.parametrize(
    ("body", "cause"),
    [(CONTENT[::-1], "SHA-256"), (CONTENT[:999], "missing"), (CONTENT * 2, "102400 bytes")],
    ids=["altered", "cut short", "too long"],
)
def test_a_bad_download_leaves_nothing(online, hub, tmp_path, body, cause):
    hub.body = body
    assert cause in online.error("models", "fetch", "net")
    assert cached(tmp_path) == []


def test_a_proxy_is_used(online, hub):
    online.environment |= {"HF_ENDPOINT": "http://127.0.0.1:1", "http_proxy": hub.url}
    online("models", "fetch", "net")
    assert hub.requests[0] == "http://127.0.0.1:1" + PATH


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
    for file in test_networks.iterdir():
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
