"""Cameras in `serve`, their events and their visits, with cameras and brokers on loopback."""

# ruff: noqa: F811

import base64
import io
import json
import shutil
import signal

import jsonschema
import pytest
from brokers import Broker, free_port, wait_for
from browsing import button, page, toast  # noqa: F401
from cameras import PASSWORD
from certificates import certify
from pictures import copy_people
from PIL import Image
from playwright.sync_api import expect
from serving import COMPONENTS, Served
from test_gallery import counts, query
from test_merging import change
from test_service import key_for
from test_streams import as_jpeg, camera_showing
from videos import shot, write_video

ADA, BO, EVE, MAX = 1, 2, 6, 9  # In the demo faces. The first two are enrolled.
EVENT = jsonschema.Draft202012Validator(
    COMPONENTS["schemas"]["CameraEvent"] | {"components": COMPONENTS}
)


@pytest.fixture(scope="module")
def enrolled(program_in_own_folder, demo_faces):
    folder = program_in_own_folder.folder
    copy_people(demo_faces, folder / "people", {"Ada": ADA, "Bo": BO}, (1, 2, 3))
    program_in_own_folder("enroll", "people")
    return folder / "facespan.db"


@pytest.fixture
def program(with_networks, enrolled, tmp_path):
    shutil.copy(enrolled, tmp_path)
    return with_networks


@pytest.fixture
def door(demo_faces, tmp_path):
    """A camera on a still scene, into which `show` puts some (person, photo)."""

    def show(*faces):
        walks = [
            (demo_faces / f"s{person}/{photo}.pgm", 8 + 104 * place, 8 + 104 * place)
            for place, (person, photo) in enumerate(faces)
        ]
        camera.frames = [as_jpeg(shot(0.05, *walks)[0])]

    with camera_showing("http", shot(0.05), tmp_path) as camera:
        camera.show = show
        yield camera


def count(events, kind):
    return sum(event is not None and event["event"] == kind for event in events)


def visit(door, events, *faces):
    """Has them come and go, and returns their events from left to right."""
    first, ended = len(events), count(events, "end")
    door.show(*faces)
    wait_for(lambda: count(events, "begin") == ended + len(faces))
    door.show()
    wait_for(lambda: count(events, "end") == ended + len(faces))
    return sorted(events[first:], key=lambda event: (event["box"][0] // 104, event["id"]))


def events_in(messages):
    return [json.loads(one.payload) for one in messages if one.topic.endswith("/events")]


def latest(messages):
    return {one.topic: one.payload for one in messages}


def picture_of(event):
    return base64.b64decode(event["picture"].removeprefix("data:image/jpeg;base64,"))


def test_events_reach_listeners_and_the_broker_across_breaks(program, door, demo_faces, tmp_path):
    still = shot(0.25, (demo_faces / f"s{BO}/4.pgm", 100, 100))
    with Broker(tmp_path) as broker, camera_showing("rtsp", still, tmp_path) as yard:
        (tmp_path / "cameras.toml").write_text(
            f"[mqtt]\naddress = '{broker.url}'\n[[camera]]\nname = 'Hof Süd'\n"
            f"address = '{yard.shown}'\nuser = 'admin'\npassword = '{PASSWORD}'"
        )
        messages = broker.subscribe()
        down = f"gate=rtsp://admin:{PASSWORD}@127.0.0.1:{free_port()}/"
        options = ["--cameras", "cameras.toml", "--camera", f"door={door.url}", "--camera", down]
        with Served(program, *options) as server:
            wait_for(lambda: events_in(messages))
            events = server.listen()  # It still hears of Bo, who is in view.
            door.show((ADA, 4))
            wait_for(lambda: len(events_in(messages)) == 2)
            broker.stop()
            wait_for(lambda: not server.get("cameras")["mqtt"]["online"])
            door.drop(0.3)
            wait_for(lambda: len(events) == 4)
            assert server.get("cameras")["mqtt"]["waiting"] > 0
            broker.start()
            wait_for(lambda: len(events_in(messages)) == 4)

            states = server.get("cameras")["cameras"]
            assert [one["online"] for one in states] == [True, True, False]
            assert "refused" in states[2]["error"]
            again = server.listen(**{"Last-Event-ID": events[1]["id"]})
            retained = broker.subscribe()
            assert server.get("visits")["total"] == 0
        wait_for(lambda: None in events and None in again)
        wait_for(lambda: latest(messages)["facespan/status"] == b"offline")

    events.pop()
    assert [(one["event"], one["track"]) for one in events if one["camera"] == "door"] == [
        *(("begin", 1), ("end", 1)),
        *(("begin", 2), ("end", 2)),
    ]
    assert {(one["camera"], one["path"], one["name"]) for one in events} == {
        ("door", door.shown, "Ada"),
        ("Hof Süd", yard.shown, "Bo"),
    }
    assert [one["id"] - events[0]["id"] for one in events] == list(range(6))
    assert sorted(events_in(messages), key=lambda one: one["id"]) == events
    assert again == [*events[2:], None]
    for event in events:
        EVENT.validate(event)
        assert Image.open(io.BytesIO(picture_of(event))).size == (112, 112)
    assert latest(messages)["facespan/door/picture"] in map(picture_of, events)
    assert PASSWORD not in f"{server.notes}{states}{messages}"
    assert query(tmp_path / "facespan.db", "SELECT * FROM visit_pictures") == []

    # All that Home Assistant is told to listen to exists, and no face is retained.
    configs = [json.loads(one.payload) for one in retained if one.topic.endswith("/config")]
    own = [config for config in configs if config["device"]["name"] == "Hof Süd"]
    assert len({config["unique_id"] for config in configs}) == 3 * len(own) == 9
    for config in own:
        assert config.get("state_topic", config.get("image_topic")) in latest(messages)
        states = [
            [m.payload for m in retained if m.topic == one["topic"]]
            for one in config["availability"]
        ]
        assert [payloads[0] for payloads in states] == [b"online"] * 2
    assert {one["event"] for one in events_in(retained)} == {"end"}


def test_a_broker_with_tls_and_a_last_will(program, door, tmp_path):
    port = free_port()
    certificate, key = certify(tmp_path, "IP:127.0.0.1")
    listener = f"listener {port} 127.0.0.1\ncertfile {certificate}\nkeyfile {key}"
    url = f"mqtts://faces:{PASSWORD}@127.0.0.1:{port}/home"
    line = ["serve", "--port", 0, "--camera", f"door={door.url}", "--mqtt"]
    with Broker(tmp_path, listener) as broker:
        assert "certificate must be" in program.error(*line, url)
        program.environment["SSL_CERT_FILE"] = str(tmp_path / "authority.pem")
        assert "certificate must be" in program.error(*line, url.replace("127.0.0.1", "localhost"))
        message = program.error(*line, url.replace("faces:", "guest:"))
        assert "refuses this user" in message
        assert PASSWORD not in message

        messages = broker.subscribe()
        with program.start(*line, url) as process:
            wait_for(lambda: latest(messages).get("home/door/status") == b"online")
            assert latest(messages)["home/status"] == b"online"
            process.send_signal(signal.SIGKILL)
        wait_for(lambda: latest(messages)["home/status"] == b"offline")


def test_events_go_only_to_the_keys_of_their_gallery_until_revoked(program, demo_faces, tmp_path):
    other = key_for(program, "watch", "--gallery", "other.db")
    without_own = (tmp_path / "keys.toml").read_text()
    own = key_for(program, "watch")
    write_video(tmp_path / "a.mp4", shot(0.5, (demo_faces / f"s{ADA}/4.pgm", 20, 40)))
    with Served(program, "--keys", "keys.toml", "--camera", "clip=a.mp4") as server:
        server.token = other
        assert server.get("cameras")["cameras"] == []
        assert "no camera" in server.get("events", 400)["error"]
        server.token = own
        listeners = [server.listen(**{"Last-Event-ID": 0}) for _ in range(16)]
        server.get("events", 503)
        wait_for(lambda: "has ended" in str(server.get("cameras")))
        wait_for(lambda: all(len(events) == 2 for events in listeners))
        (tmp_path / "keys.toml").write_text(without_own)
        wait_for(lambda: all(None in events for events in listeners))
    assert [(one["event"], one["name"]) for one in listeners[0][:2]] == [
        ("begin", "Ada"),
        ("end", "Ada"),
    ]


def who_came(program):
    return [one["name"] or one["visitor"] for one in program.document("visits")["visits"]]


def test_a_stranger_keeps_a_number_is_named_and_is_forgotten(program, door, page, tmp_path):
    with Served(program, "--camera", f"<b>door={door.url}", "--keep-visits", 7) as server:
        events = server.listen()
        page.goto(server.url)
        expect(page.get_by_text("Nobody has come yet")).to_be_visible()
        _, ada, new_eve, eve = visit(door, events, (ADA, 4), (EVE, 1))
        _, other, known_eve, same_eve = visit(door, events, (MAX, 1), (EVE, 5))
        number = eve["visitor"]
        assert [one["visitor"] for one in (ada, new_eve, known_eve, same_eve)] == [
            *(None, None),
            *(number, number),
        ]
        assert other["visitor"] not in (None, number)
        listed = server.get("visits")
        assert listed == program.document("visits")
        assert {one["id"] for one in listed["visits"]} == {one["visit"] for one in events} - {None}
        assert server.get(f"visits/{eve['visit']}/picture") == picture_of(eve)
        as_strangers = who_came(program)

        cards = page.locator(".card", has_text=f"Visitor {number}")
        expect(cards).to_have_count(2)
        expect(cards.first).to_contain_text("at <b>door")
        cards.first.get_by_label("Who is this?").fill("Eve")
        page.keyboard.press("Enter")
        expect(page.locator(".card", has_text="Eve")).to_have_count(2)
        button(page, "Undo").click()
        expect(cards).to_have_count(2)
        assert (who_came(program), list(counts(program))) == (as_strangers, ["Ada", "Bo"])
        button(page, "Redo").click()
        expect(cards).to_have_count(0)
        assert program.document("visits", "name", same_eve["visit"], "eve")["faces"] == 0
        program("people", "rename", "Eve", "Evelyn")
        assert who_came(program) == ["Evelyn" if one == number else one for one in as_strangers]

        door.show((EVE, 9))
        expect(page.get_by_role("region", name="<b>door")).to_contain_text("Evelyn")
        door.show()
        wait_for(lambda: count(events, "end") == 5)
        button(page, f"Erase visit {other['visit']}").click()
        button(page, "Erase for good").click()
        expect(toast(page)).to_have_text("Erased 1 visit")

    gallery = tmp_path / "facespan.db"
    vectors = dict(query(gallery, "SELECT id, vector FROM visits"))
    program("backup", "before.db")
    # One of hers that was not recognised, and so has neither her name nor her number.
    change(gallery, f"UPDATE visits SET face = NULL, visitor = 99 WHERE id = {events[-2]['visit']}")
    program("forget", "Evelyn", "--yes")
    assert who_came(program) == ["Ada"]
    stored = gallery.read_bytes()
    assert {id for id, vector in vectors.items() if vector in stored} == {ada["visit"]}
    assert [picture_of(one)[-400:] in stored for one in (ada, eve, other)] == [True, False, False]

    # Another encoder can go on with the visits, and with a face that was enrolled from one.
    program("reembed", "--builtin", "--gallery", "before.db")
    encoders = "SELECT encoder FROM visits UNION SELECT fingerprint FROM encoders"
    assert len(query(tmp_path / "before.db", encoders)) == 1
    assert program.document("visits", "erase", "--all", "--gallery", "before.db") == {"erased": 4}


def test_visits_are_erased_when_they_expire(program, door, tmp_path):
    gallery, camera = tmp_path / "facespan.db", ["--camera", f"door={door.url}"]
    door.show((ADA, 4), (EVE, 1))
    with Served(program, *camera, "--keep-visits", 2) as server:
        events = server.listen()
        wait_for(lambda: len(events) == 2)
    pictures = [jpeg[-400:] for (jpeg,) in query(gallery, "SELECT jpeg FROM visit_pictures")]
    assert query(gallery, "SELECT expires - end FROM visits") == [(2 * 86_400_000,)] * 2

    # A server without cameras erases one that is due, and a shorter time holds for the old ones.
    door.show()
    change(gallery, "UPDATE visits SET expires = end WHERE id = 1")
    for options, left in [([], [False, True]), ([*camera, "--keep-visits", 1e-6], [False, False])]:
        with Served(program, *options) as server:
            wait_for(lambda left=left: [one in gallery.read_bytes() for one in pictures] == left)
            assert server.get("visits")["total"] == sum(left)
            server.get("visits/1/picture", 400)


@pytest.mark.parametrize(
    ("options", "text", "cause"),
    [
        ("--camera URL", "", "needs a name"),
        ("--camera URL?a=b", "", "needs a name"),
        ("--camera a+b=URL", "", "no / + or #"),
        ("--camera a=admin:hunter2@camera", "", "neither rtsp://"),
        ("--camera a=URL --camera a=URL", "", "two cameras"),
        ("--camera a=URL --keep-visits 0", "", "more than 0"),
        ("--camera a=URL --false-match-rate 2", "", "from 1e-9"),
        ("--camera a=URL --mqtt faces:hunter2@broker", "", "mqtt://HOST:PORT"),
        ("--keep-visits 3", "", "is for cameras"),
        ("--mqtt mqtt://127.0.0.1:1", "", "is for cameras"),
        ("--cameras c", "", "a [[camera]] for each"),
        ("--cameras c", "[[camera]]\nname = 'a'\naddress = URL", "line 3: it is not TOML"),
        ("--cameras c", "[[camera]]\nname = 'a'\nadress = 'URL'", "did you mean 'address'"),
        ("--cameras c", "[[camera]]\nname = 'a'\naddress = 'URL'\nuser = 'b'", "none of its own"),
    ],
)
def test_a_wrong_camera_is_explained_without_its_password(options, text, cause, facespan, tmp_path):
    url = f"rtsp://admin:{PASSWORD}@127.0.0.1:1/"
    (tmp_path / "c").write_text(text.replace("URL", url))
    message = facespan.error("serve", "--port", 0, *options.replace("URL", url).split())
    assert cause in message
    assert PASSWORD not in message
    assert not (tmp_path / "facespan.db").exists()
