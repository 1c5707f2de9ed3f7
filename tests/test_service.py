"""The server for other machines: keys, tenants, TLS, its queue and its records."""

import hashlib
import http.client
import json
import re
import socket
import ssl
import time
from contextlib import closing

import pytest
from certificates import certify
from pictures import copy_people
from PIL import Image
from serving import DESCRIPTION, Served

SCOPES = ["identify", "enroll", "administer", "watch"]


def key_for(program, *options):
    return program.document("serve", "key", *options)["key"]


class Service(Served):
    def by(self, *key):
        self.token = self.keys[key]
        return self


@pytest.fixture(scope="module")
def service(program_in_own_folder, demo_faces):
    """Acme knows Ada and Bolt knows Grace. Each has a folder of its own."""
    program, keys = program_in_own_folder, {}
    for tenant, person in [("acme", 1), ("bolt", 2)]:
        copy_people(demo_faces, program.folder / tenant, {"photos": person}, (1, 2))
        for scope in SCOPES:
            folder = ["--folder", tenant] * (scope == "administer")
            keys[tenant, scope] = key_for(program, scope, "--gallery", f"{tenant}.db", *folder)
    keys["monitor",] = key_for(program, "monitor")
    options = ["--keys", "keys.toml", "--log", "log", "--queue", 2]
    with Service(program, *options, "--allow-origin", "https://app.example") as served:
        served.keys, served.folder = keys, program.folder
        served.by("acme", "enroll").upload("enroll", name="Ada", photo=demo_faces / "s1/1.pgm")
        served.by("bolt", "enroll").upload("enroll", name="Grace", photo=demo_faces / "s2/1.pgm")
        yield served


def test_keys_are_kept_as_hashes_and_there_is_no_token(service):
    text = (service.folder / "keys.toml").read_text()
    for key in service.keys.values():
        assert key not in text
        assert hashlib.sha256(key.encode()).hexdigest() in text
    assert "token" not in service.url
    for wrong in ("", "None", re.search(r"\w{64}", text)[0]):
        assert (
            service.send("GET", "/api/people", headers={"Authorization": f"Bearer {wrong}"})[
                0
            ].status
            == 401
        )


def test_each_scope_opens_the_routes_that_the_description_says(service):
    for path, operations in DESCRIPTION["paths"].items():
        ((method, operation),) = operations.items()
        if operation.get("security") == []:
            continue
        least = operation.get("x-scope", "administer")
        for key in [("acme", "identify"), ("acme", "enroll"), ("acme", "watch"), ("monitor",)]:
            headers = {"Authorization": f"Bearer {service.keys[key]}"}
            status = service.send(method.upper(), path.replace("{id}", "1"), headers=headers)[
                0
            ].status
            opens = {"identify": ["identify"], "enroll": ["identify", "enroll"], "watch": ["watch"]}
            may = path == "/metrics" if key == ("monitor",) else least in opens[key[1]]
            assert (status != 403) == may, (path, key)


def test_a_401_says_how_to_sign_in(service):
    for headers, challenge in [
        ({}, 'Bearer realm="facespan"'),
        ({"Authorization": "Bearer wrong"}, 'Bearer realm="facespan", error="invalid_token"'),
    ]:
        response, _ = service.send("GET", "/api/people", headers=headers)
        assert (response.status, response.headers["WWW-Authenticate"]) == (401, challenge)


def test_the_file_of_keys_is_followed_without_a_restart(facespan, tmp_path):
    file = tmp_path / "keys.toml"
    staying = key_for(facespan, "administer")
    first = file.read_text()
    leaving = key_for(facespan, "administer")
    with Served(facespan, "--keys", file) as server:

        def status(key, route="status"):
            return server.send("GET", f"/api/{route}", None, {"Authorization": f"Bearer {key}"})

        def works(key):
            """It, and the key for pictures that it was given."""
            return [status(key)[0].status, status("", f"report?key={pictures[key]}")[0].status]

        pictures = {key: json.loads(status(key)[1])["key"] for key in (staying, leaving)}
        assert works(leaving) == [200, 400]
        file.write_text(first)
        assert (works(leaving), works(staying)) == ([401, 401], [200, 400])

        newcomer = key_for(facespan, "enroll", "--gallery", "new.db")
        assert status(newcomer, "people")[0].status == 200
        file.write_text(first.replace("administer", "enroll"))
        assert works(staying) == [403, 401]
        file.write_text(first + "[[key")
        assert works(staying)[0] == 401
        file.write_text(first)
        assert works(staying)[0] == 200
    assert "no key of the file works" in server.notes


def test_tenants_see_only_their_own(service, demo_faces):
    photos = [demo_faces / "s1/1.pgm", demo_faces / "s2/1.pgm"]
    for tenant, names in [("acme", ["Ada", None]), ("bolt", [None, "Grace"])]:
        files = service.by(tenant, "identify").upload("identify", photo=photos)["files"]
        assert [file["faces"][0]["name"] for file in files] == names
        assert "enroll" in service.upload("identify", 403, photo=photos[0], top=5)["error"]
        assert list(service.by(tenant, "enroll").counts()) == list(filter(None, names))

    pictures = {
        service.send(
            "GET",
            f"/api/faces/1/picture?key={service.by(tenant, 'administer').get('status')['key']}",
        )[1]
        for tenant in ("acme", "bolt")
    }
    assert len(pictures) == 2


def test_an_administrator_names_only_paths_below_its_folders(service):
    acme, bolt = service.folder / "acme", service.folder / "bolt"
    service.by("acme", "administer")
    assert service.get("folders", path="~")["folders"] == ["photos"]
    (service.folder / "acme-2").mkdir()
    (acme / "link").symlink_to(bolt)
    (acme / "loose").symlink_to(bolt / "new")
    for path in (bolt, acme / "../bolt", acme / "link/photos", acme / "loose", f"{acme}-2", "/"):
        service.get("folders", 403, path=path)
        for route in ("jobs/scan", "jobs/export", "jobs/evaluate", "library/remove"):
            service.post(route, 403, path=str(path))
    service.post("jobs/scan", path=str(acme))
    assert "leads out" in service.finished_job()["error"]
    assert service.run_job("scan", path="photos")["files"] == 2
    assert service.by("bolt", "administer").get("status")["job"] is None


def test_a_photo_is_the_body_or_one_of_several(service, demo_faces, tmp_path):
    photo, blank, text = demo_faces / "s1/2.pgm", tmp_path / "blank.png", tmp_path / "a.jpg"
    Image.new("L", (99, 99)).save(blank)
    text.write_text("no photo")
    service.by("acme", "enroll")
    in_form = service.upload("identify", photo=photo)["faces"]
    # The second is what curl and urllib send unless they are told.
    for kind in ("image/x-portable-graymap", "application/x-www-form-urlencoded"):
        assert (
            service.call("POST", "identify", {}, photo.read_bytes(), {"Content-Type": kind})[
                "faces"
            ]
            == in_form
        )
    files = service.upload("detect", photo=[photo, text, blank])["files"]
    assert [len(file.get("faces", "?!")) for file in files] == [1, 2, 0]
    assert len(service.upload("detect", photo=photo, files=1)["files"]) == 1

    assert "no face" in service.upload("enroll", 400, name="Ada", photo=[blank, blank])["error"]
    assert "a.jpg" in service.upload("enroll", 400, name="Eve", photo=[photo, text])["error"]
    assert "Eve" not in service.counts()
    report = service.upload("enroll", name="Ada", photo=[blank, demo_faces / "s1/3.pgm"])
    assert (report["added"], report["no_face"]) == (1, [{"path": "blank.png", "name": "Ada"}])


def half_sent(server, photo):
    """A request that has a place in the queue until the rest of its body is sent."""
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=120)
    connection.putrequest("POST", "/api/detect")
    connection.putheader("Authorization", f"Bearer {server.token}")
    connection.putheader("Content-Length", len(photo))
    connection.endheaders(photo[:10])
    return connection


def metrics_of(server):
    response, text = server.send(
        "GET", "/metrics", headers={"Authorization": f"Bearer {server.token}"}
    )
    assert response.status == 200
    lines = [line.rpartition(" ") for line in text.decode().splitlines() if line[0] != "#"]
    return {name: float(value) for name, _, value in lines}


def wait_for_queue(server, length):
    while sum(value for name, value in metrics_of(server).items() if "queue" in name) != length:
        time.sleep(0.01)


def test_a_full_queue_answers_503_to_that_tenant_alone(service, demo_faces):
    path = demo_faces / "s1/1.pgm"
    photo = path.read_bytes()
    service.by("bolt", "administer").upload("detect", photo=path)
    waiting = [half_sent(service.by("acme", "administer"), photo) for _ in range(2)]
    wait_for_queue(service, 2)
    response, _ = service.send(
        "POST", "/api/detect", bytes(2**23), {"Authorization": f"Bearer {service.token}"}
    )
    assert (response.status, response.headers["Retry-After"]) == (503, "1")
    service.by("bolt", "identify").upload("detect", photo=path)
    for connection in waiting:
        with closing(connection):
            connection.send(photo[10:])
            assert connection.getresponse().status == 200


def test_the_log_and_the_metrics_count_requests_and_hold_no_names(service):
    labels = f'gallery="{service.folder}/acme.db",route="GET /api/find",status="200"'
    finds = f"facespan_requests_total{{{labels}}}"
    before = metrics_of(service.by("acme", "administer")).get(finds, 0)
    service.get("find", name="Ada")
    service.send("GET", "/api/Ada")
    own, everyones = metrics_of(service), metrics_of(service.by("monitor"))
    assert own[finds] == everyones[finds] == before + 1
    assert ("bolt" in str(own), "bolt" in str(everyones)) == (False, True)

    log = (service.folder / "log").read_text()
    last = [json.loads(line) for line in log.splitlines()][-4:-2]
    assert [(one["route"], one["status"]) for one in last] == [
        ("GET /api/find", 200),
        ("none", 401),
    ]
    for secret in ("Ada", "Grace", ".pgm", *service.keys.values()):
        assert secret not in log + str(everyones)


def test_pages_of_an_allowed_origin_may_call(service):
    def asked(method, origin, **headers):
        response, _ = service.send(method, "/api/people", headers={"Origin": origin} | headers)
        return response.status, response.headers["Access-Control-Allow-Origin"]

    key = {"Authorization": f"Bearer {service.keys['acme', 'enroll']}"}
    assert asked("OPTIONS", "https://app.example") == (204, "https://app.example")
    assert asked("GET", "https://app.example", **key) == (200, "https://app.example")
    assert asked("GET", "https://app.example")[0] == 401
    assert asked("GET", "https://app.example.org", **key) == (403, None)


def test_it_opens_to_other_machines_only_with_keys_and_tls(facespan, tmp_path):
    key_for(facespan, "identify")
    for options, cause in [
        ("--host 0.0.0.0 --keys keys.toml", "--tls-cert"),
        ("--allow-host faces.example --keys keys.toml", "--behind-proxy"),
        ("--behind-proxy", "need keys"),
        ("--behind-proxy --keys keys.toml --token secret", "--token is for this machine"),
        ("--tls-cert keys.toml", "go together"),
        ("--tls-cert keys.toml --tls-key keys.toml", "PEM"),
        ("--allow-origin *", "one site"),
        ("--log keys.toml", "no request log"),
    ]:
        assert cause in facespan.error("serve", "--port", 0, *options.split())
    assert not (tmp_path / "facespan.db").exists()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[[key]]\nsha256 = 'secret'\nscope = 'identify'", "line 1: 'sha256' must be the 64"),
        ("[[key]]\nsha256 = 'HASH'\nscope = 'all'", "no scope 'all'"),
        ("[[key]]\nsha256 = 'HASH'\nscope = 'enrol'\ngalery = 'a.db'", "did you mean 'gallery'"),
        ("[[key]]\nsha256 = 'HASH'\nscope = 'enroll'\nfolders = ['.']", "only a key with"),
        ("[[key]]\nsha256 = 'HASH'\nscope = 'enroll'\n" * 2, "listed twice"),
        ("secret", "not TOML"),
        ("[[key]]\ngallery = фото.db", "line 2: it is not TOML"),
        ("", "no key"),
    ],
)
def test_a_wrong_file_of_keys_is_explained(text, cause, facespan, tmp_path):
    (tmp_path / "keys.toml").write_text(text.replace("HASH", "a" * 64))
    message = facespan.error("serve", "--port", 0, "--keys", "keys.toml")
    assert cause in message
    assert "secret" not in message


def test_tls_with_a_key_from_the_environment(facespan, tmp_path):
    certificate, key = certify(tmp_path, "IP:127.0.0.1")
    entry = f"key = [{{sha256 = '{hashlib.sha256(b'secret').hexdigest()}', scope = 'enroll'}}]"
    facespan.environment["FACESPAN_KEYS"] = entry
    options = ["--tls-cert", certificate, "--tls-key", key, "--allow-host", "Faces.example"]
    trust = ssl.create_default_context(cafile=tmp_path / "authority.pem")
    with Served(facespan, *options) as server:
        assert server.url == f"https://127.0.0.1:{server.port}/"
        for host, origin, status in [
            ("faces.example:8443", "https://faces.example:8443", 200),
            ("faces.example", "http://faces.example", 403),
            ("other.example", "https://other.example", 403),
        ]:
            with closing(
                http.client.HTTPSConnection("127.0.0.1", server.port, context=trust)
            ) as connection:
                headers = {"Authorization": "Bearer secret", "Host": host, "Origin": origin}
                connection.request("GET", "/api/people", headers=headers)
                assert connection.getresponse().status == status


def test_sigterm_lets_a_request_that_has_begun_finish(facespan, demo_faces):
    photo = (demo_faces / "s1/1.pgm").read_bytes()
    server = Served(facespan, "--builtin")
    with server.process, closing(half_sent(server, photo)) as connection:
        wait_for_queue(server, 1)
        server.process.terminate()
        while True:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", server.port)) != 0:
                    break
            time.sleep(0.02)
        connection.send(photo[10:])
        assert len(json.load(connection.getresponse())["faces"]) == 1
    assert server.process.returncode == 0
