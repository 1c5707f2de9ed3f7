"""Lists and recipes as Windows, spreadsheets and editors save them read as the clean ones do."""

import pytest
from pictures import copy_people
from throwers import RELEASE, rows_of, write_csv, write_trial
from videos import shot, write_video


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


EMOTIONS = "neutral,happiness,surprise,sadness,anger,disgust,fear,contempt,unknown,NF"


@pytest.mark.parametrize(
    "rows",
    [
        "Training,fer0000001.png,0,9,0,0,0,0,0,0,0,0\nTraining,fer0000000.png,9,0,0,0,0,0,0,0,0,0\n",
        "Training,fer0000000.png,NaN,1,0,0,0,0,0,0,0,0\nTraining,fer0000001.png,9,0,0,0,0,0,0,0,0,0\n",
    ],
    ids=["sorted", "nan"],
)
def test_votes_that_would_mislead_are_refused(facespan, tmp_path, rows):
    (tmp_path / "fer.csv").write_text("emotion,pixels\n0,1 2 3 4\n1,4 3 2 1\n")
    (tmp_path / "votes.csv").write_text(f"Usage,Image name,{EMOTIONS}\n{rows}")
    assert "line" in facespan.error("inspect", "fer.csv", "--votes", "votes.csv")


@pytest.mark.parametrize(
    "text",
    [
        "file,x,y,w,h\npeople/Bo/1.pgm,5,20,83,85\n",
        "file,xmin,xmax,ymin,ymax\npeople/Bo/1.pgm,5,60,70,105\n",
        "people/Bo/1.pgm 0.05 0.18 0.95 0.94\n",
    ],
)
def test_boxes_that_are_not_corners_in_pixels_are_refused(facespan, people, tmp_path, text):
    (tmp_path / "boxes.txt").write_text(text)
    facespan.error("evaluate", "boxes.txt", "--task", "detect", "--detector", "haar")


@pytest.mark.parametrize(
    "text",
    [
        "path,name,start_time,end_time\na.mp4,Bo,0,0.2\n",
        "path,name,start (s),end (s)\na.mp4,Bo,0,0.2\n",
        "path,name,start,end\na.mp4,Bo,0,0.1\na.mp4,Bo.,0.1,0.2\n",
        "path,name,start,end\na.mp4,Bo,0,0.2\n{folder}/a.mp4,Al,0.2,0.4\n",
        "path,name,start,end\n.\\a.mp4,Bo,0,0.2\n",
    ],
)
def test_who_is_on_screen(facespan, people, tmp_path, text):
    write_video(tmp_path / "a.mp4", shot(0.4))
    facespan("train", "people", "--positive", "Bo", "-p", "resize(8) | ridge", "-o", "bo.model")
    (tmp_path / "truth.csv").write_text(text.format(folder=tmp_path))
    data = facespan.document(
        "evaluate", "truth.csv", "--task", "presence", "--model", "bo.model", "--detector", "haar"
    )["data"]
    assert (data["samples"], data["present"]) == (8, 4)


def test_a_point_at_minus_one_is_missing(facespan, tmp_path):
    rows = rows_of()
    rows[RELEASE] |= {"right_elbow_x": -1, "right_elbow_y": -1}
    write_csv(tmp_path / "a.csv", rows)
    rows[RELEASE] |= {"right_elbow_x": "", "right_elbow_y": ""}
    write_csv(tmp_path / "b.csv", rows)
    a, b = (
        [t["measures"] for t in facespan.document("throws", n)["throws"]]
        for n in ("a.csv", "b.csv")
    )
    assert a == b


def test_times_may_be_called_timestamps(facespan, tmp_path):
    rows = [{"throw": 1, "timestamp": row.pop("time")} | row for row in rows_of()]
    write_csv(tmp_path / "a.csv", [{k: v for k, v in row.items() if k != "frame"} for row in rows])
    assert len(facespan.document("throws", "a.csv")["throws"]) == 1


def test_points_between_thousands_are_not_taken_for_decimals(facespan, tmp_path):
    (tmp_path / "t.csv").write_text("force;label\n1.500;a\n950;b\n12.250;a\n")
    assert "thousands" in facespan.error("inspect", "t.csv")


def test_a_column_that_counts_the_rows_is_no_feature(facespan, tmp_path):
    rows = "".join(f"{row},{row * 7 % 5},{'ab'[row > 10]}\n" for row in range(1, 21))
    (tmp_path / "t.csv").write_text("No.,knee,label\n" + rows)
    assert facespan.document("inspect", "t.csv")["columns"] == ["knee"]


def test_folders_that_differ_in_letter_case_are_one_class(facespan, demo_faces, tmp_path):
    copy_people(demo_faces, tmp_path / "set", {"Ada L": 1, "ada l": 2, "A": 3, "a": 4}, [1])
    assert len(facespan.document("inspect", "set")["classes"]) == 3


def test_a_listed_name_may_have_its_accents_apart(facespan, demo_faces, tmp_path):
    copy_people(demo_faces, tmp_path, {"Zo\u00eb": 1, "Bo": 2}, [1])
    (tmp_path / "t.csv").write_text("path,name\nZoe\u0308/1.pgm,Zo\nBo/1.pgm,Bo\n")
    assert len(facespan.document("inspect", "t.csv")["classes"]) == 2


@pytest.mark.parametrize("frame", [1e30, -1, 0.5])
def test_a_frame_that_is_no_count_is_refused(facespan, tmp_path, frame):
    trial = write_trial(tmp_path / "a.json", "made")
    trial.write_text(trial.read_text().replace('"frame": 0,', f'"frame": {frame},'))
    assert "whole number" in facespan("throws", trial, code=3).stderr
