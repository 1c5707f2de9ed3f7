import io
import json
import random
import re
import shutil
import socket
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from pictures import copy_people, group_photo
from PIL import Image
from serving import DESCRIPTION, Served
from test_gallery import query
from videos import shot, write_video

PEOPLE = {"a": 2, "b": 3, "c": 6}


@pytest.fixture
def server(with_networks, demo_faces, tmp_path):
    copy_people(demo_faces, tmp_path / "photos", PEOPLE, range(1, 5))
    with Served(with_networks) as served:
        served.run_job("scan", path="photos")
        yield served


def faces_of(server, folder):
    media = server.get("media")["media"]
    return [one["faces"][0]["id"] for one in media if Path(one["path"]).parent.name == folder]


def ids(document):
    return [face["id"] for face in document["faces"]]


def test_the_description_lists_every_route_and_no_other():
    sources = "".join(p.read_text() for p in Path(__file__).parents[1].glob("src/*/server/*.cc"))
    routes = set(
        re.findall(r'\{"(GET|POST)", "(/api/[^"]*[^/]|/metrics)",', sources.replace(":id", "{id}"))
    )
    routes |= {("POST", f"/api/edits/{kind}") for kind in re.findall(r'edit\("(\w+)"', sources)}
    paths = DESCRIPTION["paths"]
    assert routes == {(method.upper(), path) for path in paths for method in paths[path]}


def test_every_route_is_guarded(facespan):
    with Served(facespan, "--token", "secret") as server:
        key = server.get("status")["key"]
        for path, operations in DESCRIPTION["paths"].items():
            ((method, operation),) = operations.items()
            needs = operation.get("security", DESCRIPTION["security"])

            def status(suffix="", method=method, path=path, **headers):
                target = path.replace("{id}", "1") + suffix
                return server.send(method.upper(), target, headers=headers)[0].status

            assert status() == status(Authorization="Bearer secre") == (401 if needs else 200)
            assert (status(f"?key={key}") == 401) == (needs == [{"token": []}])
            allowed = {"Authorization": "Bearer secret"}
            assert status(**allowed) in (200, 400)
            assert status(Host=f"localhost.example:{server.port}", **allowed) == 403
            for origin in ("http://example.org", "http://127.0.0.1:1", "null"):
                assert status(Origin=origin, **allowed) == 403

        page, text = server.send("GET", "/")
        assert "default-src 'self'" in page.headers["Content-Security-Policy"]
        assert b"secret" not in text
        listening = f"0100007F:{server.port:04X} 00000000:0000 0A"  # 127.0.0.1, and no other.
        assert listening in Path("/proc/net/tcp").read_text()
        assert "--port" in facespan.error("serve", "--port", server.port)


def test_a_large_upload_is_refused_unread(facespan):
    with Served(facespan) as server:
        for header, status in {
            f"Content-Length: {2**26 + 1}": 413,
            "Transfer-Encoding: chunked": 411,
        }.items():
            with socket.create_connection(("127.0.0.1", server.port), timeout=30) as connection:
                head = f"POST /api/detect HTTP/1.1\r\nHost: localhost\r\n{header}\r\n"
                connection.sendall(f"{head}Authorization: Bearer {server.token}\r\n\r\n".encode())
                assert connection.recv(12) == f"HTTP/1.1 {status}".encode()
        assert server.send("GET", "/api/health", b"x")[0].status == 413


def test_wrong_requests_are_explained_and_change_nothing(server, tmp_path):
    stored = (tmp_path / "facespan.db").read_bytes()
    (tmp_path / "a.jpg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>'
    )
    assert (
        "a.jpg: it is not a JPEG" in server.upload("detect", 400, photo=tmp_path / "a.jpg")["error"]
    )
    assert "no face 999" in server.post("edits/name", 400, faces=[1, 999], name="Ada")["error"]
    assert "control" in server.post("edits/name", 400, faces=[1], name="a\nb")["error"]
    assert "JSON" in server.post("edits/name", 400, faces="1", name="Ada")["error"]
    assert "nested" in server.call("POST", "edits/name", {}, "[" * 5000, status=400)["error"]
    assert "whole number" in server.get("media", 400, offset=-1)["error"]
    assert "pixels" in server.post("media/1/faces", 400, box=[500, 500, 40, 40])["error"]
    assert "no folder" in server.post("jobs/scan", 400, path="gone")["error"]
    assert "nothing to undo" in server.post("undo", 400)["error"]
    assert (tmp_path / "facespan.db").read_bytes() == stored


def test_uploads_give_what_the_commands_give(server, with_networks, demo_faces, tmp_path):
    photo = shutil.copyfile(demo_faces / "s2/9.pgm", tmp_path / "new.pgm")
    other = tmp_path / "photos/a/1.pgm"
    assert server.upload("enroll", name="Ada", photo=other)["added"] == 1
    assert server.upload("enroll", name="ada", photo=other)["already_enrolled"] == 1
    for command in ("detect", "identify", "expression"):
        assert server.upload(command, photo=photo) == with_networks.document(command, "new.pgm")
    assert server.upload("verify", first=photo, second=other) == with_networks.document(
        "verify", photo, other
    )
    assert server.get("people") == with_networks.document("people")
    assert server.get("find", name="Ada")["files"] == with_networks.lines("find", "Ada")

    (face,) = server.upload("search", photo=photo)["faces"]
    assert (face["name"], face["found"]["files"]) == ("Ada", with_networks.lines("find", photo))


def test_pictures_come_by_id_and_only_while_the_file_is_the_same(server, demo_faces, tmp_path):
    assert Image.open(io.BytesIO(server.get("media/1/picture", size=56))).size == (46, 56)
    assert Image.open(io.BytesIO(server.get("faces/1/picture"))).size == (112, 112)
    assert "not a video" in server.get("media/1/video", 400)["error"]
    (tmp_path / "photos/a/1.pgm").unlink()
    (tmp_path / "photos/a/1.pgm").symlink_to(demo_faces / "s9/1.pgm")
    assert "has changed" in server.get("media/1/picture", 400)["error"]

    video = write_video(tmp_path / "a.mp4", shot(0.3))
    server.run_job("scan", path="a.mp4")
    part = server.call("GET", "media/13/video", {}, headers={"Range": "bytes=4-7"}, status=206)
    assert part == video.read_bytes()[4:8] == b"ftyp"


def test_a_copy_that_is_laid_over_the_gallery_is_noticed(server, with_networks, tmp_path):
    def names():
        (face,) = server.upload("identify", photo=tmp_path / "photos/a/1.pgm")["faces"]
        return face["name"], [one["name"] for one in server.get("questions")["people"]]

    server.post("edits/name", faces=faces_of(server, "a")[:2], name="Ada")
    assert names() == ("Ada", ["Ada"])
    # Each gets one more commit, so SQLite cannot tell the two files apart.
    shutil.copyfile(tmp_path / "facespan.db", tmp_path / "backup.db")
    with_networks("people", "rename", "Ada", "Bea", "--gallery", "backup.db")
    with_networks("people", "rename", "Ada", "Cyd")
    assert names() == ("Cyd", ["Cyd"])
    shutil.copyfile(tmp_path / "backup.db", tmp_path / "facespan.db")
    assert names() == ("Bea", ["Bea"])


def test_a_no_is_remembered_through_a_rename(server):
    first, *others = faces_of(server, "a")
    server.post("edits/name", faces=[first], name="Ada")
    assert sorted(ids(server.get("suggestions", name="Ada"))) == others
    assert [(one["name"], one["faces"]) for one in server.get("questions")["people"]] == [
        ("Ada", 3)
    ]
    offered = {one["likely_name"]: sorted(ids(one)) for one in server.get("clusters")["clusters"]}
    assert offered["Ada"] == others

    server.post("edits/review", name="Ada", no=others[:1])
    server.post("edits/rename", person="Ada", name="Ada L.")
    assert others[0] not in ids(server.get("suggestions", name="Ada L."))
    (cluster,) = (one for one in server.get("clusters")["clusters"] if others[0] in ids(one))
    assert server.post("edits/name", cluster=cluster["id"], name="Ada L.")["faces"] == 2


def test_a_no_makes_no_other_name_easier(server):
    first, second, *others = faces_of(server, "a")
    server.post("edits/name", faces=[first], name="Ada")
    server.post("edits/name", faces=[second], name="Twin")

    def found():
        return {face for file in server.get("find", name="Twin")["files"] for face in ids(file)}

    before = found()
    assert not before >= set(others)
    server.post("edits/review", name="Ada", no=others)
    assert found() == before
    server.post("edits/accept")
    assert set(ids(server.get("faces", name="Twin"))) == before


def test_no_name_is_offered_that_was_refused_or_hidden(server):
    def offered():
        return {one["likely_name"] for one in server.get("clusters")["clusters"]} - {None}

    for folder, name in [("a", "Ada"), ("b", "Bo")]:
        server.post("edits/name", faces=faces_of(server, folder)[:1], name=name)
    assert offered() == {"Ada", "Bo"}
    (group,) = (one for one in server.get("clusters")["clusters"] if one["likely_name"] == "Ada")
    server.post("edits/review", name="Ada", no=ids(group)[-1:])
    server.post("edits/hide", person="Bo")
    assert offered() == set()
    server.post("edits/accept")
    assert server.counts()["Bo"] == 1


def test_an_edit_is_refused_if_what_it_expects_has_changed(server):
    first, second, third, _ = faces_of(server, "a")
    (group,) = (one for one in server.get("clusters")["clusters"] if first in ids(one))
    server.post("edits/name", faces=[first], name="Ada")
    server.post("edits/review", name="Ada", no=[second])
    server.post("edits/hide", faces=[third])
    last = server.get("status")["undo"]

    for face in first, second, third, 999:
        seen = {"faces": [{"id": face, "name": None, "state": "shown", "refused": []}]}
        for route in "edits/name", "edits/remove", "edits/group", "edits/accept", "forget":
            answer = server.post(route, 409, faces=[face], name="Ada", expect=seen)
            assert (answer["reason"], answer["faces"]) == ("changed", [face])
    server.post("edits/hide", 409, cluster=group["id"], expect={"size": 4})
    server.post("edits/rename", 409, person="Ada", name="Bo", expect={"size": 2})
    stranger = {"id": faces_of(server, "b")[0], "name": None}
    server.post("edits/hide", 409, cluster=group["id"], expect={"size": 2, "faces": [stranger]})
    assert server.get("status")["undo"] == last
    server.post("edits/hide", cluster=group["id"], expect={"size": 2})


def test_a_wrong_label_comes_first_and_a_split_lasts(server):
    stranger = faces_of(server, "b")[0]
    server.post("edits/name", faces=[*faces_of(server, "a"), stranger], name="Ada")
    assert ids(server.get("faces", name="Ada"))[0] == stranger

    halves = [faces_of(server, "c")[:2], faces_of(server, "c")[2:]]
    server.post("edits/group", faces=halves[0])
    server.run_job("cluster")
    groups = [sorted(ids(cluster)) for cluster in server.get("clusters")["clusters"]]
    assert all(half in groups for half in halves)


@pytest.mark.parametrize("seed", range(2))
def test_any_edits_can_be_undone_after_a_restart(with_networks, demo_faces, tmp_path, seed):
    copy_people(demo_faces, tmp_path / "photos", PEOPLE, range(1, 4))
    labels = (
        "SELECT id, name, refused, state, cluster, pinned FROM faces WHERE id < 10 OR state < 2"
    )
    dice = random.Random(seed)
    history = []
    with Served(with_networks) as server:
        server.run_job("scan", path="photos")
        for _ in range(40):
            before = query(tmp_path / "facespan.db", labels)
            some = dice.sample(range(1, 10), 4)
            name = dice.choice(["Ada", "ADA", "Bo", "<b>Cy"])
            person = dice.choice([*server.counts(), "Nobody"])
            route, body = dice.choice(
                [("edits/name", {"faces": some, "name": name})] * 2
                + [
                    (f"edits/{kind}", {"faces": some[:2]})
                    for kind in ("group", "hide", "show", "remove")
                ]
                + [
                    (f"edits/{kind}", {"person": person, "name": name})
                    for kind in ("rename", "merge")
                ]
                + [("edits/review", {"name": name, "yes": some[:1], "no": some[1:]})]
                + [(f"media/{some[0]}/faces", {"box": [0, 0, 20, 20]})]
            )
            headers = {"Authorization": f"Bearer {server.token}"}
            assert server.send("POST", f"/api/{route}", json.dumps(body), headers)[0].status < 500
            if query(tmp_path / "facespan.db", labels) != before:
                history.append(before)

    assert len(history) > 20
    with Served(with_networks) as server:
        server.finished_job()
        for before in reversed(history):
            server.post("undo")
            without_clusters = [row[:4] for row in query(tmp_path / "facespan.db", labels)]
            assert without_clusters == [row[:4] for row in before]
        assert server.get("status")["undo"] is None


@pytest.mark.parametrize("seed", range(2))
def test_a_running_server_checks_labels_as_a_new_process_does(server, with_networks, seed):
    dice = random.Random(seed)
    faces = [face for folder in PEOPLE for face in faces_of(server, folder)]
    for folder in PEOPLE:
        server.post("edits/name", faces=faces_of(server, folder), name=folder)
    doubts = 0
    for _ in range(12):
        face = dice.choice(faces)
        kind = dice.choice(["name", "name", "unname", "undo"])
        if kind == "undo":
            server.post("undo")
        else:
            server.post(f"edits/{kind}", faces=[face], name=dice.choice("abcd"))
        checks = server.get("checks")
        assert checks == with_networks.document("people", "check")
        doubts += len(checks["faces"])
    assert doubts > 0


def test_corrections_outlast_imports_and_enrolments_outlast_undo(server, with_networks, tmp_path):
    faces = faces_of(server, "a")
    server.post("edits/name", faces=faces, name="Ada")
    with_networks("people", "export", "--xmp")
    server.post("edits/review", name="Ada", no=faces[:1], not_faces=faces[1:2])
    assert len(with_networks.document("people", "import", "photos", code=3)["skipped"]) == 2
    with_networks("people", "export", "--xmp")
    sidecars = sorted(tmp_path.glob("photos/a/*.xmp"))
    assert ["Ada" in path.read_text() for path in sidecars] == [False, False, True, True]

    with_networks("enroll", "--name", "Bo", "photos/a/1.pgm")
    server.post("undo")
    assert server.counts() == {"Ada": 3, "Bo": 1}


def test_forgetting_leaves_the_other_edits_to_undo(server, tmp_path):
    server.post("edits/name", faces=faces_of(server, "b"), name="Lovelace")  # By mistake.
    server.post("edits/name", faces=faces_of(server, "b"), name="Bo")
    server.post("edits/name", faces=faces_of(server, "a"), name="Lovelace")
    server.post("edits/review", name="Lovelace", no=faces_of(server, "c"))
    assert server.post("forget", person="lovelace")["faces"] == 4
    assert b"lovelace" not in (tmp_path / "facespan.db").read_bytes().lower()
    assert server.post("undo")["name"] == "Bo"
    assert server.counts() == {}


def test_an_export_is_evaluated(server, tmp_path):
    for folder in PEOPLE:
        server.post("edits/name", faces=faces_of(server, folder), name=folder.upper())
    assert server.run_job("export", path="faces")["faces"] == 12
    assert server.get("folders", path=tmp_path / "faces")["folders"] == ["A", "B", "C"]
    (result,) = server.run_job("evaluate", path="faces")["results"]
    assert result["metrics"]["accuracy"]["mean"] == 1
    assert b"<title>" in server.get("report")
    server.post("forget", person="A")
    assert "result" not in server.get("status")["job"]
    server.get("report", 400)


def test_clients_label_during_a_scan_which_can_be_stopped(server, demo_faces, tmp_path):
    """A short form of bench/server_figures.py."""
    for number in range(1, 31):
        group_photo(
            tmp_path / f"more/{number}.png",
            (900, 900),
            [(demo_faces / f"s{number}/9.pgm", 9, 9, 2)],
        )
    server.post("jobs/scan", path="more")
    assert "still running" in server.post("jobs/cluster", 400)["error"]

    def client(face):
        for turn in range(5):
            server.post("edits/name", faces=[face], name=f"Person {face}.{turn}")
            server.get("clusters", limit=5, sample=4)
            server.get(f"faces/{face}/picture")

    with ThreadPoolExecutor(12) as pool:
        list(pool.map(client, range(1, 13)))
    assert server.finished_job()["result"]["faces"] == 30
    assert server.counts() == {f"Person {face}.4": 1 for face in range(1, 13)}

    server.post("jobs/scan", path=str(demo_faces))
    server.post("jobs/stop")
    assert server.finished_job()["state"] == "stopped"
