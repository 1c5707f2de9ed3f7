"""Streams, from cameras that the tests start on loopback."""

import io
import json
import signal
import ssl
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from cameras import PASSWORD, Camera, h264_frames
from certificates import certify
from pictures import copy_people
from videos import RATE, shot, write_video


@pytest.fixture(scope="module")
def program(program_in_own_folder, demo_faces):
    copy_people(demo_faces, program_in_own_folder.folder / "people", {"Ada": 1, "Bo": 2}, (1, 2, 3))
    program_in_own_folder("enroll", "people")
    return program_in_own_folder


def as_jpeg(frame):
    frame.save(file := io.BytesIO(), "JPEG", quality=90)
    return file.getvalue()


def camera_showing(scheme, frames, folder):
    if scheme == "http":
        return Camera(scheme, list(map(as_jpeg, frames)), RATE)
    video = write_video(folder / "a.h264", frames, "-g", 5, "-slices", 1)
    return Camera(scheme, h264_frames(video.read_bytes()), RATE)


@contextmanager
def files_of(folder):
    """Its address, and the paths that were asked for. /moved leads to /a.mp4.

    It knows no ranges, and with ?plain or ?chunked states no length either.
    """
    asked = []

    class Handler(SimpleHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            name, _, manner = self.path[1:].partition("?")
            if manner in ("plain", "chunked"):
                content = (folder / name).read_bytes()
                chunks = b"Transfer-Encoding: chunked\r\n\r\n%x\r\n%s\r\n0\r\n\r\n"
                rest = b"\r\n" + content if manner == "plain" else chunks % (len(content), content)
                return self.wfile.write(b"HTTP/1.1 200 OK\r\nConnection: close\r\n" + rest)
            if self.path != "/moved":
                return super().do_GET()
            self.send_response(302)
            self.send_header("Location", "/a.mp4")
            return self.end_headers()

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()


@pytest.mark.parametrize(("scheme", "ending"), [("rtsp", signal.SIGINT), ("http", signal.SIGTERM)])
def test_appearances_are_told_at_once_and_across_a_break(
    scheme, ending, program, demo_faces, tmp_path
):
    frames = shot(0.5, (demo_faces / "s1/3.pgm", 100, 100))
    with (
        camera_showing(scheme, frames, tmp_path) as camera,
        program.start("identify", camera.url, "--json") as process,
    ):
        watchdog = threading.Timer(120, process.kill)
        watchdog.start()
        lines = [process.stdout.readline()]  # While Ada is still there.
        camera.drop(0.5)
        lines += [process.stdout.readline(), process.stdout.readline()]
        process.send_signal(ending)
        lines += process.stdout.readlines()
        notes = process.stderr.read()
        watchdog.cancel()

    events = [json.loads(line) for line in lines]
    assert [(one["event"], one["track"], one["name"]) for one in events] == [
        ("begin", 1, "Ada"),
        ("end", 1, "Ada"),
        ("begin", 2, "Ada"),
        ("end", 2, "Ada"),
    ]
    assert events[1]["end"] < events[2]["start"]
    assert {one["path"] for one in events} == {camera.shown}
    assert process.returncode == 0
    assert "connected again" in notes
    assert PASSWORD not in notes + "".join(lines)


def test_a_recording_at_an_address_is_read_once_and_whole(program, demo_faces, tmp_path):
    ada, stranger = (demo_faces / "s1/3.pgm", 20, 30), (demo_faces / "s9/1.pgm", 200, 190)
    write_video(tmp_path / "a.mp4", shot(1, ada, stranger), "-movflags", "faststart")
    with files_of(tmp_path) as (address, _):
        *events, file = program.lines("identify", f"{address}/a.mp4?password={PASSWORD}")
        detected = program("detect", f"{address}/a.mp4").stdout
    assert (file["path"], file["frames"]) == (f"{address}/a.mp4?...", RATE)
    assert [one["name"] for one in file["appearances"]] == ["Ada", None]
    assert [one["event"] for one in events] == ["begin", "begin", "end", "end"]
    assert (detected.count("face appears"), detected.count("face was seen")) == (2, 2)


@pytest.mark.parametrize(
    ("name", "options", "fetches"),
    [
        ("a.mp4", ["-movflags", "faststart"], 1),
        ("a.mp4", [], 2),  # Its index is at its end, which only the first fetch shows.
        ("a.mp4", ["-movflags", "frag_keyframe+empty_moov"], 1),
        ("a.mkv", [], 1),
        ("a.ts", [], 1),
    ],
)
def test_a_recording_ends_whatever_its_server_says(
    name, options, fetches, program, demo_faces, tmp_path
):
    write_video(tmp_path / name, shot(2, (demo_faces / "s1/3.pgm", 20, 200)), "-g", 1, *options)
    assert (tmp_path / name).stat().st_size > 2**16  # More than FFmpeg keeps to go back in.
    for manner in ("sized", "plain", "chunked"):
        with files_of(tmp_path) as (address, asked):
            *_, file = program.lines("detect", f"{address}/{name}?{manner}")
        assert (file["frames"], len(file["appearances"]), len(asked)) == (2 * RATE, 1, fetches)


@pytest.mark.parametrize("scheme", ["rtsp", "http"])
def test_a_certificate_must_be_for_the_ip_address(scheme, program, demo_faces, tmp_path):
    frames = shot(0.3, (demo_faces / "s1/3.pgm", 100, 100))
    for name, is_right in [("DNS:other.example,IP:127.0.0.2", False), ("IP:127.0.0.1", True)]:
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(*certify(tmp_path, name))
        camera = camera_showing(scheme, frames, tmp_path)
        camera.socket = tls.wrap_socket(camera.socket, server_side=True)
        address, trust = camera.url.replace("://", "s://"), str(tmp_path / "authority.pem")
        with camera, program.start("detect", address, SSL_CERT_FILE=trust) as process:
            line = process.stdout.readline()
            process.terminate()
            notes = process.stderr.read()
        assert ("appears" in line, camera.requests > 0) == (is_right, is_right)
        assert ("certificate must be" in notes) != is_right


def test_only_the_address_that_was_given_is_opened(program, tmp_path):
    write_video(tmp_path / "a.mp4", shot(0.2))
    with files_of(tmp_path) as (address, asked):
        playlist = (
            f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{address}/a.mp4\n#EXT-X-ENDLIST\n"
        )
        (tmp_path / "list.m3u8").write_text(playlist)
        (tmp_path / "list.mp4").write_text(playlist)
        (tmp_path / "list.csv").write_text(f"path,name\n{address}/a.mp4,Ada\n")
        (tmp_path / "list.json").write_text(json.dumps({"path": f"{address}/a.mp4"}))
        assert "not followed" in program.error("detect", f"{address}/list.m3u8")
        assert "cannot be opened" in program.error("detect", f"{address}/moved")
        program("detect", tmp_path / "list.mp4", code=3)
        program.error("identify", tmp_path / "list.json")
        program.start("enroll", tmp_path / "list.csv").communicate()
    assert asked == ["/list.m3u8", "/moved"]


def test_no_refusal_shows_the_password(program, tmp_path):
    with camera_showing("http", shot(0.1), tmp_path) as camera:
        for line, cause in [
            (["detect", camera.url.replace("admin", "guest")], "401"),
            (["identify", camera.url, "--annotate", "out"], "not for a stream"),
            (["detect", camera.url, "a.jpg"], "the only input"),
            (["scan", camera.url], "is an address"),
            (["expression", camera.url], "is an address"),
            (["verify", camera.url, camera.url], camera.shown),
            (["people", camera.url], "not expected"),
        ]:
            message = program.error(*line)
            assert cause in message
            assert PASSWORD not in message
        assert camera.viewers == 0
