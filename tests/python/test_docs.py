"""Runs the Python that the manual shows."""

import pytest
from manual import FENCED, ROOT, lay_photos


@pytest.fixture
def folder(demo_faces, tmp_path, monkeypatch):
    lay_photos(tmp_path, demo_faces)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def run(page):
    """Runs its blocks in turn, as one script, and returns their variables."""
    variables = {}
    for language, code in FENCED.findall((ROOT / "docs" / page).read_text()):
        if language == "python":
            exec(compile(code, page, "exec"), variables)
    return variables


def test_the_python_page(folder, networks):
    variables = run("python.md")

    assert [face.name for face in variables["faces"]] == ["Ada", "Grace"] * 2
    assert len(variables["vectors"]) == len(variables["paths"])
    assert (folder / "faces.model").exists()
    assert [face.name for face in variables["named"]] == ["Ada"]
    assert variables["answer"].similarity == variables["named"][0].similarity
    assert variables["matches"].tolist() == [[True, False]]
