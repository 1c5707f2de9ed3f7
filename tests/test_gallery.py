import os
import random
import shutil
import signal
import sqlite3
import time
from contextlib import closing

import pytest
from pictures import copy_people, face_at, group_photo, holds
from PIL import Image

PEOPLE = {"Ada Lovelace": 2, "李小龙": 3, "Zoë": 6, "O'Brien; --": 8}


@pytest.fixture
def people(demo_faces, tmp_path):
    return copy_people(demo_faces, tmp_path / "people", PEOPLE, range(1, 6))


def query(path, sql):
    with closing(sqlite3.connect(path)) as database:
        return database.execute(sql).fetchall()


def counts(facespan):
    return {person["name"]: person["faces"] for person in facespan.document("people")["people"]}


def test_the_main_job_needs_no_network(facespan, people, demo_faces, tmp_path):
    facespan("enroll", "--builtin", "people")
    assert counts(facespan) == dict.fromkeys(PEOPLE, 5)
    assert (tmp_path / "facespan.db").stat().st_mode & 0o777 == 0o600

    photos = [demo_faces / f"{name}.pgm" for name in ("s2/7", "s3/8", "s6/7", "s8/7", "s35/7")]
    lines = facespan.lines("identify", *photos, "--top", 2)  # The gallery remembers --builtin.
    assert [line["faces"][0]["name"] for line in lines] == [*PEOPLE, None]
    assert [near["name"] for near in lines[0]["faces"][0]["top"]][:1] == ["Ada Lovelace"]
    assert len(lines[-1]["faces"][0]["top"]) == 2


def test_verify(facespan, demo_faces, tmp_path):
    first, same, other = (demo_faces / name for name in ("s2/1.pgm", "s2/3.pgm", "s35/1.pgm"))
    verdict = facespan.document("verify", "--builtin", first, same)
    assert verdict["same"]
    assert not facespan.document("verify", "--builtin", first, other, code=1)["same"]
    lenient = facespan.document("verify", "--builtin", first, same, "--false-match-rate", 0.05)
    assert lenient["threshold"] < verdict["threshold"] < verdict["similarity"]

    Image.new("L", (99, 99)).save(tmp_path / "blank.png")
    assert "blank.png: no face" in facespan.error("verify", "--builtin", first, "blank.png")
    assert "fraction" in facespan.error("verify", first, same, "--false-match-rate", 5)


def test_a_second_run_adds_nothing_and_decodes_nothing(facespan, people, tmp_path):
    shutil.copyfile(people / "Zoë/1.pgm", people / "Zoë/1 copy.pgm")
    assert facespan.document("enroll", "--builtin", "people")["added"] == 20

    # Spoilt, but with its size and time as they were: reading it would fail.
    photo = people / "Zoë/2.pgm"
    before = photo.stat()
    photo.write_bytes(bytes(before.st_size))
    os.utime(photo, ns=(before.st_atime_ns, before.st_mtime_ns))
    stored = (tmp_path / "facespan.db").read_bytes()
    assert facespan.document("enroll", "people")["added"] == 0
    assert (tmp_path / "facespan.db").read_bytes() == stored


def test_a_moved_folder_and_another_spelling_add_no_copies(facespan, people, tmp_path):
    facespan("enroll", "--builtin", "people")
    people.rename(tmp_path / "moved")
    assert facespan.document("enroll", "moved")["added"] == 0
    assert facespan.document("enroll", "--name", " ZOE\u0308", "moved/Zoë")["added"] == 0
    assert counts(facespan) == dict.fromkeys(PEOPLE, 5)


def test_a_reused_file_name_keeps_both_snapshots(facespan, demo_faces, tmp_path):
    for photo in (1, 2):
        shutil.copyfile(demo_faces / f"s1/{photo}.pgm", tmp_path / "snapshot.pgm")
        facespan("enroll", "--builtin", "--name", "Ada", "snapshot.pgm")
    assert counts(facespan) == {"Ada": 2}


def test_photos_that_need_attention_are_listed(with_networks, people, demo_faces):
    shutil.copyfile(demo_faces / "s3/9.pgm", people / "Zoë/mistake.pgm")
    shutil.copyfile(demo_faces / "s35/1.pgm", people / "李小龙/stranger.pgm")
    Image.new("L", (99, 99)).save(people / "Zoë/blank.png")
    (people / "Zoë/empty.jpg").touch()

    report = with_networks.document("enroll", "people", code=3)
    assert [photo["path"] for photo in report["no_face"]] == ["people/Zoë/blank.png"]
    assert [photo["path"] for photo in report["skipped"]] == ["people/Zoë/empty.jpg"]
    assert {photo["path"]: photo["looks_like"] for photo in report["doubtful"]} == {
        "people/Zoë/mistake.pgm": "李小龙",
        "people/李小龙/stranger.pgm": None,
    }

    (people / "Zoë/mistake.pgm").rename(people / "李小龙/9.pgm")
    with_networks("enroll", "people", code=3)
    assert counts(with_networks) == dict.fromkeys(PEOPLE, 5) | {"李小龙": 7}


def test_of_several_faces_the_agreeing_one_is_taken(with_networks, people, demo_faces):
    def with_company(path, person, photo, company):
        own = (demo_faces / f"s{person}/{photo}.pgm", 10, 60, 1)
        return group_photo(path, (480, 260), [own, (demo_faces / f"s{company}/1.pgm", 160, 20, 2)])

    zoe, _ = with_company(people / "Zoë/party.png", 6, 9, 35)
    never_alone, _ = with_company(people / "Never alone/1.png", 12, 1, 36)
    with_company(people / "Never alone/2.png", 12, 2, 32)
    _, dominant = with_company(people / "Once/1.png", 13, 1, 38)

    report = with_networks.document("enroll", "people")
    choices = {choice["path"]: choice for choice in report["several_faces"]}
    for path, middle, reason in [
        ("Zoë/party.png", zoe, "agreement"),
        ("Never alone/1.png", never_alone, "agreement"),
        ("Once/1.png", dominant, "dominance"),
    ]:
        assert holds(choices[f"people/{path}"]["box"], middle)
        assert choices[f"people/{path}"]["chosen_by"] == reason


def test_a_name_goes_to_one_face_in_a_photo(with_networks, people, demo_faces, tmp_path):
    with_networks("enroll", "people")
    faces = [
        (demo_faces / name, 20 + 150 * i, 40, 1)
        for i, name in enumerate(["s2/9.pgm", "s2/1.pgm", "s3/8.pgm", "s35/1.pgm"])
    ]
    middles = group_photo(tmp_path / "group.png", (620, 200), faces)
    found = with_networks.document("identify", "group.png")["faces"]
    names = [face_at(found, middle)["name"] for middle in middles]
    assert names == [None, "Ada Lovelace", "李小龙", None]


def test_embeddings_of_another_encoder_are_refused(with_networks, people, tmp_path):
    with_networks("enroll", "people/Zoë", "--name", "Zoë")
    stored = (tmp_path / "facespan.db").read_bytes()
    for command in ("enroll", "identify"):
        assert "filled by the encoder mobilefacenet" in with_networks.error(
            command, "--builtin", "people"
        )
    assert (tmp_path / "facespan.db").read_bytes() == stored


def test_forget_leaves_no_byte(facespan, people, tmp_path):
    (people / "Ada Lovelace/5.pgm").rename(people / "Ada Lovelace/lovelace1843.pgm")
    facespan("enroll", "--builtin", "people")
    embeddings = query(
        tmp_path / "facespan.db",
        "SELECT vector FROM faces JOIN embeddings ON face = id WHERE name = 'Ada Lovelace'",
    )
    assert len(embeddings) == 5
    assert "--yes" in facespan.error("forget", "Ada Lovelace")
    assert "did you mean 'Ada Lovelace'" in facespan.error("forget", "Ada Lovelac", "--yes")

    facespan("forget", "ada lovelace", "--yes")
    left = b"".join(path.read_bytes() for path in tmp_path.glob("facespan.db*"))
    assert b"lovelace" not in left.lower()
    for (embedding,) in embeddings:
        assert not any(embedding[at : at + 16] in left for at in range(0, len(embedding), 500))
    assert counts(facespan) == {name: 5 for name in PEOPLE if name != "Ada Lovelace"}


def test_other_files_are_not_taken_for_galleries(facespan, people, tmp_path):
    (tmp_path / "letter.txt").write_text("Dear Ada,\n" * 99)
    query(tmp_path / "other.db", "CREATE TABLE notes (text)")
    facespan("enroll", "--builtin", "people/Zoë", "--name", "Zoë", "--gallery", "newer.db")
    query(tmp_path / "newer.db", "PRAGMA user_version = 99")
    for name, cause in {
        "letter.txt": "not a database",
        "other.db": "not a facespan gallery",
        "newer.db": "upgrade",
    }.items():
        before = (tmp_path / name).read_bytes()
        assert cause in facespan.error("enroll", "--builtin", "people", "--gallery", name)
        assert (tmp_path / name).read_bytes() == before
    assert "facespan enroll" in facespan.error("identify", "--builtin", "people")


def test_enroll_survives_being_killed(with_networks, demo_faces, tmp_path):
    copy_people(demo_faces, tmp_path / "people", {f"p{n}": n for n in range(1, 15)}, range(1, 6))
    gallery = tmp_path / "facespan.db"
    content = (
        "SELECT name, sha256, vector FROM files LEFT JOIN faces USING (media) "
        "LEFT JOIN embeddings ON face = faces.id ORDER BY name, sha256"
    )
    with_networks("verify", demo_faces / "s1/1.pgm", demo_faces / "s1/1.pgm")  # Calibrates.
    start = time.monotonic()
    with_networks("enroll", "people")
    duration = time.monotonic() - start
    whole = query(gallery, content)
    assert len(whole) == 70

    moments = random.Random(1)
    for _ in range(12):
        gallery.unlink()
        process = with_networks.start("enroll", "people")
        time.sleep(moments.uniform(0, duration))
        process.send_signal(signal.SIGKILL)
        process.communicate()
        if gallery.exists():
            with_networks("people")
            assert query(gallery, "PRAGMA integrity_check") == [("ok",)]
            assert set(query(gallery, content)) <= set(whole)
        with_networks("enroll", "people")
        assert query(gallery, content) == whole


def test_two_enrolments_at_once(facespan, people):
    processes = [facespan.start("enroll", "--builtin", "people") for _ in range(2)]
    assert [process.wait() for process in processes] == [0, 0]
    assert counts(facespan) == dict.fromkeys(PEOPLE, 5)
