"""`identify_among`, and the example that uses it with pgvector."""

import os
import shutil
import subprocess
import sys
from tempfile import TemporaryDirectory

import pytest
from brokers import wait_for
from manual import ROOT
from pictures import copy_people
from test_front_ends import Http
from videos import TOOLS

import facespan


@pytest.fixture
def faces(networks, demo_faces):
    """Three of each of 40 people, of whom the first 30 count as enrolled from their first two."""
    photos = [demo_faces / f"s{person}/{n}.pgm" for person in range(1, 41) for n in (1, 2, 3)]
    found = facespan.embed(photos)
    assert len(found) == len(photos)
    return {f"s{i // 3 + 1}": found[i : i + 2] for i in range(0, 90, 3)}, found[2::3]


def shortlist(face, people, count=10):
    def distance(name):
        return -max(face.embedding @ one.embedding for one in people[name])

    return {name: people[name] for name in sorted(people, key=distance)[:count]}


def test_a_shortlist_gets_the_answer_of_a_gallery(faces):
    people, probes = faces
    gallery = facespan.Gallery(":memory:")
    for name, own in people.items():
        gallery.enroll(own, name=name)
    expected = [gallery.identify(face, top=2)[0] for face in probes]
    assert {face.name is None for face in expected} == {True, False}
    for face, wanted in zip(probes, expected, strict=True):
        answer = facespan.identify_among(face, shortlist(face, people), people=30, top=2)
        assert (answer.name, answer.top, answer.box) == (wanted.name, wanted.top, wanted.box)
        assert answer.threshold == pytest.approx(wanted.threshold, abs=1e-4)


def test_without_rivals_each_person_gets_a_share_of_the_rate(faces):
    people, probes = faces
    for face in probes[-4:]:
        ((name, (nearest, _)),) = shortlist(face, people, 1).items()
        answer = facespan.identify_among(face, {name: nearest}, people=500)
        verdict = facespan.verify(face, nearest, false_match_rate=0.01 / 500)
        assert answer.threshold == pytest.approx(verdict.threshold, abs=1e-4)


def test_http_gives_the_same_and_wrong_input_is_refused(faces, tmp_path):
    people, (face, *_) = faces
    near = shortlist(face, people)
    as_json = {name: [json_of(one) for one in own] for name, own in near.items()}
    with facespan.Gallery(tmp_path / "a.db").serve(port=0) as server:
        answer = Http(server).post(
            "identify-among", face=json_of(face), candidates=as_json, people=30
        )
    assert answer == facespan.identify_among(face, near, people=30)
    assert answer["name"] == "s1"

    assert facespan.identify_among(face, {}, people=0).reason_code == "no_match"
    for candidates, count, cause in [
        (near, 9, "10 candidates"),
        ({"Ada": []}, 5, "no face"),
        ({" ": [face]}, 5, "cannot be empty"),
        ({"Ada": [{**face, "encoder": "other:1"}]}, 5, "cannot be compared"),
    ]:
        with pytest.raises(facespan.InputError, match=cause):
            facespan.identify_among(face, candidates, people=count)


def json_of(face):
    return {**face, "embedding": face.embedding.tolist()}


@pytest.fixture
def postgres():
    """The address of a new database, on a socket in a folder of its own."""
    with TemporaryDirectory() as folder:
        quietly = {"cwd": folder, "stdout": subprocess.DEVNULL}
        if os.getuid() == 0:  # As whom PostgreSQL refuses to run.
            shutil.chown(folder, "nobody")
            quietly["user"] = "nobody"
        making = "--pgdata data --username faces --auth trust --encoding UTF8 --no-locale --no-sync"
        subprocess.run([TOOLS.resolve() / "initdb", *making.split()], check=True, **quietly)
        line = [TOOLS.resolve() / "postgres", "-D", "data", "-k", folder, "-h", "", "-F"]
        with subprocess.Popen(line, **quietly) as server:
            try:
                wait_for(lambda: subprocess.call([TOOLS / "pg_isready", "-qh", folder]) == 0)
                yield f"host={folder} user=faces dbname=postgres"
            finally:
                server.terminate()


def test_the_example_with_pgvector(postgres, networks, demo_faces, tmp_path):
    people = copy_people(demo_faces, tmp_path, {f"O'Neil {n}": n for n in range(1, 16)}, (1, 2, 3))
    photos = [demo_faces / f"s{person}/4.pgm" for person in (2, 12, 30)]
    line = [sys.executable, ROOT / "examples/own_index.py", postgres, people, *photos]
    printed = subprocess.check_output(line, text=True).splitlines()
    assert [one.split(": ")[1] for one in printed] == ["O'Neil 2", "O'Neil 12", "unknown"]
