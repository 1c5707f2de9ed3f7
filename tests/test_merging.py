"""`people import` of other galleries."""

import gzip
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from pictures import copy_people
from test_gallery import counts, query

FACES = (
    "SELECT path, x, y, width, height, quality, name, refused, state, pinned, filed_as, "
    "vector, jpeg FROM faces JOIN files USING (media) JOIN embeddings ON embeddings.face = id "
    "JOIN pictures ON pictures.face = id ORDER BY path, name"
)


@pytest.fixture
def parts(with_networks, demo_faces, tmp_path):
    """Two folders of the same two people, each scanned into a gallery with one of them named."""
    for part, photos, name in (("a", [1, 2, 3], "Ada"), ("b", [4, 5, 6], "Bo")):
        copy_people(demo_faces, tmp_path / part, {"Ada": 2, "Bo": 3}, photos)
        with_networks("scan", part, "--gallery", f"{part}.db")
        with_networks("enroll", "--name", name, f"{part}/{name}", "--gallery", f"{part}.db")
    return with_networks


def change(gallery, sql):
    with closing(sqlite3.connect(gallery)) as database, database:
        database.execute(sql)


def test_the_parts_of_an_archive_become_one_gallery(parts, tmp_path):
    change(tmp_path / "b.db", """UPDATE faces SET refused = '["bo"]' WHERE id = 1""")
    change(tmp_path / "b.db", "UPDATE faces SET state = id - 1 WHERE id IN (2, 3)")
    for part in "ab":
        change(
            tmp_path / f"{part}.db", "UPDATE faces SET cluster = 5, pinned = 1 WHERE name IS NULL"
        )
    expected = query(tmp_path / "a.db", FACES) + query(tmp_path / "b.db", FACES)

    merged = parts.document("people", "import", "a.db", "b.db")
    assert merged == {"named": 6, "already_named": 0, "drawn": 12, "files": 12, "skipped": []}
    assert query(tmp_path / "facespan.db", FACES) == expected
    groups = "SELECT count(*) FROM faces WHERE pinned GROUP BY cluster"
    assert query(tmp_path / "facespan.db", groups) == [(3,), (3,)]
    assert parts.document("identify", "a/Bo/1.pgm")["faces"][0]["name"] == "Bo"
    rescan = parts.document("scan")
    assert (rescan["files"], rescan["unchanged"]) == (12, 12)

    again = parts.document("people", "import", "b.db")
    assert again == {"named": 0, "already_named": 3, "drawn": 0, "files": 0, "skipped": []}
    assert query(tmp_path / "facespan.db", FACES) == expected
    parts("people", "undo")
    assert counts(parts) == {"Ada": 3}


def test_the_gallerys_own_labels_stand_unless_they_are_overwritten(parts, tmp_path):
    shutil.copy(tmp_path / "a.db", tmp_path / "facespan.db")
    parts("people", "rename", "Ada", "Eve", "--gallery", "a.db")
    assert "calls this face Ada, not Eve" in parts("people", "import", "a.db", code=3).stderr
    assert counts(parts) == {"Ada": 3}
    parts("people", "import", "a.db", "--overwrite")
    assert counts(parts) == {"Eve": 3}


def test_what_either_has_forgotten_stays_forgotten(parts, tmp_path):
    parts("scan", "a")
    parts("people", "import", "b.db")
    for name, part in (("Ada", "a"), ("Bo", "facespan")):
        parts("forget", name, "--yes", "--gallery", f"{part}.db")
    assert "was forgotten" in parts("people", "import", "a.db", "b.db", code=3).stderr
    left = {"/".join(Path(row[0]).parts[-3:-1]) for row in query(tmp_path / "facespan.db", FACES)}
    assert not left & {"a/Ada", "b/Bo"}
    assert "b/Ada" in left


def test_another_photo_at_the_same_path_keeps_its_label(parts, demo_faces, tmp_path):
    shutil.copyfile(demo_faces / "s6/1.pgm", tmp_path / "a/Ada/1.pgm")
    parts("scan", "a")
    assert "another photo at this path" in parts("people", "import", "a.db", code=3).stderr
    assert counts(parts) == {"Ada": 3}
    names = [row[6] for row in query(tmp_path / "facespan.db", FACES)]
    assert names == [None, "Ada", "Ada", None, None, None]


def test_a_gallery_of_the_first_release_comes_whole(facespan, tmp_path):
    stored = Path(__file__).parent / "fixtures/gallery-2.db.gz"
    (tmp_path / "old").write_bytes(gzip.decompress(stored.read_bytes()))
    labels = "SELECT x, y, name, refused, state, pinned FROM faces ORDER BY 1, 2, 3"
    facespan("people", "import", "old")
    for sql in (labels, "SELECT x, y FROM erased", "SELECT path, sha256 FROM files ORDER BY 1"):
        assert query(tmp_path / "facespan.db", sql) == query(tmp_path / "old", sql) != []


def test_what_cannot_be_merged_is_refused(parts, tmp_path):
    parts("scan", "--builtin", "a")
    before = (tmp_path / "facespan.db").read_bytes()
    assert "cannot be compared" in parts.error("people", "import", "b.db")
    assert "the gallery itself" in parts.error("people", "import", "facespan.db")
    assert "cannot read c.db" in parts.error("people", "import", "c.db", "--gallery", "d.db")
    assert "a is not a gallery" in parts.error("people", "import", "b.db", "a")
    assert (tmp_path / "facespan.db").read_bytes() == before
