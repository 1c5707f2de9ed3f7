"""What users stored with any released format opens, whole. make_fixtures.py made these files."""

import gzip
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from conftest import Facespan
from drawn_faces import PEOPLE, draw_people
from PIL import Image
from safetensors import safe_open

FIXTURES = Path(__file__).parent / "fixtures"
CLASSIFIERS = sorted(set(FIXTURES.glob("models-*/*")) - set(FIXTURES.glob("models-*/completion.*")))


def title(path):
    return str(path.relative_to(FIXTURES))


@pytest.fixture(autouse=True)
def new_photos(tmp_path):
    draw_people(tmp_path / "new", [7])


@pytest.mark.parametrize("model", CLASSIFIERS, ids=title)
def test_a_stored_model_answers_as_it_did(facespan, model):
    answers = {
        Path(line["path"]).parent.name: line for line in facespan.lines("predict", model, "new")
    }
    assert {name: answer["class"] for name, answer in answers.items()} == {
        name: name for name in PEOPLE
    }

    then = json.loads(model.parent.with_suffix(".json").read_text())[model.stem]
    del then["runners_up"]  # Near ties may change places.
    assert {field: answers["Bo"][field] for field in then} == pytest.approx(then, abs=2e-3)


@pytest.mark.parametrize("model", sorted(FIXTURES.glob("models-*/completion.model")), ids=title)
def test_a_stored_model_completes_a_face(facespan, tmp_path, model):
    facespan("predict", model, "new/Bo/7.png", "--out", "whole")
    truth = np.asarray(Image.open(tmp_path / "new/Bo/7.png").resize((6, 6), Image.BOX), float)
    assert np.abs(np.asarray(Image.open(tmp_path / "whole/7.png")) - truth).mean() < 3


@pytest.mark.parametrize("stored", sorted(FIXTURES.glob("gallery-*.db.gz")), ids=title)
def test_a_stored_gallery_keeps_its_people_faces_and_edits(facespan, tmp_path, stored):
    (tmp_path / "facespan.db").write_bytes(gzip.decompress(stored.read_bytes()))

    def people():
        return {person["name"]: person["faces"] for person in facespan.document("people")["people"]}

    assert people() == {"Ada Lovelace": 2, "Дина": 2}
    named = facespan.lines("identify", "new/Ada", "new/Дина", "new/Farid")
    assert [line["faces"][0]["name"] for line in named] == ["Ada Lovelace", "Дина", None]
    found = {line["path"] for line in facespan.lines("find", "Ada Lovelace", "--sheet", "ada.png")}
    assert found >= {"/people/Ada/0.png", "/people/Ada/1.png", "/photos/clip.mp4"}
    clusters = facespan.document("cluster")["clusters"]
    unnamed = {face["path"] for cluster in clusters for face in cluster["faces"]}
    assert unnamed == {"/photos/clip.mp4", "/photos/unnamed.png"}

    facespan("people", "undo")
    assert people() == {"Ada": 2, "Дина": 2}


@pytest.fixture
def format_2(tmp_path):
    gallery = tmp_path / "facespan.db"
    gallery.write_bytes(gzip.decompress((FIXTURES / "gallery-2.db.gz").read_bytes()))
    return gallery


def contents(gallery):
    """The columns and the rows of each table, and the names of the indexes."""
    with closing(sqlite3.connect(gallery)) as database:
        kinds = dict(database.execute("SELECT name, type FROM sqlite_master"))
        return {
            name: kind == "table"
            and (
                database.execute(f"PRAGMA table_info({name})").fetchall(),
                database.execute(f"SELECT * FROM {name}").fetchall(),
            )
            for name, kind in kinds.items()
        }


@pytest.mark.parametrize("format_of", ["format_2", "format_3"])
def test_a_migration_keeps_every_row_and_gives_the_tables_of_a_new_gallery(
    facespan, format_of, request
):
    gallery = request.getfixturevalue(format_of)
    before = contents(gallery)
    Facespan(gallery.parent, gallery.parent / "no-cache")("people")
    assert not (gallery.parent / "no-cache").exists()
    after = contents(gallery)
    for name, table in before.items():
        if table:
            assert [row[: len(table[0])] for row in after[name][1]] == table[1]

    facespan("enroll", "new", "--builtin", "--gallery", "new.db")
    layout = {name: table and table[0] for name, table in after.items()}
    assert layout == {
        name: table and table[0] for name, table in contents(gallery.with_name("new.db")).items()
    }


@pytest.fixture
def format_3(tmp_path):
    gallery = tmp_path / "facespan.db"
    gallery.write_bytes(gzip.decompress((FIXTURES / "gallery-3.db.gz").read_bytes()))
    return gallery


def test_only_faces_near_an_edge_are_stale_after_a_migration(facespan, format_3):
    with closing(sqlite3.connect(format_3, isolation_level=None)) as database:
        database.execute("UPDATE media SET width = 1000, height = 1000")
        database.execute("UPDATE faces SET (x, y, width, height) = (450, 450, 100, 100)")
        database.execute("UPDATE faces SET x = 880 WHERE id = 1")
        database.execute("UPDATE faces SET y = 20 WHERE id = 2")
        facespan("people")
        assert database.execute("SELECT id FROM faces WHERE version = 0").fetchall() == [(1,), (2,)]


def test_a_migrated_gallery_is_calibrated_again(facespan, format_3):
    before = contents(format_3)["calibrations"]
    facespan("identify", "new/Ada")
    facespan("enroll", "new/Ada", "--name", "Ada", "--builtin", "--gallery", "new.db")
    new = contents(format_3.with_name("new.db"))["calibrations"]
    assert before != contents(format_3)["calibrations"] == new


def test_a_migration_that_fails_changes_nothing(facespan, format_2):
    with closing(sqlite3.connect(format_2)) as database:
        database.execute("CREATE TABLE calibrations (in_the_way)")
    before = contents(format_2)
    assert "cannot open the gallery" in facespan.error("people")
    assert contents(format_2) == before


def test_sharpness_is_filled_in_when_the_photos_are_there(facespan, format_2, tmp_path):
    def sharpness():
        lines = facespan.lines("find", "Ada Lovelace")
        return {Path(line["path"]).name: line["faces"][0]["sharpness"] for line in lines}

    assert sharpness()["0.png"] is None
    draw_people(tmp_path / "people", [0])
    photo = tmp_path / "people/Ada/0.png"
    with closing(sqlite3.connect(format_2, isolation_level=None)) as database:
        database.execute(
            "UPDATE files SET path = ?, bytes = ?, modified = ? WHERE path = '/people/Ada/0.png'",
            [str(photo), photo.stat().st_size, photo.stat().st_mtime_ns],
        )
    facespan("scan", photo)
    (face,) = facespan.document("detect", photo, "--builtin")["faces"]
    assert sharpness()["0.png"] == face["sharpness"]
    assert sharpness()["1.png"] is None


def test_a_migrated_gallery_knows_what_became_of_an_enrolled_name(facespan, format_2):
    facespan("enroll", "new")
    people = {person["name"]: person["faces"] for person in facespan.document("people")["people"]}
    assert (people["Ada Lovelace"], "Ada" in people) == (3, False)


def test_a_migration_makes_one_person_of_names_that_look_the_same(facespan, format_2):
    with closing(sqlite3.connect(format_2, isolation_level=None)) as database:
        database.execute(
            "UPDATE faces SET name = 'Ada  Lovelace', name_key = 'ada  lovelace' "
            "WHERE name = 'Дина'"
        )
    (person,) = facespan.document("people")["people"]
    assert (person["name"], person["faces"]) == ("Ada Lovelace", 4)


@pytest.mark.parametrize("model", sorted(FIXTURES.glob("models-*/knn.model")), ids=title)
def test_a_stored_model_is_an_encoder(facespan, model):
    assert facespan.document("verify", "--encoder", model, "new/Bo/7.png", "new/Bo/7.png")["same"]
    facespan("verify", "--encoder", model, "new/Bo/7.png", "new/Ada/7.png", code=1)


def test_the_formats_of_today_and_every_estimator_have_a_fixture(facespan, tmp_path):
    facespan("enroll", "new", "--builtin")
    with closing(sqlite3.connect(tmp_path / "facespan.db")) as gallery:
        (version,) = gallery.execute("PRAGMA user_version").fetchone()
    assert (FIXTURES / f"gallery-{version}.db.gz").exists()

    facespan("train", "new", "-p", "resize(6) | knn", "-o", "new.model")
    with safe_open(tmp_path / "new.model", "numpy") as model:
        folder = FIXTURES / f"models-{model.metadata()['format_version']}"
    stages = facespan.document("stages")["stages"]
    estimators = {stage["name"] for stage in stages if stage["kind"] == "Estimator"}
    assert {"knn"} < estimators <= {file.stem for file in folder.iterdir()}


def test_the_tags_of_format_3_are_left_to_be_read_once_more(facespan, tmp_path):
    gallery = tmp_path / "facespan.db"
    gallery.write_bytes(gzip.decompress((FIXTURES / "gallery-3.db.gz").read_bytes()))
    facespan("people")
    with closing(sqlite3.connect(gallery)) as database:
        assert database.execute("SELECT DISTINCT version FROM media").fetchall() == [(0,)]
