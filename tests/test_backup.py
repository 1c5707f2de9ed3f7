"""Copies of a gallery that is in use."""

# ruff: noqa: F811

import shutil
import sqlite3
from contextlib import closing

import pytest
from browsing import button, go, page  # noqa: F401
from drawn_faces import draw_people
from serving import Served
from test_gallery import counts, query


@pytest.fixture
def gallery(facespan, tmp_path):
    draw_people(tmp_path / "people", range(2))
    facespan("enroll", "people", "--builtin")
    return tmp_path / "facespan.db"


def rows_of(path):
    assert query(path, "PRAGMA integrity_check") == [("ok",)]
    with closing(sqlite3.connect(path)) as database:
        return list(database.iterdump())


@pytest.mark.parametrize("journal", ["DELETE", "WAL"])
def test_a_copy_has_what_is_committed_and_no_more(journal, facespan, gallery, tmp_path):
    with closing(sqlite3.connect(gallery, isolation_level=None)) as writer:
        writer.execute(f"PRAGMA journal_mode = {journal}")
        writer.execute("INSERT INTO roots VALUES ('/committed')")
        committed = rows_of(gallery)
        writer.execute("BEGIN IMMEDIATE")
        writer.execute("DELETE FROM faces")
        copy = tmp_path / facespan.document("backup", "backups/a.db")["path"]
    assert rows_of(copy) == committed
    assert copy.stat().st_mode & 0o777 == 0o600


def test_only_an_earlier_copy_is_replaced(facespan, gallery, tmp_path):
    facespan("backup", "a.db")
    facespan("people", "rename", "Ada", "Eve")
    facespan("backup", "a.db")
    assert rows_of(tmp_path / "a.db") == rows_of(gallery)

    (tmp_path / "notes.txt").write_text("mine")
    facespan("enroll", "people", "--builtin", "--gallery", "other.db")
    for file in ("notes.txt", "other.db"):
        before = (tmp_path / file).read_bytes()
        assert "no earlier copy" in facespan.error("backup", file)
        assert (tmp_path / file).read_bytes() == before
    assert "the gallery itself" in facespan.error("backup", "./facespan.db")
    assert "no gallery" in facespan.error("backup", "b.db", "--gallery", "none.db")


def test_the_app_gives_a_copy_that_restores_a_running_server(facespan, gallery, page, tmp_path):
    before = counts(facespan)
    with Served(facespan) as server:
        page.goto(server.url)
        go(page, "library")
        with page.expect_download() as download:
            button(page, "Download a backup").click()
        download.value.save_as(tmp_path / "a.db")
        server.post("forget", person="Ada")
        assert server.counts() != before
        shutil.copyfile(tmp_path / "a.db", gallery)
        assert server.counts() == before
