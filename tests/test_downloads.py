"""Zips and files reach slow clients and strict readers."""

import http.client
import io
import shutil
import subprocess
import time
import zipfile

import pytest
from serving import Served

# It reads as the bytes come, and so cannot look at the list at the zip's end.
JAVA_READER = """
class Read {
  public static void main(String[] arguments) throws Exception {
    var zip = new java.util.zip.ZipInputStream(System.in);
    while (zip.getNextEntry() != null) System.out.println(zip.readAllBytes().length);
  }
}
"""
PADDING = 24 * 2**20  # More than the buffers between a server and its client hold.


@pytest.fixture
def server(with_networks, demo_faces, tmp_path):
    (tmp_path / "a.pgm").write_bytes((demo_faces / "s2/1.pgm").read_bytes() + bytes(PADDING))
    with_networks("scan", "a.pgm")
    with Served(with_networks) as served:
        served.post("edits/name", faces=[1], name="Ada")
        yield served


def begin(server, target):
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=120)
    connection.request("GET", target, headers={"Authorization": f"Bearer {server.token}"})
    return connection.getresponse()


def test_a_download_outlasts_a_pause_but_does_not_hold_up_the_server_s_end(server, tmp_path):
    zipped, plain = begin(server, "/api/zip?name=Ada"), begin(server, "/api/media/1/file")
    server.never_read = begin(server, "/api/zip?name=Ada")
    time.sleep(11)  # A write and the wait before the next were each given five seconds.
    photo = (tmp_path / "a.pgm").read_bytes()
    assert zipfile.ZipFile(io.BytesIO(zipped.read())).read("a.pgm") == plain.read() == photo


@pytest.mark.skipif(not shutil.which("javac"), reason="Java is not on the PATH")
def test_java_reads_a_zip(server, tmp_path):
    (tmp_path / "Read.java").write_text(JAVA_READER)
    command = ["java", tmp_path / "Read.java"]
    read = subprocess.run(
        command, input=server.get("zip", name="Ada"), capture_output=True, check=True
    )
    assert int(read.stdout) == (tmp_path / "a.pgm").stat().st_size


def test_head_is_a_get_with_no_body(server):
    token = {"Authorization": f"Bearer {server.token}"}
    for target, headers, status in [
        ("/", {}, 200),
        ("/api/health", {}, 200),
        ("/api/zip?name=Ada", token, 200),
        ("/api/media/1/file", token, 200),
        ("/api/media/1/file", {}, 401),
        ("/api/undo", token, 404),
    ]:
        assert server.send("HEAD", target, headers=headers)[0].status == status
