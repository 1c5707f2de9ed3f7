"""Bodies in real photos and videos, with Google's copies of the MediaPipe networks."""

import csv
import math
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageOps
from throwers import write_trial
from videos import ffmpeg

CODING = ("-an", "-c:v", "mpeg4", "-q:v", 2)


def film(path, sources, graph):
    ffmpeg(
        *(word for each in sources for word in ("-i", each)),
        "-filter_complex",
        graph,
        *CODING,
        path,
    )
    return path


def still(path, video, frame):
    ffmpeg("-i", video, "-vf", f"select=eq(n\\,{frame})", "-frames:v", 1, path)
    return path


def poses_in(found):
    return [pose for frame in found["frames"] for pose in frame["poses"]]


@pytest.fixture
def intel(data):
    return data / "video/intel"


@pytest.fixture
def pose(with_networks):
    def run(*arguments):
        (found,) = with_networks.document("pose", *arguments)["inputs"]
        return found

    return run


def test_a_body_half_out_of_the_picture_has_only_the_angles_in_it(pose, intel, tmp_path):
    """He is cut off at the thighs, with his right hand flat at his chin and his left arm down."""
    photo = still(tmp_path / "a.png", intel / "thanks.mkv", 22)
    ImageOps.mirror(Image.open(photo)).save(tmp_path / "b.png")

    (body,) = poses_in(pose(photo))
    (mirrored,) = poses_in(pose("b.png"))
    (in_space,) = poses_in(pose(photo, "--3d"))

    angles, points = body["angles"], body["keypoints"]
    assert angles["left_elbow"] > 160 > 40 > angles["right_elbow"]
    assert angles["right_forefinger"] > 150
    assert mirrored["angles"]["right_elbow"] > 160 > 40 > mirrored["angles"]["left_elbow"]
    for each in (body, in_space):
        assert each["angles"]["left_knee"] is each["angles"]["right_knee"] is None
    assert points["left_ankle"] is None
    assert in_space["angles"]["right_elbow"] > angles["right_elbow"] + 5  # His arm points at us.
    upper, lower = (
        np.subtract(points[end], points["left_elbow"]) for end in ("left_shoulder", "left_wrist")
    )
    cosine = upper @ lower / np.linalg.norm(upper) / np.linalg.norm(lower)
    assert angles["left_elbow"] == pytest.approx(math.degrees(math.acos(cosine)), abs=0.2)
    xs = [x for border in body["mask"] for x, _ in border]
    assert (min(xs), max(xs)) == pytest.approx((192, 448), abs=20)


def test_each_of_two_who_come_from_behind_has_one_steady_track(pose, intel, tmp_path):
    """A woman stands and walks off, the room is empty, and a man comes and stands."""
    video = film(
        tmp_path / "a.mp4",
        [intel / "one-by-one-person-detection.mp4"],
        "trim=17:25.5,setpts=PTS-STARTPTS",
    )

    first, second = pose(video, "--no-fingers")["people"]

    assert (first["start"], first["end"]) == pytest.approx((0, 2.5), abs=0.4)
    assert (second["start"], second["end"]) == pytest.approx((6.2, 8.5), abs=0.5)
    for person in (first, second):
        assert person["frames"] >= 10 * (person["end"] - person["start"]) - 1.5


def test_a_name_stays_with_the_body_whose_face_shows_only_for_a_while(
    with_networks, pose, intel, tmp_path
):
    """Two people side by side. The face on the left is covered but for the middle of the video."""
    with_networks("enroll", "--name", "=Sam", still(tmp_path / "sam.png", intel / "yes.mkv", 0))
    hide = "drawbox=125:95:70:70:tan:fill:enable='not(between(t,0.7,1.3))'"
    half = "fps=10,crop=320:480:165:0"
    halves = f"[0]{half},{hide}[a];[1]{half}[b];[a][b]hstack,trim=0:2"
    video = film(tmp_path / "two.mp4", [intel / "again.mkv", intel / "book.mkv"], halves)

    both = pose(video, "--no-fingers")
    with_networks(
        "pose", video, "--no-fingers", "--person", "=sam", "--csv", "a.csv", "--annotate", "drawn"
    )

    assert {(pose["name"], pose["keypoints"]["nose"][0] < 320) for pose in poses_in(both)} == {
        ("=Sam", True),
        (None, False),
    }
    (sam,) = (person for person in both["people"] if person["name"])
    assert len(both["people"]) == 2
    assert sam["start"] < 0.5
    assert sam["end"] == 2
    with (tmp_path / "a.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert [(row["frame"], row["player"], row["left_knee_angle"]) for row in rows] == [
        (str(i), "'=Sam", "") for i in range(round(10 * sam["start"]), 20)
    ]
    before, after = (
        np.asarray(Image.open(still(tmp_path / "f.png", each, 19)), float)
        for each in (video, tmp_path / "drawn/two.mp4")
    )
    change = abs(after - before)[200:]
    assert change[:, :320].mean() > 3 * change[:, 340:].mean()
    assert "did you mean '=Sam'" in with_networks.error("pose", video, "--person", "=San")


def test_nobody_is_a_result_and_a_broken_file_is_skipped(with_networks, intel, tmp_path):
    film(
        tmp_path / "room.mp4",
        [intel / "one-by-one-person-detection.mp4"],
        "trim=0:0.6,crop=240:432",
    )
    (tmp_path / "broken.mp4").write_text("no video")

    room, broken = with_networks.document("pose", "room.mp4", "broken.mp4", code=3)["inputs"]

    assert room["people"] == room["frames"] == []
    assert broken["error"]
    assert "nobody was found" in with_networks("throws", "room.mp4").stdout
    assert "would replace" in with_networks.error("pose", "room.mp4", "--annotate", ".")


def test_without_the_networks_it_says_how_to_get_them(facespan, demo_faces):
    message = facespan.error("pose", demo_faces / "s1/1.pgm", "--csv", "a.csv")

    assert "cannot download the network mediapipe-person" in message
    assert "--builtin" not in message
    assert not list(facespan.folder.glob("a.csv*"))


@pytest.fixture
def clips(data, tmp_path):
    for action in ("dribbling", "shooting"):
        (tmp_path / "clips" / action).mkdir(parents=True)
        for number in range(1, 11):
            shutil.copy(
                data / f"sports/basketball-actions/{action}/{action}_{number}.mp4",
                tmp_path / "clips" / action,
            )
    return tmp_path / "clips"


def test_from_clips_to_a_timeline_and_the_shots_in_it(with_networks, clips, data, intel, tmp_path):
    recipe = Path(__file__).parent.parent / "recipes/actions.toml"
    found = with_networks.document("evaluate", clips, "--recipe", recipe)
    assert found["data"]["samples"] == 20
    assert found["results"][0]["metrics"]["accuracy"]["mean"] >= 0.7

    with_networks("train", clips, "-p", found["results"][0]["pipeline"], "-o", "actions.model")
    unseen = [
        data / f"sports/basketball-actions/{name.split('_')[0]}/{name}.mp4"
        for name in ("dribbling_11", "shooting_19")
    ]
    fit = "scale=180:320,setsar=1"
    joined = f"[0]{fit},reverse[a];[0]{fit}[b];[1]{fit}[c];[a][b][c]concat=3"
    game = film(tmp_path / "game.mp4", unseen, joined)
    room = film(tmp_path / "room.mp4", [intel / "one-by-one-person-detection.mp4"], "trim=0:0.3")
    *singles, played, empty = with_networks.lines(
        "predict", "actions.model", *unseen, game, room, code=3
    )
    assert [line["class"] for line in singles] == ["dribbling", "shooting"]
    actions = [action for person in played["people"] for action in person["timeline"]]
    assert [action["class"] for action in actions] == ["dribbling", "shooting"]
    assert actions[1]["start"] == pytest.approx(14 / 24, abs=0.2)
    assert empty["error"] == "nobody was found in it"

    for number in range(10):
        write_trial(
            tmp_path / f"form/{number}.json", ["made", "missed"][number % 2], elbow=110 + number
        )
    with_networks("train", "form", "-p", "throw | impute | knn", "-o", "form.model")
    chain = ("throws", game, "--actions", "actions.model", "--model", "form.model")
    (shot,) = with_networks.document(*chain)["throws"]
    assert shot["class"] in ("made", "missed")
    assert with_networks.document(*chain, "--action", "dribbling")["throws"] == []
    assert actions[1]["start"] < shot["release"]["time"] < actions[1]["end"]
    assert "has no class 'dunk'" in with_networks.error(
        "throws", game, "--actions", "actions.model", "--action", "dunk"
    )
