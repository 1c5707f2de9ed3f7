"""A published copy shows the right faces, says which, and can be put right."""

import json
import shutil

import numpy as np
import pytest
from pictures import copy_people, face_at, group_photo, holds, pixels
from PIL import Image
from serving import Served
from videos import RATE, ffmpeg, probe, read_video, shot, write_video

ADA, BO, STRANGER = 2, 3, 35


@pytest.fixture
def school(with_networks, demo_faces, tmp_path):
    """photos/class.png shows Ada, Bo and a stranger, whose middles are in `places`."""
    copy_people(demo_faces, tmp_path / "people", {"Ada Lovelace": ADA, "Bo": BO}, [1, 2, 3])
    with_networks("enroll", "people")
    faces = [
        (demo_faces / f"s{who}/5.pgm", 30 + 190 * at, 40, 1)
        for at, who in enumerate((ADA, BO, STRANGER))
    ]
    with_networks.places = group_photo(tmp_path / "photos/class.png", (560, 200), faces)
    return with_networks


def hidden_places(program, copy="out/class.png", places=None):
    """For each place, whether the copy differs there."""
    change = np.abs(pixels(program.folder / copy) - pixels(program.folder / "photos/class.png"))
    return [
        bool(change[int(y) - 15 : int(y) + 15, int(x) - 15 : int(x) + 15].mean() > 1)
        for x, y in places or program.places
    ]


def listed(masks):
    return [(mask["name"], mask["reason"]) for mask in masks if mask["reason"] != "doubtful"]


def grey_frames(video, track):
    """For each frame, whether a solid mask lies where `track` says for that frame's number."""
    frames = read_video(video)
    patches = [frame[105:125, track(at) - 10 : track(at) + 10] for at, frame in enumerate(frames)]
    return [bool(patch.std() < 2 and abs(patch.mean() - 95) < 5) for patch in patches]


def test_a_run_says_what_it_hid_and_why(school, tmp_path):
    arguments = ["identify", "photos", "--blur", "out", "--keep", "Bo"]
    line = school.document(*arguments, "--sheet", "sheet.png")
    assert listed(line["hidden"]) == [("Ada Lovelace", "recognised"), (None, "unknown")]
    assert listed(line["visible"]) == [("Bo", "recognised")]
    assert hidden_places(school) == [True, False, True]
    assert pixels(tmp_path / "sheet.png").std() > 10
    assert "1 visible (Bo)" in school(*arguments).stdout
    assert "shows every face" in school.error(*arguments, "--sheet", "out/sheet.png")


def test_labels_refusals_and_drawn_boxes_beat_recognition(school):
    school("scan", "photos")
    with Served(school) as server:
        (photo,) = (one for one in server.get("media")["media"] if "class" in one["path"])
        ada, _, stranger = (face_at(photo["faces"], place)["id"] for place in school.places)
        server.post("edits/name", faces=[stranger], name="Ada Lovelace")
        server.post("edits/review", name="Ada Lovelace", no=[ada])
        school("identify", "photos", "--blur", "out", "--hide", "Ada Lovelace")
        assert hidden_places(school) == [False, False, True]

        drawn = server.post(f"media/{photo['id']}/faces", box=[135, 130, 50, 60])
        server.post("edits/name", faces=[drawn["id"]], name="Bo")
        line = school.document("identify", "photos", "--blur", "out", "--hide", "Bo", "--solid")
        assert hidden_places(school, places=[(160, 160)]) == [True]
        assert ("Bo", "labelled") in listed(line["hidden"])


def test_a_copys_name_gives_no_hidden_person_away(school, tmp_path):
    for name in ("ada-lovelace.png", "Lovelace/prize.png", "Bo.png"):
        (tmp_path / "named" / name).parent.mkdir(exist_ok=True, parents=True)
        shutil.copy(tmp_path / "photos/class.png", tmp_path / "named" / name)
    for choice in (["--hide", "Ada Lovelace"], ["--keep", "Bo"]):
        school("identify", "named", "--blur", choice[0][2:], *choice)
        folder = tmp_path / choice[0][2:]
        names = sorted(str(copy.relative_to(folder)) for copy in folder.rglob("*.png"))
        assert [name[:5] for name in names] == ["Bo.pn", "copy-", "prize"]


def test_consent_is_remembered_and_follows_a_rename(school):
    school("people", "agree", "bo")
    school("people", "rename", "Bo", "Boris")
    school("identify", "photos", "--blur", "out", "--agreed")
    assert hidden_places(school) == [True, False, True]
    school("people", "agree", "--withdraw", "Boris")
    school("identify", "photos", "--blur", "out", "--agreed")
    assert hidden_places(school) == [True, True, True]


def test_a_corrected_list_is_followed_with_no_search(school, facespan, tmp_path):
    line = school.document("identify", "photos", "--blur", "out", "--keep", "Bo")
    ada = next(mask for mask in line["hidden"] if mask["name"])
    line["hidden"], line["visible"] = [*line["visible"], {"box": [135, 130, 50, 60]}], [ada]
    (tmp_path / "masks.json").write_text(json.dumps(line, indent=2))
    # This program has no networks.
    again = facespan.document(
        "detect", "photos", "--blur", "out", "--masks", "masks.json", "--solid"
    )
    assert hidden_places(school, places=[*school.places, (160, 160)]) == [False, True, False, True]
    assert {mask["reason"] for mask in again["hidden"] + again["visible"]} == {"chosen"}


@pytest.mark.parametrize(
    ("change", "code", "cause"),
    [
        ({"sha256": "0" * 64}, 3, "has changed since"),
        ({"path": "other.png"}, 3, "no line for it"),
        ({"hidden": [{"box": [900, 900, 20, 20]}]}, 3, "lies outside"),
        ({"hidden": [{"box": [1, 2, 3]}]}, 2, "a box is"),
        ({"hidden": [{"box": [1, 2, 3, 4], "strat": 1}]}, 2, "start"),
    ],
)
def test_a_list_that_does_not_fit_makes_no_copy(facespan, tmp_path, change, code, cause):
    (tmp_path / "photos").mkdir()
    for name in ("a", "b"):
        Image.new("RGB", (60, 60)).save(tmp_path / f"photos/{name}.png")
    first, second = ({"path": f"photos/{name}.png", "hidden": []} for name in "ab")
    (tmp_path / "masks.json").write_text(json.dumps([first | change, second]))
    run = facespan("detect", "photos", "--blur", "out", "--masks", "masks.json", code=code)
    assert cause in run.stderr
    assert not (tmp_path / "out/a.png").exists()


def test_a_box_in_a_video_lasts_its_span_or_is_followed(facespan, demo_faces, tmp_path):
    frames = shot(2, (demo_faces / "s2/1.pgm", 20, 180))
    write_video(tmp_path / "walk.mp4", frames, "-f", "lavfi", "-i", "sine=d=2")

    def copy_with(mask, *options):
        (tmp_path / "masks.json").write_text(json.dumps({"path": "walk.mp4", "hidden": [mask]}))
        arguments = ["walk.mp4", "--blur", "out", "--solid", "--masks", "masks.json", *options]
        facespan("detect", *arguments)
        return tmp_path / "out/walk.mp4"

    copy = copy_with({"box": [240, 80, 60, 70], "start": 0.5, "end": 1})
    assert grey_frames(copy, lambda _: 280) == [RATE / 2 <= at < RATE for at in range(2 * RATE)]
    assert len(probe(copy)["streams"]) == 2

    copy = copy_with({"box": [110, 75, 72, 85], "time": 1}, "--mute")
    assert all(grey_frames(copy, lambda at: 66 + 4 * at))
    assert not any(grey_frames(copy, lambda at: 280 if at < RATE else 30))
    assert [stream["codec_type"] for stream in probe(copy)["streams"]] == ["video"]


def test_a_stream_whose_first_key_frame_comes_late_is_read(with_networks, demo_faces, tmp_path):
    frames = shot(18, (demo_faces / "s2/1.pgm", 20, 180))
    write_video(tmp_path / "whole.ts", frames, "-g", 16 * RATE)
    packets = (tmp_path / "whole.ts").read_bytes()
    (tmp_path / "late.ts").write_bytes(packets[188 * (len(packets) // 188 // 12) :])
    process = with_networks.start("detect", "late.ts", "--json")
    line = json.loads(process.communicate()[0].splitlines()[-1])
    assert len(line["appearances"]) == 1
    assert line["frames"] >= 2 * RATE


@pytest.fixture
def cases(with_networks, data):
    with_networks("enroll", data / "more-cases/people")
    return data / "more-cases"


@pytest.mark.parametrize(
    ("video", "spans"),
    [
        ("turned-midway.ts", {"Ann": (0, 1.5), "Ben": (1.5, 3)}),
        ("with-still-track.mp4", {"Ann": (0, 2)}),
    ],
)
def test_awkward_videos_are_read_whole_and_hidden(with_networks, cases, video, spans):
    line = with_networks.document("identify", cases / "videos" / video)
    assert {one["name"]: (one["start"], one["end"]) for one in line["appearances"]} == {
        name: pytest.approx(span, abs=0.2) for name, span in spans.items()
    }
    copied = with_networks.document("detect", cases / "videos" / video, "--blur", "out")
    again = with_networks.document("identify", copied["copy"])
    assert again["frames"] == line["frames"]
    assert not any(one["name"] for one in again["appearances"])


def test_a_call_that_starts_small_is_read_at_its_full_size(with_networks, cases):
    video = cases / "videos/starts-small.webm"
    line = with_networks.document("identify", video, "--blur", "out", "--keep", "Ann")
    assert "Ann" in {one["name"] for one in line["visible"]}
    assert probe(with_networks.folder / line["copy"])["streams"][0]["width"] == 1280


def test_a_second_camera_is_not_passed_over_in_silence(with_networks, cases):
    line = with_networks.document("detect", cases / "videos/two-cameras.mp4", code=3)
    assert "2 video tracks" in line["incomplete"]


def test_spatial_sound_leaves_the_plain_track(with_networks, cases, tmp_path):
    line = with_networks.document("detect", cases / "videos/spatial-sound.mov", "--blur", "out")
    samples = ffmpeg("-i", tmp_path / line["copy"], "-f", "s16le", "-")
    assert np.frombuffer(samples, np.int16).std() > 100


def test_a_face_in_printers_dots_is_named_and_hidden(with_networks, cases):
    photo = cases / "photos/halftone.jpg"
    line = with_networks.document("identify", photo, "--blur", "out", "--keep", "Ben")
    (face,) = line["faces"]
    x, y, width, height = face["box"]
    assert face["name"] == "Ann"
    assert any(holds(mask["box"], (x + width / 2, y + height / 2)) for mask in line["hidden"])


def test_the_copy_of_an_hdr_photo_has_its_colours(with_networks, cases, tmp_path):
    photos = [cases / "photos/pq.avif", cases / "photos/hdr-control.jpg"]
    lines = with_networks.lines("identify", *photos, "--blur", "out", "--keep", "Ann")
    hdr, plain = (pixels(tmp_path / line["copy"]) for line in lines)
    assert np.ptp(hdr, axis=2).mean() == pytest.approx(np.ptp(plain, axis=2).mean(), rel=0.25)
    assert hdr.std() == pytest.approx(plain.std(), rel=0.25)


def test_no_doubtful_find_covers_a_kept_face(with_networks, data, tmp_path):
    """The print on his shirt is taken for a huge face."""
    video = data / "video/intel/again.mkv"
    (tmp_path / "people/Signer").mkdir(parents=True)
    ffmpeg("-i", video, "-frames:v", 1, tmp_path / "people/Signer/first.png")
    with_networks("enroll", "people")
    line = with_networks.document("identify", video, "--blur", "out", "--keep", "Signer")
    (tmp_path / "frames").mkdir()
    ffmpeg("-i", tmp_path / line["copy"], "-fps_mode", "passthrough", tmp_path / "frames/%03d.bmp")
    frames = with_networks.lines("identify", "frames")
    assert np.mean([any(face["name"] for face in one["faces"]) for one in frames]) >= 0.98
