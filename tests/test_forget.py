"""Forgetting erases its person, nobody else, and for good."""

import io
import os
import pty
import re
import shutil
import subprocess

import numpy as np
import pytest
from pictures import copy_people, face_at, group_photo
from PIL import Image, ImageFilter, ImageOps
from serving import Served
from test_collections import short
from test_gallery import counts, query
from test_labels import ADA, BO, CHANGES, faces_in, label, labelled, pair  # noqa: F401
from test_merging import change
from test_regions import exiftool
from videos import shot, write_video


@pytest.fixture
def look_alike(with_networks, demo_faces, tmp_path):
    """Ada, some of whose photos are too blurred to be sure of, and someone else."""
    copy_people(demo_faces, tmp_path / "photos", {"a": 2, "b": 3}, [1, 2])
    for tenths in range(16, 36, 2):
        photo = Image.open(demo_faces / "s2/7.pgm").filter(ImageFilter.GaussianBlur(tenths / 10))
        ImageOps.expand(photo, 30).save(tmp_path / f"photos/a/blur{tenths}.png")
    with_networks("scan", "photos")
    with_networks("enroll", "--name", "Ada", "photos/a/1.pgm")
    return with_networks


def stored_paths(facespan):
    sql = "SELECT path FROM faces JOIN files USING (media)"
    return {short(path) for (path,) in query(facespan.folder / "facespan.db", sql)}


def test_look_alikes_are_shown_and_left_until_they_are_confirmed(look_alike, tmp_path):
    assert "photos/a/blur" in look_alike.error("forget", "Ada", "--sheet", "maybe.png")
    assert Image.open(tmp_path / "maybe.png").width >= 112
    assert counts(look_alike) == {"Ada": 1}

    left = look_alike.document("forget", "Ada", "--yes")["look_alikes"]
    paths = {short(face["path"]) for face in left}
    assert paths | {"b/1.pgm", "b/2.pgm"} <= stored_paths(look_alike)
    assert "a/2.pgm" not in stored_paths(look_alike)

    confirmed = [word for face in left for word in ("--face", face["id"])]
    assert look_alike.document("forget", *confirmed, "--yes")["unnamed_faces"] == len(left)
    look_alike("scan", "photos", "--min-size", 1)
    assert not paths & stored_paths(look_alike)


@pytest.mark.parametrize(
    ("answers", "person_stays", "look_alikes_stay"),
    [("all\ny\n", False, False), ("\ny\n", False, True), ("all\nn\n", True, True)],
)
def test_a_terminal_is_asked_about_look_alikes(look_alike, answers, person_stays, look_alikes_stay):
    keyboard, terminal = pty.openpty()
    os.write(keyboard, answers.encode())
    done = subprocess.run(
        [look_alike.program, "forget", "Ada"],
        cwd=look_alike.folder,
        env=look_alike.environment,
        stdin=terminal,
        capture_output=True,
        text=True,
    )
    os.close(keyboard)
    os.close(terminal)
    assert "look-alikes.png" in done.stderr
    listed = set(re.findall(r"a/blur\d+.png", done.stderr))
    assert {path in stored_paths(look_alike) for path in listed} == {look_alikes_stay}
    assert bool(counts(look_alike)) == person_stays


def test_a_face_with_another_name_is_not_erased(look_alike):
    look_alike("enroll", "--name", "Bo", "photos/b/1.pgm")
    face = look_alike.lines("find", "Bo")[0]["faces"][0]["id"]
    assert "is Bo" in look_alike.error("forget", "Ada", "--face", face, "--yes")
    assert counts(look_alike) == {"Ada": 1, "Bo": 1}


def test_forgetting_children_takes_no_other_child(with_networks, data, tmp_path):
    photos = [photo for photo in data.glob("groups/fgnet/*/*") if int(photo.stem[4:6]) <= 5]
    with_networks("scan", *photos)
    youngest = {photo.parent.name: photo for photo in sorted(photos, reverse=True)}
    for child, photo in list(youngest.items())[::4]:
        with_networks("enroll", "--name", "Child", photo)
        before = stored_paths(with_networks)
        with_networks("forget", "Child", "--yes")
        assert {path.split("/")[0] for path in before - stored_paths(with_networks)} == {child}


@pytest.mark.parametrize("change", CHANGES)
def test_a_forgotten_face_follows_its_photo_and_spares_a_neighbour(labelled, pair, change):  # noqa: F811
    labelled("forget", "Ada", "--yes")
    make, place = CHANGES[change]
    make(pair, pair)
    labelled("scan", "photos")
    (face,) = faces_in(labelled, pair)
    assert face_at([face], place(*BO))["name"] == "Bo"


def test_someone_else_in_a_forgotten_place_is_stored(labelled, pair, demo_faces):  # noqa: F811
    labelled("forget", "Ada", "--yes")
    faces = [(demo_faces / "s8/9.pgm", 10, 20, 1), (demo_faces / "s3/9.pgm", 170, 40, 1)]
    group_photo(pair, (300, 180), faces)
    labelled("scan", "photos")
    stored = faces_in(labelled, pair)
    assert [face_at(stored, point)["name"] for point in (ADA, BO)] == [None, "Bo"]


def test_a_face_that_was_wrongly_erased_is_added_again(labelled, pair):  # noqa: F811
    labelled("forget", "Ada", "--yes")
    labelled("enroll", "--name", "Ada", "photos/other.pgm")
    (labelled.folder / "again.csv").write_text(
        f"path,name,x,y,width,height\n{pair},Eve,15,35,80,95\n"
    )
    labelled("people", "import", "again.csv", "--overwrite")
    make, place = CHANGES["mirrored"]
    make(pair, pair)
    labelled("scan", "photos")
    assert face_at(faces_in(labelled, pair), place(*ADA))["name"] == "Eve"


def test_a_path_goes_only_if_its_photo_holds_nobody_else(with_networks, demo_faces, tmp_path):
    copy_people(demo_faces, tmp_path / "photos", {"2019 May": 3, "Mayfair": 6}, [1])
    shutil.copyfile(demo_faces / "s2/1.pgm", tmp_path / "photos/may2019.pgm")
    shutil.copyfile(demo_faces / "s2/2.pgm", tmp_path / "photos/WithMayAtHome.pgm")
    with_networks("scan", "photos")
    with_networks("enroll", "--name", "May", "photos/may2019.pgm", "photos/WithMayAtHome.pgm")
    report = with_networks.document("forget", "May", "--yes")
    assert [short(path) for path in report["paths_to_rename"]] == ["2019 May/1.pgm"]
    paths = query(tmp_path / "facespan.db", "SELECT path FROM files")
    assert {short(path) for (path,) in paths} == {"2019 May/1.pgm", "Mayfair/1.pgm"}


def test_forgetting_a_misfiled_person_leaves_the_folder_and_stays(
    with_networks, demo_faces, tmp_path
):
    people = copy_people(demo_faces, tmp_path / "people", {"tony": 2}, [1, 2])
    shutil.copyfile(demo_faces / "s6/1.pgm", people / "tony/x.pgm")
    with_networks("enroll", "people")
    (tmp_path / "fix.csv").write_text("path,name\npeople/tony/x.pgm,Laura\n")
    with_networks("people", "import", "fix.csv", "--overwrite")
    with_networks("people", "rename", "tony", "Tony Blair")
    assert with_networks.document("forget", "Laura", "--yes")["paths_to_rename"] == []
    assert with_networks.document("enroll", "people")["added"] == 0
    assert counts(with_networks) == {"Tony Blair": 2}
    assert with_networks.document("people", "undo")["edit"] == "rename"


def test_a_second_face_in_a_photo_and_a_second_name_hide_no_look_alike(
    with_networks, demo_faces, tmp_path
):
    twice = [(demo_faces / "s2/7.pgm", x, 20, 1) for x in (10, 170)]
    group_photo(tmp_path / "photos/mirror.png", (300, 180), twice)
    with_networks("scan", "photos")
    with_networks("enroll", "--name", "Ada", demo_faces / "s2/1.pgm")
    with_networks("enroll", "--name", "Ada L", demo_faces / "s2/2.pgm")
    report = with_networks.document("forget", "Ada", "--yes")
    assert report["unnamed_faces"] + len(report["look_alikes"]) == 2


def test_a_forgotten_face_follows_its_video_and_not_its_path(with_networks, demo_faces, tmp_path):
    def film(person, *options):
        frames = shot(1, (demo_faces / f"s{person}/1.pgm", 50, 70))
        write_video(tmp_path / "clip.mp4", frames, *options)
        return with_networks.document("scan", "clip.mp4")["faces"]

    assert film(2) == 1
    with_networks("enroll", "--name", "Ada", demo_faces / "s2/1.pgm")
    with_networks("forget", "Ada", "--yes")
    assert film(2, "-vf", "scale=640:480") == 0
    assert film(3) == 1


def is_in(file, text):
    return text.encode() in file.read_bytes()


@pytest.mark.parametrize("route", ["forget", "scan", "migration"])
def test_a_forgotten_face_leaves_its_neighbours_picture(with_networks, demo_faces, tmp_path, route):
    faces = [(demo_faces / "s3/1.pgm", 40, 20, 3), (demo_faces / "s2/1.pgm", 283, 150, 0.6)]
    group_photo(tmp_path / "photos/a.png", (420, 400), faces)
    with_networks("scan", "photos")
    gallery = tmp_path / "facespan.db"
    (_, *bo), (ada, *box) = query(gallery, "SELECT id, x, y, width, height FROM faces ORDER BY x")

    def brightness_at_ada():
        ((jpeg,),) = query(gallery, f"SELECT jpeg FROM pictures WHERE face != {ada}")
        side = 1.35 * max(bo[2:])
        corner = np.add(bo[:2], np.divide(bo[2:], 2)) - side / 2
        x, y = ((np.add(box[:2], np.divide(box[2:], 2)) - corner) * 112 / side).astype(int)
        return np.asarray(Image.open(io.BytesIO(jpeg)).convert("L"))[
            y - 4 : y + 4, x - 4 : x + 2
        ].max()

    assert brightness_at_ada() > 100
    if route == "migration":
        change(
            gallery,
            "INSERT INTO erased SELECT media, x, y, width, height, NULL, NULL, NULL"
            f" FROM faces WHERE id = {ada}",
        )
        as_format_3(gallery)
        with_networks("people")
    else:
        with_networks("forget", "--face", ada, "--yes")
    if route == "scan":
        with_networks("scan", "photos", "--min-size", 1)
    assert brightness_at_ada() < 20


def as_format_3(gallery):
    for sql in [
        "DROP TRIGGER date_changed",
        *(
            f"ALTER TABLE media DROP COLUMN {name}"
            for name in ("taken_from", "date", "date_from", "turns")
        ),
        *(
            f"DROP INDEX {name}"
            for name in (
                "faces_by_version",
                "faces_by_place",
                "media_by_version",
                "media_by_coded_key",
            )
        ),
        *(f"ALTER TABLE {table} DROP COLUMN version" for table in ("faces", "media")),
        "ALTER TABLE media DROP COLUMN coded_key",
        *(f"DROP TABLE {name}" for name in ("excluded_folders", "outputs", "consents", "births")),
        *(f"DROP TABLE {name}" for name in ("visit_pictures", "visits")),
        "CREATE INDEX faces_unmeasured ON faces (media) WHERE sharpness IS NULL",
        "ALTER TABLE faces DROP COLUMN confirmed",
        "ALTER TABLE former_labels DROP COLUMN confirmed",
        "PRAGMA user_version = 3",
    ]:
        change(gallery, sql)


@pytest.fixture
def two_galleries(with_networks, demo_faces, tmp_path):
    """Both have Adalind and Bo."""
    with_networks(
        "enroll", copy_people(demo_faces, tmp_path / "people", {"Adalind": 2, "Bo": 3}, [1, 2, 3])
    )
    with_networks("people", "rename", "Adalind", "Adalind Quist")
    with_networks("people", "import", "facespan.db", "--gallery", "laptop.db")
    return with_networks


@pytest.mark.parametrize("forgetful", ["facespan.db", "small.db"])
def test_a_merge_forgets_in_resized_copies(two_galleries, demo_faces, tmp_path, forgetful):
    for photo in (tmp_path / "people").glob("*/*"):
        (folder := tmp_path / "small" / photo.parent.name).mkdir(parents=True, exist_ok=True)
        Image.open(photo).resize((138, 168)).save(folder / f"{photo.stem}.jpg", quality=85)
    two_galleries("enroll", "small", "--gallery", "small.db")
    two_galleries("people", "rename", "Adalind", "Adalind Quist", "--gallery", "small.db")
    two_galleries("forget", "Adalind Quist", "--yes", "--gallery", forgetful)
    if forgetful == "small.db":
        two_galleries("people", "import", "small.db", "--overwrite")
    else:
        two_galleries("people", "import", "small.db", code=3)
    assert counts(two_galleries) == {"Bo": 6}
    assert not is_in(tmp_path / "facespan.db", "dalind")


def test_a_merge_that_erases_a_person_says_so_and_forgets_them(two_galleries, tmp_path):
    two_galleries("people", "export", "--xmp")
    two_galleries("forget", "Adalind Quist", "--yes", "--gallery", "laptop.db")
    assert is_in(tmp_path / "facespan.db", "dalind")
    merged = two_galleries.document("people", "import", "laptop.db", "--overwrite")
    assert merged["forgotten"] == [{"name": "Adalind Quist", "faces": 3, "faces_left": 0}]
    assert not is_in(tmp_path / "facespan.db", "dalind")


def test_a_merge_says_who_has_faces_left(two_galleries, demo_faces):
    two_galleries("enroll", "--name", "Adalind Quist", demo_faces / "s2/4.pgm")
    two_galleries("forget", "Adalind Quist", "--yes", "--gallery", "laptop.db")
    told = two_galleries("people", "import", "laptop.db", "--overwrite").stdout
    assert "facespan forget 'Adalind Quist'" in told
    assert counts(two_galleries) == {"Adalind Quist": 1, "Bo": 3}


def test_a_merge_restores_no_dropped_path(two_galleries, tmp_path):
    two_galleries("forget", "Adalind Quist", "--yes")
    two_galleries("people", "import", "laptop.db", code=3)
    assert not is_in(tmp_path / "facespan.db", "dalind")


def test_a_name_that_has_lost_its_faces_can_be_forgotten(two_galleries, tmp_path):
    assert "nobody named" in two_galleries.error(
        "forget", "Adalind", "--yes"
    )  # She has a new name.
    change(tmp_path / "facespan.db", "DELETE FROM faces WHERE name != 'Bo'")
    two_galleries("forget", "Adalind Quist", "--yes")
    assert not is_in(tmp_path / "facespan.db", "dalind Quist")


def test_paths_are_found_in_any_spelling(with_networks, demo_faces, tmp_path):
    folders = [
        "José Müller\u2019s party",
        "Geburtstag\u2013José Müller",
        "Jose Muller",
        "张伟的生日",
        "Josef",
    ]
    copy_people(
        demo_faces, tmp_path / "photos", dict(zip(folders, range(10, 15), strict=True)), [1]
    )
    with_networks("scan", "photos")
    listed = []
    for number, name in enumerate(["José Müller", "张伟"], 2):
        with_networks("enroll", "--name", name, demo_faces / f"s{number}/1.pgm")
        listed += with_networks.document("forget", name, "--yes")["paths_to_rename"]
    assert {short(path).split("/")[0] for path in listed} == set(folders[:-1])


def test_forgetting_cleans_our_sidecars_and_lists_what_it_leaves(two_galleries, tmp_path):
    two_galleries("people", "export", "--xmp")
    own = sorted(tmp_path.glob("people/Adalind/*.xmp"))
    theirs = own.pop()
    change(tmp_path / "facespan.db", f"DELETE FROM outputs WHERE path = '{theirs}'")
    theirs.unlink()
    exiftool("-XMP:Subject=Adalind Quist", theirs)
    two_galleries("people", "export", "crops")
    two_galleries("find", "Adalind Quist", "--copy", "Adalind")
    two_galleries("identify", "people", "--annotate", "drawn")
    two_galleries("find", "Bo", "--copy", "only Bo")
    assert "crops" in two_galleries.error("forget", "Adalind Quist")

    report = two_galleries.document("forget", "Adalind Quist", "--yes")
    assert (report["sidecars_cleaned"], report["sidecars_left"]) == (
        list(map(str, own)),
        [str(theirs)],
    )
    assert report["outputs_left"] == [
        str(tmp_path / name) for name in ("Adalind", "crops", "drawn")
    ]
    assert [is_in(file, "dalind") for file in [*own, theirs, tmp_path / "facespan.db"]] == [
        False,
        False,
        True,
        False,
    ]
    assert is_in(tmp_path / "people/Bo/1.pgm.xmp", "Bo")


def test_undoing_an_enrolment_leaves_no_face(with_networks, demo_faces, tmp_path):
    with Served(with_networks) as server:
        server.upload("enroll", name="Adalind", photo=demo_faces / "s2/1.pgm")
        server.post("undo")
        for table in ("faces", "pictures", "embeddings", "media"):
            assert query(tmp_path / "facespan.db", f"SELECT * FROM {table}") == []
        assert not is_in(tmp_path / "facespan.db", "dalind")
        server.post("redo")
        assert server.counts() == {"Adalind": 1}
