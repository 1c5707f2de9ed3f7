"""A new user's first commands, with the catalogue's defaults and a hub on loopback."""

import hashlib
import subprocess
import tomllib

import pytest
from conftest import BUILD, Facespan
from hubs import running_hub
from pictures import copy_people
from videos import TOOLS


@pytest.fixture
def published(test_networks):
    """What the hub serves under each name of the catalogue."""
    return {
        "yunet": (test_networks / "face_detection_yunet_2023mar.onnx").read_bytes(),
        "sface": (test_networks / "mobilefacenet.onnx").read_bytes(),
    }


@pytest.fixture
def installation(published, tmp_path):
    """An installation whose catalogue pins the stand-in, and is otherwise the same."""
    prefix = tmp_path / "installed"
    subprocess.run([TOOLS / "cmake", "--install", BUILD, "--prefix", prefix], check=True)
    manifest = prefix / "share/facespan/catalogue/sface.toml"
    pinned = tomllib.loads(manifest.read_text())
    manifest.write_text(
        manifest.read_text()
        .replace(pinned["sha256"], hashlib.sha256(published["sface"]).hexdigest())
        .replace(f"{pinned['bytes']:_}", str(len(published["sface"])))
    )
    return prefix


def test_the_first_use_downloads_checks_and_names(published, installation, demo_faces, tmp_path):
    yunet = "/opencv/face_detection_yunet/resolve/main/face_detection_yunet_2023mar.onnx"
    sface = "/opencv/face_recognition_sface/resolve/main/face_recognition_sface_2021dec.onnx"
    known = {f"s{n}": n for n in range(1, 11)}
    with running_hub({yunet: published["yunet"], sface: published["sface"]}) as hub:
        facespan = Facespan(tmp_path, tmp_path / "cache", installation, HF_ENDPOINT=hub.url)
        facespan("enroll", copy_people(demo_faces, tmp_path / "people", known, [1, 2]))
        assert sorted(request.path for request in hub.requests) == [yunet, sface]

    # The hub is gone, and is not needed again.
    later = facespan.lines("identify", *(demo_faces / f"s{n}/5.pgm" for n in range(1, 31)))
    names = [line["faces"][0]["name"] for line in later]
    assert names[:10] == list(known)
    assert names[10:].count(None) >= 19
