"""A face's stored picture shows that face, and stands in for a photo that is not there."""

import io
import sqlite3
from contextlib import closing

import numpy as np
import pytest
from pictures import copy_people, group_photo
from PIL import Image
from serving import Served

PEOPLE = {"Ada": 2, "Bo": 3, "Cy": 6}


def rows(facespan, query):
    with closing(sqlite3.connect(facespan.folder / "facespan.db", isolation_level=None)) as gallery:
        return gallery.execute(query).fetchall()


def embeddings(facespan):
    found = rows(facespan, "SELECT vector FROM embeddings ORDER BY face")
    return np.array([np.frombuffer(vector, np.float32) for (vector,) in found])


def names_of_new_photos(facespan, demo_faces):
    lines = facespan.lines("identify", *(demo_faces / f"s{n}/7.pgm" for n in (*PEOPLE.values(), 9)))
    return [line["faces"][0]["name"] for line in lines]


@pytest.fixture
def enrolled_over_http(with_networks, demo_faces):
    with Served(with_networks) as served:
        for name, number in PEOPLE.items():
            served.upload("enroll", name=name, photo=demo_faces / f"s{number}/1.pgm")
    return with_networks


def test_a_face_at_the_edge_is_in_the_middle_of_its_picture(with_networks, demo_faces, tmp_path):
    faces = [(demo_faces / "s2/1.pgm", -22, 40, 1), (demo_faces / "s3/1.pgm", 66, 40, 1)]
    group_photo(tmp_path / "photos/two.png", (260, 200), faces)
    with_networks("scan", "photos")
    ((jpeg,), _) = rows(with_networks, "SELECT jpeg FROM pictures ORDER BY face")
    picture = Image.open(io.BytesIO(jpeg))
    assert np.asarray(picture)[:, :16].max() < 12
    picture.save(tmp_path / "picture.png")
    assert with_networks.document("verify", "picture.png", demo_faces / "s2/1.pgm")["same"]


def test_people_without_a_file_outlast_changes_of_encoder(enrolled_over_http, demo_faces):
    facespan = enrolled_over_http
    from_photos = embeddings(facespan)
    for encoder in ("dlib-resnet", "mobilefacenet"):
        assert facespan.document("reembed", "--encoder", encoder)["embedded"] == 3
        assert names_of_new_photos(facespan, demo_faces) == [*PEOPLE, None]
    assert (embeddings(facespan) * from_photos).sum(axis=1).min() > 0.97


def test_people_without_a_file_are_exported(enrolled_over_http, demo_faces, tmp_path):
    enrolled_over_http("people", "export", "crops")
    for name, number in PEOPLE.items():
        (crop,) = (tmp_path / "crops" / name).iterdir()
        verdict = enrolled_over_http.document("verify", crop, demo_faces / f"s{number}/1.pgm")
        assert verdict["similarity"] > 0.9


def test_a_face_that_was_enrolled_from_its_embedding_has_no_picture_to_embed(
    with_networks, demo_faces, tmp_path
):
    embedded = with_networks("embed", demo_faces / "s2/1.pgm", "--json").stdout
    (tmp_path / "ada.json").write_text(embedded)
    with_networks("enroll", "--name", "Ada", "ada.json")
    assert "1 face could not" in with_networks.error("reembed", "--encoder", "dlib-resnet")


def test_photos_that_are_out_of_reach_give_way_to_pictures_if_asked(
    with_networks, demo_faces, tmp_path
):
    with_networks("enroll", copy_people(demo_faces, tmp_path / "people", PEOPLE, [1]))
    (tmp_path / "people").rename(tmp_path / "unplugged")
    with_networks("reembed", "--encoder", "dlib-resnet", "--without-missing", code=3)
    assert names_of_new_photos(with_networks, demo_faces) == [*PEOPLE, None]


@pytest.mark.parametrize("command", ["scan", "enroll"])
def test_a_stale_face_is_renewed_when_its_photo_is_at_hand(
    with_networks, demo_faces, tmp_path, command
):
    with_networks("enroll", copy_people(demo_faces, tmp_path / "people", PEOPLE, [1]))
    with_networks("scan", "people")
    right, pictures = embeddings(with_networks), rows(with_networks, "SELECT * FROM pictures")
    rows(with_networks, "UPDATE faces SET version = 0")
    for table, column in (("embeddings", "vector"), ("pictures", "jpeg")):
        rows(with_networks, f"UPDATE {table} SET {column} = (SELECT min({column}) FROM {table})")

    (tmp_path / "people/Cy").rename(tmp_path / "unplugged")
    (tmp_path / "people/Cy").mkdir()
    with_networks.start(command, "people").communicate()
    assert rows(with_networks, "SELECT name FROM faces WHERE version = 0") == [("Cy",)]

    (tmp_path / "unplugged").rename(tmp_path / "people/Cy")
    with_networks(command, "people")
    assert rows(with_networks, "SELECT name FROM faces WHERE version = 0") == []
    assert (embeddings(with_networks) == right).all()
    assert rows(with_networks, "SELECT * FROM pictures") == pictures
