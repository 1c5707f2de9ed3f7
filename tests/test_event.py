"""From a pile of photos to each person's photos."""

import io
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest
from pictures import copy_people, group_photo, pixels
from PIL import Image, ImageFilter
from PIL.PngImagePlugin import PngInfo
from serving import Served
from videos import read_video, shot, write_video

ADA, BO, STRANGER = 2, 3, 35

# Each photo: when it was taken, and who is in it.
EVENT = {
    "day/ada.jpg": ("2019:07:14 23:59:00", [ADA]),
    "day/both.jpg": ("2019:08:01 10:00:00", [ADA, BO]),
    "night/bo.jpg": ("2020:01:01 00:00:00", [BO, STRANGER]),
    "night/ädä 写真.jpg": (None, [STRANGER, ADA]),
}


def lay_event(demo_faces, folder):
    for number, (name, (taken, people)) in enumerate(EVENT.items(), 2):
        faces = [
            (demo_faces / f"s{who}/{number}.pgm", 30 + 170 * at, 40, 1)
            for at, who in enumerate(people)
        ]
        group_photo(folder / "event" / name, (340, 200), faces)
        exif = Image.Exif()
        if taken:
            exif.get_ifd(0x8769)[0x9003] = taken
        Image.open(folder / "event" / name).save(folder / "event" / name, exif=exif, quality=95)
    copy_people(demo_faces, folder / "selfies", {"Ada": ADA, "Bo": BO}, [1])


@pytest.fixture
def event(with_networks, demo_faces, tmp_path):
    lay_event(demo_faces, tmp_path)
    with_networks("enroll", "selfies")
    with_networks("scan", "event")
    return with_networks


def found(facespan, *arguments):
    return {Path(line["path"]).stem for line in facespan.lines("find", *arguments)}


def counts(facespan):
    return {one["name"]: one["faces"] for one in facespan.document("people")["people"]}


def test_finding_by_people_dates_and_folders(event):
    assert found(event, "Ada", "--with", "bo") == {"both"}
    assert found(event, "Ada", "--without", "Bo") == {"1", "ada", "ädä 写真"}
    assert found(event, "Ada", "--to", "2019-07-14") == {"ada"}
    assert found(event, "Bo", "--from", "2019-08", "--to", "2019") == {"both"}
    assert found(event, "Bo", "--folder", "event/night/") == {"bo"}
    assert "did you mean" in event.error("find", "Ada", "--with", "Boo")
    assert "2019-07-14" in event.error("find", "Ada", "--from", "2019-02-30")
    assert "comes after" in event.error("find", "Ada", "--from", "2020", "--to", "2019-12")
    assert "has been scanned" in event.error("find", "Ada", "--folder", "event/ni")
    with Served(event) as server:

        def listed(**filters):
            return [Path(one["path"]).stem for one in server.get("media", **filters)["media"]]

        assert listed(**{"with": "Ada\nBo"}) == ["both"]
        assert listed(folder="event", newest_first=1) == ["bo", "both", "ada", "ädä 写真"]


def test_everyone_gets_a_folder_or_a_zip_without_their_selfie(event, tmp_path):
    event("people", "rename", "Bo", "../B/o")
    for _ in range(2):
        lines = event.lines("find", "--everyone", "--copy", "out")
    folders = {
        one.name: sorted(file.name for file in one.iterdir())
        for one in (tmp_path / "out").glob("[!.]*")
    }
    assert folders == {
        "Ada": ["ada.jpg", "both.jpg", "ädä 写真.jpg"],
        "_._B_o": ["bo.jpg", "both.jpg"],
    }
    assert sorted(line["person"] for line in lines) == ["../B/o"] * 2 + ["Ada"] * 3
    assert "--everyone" in event.error("find")
    with Served(event) as server:
        archive = zipfile.ZipFile(io.BytesIO(server.get("zip", name="ada")))
    assert sorted(archive.namelist()) == folders["Ada"]
    assert archive.read("both.jpg") == (tmp_path / "event/day/both.jpg").read_bytes()


def test_the_sure_suggestions_are_one_edit(event):
    assert event.document("people", "accept", "bo")["faces"] == 2
    event("people", "undo")
    assert event.document("people", "accept")["faces"] == 5
    assert counts(event) == {"Ada": 4, "Bo": 3}
    assert event.document("people", "accept")["faces"] == 0
    event("people", "undo")
    assert counts(event) == {"Ada": 1, "Bo": 1}


def test_the_best_photo_is_large_and_sharp(with_networks, demo_faces, tmp_path):
    face = demo_faces / f"s{ADA}/2.pgm"
    for name, scale in {"small": 0.55, "large": 1, "blurred": 1}.items():
        group_photo(tmp_path / f"Ada/{name}.png", (200, 200), [(face, 40, 40, scale)])
    Image.open(tmp_path / "Ada/blurred.png").filter(ImageFilter.GaussianBlur(1)).save(
        tmp_path / "Ada/blurred.png"
    )
    with_networks("enroll", "--name", "Ada", "Ada")
    (best,) = with_networks.lines("find", "Ada", "--best", 1)
    assert best["path"].endswith("large.png")
    assert with_networks.document("people")["people"][0]["clearest_face"] == best["faces"][0]["id"]


def test_only_those_who_opted_out_are_hidden(event, demo_faces, tmp_path):
    photo = tmp_path / "three.png"
    group_photo(
        photo,
        (500, 200),
        [
            (demo_faces / f"s{who}/7.pgm", 30 + 170 * at, 40, 1)
            for at, who in enumerate([BO, ADA, STRANGER])
        ],
    )
    faces = event.document("identify", photo, "--blur", "out", "--hide", "ada", "--solid")["faces"]
    before, after = pixels(photo), pixels(tmp_path / "out/three.png")
    x, y, width, height = faces[1]["box"]
    assert np.ptp(after[y + 1 : y + height - 1, x + 1 : x + width - 1]) == 0
    changed = (before != after).any(axis=2)
    assert not changed[:, :150].any()
    assert not changed[:, 350:].any()
    assert changed.sum() < 2.4 * width * height  # An oval, as the square around it would be 2.7.
    assert "not both" in event.error(
        "identify", photo, "--blur", "x", "--hide", "Ada", "--keep", "Bo"
    )

    walks = (demo_faces / f"s{ADA}/7.pgm", 10, 10), (demo_faces / f"s{BO}/7.pgm", 210, 210)
    write_video(tmp_path / "v.mp4", shot(0.5, *walks))
    event("identify", "v.mp4", "--blur", "out", "--hide", "Ada", "--solid")
    frames = np.asarray(read_video(tmp_path / "out/v.mp4"), float)
    assert frames[:, 100:140, 40:75].std() < 3
    assert frames[:, 100:140, 240:275].std() > 10


def test_hiding_wins_where_faces_overlap(event, demo_faces, tmp_path):
    close = [(demo_faces / f"s{BO}/7.pgm", 30, 40, 1), (demo_faces / f"s{ADA}/7.pgm", 112, 40, 1)]
    group_photo(tmp_path / "close.png", (240, 200), close)
    faces = event.document("identify", "close.png", "--blur", "out", "--keep", "Bo", "--solid")[
        "faces"
    ]
    x, y, width, height = faces[1]["box"]
    assert (
        np.ptp(pixels(tmp_path / "out/close.png")[y + 1 : y + height - 1, x + 1 : x + width - 1])
        == 0
    )


def test_the_library_knows_its_folders(event, demo_faces, tmp_path):
    def folders(*options):
        listed = event.document("folders", *options)["folders"]
        return {Path(one["path"]).name: (one["files"], one["in_reach"]) for one in listed}

    copy_people(demo_faces, tmp_path / "disk", {"x": 5}, [1, 2])
    event("scan", "disk", "event/day")
    assert folders() == {"disk": (2, True), "event": (4, True)}

    copy_people(demo_faces, tmp_path / "event", {"new": 6}, [1])
    (tmp_path / "event/day/ada.jpg").rename(tmp_path / "event/night/ada.jpg")
    (tmp_path / "event/night/bo.jpg").unlink()
    shutil.rmtree(tmp_path / "disk")
    report = event.document("scan")
    assert [report[key] for key in ("read", "moved", "removed", "out_of_reach")] == [1, 1, 1, 2]
    assert folders() == {"disk": (2, False), "event": (4, True)}
    event("scan", "--prune")
    assert folders() == {"event": (4, True)}

    event("people", "accept")
    assert folders("--remove", "event/day") == {"event": (3, True)}
    assert folders("--remove", "event") == {}
    assert counts(event) == {"Ada": 4, "Bo": 2}
    assert found(event, "Ada") == {"1"}
    assert "knows no folder" in event.error("scan")


def test_forgetting_drops_a_folder_that_spells_the_name(with_networks, demo_faces, tmp_path):
    copy_people(demo_faces, tmp_path / "people", {"Lovelace": ADA, "Bo": BO}, [1])
    with_networks("enroll", "people")
    with_networks("scan", "people/Lovelace")
    with_networks("forget", "Lovelace", "--yes")
    assert b"Lovelace" not in (tmp_path / "facespan.db").read_bytes()


def test_checking_labels(with_networks, demo_faces, tmp_path):
    people = copy_people(
        demo_faces, tmp_path / "people", {"Ada": ADA, "Bo": BO, "Cy": 5}, [1, 2, 3, 4]
    )
    with_networks("enroll", people)
    assert with_networks.document("people", "check") == {"faces": [], "people": []}
    copy_people(demo_faces, people, {"Ada": BO, "Cyril": 5}, [6])
    with_networks("enroll", people)
    checks = with_networks.document("people", "check")
    assert ("Ada/6.pgm", "Bo") in [(one["path"][-9:], one["looks_like"]) for one in checks["faces"]]
    assert [{one["name"], one["looks_like"]} for one in checks["people"]] == [{"Cy", "Cyril"}]


def test_answers_to_doubts_are_stored_follow_renames_and_merge(with_networks, demo_faces, tmp_path):
    people = copy_people(demo_faces, tmp_path / "people", {"Ada": ADA, "Cy": 5}, [1, 2, 3, 4])
    copy_people(demo_faces, people, {"Ada": STRANGER, "Cyril": 5}, [6])
    with_networks("enroll", people)

    def names():
        photos = [people / "Cy/1.pgm", people / "Cyril/6.pgm", demo_faces / "s5/7.pgm"]
        return [line["faces"][0] for line in with_networks.lines("identify", *photos)]

    with Served(with_networks) as server:
        checks = server.get("checks")
        (odd,), (pair,) = checks["faces"], checks["people"]
        assert (pair["name"], pair["looks_like"], pair["counts"]) == ("Cyril", "Cy", [1, 4])
        assert names()[2]["reason_code"] == "two_names"
        server.post("edits/confirm", faces=[odd["id"]])
        server.post("edits/separate", person="Cyril", name="Cy")
        assert [face["name"] for face in names()[:2]] == ["Cy", "Cyril"]
        assert names()[2]["reason_code"] != "two_names"
        server.post("edits/rename", person="Ada", name="Adele")
        server.post("edits/rename", person="Cy", name="Cyrus")
        assert server.get("checks") == {"faces": [], "people": []}
        with_networks("people", "import", "facespan.db", "--gallery", "all.db")
        assert with_networks.document("people", "check", "--gallery", "all.db") == server.get(
            "checks"
        )

        server.post("edits/name", faces=[odd["id"]], name="Cyrus")
        assert [face["id"] for face in server.get("checks")["faces"]] == [odd["id"]]
        for _ in range(5):
            server.post("undo")
        assert server.get("checks") == checks


def test_an_export_replaces_only_what_it_wrote(event, tmp_path):
    event("people", "export", "faces")
    event("people", "rename", "Bo", "Bob")
    event("people", "export", "faces")
    assert sorted(one.name for one in (tmp_path / "faces").glob("[!.]*")) == ["Ada", "Bob"]
    (tmp_path / "faces/Bob/1.png").rename(tmp_path / "faces/Ada/2.png")
    assert "name a new one" in event.error("people", "export", "faces")
    assert (tmp_path / "faces/Ada/2.png").exists()


def test_an_export_spares_a_crop_that_was_edited_with_its_comment_kept(event, tmp_path):
    event("people", "export", "faces")
    crop = tmp_path / "faces/Ada/1.png"
    with Image.open(crop) as picture:
        comment = PngInfo()
        comment.add_text("Comment", picture.text["Comment"])
        picture.rotate(5).save(crop, pnginfo=comment)
    edited = crop.read_bytes()
    assert "name a new one" in event.error("people", "export", "faces")
    assert crop.read_bytes() == edited


def test_a_photo_of_a_named_person_finds_all_that_bear_the_name(event, demo_faces, tmp_path):
    event("enroll", "--name", "Ada", demo_faces / "s20/1.pgm")  # As unlike her as a child's photo.
    event("people", "accept")
    for kind, who in [("bmp", ADA), ("bmp", BO), ("tga", ADA)]:
        Image.open(demo_faces / f"s{who}/9.pgm").save(tmp_path / f"{who}.{kind}")
    with Served(event) as server:
        totals = [
            server.upload("search", photo=tmp_path / name)["faces"][0]["found"]["total"]
            for name in ("2.bmp", "3.bmp", "2.tga")
        ]
    assert totals == [5, 3, 5]
    assert len(event.lines("find", "2.bmp")) == 5


def test_an_appearance_starts_within_its_first_frame(with_networks, demo_faces, tmp_path):
    # Thirtieths of a second do not fall on milliseconds, and one of these would round down.
    for lead in (9, 10, 11):
        frames = shot(1)[:1] * lead + shot(0.6, (demo_faces / "s2/2.pgm", 99, 99), ground=150)
        write_video(tmp_path / f"{lead}.mp4", frames, "-vf", "settb=1/30,setpts=N", "-r", 30)
    for line in with_networks.lines("detect", "9.mp4", "10.mp4", "11.mp4"):
        start = line["appearances"][0]["start"]
        assert -1e-9 < start - round(start * 30) / 30 < 0.001


def test_no_edit_loses_a_face_or_a_name(event):
    with Served(event) as server:
        server.run_job("cluster")
        server.post("edits/accept")
        ada = [face["id"] for face in server.get("faces", name="Ada")["faces"]]
        assert server.post("edits/review", name="Bo", yes=ada[:1], not_faces=ada[1:])["faces"] == 0
        server.post("edits/review", 400, name="Nobody", yes=ada)

        server.post("edits/hide", person="Ada")
        server.post("edits/review", name="Ada", no=ada[:1])
        groups = server.get("clusters")["clusters"]
        assert ada[0] in [face["id"] for group in groups for face in group["faces"]]

        server.post("edits/group", faces=ada[1:3])
        (split,) = (
            one for one in server.get("clusters")["clusters"] if one["faces"][0]["id"] in ada[1:3]
        )
        assert server.post("edits/name", cluster=split["id"], name="Ada")["faces"] == 2


def test_every_question_has_a_face_to_ask_about(event):
    with Served(event) as server:
        while people := server.get("questions")["people"]:
            name = people[0]["name"]
            first, *_ = server.get("suggestions", name=name)["faces"]
            server.post("edits/review", name=name, no=[first["id"]])
        assert server.get("status")["undo"]["edit"] == "review"
