"""One person has one name, however it is typed, and a name that was taken back stays away."""

import csv
import os
import re
import shutil
from xml.etree import ElementTree

import numpy as np
import pytest
from pictures import copy_people, group_photo
from serving import Served
from test_collections import SIDECAR
from test_gallery import counts, query

ALIKE = ["Ada King", "Ada  King", "Ada\u2009King", "Ada \u200bKing", "Ada King\u200d"]
LATIN_1 = [os.fsdecode(name.encode("latin-1")) for name in ("René", "Renè")]
REGIONS = "{http://www.metadataworkinggroup.com/schemas/regions/}"


def write_table(path, rows, header=("path", "name")):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *rows])


def foreign_sidecar(name):
    """Another program's, with that name on the face of a portrait."""
    text = SIDECAR.format(x=0.5, y=0.55).replace('"0.4"', '"0.8"').replace('"0.25"', '"0.7"')
    return text.replace("Ada &amp; Co", name)


def names_in(sidecar):
    tree = ElementTree.parse(sidecar)
    names = [node.text for node in tree.iter(REGIONS + "Name")]
    return {*names, *(node.get(REGIONS + "Name") for node in tree.iter())} - {None, "Rex"}


def classes_of(facespan, *arguments):
    return [one["name"] for one in facespan.document("inspect", *arguments)["classes"]]


@pytest.fixture
def scanned(with_networks, demo_faces, tmp_path):
    """Five portraits of one person in photos/a, and one of Bo, who is named."""
    copy_people(demo_faces, tmp_path / "photos", {"a": 2}, range(1, 6))
    copy_people(demo_faces, tmp_path / "photos", {"b": 3}, [1])
    with_networks("scan", "photos")
    give_name(with_networks, "photos/b/1.pgm", "Bo")
    return with_networks


def give_name(facespan, photo, name):
    write_table(facespan.folder / "one.csv", [(photo, name)])
    facespan("people", "import", "one.csv")


def face_named(facespan, name):
    ((face,),) = query(
        facespan.folder / "facespan.db", f"SELECT id FROM faces WHERE name = '{name}'"
    )
    return face


def test_folders_that_look_alike_are_one_person(with_networks, demo_faces, tmp_path):
    for photo, name in enumerate(ALIKE, 1):
        copy_people(demo_faces, tmp_path / "people", {name: 2}, [photo])
    with_networks("enroll", "people")
    assert counts(with_networks) == {"Ada King": 5}
    assert classes_of(with_networks, "people") == ["Ada King"]


def test_names_that_look_alike_are_one_person_however_they_come(scanned, tmp_path):
    give_name(scanned, "photos/a/1.pgm", ALIKE[1])
    scanned("enroll", "--name", ALIKE[2], "photos/a/2.pgm")
    (tmp_path / "photos/a/3.xmp").write_text(foreign_sidecar(ALIKE[3]), encoding="utf-8")
    scanned("people", "import", "photos/a/3.pgm")
    with Served(scanned) as served:
        served.upload("enroll", name=ALIKE[4], photo=tmp_path / "photos/a/4.pgm")
    assert counts(scanned) == {"Ada King": 4, "Bo": 1}


def test_labels_that_look_alike_are_one_class(facespan, tmp_path):
    write_table(tmp_path / "t.csv", enumerate(ALIKE), ("size", "label"))
    np.savez(tmp_path / "t.npz", X=np.arange(15.0).reshape(5, 3), y=ALIKE)
    assert classes_of(facespan, "t.csv") == classes_of(facespan, "t.npz") == ["Ada King"]


def test_a_name_that_cannot_be_seen_is_no_name(scanned):
    assert "cannot be empty" in scanned.error("people", "rename", "Bo", "\u200b\u200d")


def test_names_in_a_legacy_encoding_are_refused(scanned, demo_faces, tmp_path):
    copy_people(demo_faces, tmp_path / "people", dict(zip(LATIN_1, [6, 7], strict=True)), [1])
    (tmp_path / "flat").mkdir()
    shutil.copyfile(demo_faces / "s6/1.pgm", tmp_path / f"flat/{LATIN_1[0]}.pgm")
    for command in [
        ("enroll", "people"),
        ("enroll", "flat"),
        ("inspect", "people"),
        ("enroll", "--name", LATIN_1[0], "photos/a/1.pgm"),
        ("people", "rename", "Bo", LATIN_1[0]),
    ]:
        assert re.search(r"'Ren\\xe[89]' is not UTF-8", scanned.error(*command))

    (tmp_path / "photos/a/1.xmp").write_text(foreign_sidecar("René"), encoding="latin-1")
    assert "is not UTF-8" in scanned("people", "import", "photos/a", code=3).stderr
    assert counts(scanned) == {"Bo": 1}


def test_a_path_in_a_legacy_encoding_comes_back_from_a_table(with_networks, demo_faces, tmp_path):
    photos = [tmp_path / f"{name} 100%.pgm" for name in LATIN_1]
    for photo, number, name in zip(photos, [2, 3], ["Ada", "Bo"], strict=True):
        shutil.copyfile(demo_faces / f"s{number}/1.pgm", photo)
        with_networks("enroll", "--name", name, photo)
    with_networks("people", "export", "labels.csv")
    with (tmp_path / "labels.csv").open(encoding="utf-8") as file:
        rows = [(row["path"], row["name"]) for row in csv.DictReader(file)]
    assert rows == [(photos[0].as_uri(), "Ada"), (photos[1].as_uri(), "Bo")]

    write_table(tmp_path / "no hashes.csv", rows)
    for table in ["labels.csv", "no hashes.csv"]:
        (tmp_path / "facespan.db").unlink()
        with_networks("scan", *photos)
        with_networks("people", "import", table)
        assert counts(with_networks) == {"Ada": 1, "Bo": 1}


def edit_in_the_app(facespan, *edits):
    with Served(facespan) as served:
        for route, body in edits:
            served.post(route, **body)


def refuse_then_rename(facespan):
    face = face_named(facespan, "Ada")
    give_name(facespan, "photos/a/2.pgm", "Ada")
    edit_in_the_app(facespan, ("edits/review", {"name": "Ada", "no": [face]}))
    facespan("people", "rename", "Ada", "Eve")


def on_her_face(route):
    return lambda facespan: edit_in_the_app(
        facespan, (route, {"faces": [face_named(facespan, "Ada")]})
    )


WITHDRAWALS = {
    "renamed": (lambda facespan: facespan("people", "rename", "Ada", "Eve"), {"Eve"}),
    "merged": (lambda facespan: facespan("people", "merge", "Ada", "Bo"), {"Bo"}),
    "forgotten": (lambda facespan: facespan("forget", "Ada", "--yes"), set()),
    "refused": (refuse_then_rename, set()),
    "taken off": (on_her_face("edits/group"), set()),
    "no face": (on_her_face("edits/remove"), set()),
    "undone": (lambda facespan: facespan("people", "undo"), set()),
}


@pytest.mark.parametrize(
    ("how", "writer"),
    [(how, "gallery") for how in WITHDRAWALS] + [("forgotten", "other"), ("refused", "other")],
)
def test_a_withdrawn_name_leaves_its_sidecar(scanned, tmp_path, how, writer):
    withdraw, left = WITHDRAWALS[how]
    sidecar = tmp_path / "photos/a/1.pgm.xmp"
    give_name(scanned, "photos/a/1.pgm", "Ada")
    scanned("people", "export", "--xmp")
    if writer == "other":
        sidecar.write_text(foreign_sidecar("Ada"))
    assert names_in(sidecar) == {"Ada"}

    withdraw(scanned)
    scanned("people", "export", "--xmp")

    assert names_in(sidecar) == left
    scanned("people", "import", "photos")
    assert "Ada" not in counts(scanned)


def test_names_that_the_gallery_never_had_stay_in_sidecars(scanned, tmp_path):
    folder = tmp_path / "photos/a"
    give_name(scanned, "photos/a/1.pgm", "Ada")
    scanned("people", "export", "--xmp")
    scanned("people", "undo")
    changed = folder / "1.pgm.xmp"
    changed.write_text(changed.read_text().replace('"Ada"', '"Eve"'))
    (folder / "2.xmp").write_text(foreign_sidecar("Cy"))
    (folder / "3.xmp").write_text("my notes")
    before = {path: path.read_bytes() for path in folder.glob("*.xmp")}

    scanned("people", "export", "--xmp")

    assert {path: path.read_bytes() for path in folder.glob("*.xmp")} == before


def test_a_new_gallery_leaves_the_names_of_the_one_before(scanned, tmp_path):
    scanned("people", "export", "--xmp")
    (tmp_path / "facespan.db").unlink()
    scanned("scan", "photos")
    give_name(scanned, "photos/a/1.pgm", "Ada")
    scanned("people", "export", "--xmp")
    assert names_in(tmp_path / "photos/b/1.pgm.xmp") == {"Bo"}


def test_a_sidecar_that_two_photos_share_keeps_its_name(scanned, demo_faces, tmp_path):
    (tmp_path / "photos/b/1.xmp").write_text(foreign_sidecar("Bo"))
    group_photo(tmp_path / "photos/b/1.png", (200, 200), [(demo_faces / "s3/1.pgm", 9, 9, 1)])
    scanned("scan", "photos")
    scanned("people", "export", "--xmp")
    assert names_in(tmp_path / "photos/b/1.xmp") == {"Bo"}


@pytest.mark.parametrize("labels", ["labels.csv", "photos/a"])
def test_an_import_adds_a_forgotten_face_only_when_told_to(scanned, tmp_path, labels):
    give_name(scanned, "photos/a/1.pgm", "Ada")
    scanned("people", "export", "--xmp")
    scanned("people", "export", "labels.csv")
    backup = (sidecar := tmp_path / "photos/a/1.pgm.xmp").read_bytes()
    scanned("forget", "Ada", "--yes")
    sidecar.write_bytes(backup)

    assert "was forgotten" in scanned("people", "import", labels, code=3).stderr
    assert counts(scanned) == {"Bo": 1}

    assert scanned.document("people", "import", labels, "--overwrite")["drawn"] == 1
    assert scanned.document("people", "import", labels)["named"] == 0
    assert counts(scanned) == {"Ada": 1, "Bo": 1}


def test_a_forgotten_name_does_not_pass_to_the_face_that_is_left(scanned, demo_faces, tmp_path):
    pair = [(demo_faces / "s6/1.pgm", 10, 10, 1), (demo_faces / "s7/1.pgm", 190, 70, 1)]
    group_photo(tmp_path / "pair.png", (300, 200), pair)
    scanned("scan", "pair.png")
    header = ("path", "name", "x", "y", "width", "height")
    write_table(tmp_path / "box.csv", [("pair.png", "Cy", 15, 20, 80, 95)], header)
    scanned("people", "import", "box.csv")
    scanned("forget", "Cy", "--yes")

    write_table(tmp_path / "plain.csv", [("pair.png", "Cy")])
    assert "needs a box" in scanned("people", "import", "plain.csv", code=3).stderr
    assert counts(scanned) == {"Bo": 1}
