"""Galleries and folders that are large enough for facespan to take its short cuts."""

import sqlite3
from contextlib import closing

import numpy as np
import pytest
from test_gallery import query

PEOPLE = 2100


def add_faces(gallery, people, named=False):
    """A face of each of those people, who are random directions, two to a photo."""
    with closing(sqlite3.connect(gallery)) as database, database:
        encoder, vector = database.execute("SELECT encoder, vector FROM embeddings").fetchone()
        (last,) = database.execute("SELECT max(id) FROM faces").fetchone()
        centres = np.random.default_rng(0).normal(size=(PEOPLE + 10, len(vector) // 4))
        faces = centres[people] + np.random.default_rng(last).normal(0, 0.05, centres[people].shape)
        faces = (faces / np.linalg.norm(faces, axis=1, keepdims=True)).astype(np.float32)
        for number, (person, face) in enumerate(zip(people, faces, strict=True), last + 1):
            database.execute(
                "INSERT OR IGNORE INTO media (id, fingerprint, width, height, face_count) "
                "VALUES (?1, ?1, 999, 999, 2)",
                (100 + number // 2,),
            )
            database.execute(
                "INSERT INTO faces (id, media, x, y, width, height, confidence, landmarks, "
                "quality, name, name_key) VALUES (?1, 100 + ?1 / 2, "
                "?1 % 2 * 200, 0, 99, 99, 0.9, zeroblob(40), 0.7, ?2, lower(?2))",
                (number, f"Person {person}" if named else None),
            )
            database.execute(
                "INSERT INTO embeddings VALUES (?, ?, ?)", (number, encoder, face.tobytes())
            )


@pytest.fixture
def gallery(with_networks, demo_faces, tmp_path):
    with_networks("enroll", "--name", "Lovelace", demo_faces / "s2/1.pgm")
    return tmp_path / "facespan.db"


def test_new_faces_join_the_earlier_clusters(with_networks, gallery):
    def clusters():
        with_networks("cluster")
        return [
            one for (one,) in query(gallery, "SELECT cluster FROM faces WHERE id > 1 ORDER BY id")
        ]

    def by_first_face(people):
        firsts = {}
        return [firsts.setdefault(person, face) for face, person in enumerate(people, 2)]

    people = list(range(PEOPLE)) * 10
    add_faces(gallery, people)
    assert clusters() == by_first_face(people)

    # Two of them are new to the gallery. The mistake shows that the old faces are left as they are.
    later = [7, PEOPLE, 9, PEOPLE + 1, PEOPLE, 7]
    add_faces(gallery, later)
    with closing(sqlite3.connect(gallery)) as database, database:
        database.execute("UPDATE faces SET cluster = 2 WHERE id = ?", (2 + PEOPLE + 50,))
    expected = by_first_face(people + later)
    assert clusters() == [*expected[: PEOPLE + 50], 2, *expected[PEOPLE + 51 :]]

    with_networks("cluster", "--false-match-rate", 0.0005)
    assert clusters() == expected


def test_the_saved_people_follow_every_change(with_networks, gallery, demo_faces):
    def name_of(photo):
        return with_networks.document("identify", demo_faces / photo)["faces"][0]["name"]

    def saved():
        return query(gallery, "SELECT count(*) FROM saved_people")[0][0]

    add_faces(gallery, list(range(PEOPLE)) * 3, named=True)
    probe = ["identify", demo_faces / "s2/1.pgm", "--top", 3]
    from_faces = with_networks.document(*probe)
    assert saved() == PEOPLE + 1
    assert with_networks.document(*probe) == from_faces

    with_networks("enroll", "--name", "Babbage", demo_faces / "s3/1.pgm")
    assert (name_of("s3/1.pgm"), saved()) == ("Babbage", PEOPLE + 1)
    with_networks("people", "rename", "Lovelace", "Byron")
    assert (name_of("s2/1.pgm"), saved()) == ("Byron", PEOPLE + 2)

    with_networks("forget", "Byron", "--yes")
    assert b"byron" not in gallery.read_bytes().lower()
    assert name_of("s2/1.pgm") is None


def test_a_scans_memory_does_not_grow_with_its_files(facespan, tmp_path):
    """Copies of one photo, so that none is decoded."""
    (tmp_path / "first.pgm").write_bytes(b"P5\n1 1\n255\na")
    facespan("scan", "--builtin", "first.pgm")
    peaks = []
    for count in (5, 30):
        for folder in range(count):
            (album := tmp_path / f"of {count}" / ("long name " * 20) / str(folder)).mkdir(
                parents=True
            )
            for number in range(1000):
                (album / f"{number}.pgm").hardlink_to(tmp_path / "first.pgm")
        code, _, peak = facespan.measured("scan", "--builtin", f"of {count}", "--quiet")
        assert code == 0
        peaks.append(peak)
    assert query(tmp_path / "facespan.db", "SELECT count(*) FROM files") == [(35_001,)]
    assert peaks[1] - peaks[0] < 25_000 * 400  # Their paths alone would take most of that.
