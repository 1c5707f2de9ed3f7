import csv
import os
import random
import shutil
import signal
import time
from pathlib import Path
from xml.etree import ElementTree

import pytest
from pictures import copy_people, group_photo, holds
from PIL import Image, ImageFilter
from PIL.PngImagePlugin import PngInfo
from test_gallery import counts, query

PEOPLE = {"a": 2, "b": 3, "c": 6}


@pytest.fixture
def photos(demo_faces, tmp_path):
    return copy_people(demo_faces, tmp_path / "photos", PEOPLE, range(1, 5))


@pytest.fixture
def named(with_networks, photos):
    """A scanned collection in which those of folder a are Ada."""
    with_networks("scan", "photos")
    with_networks("people", "name", cluster_of(with_networks, "a/1.pgm")["id"], "Ada")
    return with_networks


def short(path):
    return "/".join(Path(path).parts[-2:])


def cluster_of(facespan, photo):
    (cluster,) = (
        cluster
        for cluster in facespan.document("cluster")["clusters"]
        if photo in (short(face["path"]) for face in cluster["faces"])
    )
    return cluster


def found(facespan, who):
    return {short(line["path"]): line["faces"][0]["name"] for line in facespan.lines("find", who)}


def in_folder(folder, name):
    return {f"{folder}/{photo}.pgm": name for photo in range(1, 5)}


def test_scan_cluster_name_and_find_need_no_network(facespan, photos, demo_faces):
    assert facespan.document("scan", "--builtin", "photos")["faces"] == 12
    cluster = cluster_of(facespan, "a/1.pgm")
    assert {short(face["path"]) for face in cluster["faces"]} <= in_folder("a", None).keys()
    facespan("people", "name", cluster["id"], "Ada")
    assert found(facespan, "ada").keys() == in_folder("a", None).keys()
    assert "did you mean 'Ada'" in facespan.error("find", "Adda")


def test_find_by_photo_ranks_draws_and_copies(named, demo_faces, tmp_path):
    shutil.copyfile(demo_faces / "s35/1.pgm", tmp_path / "2.pgm")
    lines = named.lines("find", "photos/b/3.pgm", "--sheet", "b.png", "--copy", ".")
    assert {short(line["path"]) for line in lines} == in_folder("b", None).keys()
    assert (short(lines[0]["path"]), lines[0]["similarity"]) == ("b/3.pgm", pytest.approx(1, 1e-4))
    assert lines == sorted(lines, key=lambda line: -line["similarity"])
    assert Image.open(tmp_path / "b.png").width > 4 * 112

    named("find", "photos/b/3.pgm", "--copy", ".")
    assert {path.stem for path in tmp_path.glob("*.pgm")} == {"1", "2", "2-2", "3", "4"}
    assert (tmp_path / "2.pgm").read_bytes() == (demo_faces / "s35/1.pgm").read_bytes()
    assert named.lines("find", "2.pgm") == []


def test_unchanged_files_are_not_opened(named, photos, tmp_path):
    before = (photos / "b/1.pgm").stat()
    (photos / "b/1.pgm").write_bytes(bytes(before.st_size))
    os.utime(photos / "b/1.pgm", ns=(before.st_atime_ns, before.st_mtime_ns))
    (tmp_path / "link").symlink_to(photos)
    stored = (tmp_path / "facespan.db").read_bytes()
    assert named.document("scan", "link")["unchanged"] == 12
    assert (tmp_path / "facespan.db").read_bytes() == stored


def test_moved_and_swapped_files_keep_their_labels(named, photos):
    (photos / "a").rename(photos / "Zoë 李")
    (photos / "Zoë 李/1.pgm").rename(photos / "held")
    (photos / "b/1.pgm").rename(photos / "Zoë 李/1.pgm")
    (photos / "held").rename(photos / "b/1.pgm")
    report = named.document("scan", "photos")
    assert (report["moved"], report["read"], report["removed"], report["out_of_reach"]) == (
        5,
        0,
        0,
        0,
    )
    assert found(named, "Ada") == {"b/1.pgm": "Ada"} | {f"Zoë 李/{n}.pgm": "Ada" for n in (2, 3, 4)}


def test_changed_files_are_redone(named, photos, demo_faces):
    Image.open(photos / "a/1.pgm").resize((138, 168)).save(photos / "a/1.pgm")
    shutil.copyfile(demo_faces / "s3/9.pgm", photos / "a/2.pgm")
    (photos / "c/1.pgm").unlink()
    report = named.document("scan", "photos")
    assert (report["read"], report["removed"]) == (2, 1)
    assert found(named, "Ada") == {f"a/{n}.pgm": "Ada" for n in (1, 3, 4)}
    assert found(named, "photos/b/1.pgm") == in_folder("b", None) | {"a/2.pgm": None}
    assert len(cluster_of(named, "c/2.pgm")["faces"]) == 3


@pytest.mark.parametrize("leaves_a_mount_point", [False, True])
def test_an_unplugged_folder_loses_nothing(named, photos, tmp_path, leaves_a_mount_point):
    photos.rename(tmp_path / "away")
    if leaves_a_mount_point:
        photos.mkdir()
    assert named.document("scan", "photos")["out_of_reach"] == 12
    (tmp_path / "away").rename(photos)
    assert named.document("scan", "photos")["unchanged"] == 12

    photos.rename(tmp_path / "away")
    assert named.document("scan", "photos", "--prune")["removed"] == 12
    assert named.document("scan", "away")["faces"] == 8
    assert found(named, "Ada") == in_folder("a", "Ada")


def test_copies_neither_lose_nor_double_a_face(named, photos, tmp_path):
    (tmp_path / "local").mkdir()
    copy = shutil.copyfile(photos / "b/1.pgm", tmp_path / "local/1.pgm")
    photos.rename(tmp_path / "unplugged")
    named("scan", "local")
    copy.rename(tmp_path / "local/gone.txt")
    named("scan", "local")
    (tmp_path / "unplugged").rename(photos)
    assert named.document("scan", "photos")["unchanged"] == 12

    shutil.copyfile(photos / "a/1.pgm", photos / "a/twin.pgm")
    named("scan", "photos")
    for name in ("1.pgm", "twin.pgm"):
        Image.open(photos / "a" / name).resize((138, 168)).save(photos / "a" / name)
    named("scan", "photos")
    assert counts(named) == {"Ada": 4}


def test_an_import_does_not_name_a_replaced_photo(named, photos):
    named("people", "export", "labels.csv")
    named("people", "undo")
    shutil.copyfile(photos / "b/1.pgm", photos / "a/1.pgm")
    named("scan", "photos")
    assert "has changed since" in named("people", "import", "labels.csv", code=3).stderr
    assert counts(named) == {"Ada": 3}


def test_enrolling_and_scanning_share_their_faces(with_networks, photos, tmp_path):
    with_networks("enroll", "--name", "Ada", "photos/a/1.pgm")
    assert with_networks.document("scan", "photos")["faces"] == 11
    with_networks("enroll", "--name", "Bo", "photos/b")
    assert query(tmp_path / "facespan.db", "SELECT count(*) FROM faces") == [(12,)]
    assert found(with_networks, "Ada") == in_folder("a", None) | {"a/1.pgm": "Ada"}


def test_a_forgotten_person_stays_forgotten(with_networks, photos, demo_faces, tmp_path):
    pair = [(demo_faces / "s2/9.pgm", 10, 20, 1), (demo_faces / "s3/9.pgm", 150, 20, 1)]
    _, other = group_photo(photos / "d/pair.png", (260, 160), pair)
    with_networks("scan", "photos")
    with_networks("enroll", "--name", "Misspelt", "photos/a/1.pgm")
    with_networks("people", "rename", "Misspelt", "Lovelace")
    pictures = query(tmp_path / "facespan.db", "SELECT jpeg FROM pictures WHERE face <= 4")

    assert with_networks.document("forget", "Lovelace", "--yes")["unnamed_faces"] == 4
    left = (tmp_path / "facespan.db").read_bytes()
    assert not any(word in left.lower() for word in (b"lovelace", b"misspelt"))
    assert not any(jpeg[-200:] in left for (jpeg,) in pictures)

    (photos / "a").rename(photos / "moved")
    tags = PngInfo()
    tags.add_text("Rating", "5")
    Image.open(photos / "d/pair.png").save(photos / "d/pair.png", pnginfo=tags)
    Image.open(photos / "moved/2.pgm").save(photos / "moved/copy.png")
    assert with_networks.document("scan", "photos")["faces"] == 0
    assert with_networks.lines("find", demo_faces / "s2/1.pgm") == []
    (kept,) = (
        one for one in cluster_of(with_networks, "b/1.pgm")["faces"] if "pair" in one["path"]
    )
    assert holds(kept["box"], other)


def test_poor_faces_do_not_chain_people(with_networks, photos):
    for folder in PEOPLE:
        for radius in (2, 3, 4, 5):
            face = Image.open(photos / folder / "1.pgm")
            face.filter(ImageFilter.GaussianBlur(radius)).save(
                photos / folder / f"blur{radius}.png"
            )
            face.resize((8 * 12 // radius, 8 * 14 // radius)).save(
                photos / folder / f"tiny{radius}.png"
            )
    assert with_networks.document("scan", "photos")["faces"] > 24
    clusters = with_networks.document("cluster", "--sheet", "clusters.png")["clusters"]
    folders = [{Path(face["path"]).parent.name for face in one["faces"]} for one in clusters]
    assert all(len(people) == 1 for people in folders)
    assert all(len(cluster["faces"]) >= 4 for cluster in clusters[:3])


def test_rename_merge_and_undo(named):
    named("people", "name", cluster_of(named, "b/1.pgm")["id"], "Bo")
    assert "merge" in named.error("people", "rename", "Bo", "ADA")
    assert "no cluster 999" in named.error("people", "name", 999, "Cy")
    assert "empty" in named.error("people", "rename", "Bo", " ")
    named("people", "rename", "ada", "ADA")
    named("people", "merge", "bo", "Ada")
    named("scan", "photos")
    for expected in ({"ADA": 8}, {"ADA": 4, "Bo": 4}, {"Ada": 4, "Bo": 4}, {"Ada": 4}):
        assert counts(named) == expected
        named("people", "undo")
    assert "no edit" in named.error("people", "undo")
    assert "no gallery at x.db" in named.error("people", "--gallery", "x.db", "undo")


def test_another_encoder_keeps_every_label(named, photos, tmp_path):
    (photos / "a/4.pgm").rename(tmp_path / "4.pgm")
    assert "--without-missing" in named.error("reembed", "--builtin")
    assert "mobilefacenet" in named("scan", "photos/b").stderr

    (tmp_path / "4.pgm").rename(photos / "a/4.pgm")
    assert named.document("reembed", "--builtin")["embedded"] == 1  # The rest were kept.
    assert found(named, "Ada") == in_folder("a", "Ada")
    assert named.document("identify", "photos/a/2.pgm")["faces"][0]["name"] == "Ada"
    assert query(tmp_path / "facespan.db", "SELECT count(*) FROM embeddings") == [(12,)]


def test_labels_travel_as_csv_and_as_crops(named, photos, tmp_path):
    risky = '=HYPERLINK("x"), ../é'
    named("people", "name", cluster_of(named, "b/1.pgm")["id"], risky)
    named("people", "export", "labels.csv")
    with (tmp_path / "labels.csv").open(newline="") as table:
        assert {row["name"] for row in csv.DictReader(table)} == {"Ada", "'" + risky}
    (tmp_path / "mine.csv").write_text("my,own\n")
    assert "not an earlier output" in named.error("people", "export", "mine.csv")

    named("people", "export", "crops")
    assert sorted(path.name for path in (tmp_path / "crops").glob("*/*")) == sorted(
        [f"{n}.png" for n in range(1, 5)] * 2
    )
    named("train", "crops", "-p", "gray | resize(16, 16) | knn", "-o", "people.model")
    (tmp_path / "crops/notes.txt").touch()
    assert "not an empty folder" in named.error("people", "export", "crops")

    photos.rename(tmp_path / "elsewhere")
    (tmp_path / "facespan.db").unlink()
    named("scan", "elsewhere")
    named("enroll", "--name", "Mine", "elsewhere/a/1.pgm")
    assert "calls this face Mine" in named("people", "import", "labels.csv", code=3).stderr
    assert counts(named) == {"Ada": 3, "Mine": 1, risky: 4}
    named("people", "import", "labels.csv", "--overwrite")
    assert counts(named) == {"Ada": 4, risky: 4}


# As Lightroom writes it, with fields as elements where digiKam has attributes.
SIDECAR = """<x:xmpmeta xmlns:x="adobe:ns:meta/">
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description rdf:about="" xmlns:xmp="http://ns.adobe.com/xap/1.0/" xmp:Rating="4"
  xmlns:r="http://www.metadataworkinggroup.com/schemas/regions/"
  xmlns:a="http://ns.adobe.com/xmp/sType/Area#">
<r:Regions rdf:parseType="Resource"><r:RegionList><rdf:Bag>
<rdf:li rdf:parseType="Resource"><r:Name>Ada &amp; Co</r:Name><r:Type>Face</r:Type>
  <r:Area a:x="{x}" a:y="{y}" a:w="0.4" a:h="0.25"/></rdf:li>
<rdf:li><rdf:Description r:Name="Rex" r:Type="Pet"><r:Area a:x=".5" a:y=".5" a:w=".1" a:h=".1"/>
</rdf:Description></rdf:li>
</rdf:Bag></r:RegionList></r:Regions></rdf:Description></rdf:RDF></x:xmpmeta>"""


def test_xmp_regions_follow_the_stored_picture(with_networks, demo_faces, tmp_path):
    pair = [(demo_faces / "s2/1.pgm", 10, 10, 1), (demo_faces / "s3/1.pgm", 190, 70, 1)]
    ada, _ = group_photo(tmp_path / "upright.png", (300, 200), pair)
    exif = Image.Exif()
    exif[0x0112] = 6  # Stored a quarter turn anticlockwise, so the top left is the bottom left.
    Image.open(tmp_path / "upright.png").rotate(90, expand=True).save(tmp_path / "a.jpg", exif=exif)
    stored_middle = (ada[1] / 200, 1 - ada[0] / 300)
    (tmp_path / "a.xmp").write_text(SIDECAR.format(x=stored_middle[0], y=stored_middle[1]))

    with_networks("scan", "a.jpg")
    assert with_networks.document("people", "import", "a.jpg")["drawn"] == 0
    assert holds(with_networks.document("find", "Ada & Co")["faces"][0]["box"], ada)

    with_networks("people", "rename", "Ada & Co", "<Ada>")
    with_networks("people", "export", "--xmp")
    text = (tmp_path / "a.xmp").read_text()
    assert ('Rating="4"' in text, "Rex" in text, "Ada &amp; Co" in text) == (True, True, False)

    (tmp_path / "a.xmp").unlink()
    with_networks("people", "export", "--xmp")
    space = "{http://www.metadataworkinggroup.com/schemas/regions/}"
    (region,) = ElementTree.parse(tmp_path / "a.jpg.xmp").iterfind(f".//*[@{space}Name='<Ada>']")
    area = [region[0].get("{http://ns.adobe.com/xmp/sType/Area#}" + axis) for axis in "xy"]
    assert tuple(map(float, area)) == pytest.approx(stored_middle, abs=0.05)

    (tmp_path / "a.jpg.xmp").write_text("my notes")
    assert "not XMP" in with_networks("people", "export", "--xmp", code=3).stderr
    assert (tmp_path / "a.jpg.xmp").read_text() == "my notes"


def test_a_scan_resumes_after_kills_while_others_write(with_networks, demo_faces, tmp_path):
    copy_people(demo_faces, tmp_path / "photos", {f"p{n}": n for n in range(1, 31)}, range(1, 8))
    with_networks("enroll", "--name", "Ada", "photos/p30/7.pgm")
    gallery = tmp_path / "facespan.db"
    moments = random.Random(1)
    for kills in range(1, 3):
        before = query(gallery, "SELECT count(*) FROM faces")
        with with_networks.start("scan", "photos", "--threads", 1) as process:
            while query(gallery, "SELECT count(*) FROM faces") == before and process.poll() is None:
                time.sleep(moments.uniform(0, 0.2))
            with_networks("people", "rename", "Ada" + "a" * (kills - 1), "Ada" + "a" * kills)
            process.send_signal(signal.SIGKILL)
        assert query(gallery, "PRAGMA integrity_check") == [("ok",)]
    assert with_networks.document("scan", "photos")["unchanged"] > 0
    assert query(gallery, "SELECT count(*), count(DISTINCT media) FROM faces") == [(210, 210)]
    assert counts(with_networks) == {"Adaaa": 1}
