"""Lists and recipes as Windows, spreadsheets and editors save them read as the clean ones do."""

import pytest
from pictures import copy_people
from throwers import rows_of, write_csv, write_trial


def as_on_windows(text):
    return "\ufeff" + text.replace("\n", "\r\n") + "\r\n"


def as_in_a_german_sheet(text):
    return as_on_windows(text.replace(",", ";").replace(".", ","))


@pytest.fixture
def people(demo_faces, tmp_path):
    return copy_people(demo_faces, tmp_path / "people", {"Ada L": 2, "Bo": 6}, range(1, 5))


@pytest.mark.parametrize("separator", ["\t", ","])
def test_pairs(facespan, people, tmp_path, separator):
    text = "2,1\nAda L,1,2\nAda L,1,Bo,1\n\nBo,3,4,\nBo,2,Ada L,3\n".replace(",", separator)
    (tmp_path / "pairs.txt").write_text(as_on_windows(text))
    result = facespan.document(
        "evaluate", "people", "--task", "verify", "--pairs", "pairs.txt", "-p", "resize(8)"
    )
    assert "4 listed pairs" in result["answer"]
    assert result["data"]["samples"] == 7


@pytest.mark.parametrize(
    "text",
    [
        "people\\Ada L\\1.pgm  5.5 20 88 105\n",
        'file;x0;y0;x1;y1\n"people/Ada L/1.pgm";5,5;20;88;105\n;;;;\n',
    ],
)
def test_boxes(facespan, people, tmp_path, text):
    (tmp_path / "boxes.txt").write_text(as_on_windows(text))
    result = facespan.document(
        "evaluate", "boxes.txt", "--task", "detect", "--detector", "haar", "--overlap", 0.5
    )
    assert (result["data"]["faces"], result["results"][0]["found"]) == (1, 1)


@pytest.mark.parametrize(
    ("name", "saved"), [("a.csv", as_in_a_german_sheet), ("a.json", as_on_windows)]
)
def test_keypoints(facespan, tmp_path, name, saved):
    write_csv(tmp_path / "a.csv", rows_of(elbow=130))
    write_trial(tmp_path / "a.json", "made", elbow=130)
    (tmp_path / name).write_text(saved((tmp_path / name).read_text()))

    (throw,) = facespan.document("throws", name)["throws"]
    assert throw["release"]["time"] == 1.5
    assert throw["measures"]["elbow_at_release"] == pytest.approx(130, abs=1)


def test_a_recipe(facespan, people, tmp_path):
    recipe = "split = 'per-class:2'\nrepeats = '3'\npipeline = ['resize(8) | knn',]\n"
    (tmp_path / "a.toml").write_text(as_on_windows(recipe))
    split = facespan.document("evaluate", "people", "--recipe", "a.toml")["split"]
    assert (split["count"], split["training"]) == (3, 4)
