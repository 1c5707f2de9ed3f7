"""Dates and names from where people keep them, and dates of birth."""

import json
import shutil

import pytest
from pictures import copy_people, group_photo
from PIL import Image
from serving import Served
from test_regions import exiftool


def jpeg(demo_faces, path, person=1, photo=1):
    group_photo(path, (240, 280), [(demo_faces / f"s{person}/{photo}.pgm", 20, 20, 2)])
    return path


def takeout(path, **fields):
    path.write_text(json.dumps(fields), encoding="utf-8")


def dates_in(program):
    with Served(program) as server:
        return {
            one["path"].rpartition("/")[2]: (one["taken"], one["taken_from"])
            for one in server.get("media")["media"]
        }


def names_in(program):
    with Served(program) as server:
        return {
            one["path"].rpartition("/")[2]: [face["name"] for face in one["faces"]]
            for one in server.get("media")["media"]
        }


def test_dates_as_people_keep_them(with_networks, data):
    with_networks("scan", data / "more-cases/dates")
    assert dates_in(with_networks) == {
        "exif-offset-10.avif": ("2019-07-14T18:30:05", "exif"),
        "IMG-20190714-WA0003.jpg": ("2019-07-14", "name"),
        "takeout.jpg": ("2019-07-14T16:30:05Z", "takeout"),
        "scan.jpg": ("1985-06-01T12:00:00", "sidecar"),
        "print.jpg": ("1985-06-01", "xmp"),
        "year-only.jpg": ("1962", "xmp"),
        "utc-offset.mp4": ("2019-12-31T23:30:00-08:00", "video"),
    }


def test_takeout_has_many_namings(with_networks, demo_faces, tmp_path):
    long = "a name that is so long that Google cuts it short"
    notes = {
        "a.jpg": "a.jpg.json",
        "a(1).jpg": "a.jpg(1).json",
        "b.JPG": "b.jpg.supplemental-metadata.json",
        "b(2).JPG": "b.jpg.supplemental-metadata(2).json",
        "c-edited.jpg": "c.jpg.supplemental-me.json",
        "d.jpg": "d.json",
        f"{long}.jpg": f"{long[:46]}.json",
    }
    for day, (photo, note) in enumerate(notes.items(), 1):
        jpeg(demo_faces, tmp_path / "in" / photo, photo=day)
        takeout(tmp_path / "in" / note, photoTakenTime={"timestamp": str(day * 86400)})
    with_networks("scan", "in")
    assert dates_in(with_networks) == {
        photo: (f"1970-01-0{day + 1}T00:00:00Z", "takeout") for day, photo in enumerate(notes, 1)
    }


def test_a_later_sidecar_counts_and_a_users_date_beats_it(with_networks, demo_faces, tmp_path):
    photo = jpeg(demo_faces, tmp_path / "in/a.jpg")
    exiftool("-DateTimeOriginal=2024:01:02 10:00:00", photo)
    jpeg(demo_faces, tmp_path / "in/b.jpg", photo=2)
    before = photo.read_bytes()
    with_networks("scan", "in")
    exiftool("-XMP-photoshop:DateCreated=1985:06", f"{photo}.xmp")
    with_networks("scan")
    assert dates_in(with_networks) == {"a.jpg": ("1985-06", "sidecar"), "b.jpg": (None, None)}

    with_networks("adjust", "in", "--date", "1990", "--only-undated")
    with_networks("adjust", "in/a.jpg", "--date", "1984/2/3")
    (tmp_path / "in/a.jpg.xmp").unlink()
    with_networks("scan")
    with_networks("people", "import", "facespan.db", "--gallery", "other.db")
    (tmp_path / "other.db").replace(tmp_path / "facespan.db")
    assert dates_in(with_networks) == {"a.jpg": ("1984-02-03", "user"), "b.jpg": ("1990", "user")}

    with_networks("adjust", "in", "--date", "own")
    assert dates_in(with_networks)["a.jpg"] == ("2024-01-02T10:00:00", "exif")
    assert photo.read_bytes() == before
    assert "has not been scanned" in with_networks.error("adjust", "none", "--date", "1990")
    assert "2019-07-14" in with_networks.error("adjust", "in", "--date", "6/1/1985")


@pytest.fixture
def ada(with_networks, demo_faces, tmp_path):
    """Her photos are of 2001, of 2015 and of no date, and the last is enrolled."""
    for photo, name in enumerate(["IMG_20010101.jpg", "IMG_20150601.jpg", "none.jpg"], 1):
        jpeg(demo_faces, tmp_path / "in" / name, person=2, photo=photo)
    with_networks("enroll", "--name", "Ada", "in/none.jpg")
    with_networks("scan", "in")
    return with_networks


def found(program, *options):
    return sorted(line["path"].rpartition("/")[2] for line in program.lines("find", *options))


def test_nobody_is_in_a_photo_from_before_their_birth(ada):
    def named():
        return [line["faces"][0]["name"] for line in ada.lines("identify", "in")]

    assert named() == ["Ada"] * 3
    assert ada.document("people", "born", "ada", "2010-03")["born"] == "2010-03"
    assert named() == [None, "Ada", "Ada"]
    assert found(ada, "Ada") == ["IMG_20150601.jpg", "none.jpg"]
    assert "no date: 1 photo" in ada("find", "Ada", "--from", 2000).stderr

    ada("enroll", "--name", "Ada", "in/IMG_20010101.jpg", "in/IMG_20150601.jpg")
    assert named() == ["Ada"] * 3
    (doubt,) = ada.document("people", "check")["faces"]
    assert (doubt["taken"], doubt["before_birth"]) == ("2001-01-01", True)
    (line,) = ada.lines("find", "Ada", "--from", 2015)
    assert line["faces"][0]["age_months"] == 5 * 12 + 3


def test_a_birth_follows_its_person_and_is_forgotten_with_them(ada, tmp_path):
    def born():
        return {one["name"]: one["born"] for one in ada.document("people")["people"]}

    ada("people", "born", "Ada", "1987-11-23")
    ada("people", "rename", "Ada", "Eve")
    assert born() == {"Eve": "1987-11-23"}
    ada("people", "undo")
    assert born() == {"Ada": "1987-11-23"}
    ada("people", "import", "facespan.db", "--gallery", "other.db")
    assert b"1987-11-23" in (tmp_path / "other.db").read_bytes()
    ada("forget", "Ada", "--yes")
    assert b"1987-11-23" not in (tmp_path / "facespan.db").read_bytes()


def test_names_from_picasa_and_takeout(with_networks, data, tmp_path):
    shutil.copytree(data / "more-cases/names", tmp_path / "names")
    assert with_networks.document("scan", "names")["with_names"] == 2
    with_networks("people", "import", "names")
    assert names_in(with_networks) == {"a.jpg": ["Ann"], "b.jpg": ["Ben"]}
    assert with_networks.document("people", "import", "names")["already_named"] == 2


def test_picasa_files_as_windows_saves_them(with_networks, demo_faces, tmp_path):
    jpeg(demo_faces, tmp_path / "in/trip/A b.jpg")
    (tmp_path / "in/Picasa.ini").write_bytes("\ufeff[Contacts2]\r\nB1=José 张;;\r\n".encode())
    faces = "rect64(20002000e000e000),b1;rect64(1000100),ffffffffffffffff"
    (tmp_path / "in/trip/.picasa.ini").write_bytes(f"[a B.JPG]\r\nfaces={faces}\r\n".encode())
    with_networks("scan", "in")
    with_networks("people", "import", "in")
    assert names_in(with_networks) == {"A b.jpg": ["José 张"]}


def test_a_name_with_no_box_is_placed_only_where_that_is_certain(
    with_networks, demo_faces, tmp_path
):
    def lay(name, faces, people):
        placed = [(demo_faces / f"{face}.pgm", 20 + 230 * i, 20, 2) for i, face in enumerate(faces)]
        group_photo(tmp_path / "in" / name, (700, 280), placed)
        takeout(tmp_path / f"in/{name}.json", people=[{"name": one} for one in people])

    lay("alone.jpg", ["s2/1"], ["Ada"])
    lay("pair.jpg", ["s3/1", "s2/2"], ["Ada", "Bo"])
    lay("strangers.jpg", ["s6/1", "s7/1"], ["Cy", "Di"])
    jpeg(demo_faces, tmp_path / "in/shown.jpg", person=9)
    exiftool("-XMP-iptcExt:PersonInImage=Flo", tmp_path / "in/shown.jpg")
    with_networks("scan", "in")
    (skipped,) = with_networks.document("people", "import", "in", code=3)["skipped"]
    assert "Cy and Di" in skipped["error"]
    assert names_in(with_networks) == {
        "alone.jpg": ["Ada"],
        "pair.jpg": ["Bo", "Ada"],
        "strangers.jpg": [None, None],
        "shown.jpg": ["Flo"],
    }
    with_networks("people", "undo")
    assert with_networks.document("people")["people"] == []


def test_a_label_beats_recognition(with_networks, demo_faces, tmp_path):
    copy_people(demo_faces, tmp_path / "people", {"Ada": 2, "Bo": 3}, [1, 2, 3])
    with_networks("enroll", "people")
    jpeg(demo_faces, tmp_path / "in/as-bo.png", person=2, photo=4)
    jpeg(demo_faces, tmp_path / "in/not-ada.png", person=2, photo=5)
    with_networks("scan", "in")
    with Served(with_networks) as server:
        first, second = (one["faces"][0]["id"] for one in server.get("media", folder="in")["media"])
        server.post("edits/name", faces=[first], name="Bo")
        server.post("edits/review", name="Ada", no=[second])
    Image.open(tmp_path / "in/as-bo.png").save(tmp_path / "in/same-pixels.tif")
    faces = [line["faces"][0] for line in with_networks.lines("identify", "in")]
    assert [(face["name"], "labelled" in face) for face in faces] == [
        ("Bo", True),
        (None, False),
        ("Bo", True),
    ]


def test_a_second_selfie_of_someone_else_is_warned_of(each_encoder, demo_faces):
    each_encoder("enroll", "--name", "Ada", demo_faces / "s2/1.pgm")
    (doubt,) = each_encoder.document("enroll", "--name", "Ada", demo_faces / "s10/1.pgm")[
        "doubtful"
    ]
    assert doubt["path"].endswith("s10/1.pgm")
    assert each_encoder.document("identify", demo_faces / "s2/2.pgm")["faces"][0]["name"] == "Ada"


def test_copies_count_once_as_the_largest(with_networks, data, tmp_path):
    (tmp_path / "in/chat").mkdir(parents=True)
    originals = sorted((data / "lfw/images/Colin_Powell").glob("*.jpg"))[:7]
    with_networks("enroll", "--name", "Ada", originals.pop())
    for original in originals:
        photo = Image.open(original).resize((1000, 1000), Image.LANCZOS)
        photo.save(tmp_path / "in" / original.name, quality=95)
        photo.save(tmp_path / f"in/chat/again-{original.name}", quality=60)
        photo.resize((320, 320), Image.LANCZOS).save(tmp_path / f"in/chat/small-{original.name}")
    with_networks("scan", "in")
    lines = with_networks.lines("find", "--everyone", "--copy", "out")
    assert sorted(file.name for file in (tmp_path / "out/Ada").iterdir()) == [
        original.name for original in originals
    ]
    assert {len(line["faces"][0]["lesser_copies"]) for line in lines} == {2}
    assert len(found(with_networks, "Ada", "--folder", "in/chat")) == len(originals)
