"""An output folder says only what is true now, and a user's own files in it are never touched."""

import io
import os
import re
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest
from camera_files import write_raw
from pictures import copy_people
from PIL import Image
from serving import Served
from test_event import event  # noqa: F401
from test_regions import exiftool, pixels_of, tags_of, vips
from throwers import rows_of, write_csv
from videos import read_video, shot, write_video

EVERYONE = ["find", "--everyone", "--copy", "out"]
ADAS = {"Ada/ada.jpg", "Ada/both.jpg", "Ada/ädä 写真.jpg"}
BOS = {"Bo/bo.jpg", "Bo/both.jpg"}
LONG_AGO = 1_000_000_000


@pytest.fixture
def guests(event):  # noqa: F811
    return event


def held(facespan, folder="out"):
    top = facespan.folder / folder
    return {str(file.relative_to(top)) for file in top.rglob("[!.]*") if file.is_file()}


def correct(facespan, photo, name):
    """Says that the photo's only face is someone else."""
    (facespan.folder / "fix.csv").write_text(f"path,name\n{photo},{name}\n")
    facespan("people", "import", "fix.csv", "--overwrite")


def test_a_corrected_photo_leaves_its_folder_and_a_users_own_stays(guests, tmp_path):
    guests(*EVERYONE)
    assert held(guests) == ADAS | BOS
    (tmp_path / "out/Ada/letter.txt").write_text("Dear Ada")
    correct(guests, "event/day/ada.jpg", "Bo")
    told = guests(*EVERYONE)
    assert held(guests) == (ADAS - {"Ada/ada.jpg"}) | BOS | {"Bo/ada.jpg", "Ada/letter.txt"}
    assert "Ada: 2 files" in told.stdout
    assert "out/Ada also holds 1 file" in told.stderr

    (tmp_path / "out/Bo/.DS_Store").touch()
    guests("people", "rename", "Bo", "Bob")
    guests(*EVERYONE)
    assert not (tmp_path / "out/Bo").exists()


def test_other_folders_and_people_add_to_a_folder(guests):
    guests(*EVERYONE, "--folder", "event/day")
    guests(*EVERYONE, "--folder", "event/night")
    assert held(guests) == ADAS | BOS

    for name in ("Ada", "Bo"):
        guests("find", name, "--copy", "both", "--folder", "event")
    guests("find", "Ada", "--copy", "both", "--folder", "event", "--without", "Bo")
    assert held(guests, "both") == {Path(name).name for name in ADAS | BOS}
    guests("find", "Bo", "--copy", "both", "--folder", "event", "--without", "Ada")
    assert "both.jpg" not in held(guests, "both")


@pytest.mark.parametrize("command", [EVERYONE, ["people", "export", "--copy", "out"]])
def test_the_last_copy_of_a_photo_is_named_and_not_deleted(guests, tmp_path, command):
    guests("people", "accept")
    guests(*command)
    before = held(guests)
    (tmp_path / "event/day/ada.jpg").unlink()
    guests("scan", "event")
    assert "ada.jpg: it no longer belongs" in guests(*command, code=3).stderr
    assert held(guests) == before


def test_an_original_in_the_output_folder_is_never_deleted(guests, tmp_path):
    guests("find", "Ada", "--copy", "event/day")
    correct(guests, "event/day/ada.jpg", "Bo")
    guests("find", "Ada", "--copy", "event/day")
    assert (tmp_path / "event/day/ada.jpg").exists()


@pytest.mark.parametrize(
    "command",
    [
        ["identify", "event", "--keep", "Ada", "--blur", "out"],
        ["detect", "event", "--crop", "out"],
        ["pose", "event", "--no-fingers", "--annotate", "out"],
    ],
    ids=lambda command: command[0],
)
def test_the_copy_of_a_withdrawn_photo_fails_the_run(guests, tmp_path, command):
    guests(*command)
    guests(command[0], "selfies", *command[2:])
    before = held(guests)
    of_bo = "1.png" if "--blur" in command else "Bo"  # No folder is named after a hidden person.
    assert {name.split("/")[0] for name in before} == {"day", "night", "Ada", of_bo}

    (tmp_path / "event/night").rename(tmp_path / "event/evening")
    guests(*command)
    assert held(guests) == {name.replace("night", "evening") for name in before}

    (tmp_path / "event/day/ada.jpg").unlink()
    (left,) = re.findall(r"out/day/ada\S*[^:\s]", guests(*command, code=3).stderr)
    (tmp_path / left).unlink()
    guests(*command)


def test_crops_of_faces_that_are_no_longer_found_go(guests):
    guests("detect", "event/day/both.jpg", "--crop", "out")
    guests("detect", "event/day/both.jpg", "--crop", "out", "--count", 1)
    assert held(guests) == {"both_1.png"}


def test_a_copy_that_a_user_has_retouched_is_not_replaced(guests, tmp_path):
    guests("detect", "event", "--blur", "out")
    with Image.open(copy := tmp_path / "out/day/ada.jpg") as picture:
        picture.rotate(3).save(copy, comment=picture.info["comment"])
    assert "out/day/ada.jpg was changed" in guests.error("detect", "event", "--blur", "out")


@pytest.mark.parametrize(
    "command", [EVERYONE, ["people", "export", "out"], ["detect", "event", "--blur", "out"]]
)
def test_a_folders_record_holds_only_numbers(guests, tmp_path, command):
    guests(*command)
    (record,) = (tmp_path / "out").rglob(".*")
    assert all(re.fullmatch("[0-9a-f]{1,16}", word) for word in record.read_text().split())


@pytest.mark.parametrize("command", [["people", "export"], ["people", "export", "--copy"]])
def test_an_export_outlasts_an_unplugged_disk_and_a_file_manager(guests, tmp_path, command):
    guests("people", "accept")
    guests(*command, "out")
    before = {name: (tmp_path / "out" / name).read_bytes() for name in held(guests)}
    folder = (tmp_path / "out" / min(before)).parent
    (folder / ".DS_Store").touch()
    (folder / "Thumbs.db").touch()

    (tmp_path / "event").rename(tmp_path / "unplugged")
    guests(*command, "out", code=3)
    after = [
        (tmp_path / "out" / name).read_bytes() for name in held(guests) if "Thumbs" not in name
    ]
    assert len(after) == len(before) >= 7

    (tmp_path / "unplugged").rename(tmp_path / "event")
    guests(*command, "out")
    assert {name: (tmp_path / "out" / name).read_bytes() for name in before} == before
    (folder / "mine.txt").touch()
    assert "mine.txt" in guests.error(*command, "out")


def test_exported_crops_are_no_new_photos_but_are_trained_on(guests, demo_faces, tmp_path):
    guests("people", "export", "event/crops")
    assert guests.document("scan", "event")["faces"] == 0
    assert len(guests.lines("detect", "event")) == 4
    copy_people(demo_faces, tmp_path / "event/crops", {"Cy": 6}, [1])
    assert guests.document("enroll", "event/crops", "--gallery", "new.db")["added"] == 3


@pytest.mark.parametrize(
    ("command", "has_time"),
    [
        (EVERYONE, True),
        (["find", "Ada", "--copy", "out"], True),
        (["people", "export", "--copy", "out"], True),
        (["detect", "event", "--annotate", "out"], True),
        (["detect", "event", "--blur", "out"], False),
    ],
)
def test_a_copy_keeps_its_photos_time_and_privacy(guests, tmp_path, command, has_time):
    photo = tmp_path / "event/day/ada.jpg"
    photo.chmod(0o600)
    os.utime(photo, (LONG_AGO, LONG_AGO))
    guests("people", "accept")
    guests(*command)
    (copy,) = (tmp_path / "out").rglob("ada.jpg")
    assert (copy.stat().st_mode & 0o777, copy.stat().st_mtime == LONG_AGO) == (0o600, has_time)


def positions(*files):
    tags = exiftool(
        "-a", "-ee", "-s", "-*Latitude*", "-*Longitude*", "-*Coordinates", "-Location*", *files
    )
    return [
        line for line in tags.splitlines() if re.search(r":.*(48|11)", line) and "==" not in line
    ]


def test_what_is_given_away_does_not_say_where_it_was_taken(with_networks, demo_faces, tmp_path):
    photos = tmp_path / "photos"
    photos.mkdir()
    for number, kind in enumerate(["jpg", "png", "tif", "webp"], 1):
        Image.open(demo_faces / f"s2/{number}.pgm").convert("RGB").save(photos / f"a.{kind}")
    vips("copy", demo_faces / "s2/5.pgm", photos / "a.avif")
    write_raw(photos / "b.dng", Image.open(demo_faces / "s2/6.pgm").convert("RGB"))
    place = [
        "-GPSLatitude=48.137",
        "-GPSLatitudeRef=N",
        "-GPSLongitude=11.575",
        "-GPSLongitudeRef=E",
    ]
    exiftool(*place, "-XMP:GPSLatitude=48.137", "-XMP:GPSLongitude=11.575", "-Artist=Cy", photos)
    for number, name in enumerate(["c.mp4", "d.mov", "e.mkv"], 7):
        frames = shot(0.5, (demo_faces / f"s2/{number}.pgm", 50, 70))
        write_video(photos / name, frames, "-metadata", "location=+48.1370+011.5750/")
    exiftool("-Keys:GPSCoordinates=48.137 11.575", photos / "d.mov")
    with (photos / "a.jpg").open("ab") as motion_photo:
        motion_photo.write((photos / "d.mov").read_bytes())
    originals = sorted(photos.iterdir())
    assert all(positions(file) for file in originals)

    with_networks("scan", "photos")
    with_networks("enroll", "--name", "Ada", demo_faces / "s2/10.pgm")
    with_networks(*EVERYONE, "--keep-location")
    copies = [tmp_path / "out/Ada" / file.name for file in originals]
    assert [copy.read_bytes() for copy in copies] == [file.read_bytes() for file in originals]

    with_networks(*EVERYONE)
    assert positions(*copies) == []
    assert b"+48.137" not in (tmp_path / "out/Ada/a.jpg").read_bytes()
    for file, copy in zip(originals, copies, strict=True):
        if file.stem == "a":
            assert np.array_equal(pixels_of(copy, tmp_path), pixels_of(file, tmp_path))
            assert tags_of(copy)[copy.name]["EXIF:Artist"] == "Cy"
        elif file.stem != "b":
            assert np.array_equal(read_video(copy), read_video(file))
    with Served(with_networks) as server:
        for asked, files in ((0, copies), (1, originals)):
            archive = zipfile.ZipFile(
                io.BytesIO(server.get("zip", name="Ada", keep_location=asked))
            )
            assert all(archive.read(file.name) == file.read_bytes() for file in files)


def test_a_copy_with_names_states_its_own_length(with_networks, demo_faces, tmp_path):
    photo = Image.open(demo_faces / "s2/1.pgm")
    photo.save(tmp_path / "a.jpg", "MPO", save_all=True, append_images=[photo.resize((9, 7))])
    with_networks("enroll", "--name", "Ada", "a.jpg")
    with_networks("people", "export", "--copy", "out")
    with Image.open(tmp_path / "out/a.jpg") as copy:
        first, second = (one["Size"] for one in copy.mpinfo[0xB002])
    assert first + second == (tmp_path / "out/a.jpg").stat().st_size


def test_a_deleted_throw_stays_out_of_a_copied_folder(facespan, tmp_path):
    for name, elbow in (("a", 120), ("b", 130)):
        write_csv(tmp_path / f"{name}.csv", rows_of(elbow=elbow))
    facespan("throws", "a.csv", "b.csv", "--save", "saved")
    sheet = shutil.copytree(tmp_path / "saved", tmp_path / "copy") / "outcomes.csv"
    sheet.write_text("".join(sheet.read_text().splitlines(keepends=True)[:-1]))
    os.utime(sheet, (LONG_AGO, LONG_AGO))
    assert len(facespan.document("throws", "a.csv", "b.csv", "--save", "copy")["throws"]) == 1


def at_once(facespan, commands):
    processes = [facespan.start(*command) for command in commands]
    outputs = [process.communicate(timeout=50) for process in processes]
    assert [process.returncode for process in processes] == [0] * len(commands), outputs


def test_keys_that_are_made_at_once_are_all_saved(facespan, tmp_path):
    at_once(facespan, [["serve", "key", "identify", "--keys", "keys.toml"]] * 12)
    assert (tmp_path / "keys.toml").read_text().count("[[key]]") == 12


def test_throws_that_are_saved_at_once_are_all_listed(facespan, tmp_path):
    for number in range(6):
        write_csv(tmp_path / f"{number}.csv", rows_of(elbow=110 + number))
    at_once(facespan, [["throws", f"{number}.csv", "--save", "saved"] for number in range(6)])
    assert len(facespan.document("throws", "saved/outcomes.csv")["throws"]) == 6


def test_galleries_can_be_imported_into_each_other_at_once(with_networks, demo_faces):
    for name, people in (("a", range(1, 9)), ("b", range(9, 17))):
        with_networks("scan", *(demo_faces / f"s{one}" for one in people), "--gallery", name)
    both_ways = [["people", "import", other, "--gallery", own] for own, other in ("ab", "ba")]
    at_once(with_networks, both_ways * 3)
