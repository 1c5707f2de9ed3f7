"""A JPEG is one photo, whether a gallery knows it by its key or by the hash of its pixels."""

import shutil

import pytest
from pictures import group_photo
from PIL import Image
from test_gallery import counts, query
from test_merging import change

PHOTOS = "SELECT count(*) FROM media"
FACES = "SELECT count(*) FROM faces"


def lay_party(demo_faces, path, shot=1):
    """Large enough to be scanned at half its size. Ada's face is the larger."""
    faces = [(demo_faces / f"s2/{shot}.pgm", 1700, 400, 4), (demo_faces / "s3/1.pgm", 600, 500, 2)]
    group_photo(path, (4096, 1200), faces)


def retag(source, target):
    jpeg = source.read_bytes()
    target.parent.mkdir(exist_ok=True)
    target.write_bytes(jpeg[:2] + b"\xff\xfe\x00\x07party" + jpeg[2:])


@pytest.fixture
def party(with_networks, demo_faces, tmp_path):
    lay_party(demo_faces, tmp_path / "a/1.jpg")
    return with_networks


@pytest.fixture(params=[2, 3], ids="format {}".format)
def scan_as_before(request, party, tmp_path):
    """Scans `a` into old.db, and leaves the row as the migration of that format does."""
    party("scan", "a", "--gallery", "old.db")
    pixels = party.document("embed", "a/1.jpg")["faces"][0]["source"]["fingerprint"]
    lacking = ", hash = NULL, shot = NULL, version = 0" if request.param == 2 else ""
    change(
        tmp_path / "old.db", f"UPDATE media SET fingerprint = '{pixels}', coded_key = NULL{lacking}"
    )


def forget_a_face(facespan, gallery):
    ((face,),) = query(facespan.folder / gallery, "SELECT id FROM faces ORDER BY width LIMIT 1")
    facespan("forget", "--face", face, "--yes", "--gallery", gallery)


@pytest.mark.parametrize("copy", ["a/1.jpg", "a/2.jpg", "b/1.jpg"])
def test_an_old_row_takes_the_key_of_a_retagged_copy(party, scan_as_before, tmp_path, copy):
    forget_a_face(party, "old.db")
    retag(tmp_path / "a/1.jpg", tmp_path / copy)
    party("scan", (tmp_path / copy).parent, "--gallery", "old.db")
    assert query(tmp_path / "old.db", "SELECT id, coded_key IS NOT NULL FROM media") == [(1, 1)]
    assert query(tmp_path / "old.db", FACES) == [(1,)]


@pytest.mark.parametrize("forgetful", ["old.db", "new.db"])
@pytest.mark.parametrize("retagged", [False, True])
def test_old_and_new_galleries_merge_without_their_photos(
    party, scan_as_before, tmp_path, forgetful, retagged
):
    (tmp_path / "b").mkdir()
    (retag if retagged else shutil.copy)(tmp_path / "a/1.jpg", tmp_path / "b/1.jpg")
    party("scan", "b", "--gallery", "new.db")
    for _ in range(1 + retagged):  # With no face left, only their places tell the photo.
        forget_a_face(party, forgetful)
    for folder in "ab":
        shutil.rmtree(tmp_path / folder)

    for own, other in (("old.db", "new.db"), ("new.db", "old.db")):
        shutil.copy(tmp_path / own, tmp_path / "facespan.db")
        party("people", "import", other)
        assert query(tmp_path / "facespan.db", PHOTOS) == [(1,)]
        assert query(tmp_path / "facespan.db", FACES) == [(1 - retagged,)]


def test_the_next_photo_of_a_burst_stays_another(party, scan_as_before, tmp_path):
    with Image.open(tmp_path / "a/1.jpg") as photo:
        photo.point(lambda level: level + 2).save(tmp_path / "a/2.jpg")
    party("scan", "a", "--gallery", "new.db")
    shutil.copy(tmp_path / "old.db", tmp_path / "facespan.db")
    party("people", "import", "new.db")
    assert query(tmp_path / "facespan.db", PHOTOS) == [(2,)]
    party("scan", "a", "--gallery", "old.db")
    assert query(tmp_path / "old.db", PHOTOS) == [(2,)]


@pytest.mark.parametrize("source", ["b/1.jpg", "faces.json"])
@pytest.mark.parametrize("order", [1, -1], ids=["scanned first", "enrolled first"])
def test_a_photo_that_comes_by_two_routes_is_one(party, tmp_path, source, order):
    retag(tmp_path / "a/1.jpg", tmp_path / "b/1.jpg")
    (tmp_path / "faces.json").write_text(party("embed", "a/1.jpg", "--json").stdout)
    for command in [("scan", "a"), ("enroll", "--name", "Ada", source)][::order]:
        party(*command)
    assert counts(party) == {"Ada": 1}
    assert query(tmp_path / "facespan.db", PHOTOS) == [(1,)]
    assert query(tmp_path / "facespan.db", FACES) == [(2,)]
