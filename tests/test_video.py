import os

import numpy as np
import pytest
from pictures import copy_people, holds
from PIL import Image, ImageFilter
from videos import RATE, ffmpeg, probe, read_video, shot, write_video

PEOPLE = {"Ada": 2, "Bo": 3, "Cy": 6}


@pytest.fixture
def face(demo_faces):
    return lambda person, photo=7: demo_faces / f"s{person}/{photo}.pgm"


@pytest.fixture
def enrolled(with_networks, demo_faces, tmp_path):
    with_networks("enroll", copy_people(demo_faces, tmp_path / "people", PEOPLE, range(1, 6)))
    return with_networks


def timeline(document):
    return [(one.get("name"), one["start"], one["end"]) for one in document["appearances"]]


def near(*appearances):
    return [
        (name, pytest.approx(start, abs=0.15), pytest.approx(end, abs=0.15))
        for name, start, end in appearances
    ]


@pytest.mark.parametrize(
    ("name", "codec"),
    [
        ("a.mp4", "libopenh264"),
        ("a.MOV", "libopenh264"),
        ("a.mkv", "libvpx-vp9"),
        ("a.avi", "mpeg4"),
    ],
)
def test_each_format_gives_true_times(facespan, face, tmp_path, name, codec):
    frames = shot(0.5) + shot(1, (face(2), 20, 120)) + shot(0.5)
    write_video(tmp_path / name, frames, codec=codec)
    document = facespan.document("detect", "--builtin", name)
    assert (document["frames"], document["seconds"]) == (2 * RATE, 2)
    assert timeline(document) == near((None, 0.5, 1.5))


def test_hevc_is_read(facespan, data):
    clips = sorted((data / "sports/basketball-actions").glob("*/*.mp4"))
    clip = next(clip for clip in clips if b"hvcC" in clip.read_bytes())
    frames = int(probe(clip)["streams"][0]["nb_frames"])
    assert facespan.document("detect", "--builtin", clip)["frames"] == frames


def test_times_follow_a_varying_frame_rate(facespan, face, tmp_path):
    slow_first_second = ["-vf", "setpts='if(lt(T,1),3*PTS,PTS+2/TB)'", "-fps_mode", "vfr"]
    write_video(tmp_path / "a.mkv", shot(1) + shot(1, (face(2), 99, 99)), *slow_first_second)
    assert timeline(facespan.document("detect", "--builtin", "a.mkv")) == near((None, 3, 4))


@pytest.mark.parametrize(
    ("degrees", "mirror"), [(90, False), (180, False), (270, False), (90, True)]
)
def test_a_video_is_turned_as_a_player_turns_it(facespan, face, tmp_path, degrees, mirror):
    upright = shot(0.3, (face(2), 20, 20))
    stored = [frame.transpose(Image.FLIP_LEFT_RIGHT) if mirror else frame for frame in upright]
    write_video(tmp_path / "stored.mp4", [one.rotate(-degrees, expand=True) for one in stored])
    tag = ["-display_rotation", degrees, *["-display_hflip"] * mirror]
    ffmpeg(*tag, "-i", tmp_path / "stored.mp4", "-c", "copy", tmp_path / "a.mp4")
    assert abs(read_video(tmp_path / "a.mp4")[0] - np.asarray(upright[0].convert("L"))).mean() < 3

    (appearance,) = facespan.document("detect", "--builtin", "a.mp4")["appearances"]
    assert holds(appearance["box"], (66, 116))


def test_a_name_is_not_passed_on_at_a_cut_or_a_swap(enrolled, face, tmp_path):
    frames = shot(1, (face(2), 99, 99))
    frames += shot(1, (face(35), 99, 99))  # Too little of the picture changes for a cut.
    frames += shot(1, (face(3), 99, 99), ground=150)
    frames += shot(1, (face(3, 8), 99, 99), ground=20)
    write_video(tmp_path / "a.mp4", frames)
    assert timeline(enrolled.document("identify", "a.mp4")) == near(
        ("Ada", 0, 1), (None, 1, 2), ("Bo", 2, 3), ("Bo", 3, 4)
    )


@pytest.mark.parametrize("softness", [0, 2.5])
def test_a_stranger_late_in_a_track_does_not_inherit_its_name(enrolled, face, tmp_path, softness):
    Image.open(face(5)).filter(ImageFilter.GaussianBlur(softness)).save(tmp_path / "stranger.png")
    frames = shot(2, (face(2), 99, 99)) + shot(1, (tmp_path / "stranger.png", 99, 99))
    write_video(tmp_path / "a.mp4", frames)
    assert timeline(enrolled.document("identify", "a.mp4")) == near(("Ada", 0, 2), (None, 2, 3))


def test_a_retagged_video_keeps_the_label_of_each_appearance(with_networks, face, tmp_path):
    frames = [one for ground in (20, 120, 220) for one in shot(0.3, (face(2), 9, 9), ground=ground)]
    write_video(tmp_path / "a.mp4", frames)
    with_networks("scan", "a.mp4")
    with_networks("people", "name", with_networks.document("cluster")["clusters"][0]["id"], "Ada")
    ffmpeg("-i", tmp_path / "a.mp4", "-c", "copy", "-metadata", "title=x", tmp_path / "b.mp4")
    (tmp_path / "b.mp4").rename(tmp_path / "a.mp4")
    with_networks("scan", "a.mp4")
    assert [one["name"] for one in with_networks.document("find", "Ada")["faces"]] == ["Ada"] * 3


def test_names_hold_in_every_frame_while_people_cross(enrolled, face, tmp_path):
    write_video(tmp_path / "a.mp4", shot(3, (face(2), 0, 228), (face(6), 228, 0)))
    *frames, summary = enrolled.lines("identify", "a.mp4", "--frames", "--annotate", "named")
    assert sorted(timeline(summary)) == near(("Ada", 0, 3), ("Cy", 0, 3))
    assert [frame["time"] for frame in frames] == [n / RATE for n in range(3 * RATE)]
    for frame in frames:
        boxes = {face["name"]: face["box"] for face in frame["faces"]}
        walked = 228 * frame["time"] / 3
        assert boxes.keys() == {"Ada", "Cy"}
        assert holds(boxes["Ada"], (46 + walked, 125))
        assert holds(boxes["Cy"], (274 - walked, 125))
    assert len(read_video(tmp_path / "named/a.mp4")) == 3 * RATE


def test_a_blurred_copy_shows_only_those_kept_and_keeps_the_sound(enrolled, face, tmp_path):
    frames = shot(1, (face(2), 10, 10), (face(3), 200, 200))
    sound = ["-f", "lavfi", "-i", "sine=duration=1", "-metadata", "location=+48.85+002.29/"]
    before = read_video(write_video(tmp_path / "a.mp4", frames, *sound))
    assert "did you mean 'Ada'" in enrolled.error(
        "identify", "a.mp4", "--blur", "x", "--keep", "Adda"
    )
    enrolled("identify", "a.mp4", "--blur", "shared", "--keep", "ada")

    after = read_video(tmp_path / "shared/a.mp4")
    change = abs(after - before)[:, 90:160]
    assert change[:, :, 25:90].mean(axis=(1, 2)).max() < 4
    assert change[:, :, 215:280].mean(axis=(1, 2)).min() > 12
    copy = probe(tmp_path / "shared/a.mp4")
    assert [stream["codec_type"] for stream in copy["streams"]] == ["video", "audio"]
    assert "location" not in copy["format"]["tags"]
    assert "would replace" in enrolled.error("detect", "a.mp4", "--blur", ".")


@pytest.mark.parametrize("name", ["a.mkv", "a.avi", "a.mp4"])
def test_a_truncated_video_gives_what_it_holds(facespan, face, tmp_path, name):
    index_first = ["-movflags", "faststart"] * name.endswith(".mp4")
    frames = shot(2, (face(2), 0, 200))
    video = write_video(tmp_path / name, frames, "-g", 1, *index_first, codec="mpeg4")
    os.truncate(video, video.stat().st_size // 2)
    document = facespan.document("detect", "--builtin", name, code=3)
    assert "cut short" in document["incomplete"]
    ((_, start, end),) = timeline(document)
    assert (start, end) == (0, pytest.approx(1, abs=0.3))


def test_what_is_no_video_is_named_and_passed_over(facespan, face, tmp_path):
    write_video(tmp_path / "real.mp4", shot(0.2))
    (tmp_path / "list.mp4").write_text("ffconcat version 1.0\nfile real.mp4\n")
    (tmp_path / "no-index.mp4").write_bytes((tmp_path / "real.mp4").read_bytes()[:99])
    lines = facespan.lines("detect", "--builtin", "list.mp4", face(2), "no-index.mp4", code=3)
    assert ["error" in line for line in lines] == [True, False, True]
    assert "no camera of that number" in facespan.error("detect", "--builtin", "987")


def test_memory_does_not_grow_with_length(with_networks, face, tmp_path):
    write_video(tmp_path / "short.mp4", shot(2, (face(2), 0, 200)))
    ffmpeg("-stream_loop", 9, "-i", tmp_path / "short.mp4", "-c", "copy", tmp_path / "long.mp4")

    def peak(name):
        code, _, most = with_networks.measured("detect", name, "--annotate", "boxed")
        assert code == 0
        return most

    assert peak("long.mp4") < 1.1 * peak("short.mp4")  # The frames alone would add 80 MB.


def test_expressions_are_read_along_a_track(facespan, face, tmp_path):
    write_video(tmp_path / "a.mp4", shot(0.5, (face(5, 3), 99, 99)))
    shot(0.05, (face(5, 3), 99, 99))[0].save(tmp_path / "a.png")
    (still,) = facespan.document("expression", "--builtin", "a.png")["faces"]
    *frames, summary = facespan.lines("expression", "--builtin", "a.mp4", "--frames")
    assert [one["expression"] for one in summary["appearances"]] == [still["expression"]]
    assert {frame["faces"][0]["expression"] for frame in frames} == {still["expression"]}


def test_scanned_videos_are_found_by_their_time_spans(enrolled, face, tmp_path):
    frames = shot(1, (face(3), 99, 99)) + shot(1.5, (face(2), 99, 99), ground=150)
    write_video(tmp_path / "a.mp4", frames)
    assert enrolled.document("scan", "a.mp4")["faces"] == 2
    (line,) = (line for line in enrolled.lines("find", "Ada") if line["path"].endswith("a.mp4"))
    assert [(face["start"], face["end"]) for face in line["faces"]] == [(1, 2.5)]

    # Their frames are found again, to be described by another encoder.
    enrolled("reembed", "--builtin")
    (line,) = (line for line in enrolled.lines("find", "Ada") if line["path"].endswith("a.mp4"))
    assert [face["start"] for face in line["faces"]] == [1]


def test_a_model_answers_for_each_frame(with_networks, demo_faces, face, tmp_path):
    copy_people(demo_faces, tmp_path / "people", PEOPLE, range(1, 6))
    with_networks(
        "train", "people", "--positive", "Ada", "-p", "face | embed | knn", "-o", "a.model"
    )
    frames = (
        shot(0.25, (face(3), 99, 99)) + shot(0.5, (face(3), 99, 99), (face(2), 0, 0)) + shot(0.25)
    )
    write_video(tmp_path / "a.mp4", frames)
    lines = with_networks.lines("predict", "a.model", "a.mp4")
    assert [line["present"] for line in lines] == [False] * 5 + [True] * 10 + [False] * 5

    frames[7].save(tmp_path / "aside.png")  # She is not its main face.
    assert with_networks.document("predict", "a.model", "aside.png")["class"] == "Ada"

    # This truth has her leave five frames late.
    (tmp_path / "truth.csv").write_text("path;Name;start;end\na.mp4;ada;0,25;0:01\na.mp4;Bo;;\n")
    scored = with_networks.document(
        "evaluate", "truth.csv", "--task", "presence", "--model", "a.model"
    )
    metrics = {name: value["mean"] for name, value in scored["results"][0]["metrics"].items()}
    assert (metrics["accuracy"], metrics["precision"]) == (15 / 20, 1)
    assert metrics["recall"] == pytest.approx(10 / 15)


def test_real_clips_cut_together(with_networks, data, tmp_path):
    names = ["intel/again.mkv", "intel/book.mkv", "carphone_pristine.mp4", "intel/yes.mkv"]
    inputs = [word for name in names for word in ("-i", data / "video" / name)]
    fitted = "".join(f"[{n}:v]fps=30,trim=0:1.5,scale=640:480,setsar=1[v{n}];" for n in range(4))
    joined = fitted + "[v0][v1][v2][v3]concat=n=4"
    ffmpeg(*inputs, "-filter_complex", joined, "-c:v", "mpeg4", "-q:v", 3, tmp_path / "cut.mp4")
    ffmpeg("-ss", 3, "-i", data / "video" / names[2], "-frames:v", 1, tmp_path / "driver.png")
    with_networks("enroll", "--name", "Driver", "driver.png")
    assert timeline(with_networks.document("identify", "cut.mp4")) == near(
        (None, 0, 1.5), (None, 1.5, 3), ("Driver", 3, 4.5), (None, 4.5, 6)
    )
