"""Gives this process the surroundings that tests/conftest.py gives the program."""

import os

import numpy as np
import pytest
from PIL import Image


@pytest.fixture(scope="session", autouse=True)
def surroundings(cache):
    os.environ.pop("FACESPAN_MODELS", None)
    os.environ |= {"XDG_CACHE_HOME": str(cache), "HF_ENDPOINT": "http://127.0.0.1:1"}


@pytest.fixture
def networks(test_networks, monkeypatch):
    monkeypatch.setenv("FACESPAN_MODELS", str(test_networks))


@pytest.fixture(scope="session")
def orl(demo_faces):
    """Twelve people's photos as one array, and their names."""
    paths = [demo_faces / f"s{person}/{n}.pgm" for person in range(1, 13) for n in range(1, 11)]
    return np.stack([Image.open(path) for path in paths]), np.array([p.parent.name for p in paths])


@pytest.fixture
def people(demo_faces, tmp_path):
    """The same as a folder."""
    folder = tmp_path / "people"
    folder.mkdir()
    for person in range(1, 13):
        (folder / f"s{person}").symlink_to(demo_faces / f"s{person}")
    return folder
