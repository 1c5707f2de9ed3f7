"""Uses the facespan of the Python that runs this, with nothing activated and nothing downloaded."""

import json
import os
import re
import subprocess
import sys
import sysconfig
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

PREFIX = Path(sys.prefix)
PROGRAM = PREFIX / "bin/facespan"
PACKAGE = Path(sysconfig.get_path("platlib"), "facespan")
ROOT = PACKAGE if (PACKAGE / "bin").exists() else PREFIX  # A wheel has it all in the package.
FACES = ROOT / "share/facespan/demo-faces"
AVIF = Path(__file__).with_name("orange.avif")
HEIC = Path(__file__).parent.parent / "tests/fixtures/heic/tiles.heic"
ENVIRONMENT = {
    "PATH": os.defpath,
    "HOME": str(Path.cwd()),
    "HF_ENDPOINT": "http://127.0.0.1:1",
}

USE_FROM_PYTHON = """
import subprocess, sys, facespan, facespan.sklearn
from distributed import LocalCluster
from importlib.resources import files

faces, program, avif = sys.argv[1:]
assert (files("facespan") / "_core.pyi").is_file() and (files("facespan") / "py.typed").is_file()
gallery = facespan.Gallery(builtin=True)
gallery.enroll(f"{faces}/s1", name="Ada")
assert gallery.identify(f"{faces}/s1/1.pgm")[0].name == "Ada"
assert "Plotly" in facespan.evaluate(faces, pipeline="resize(8) | knn", report=True).html

# libvips has AVIF and HEIC in a module, and names are drawn with fonts that it must find.
assert abs(facespan.draw(avif, [])[8, 8] - [200, 100, 50]).max() < 9
photo = f"{faces}/s1/2.pgm"
drawn = [facespan.draw(photo, [[5, 5, 80, 60]], labels=[name]) for name in ("李", "王")]
assert (drawn[0] != drawn[1]).any()

local = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": None}
with LocalCluster(n_workers=1, processes=False, **local) as cluster:
    scan = [program, "scan", f"{faces}/s2", "--scheduler", cluster.scheduler_address]
    subprocess.run(scan, check=True)
assert len(gallery.cluster()) == 10
"""


def run(*line: str | Path) -> str:
    return subprocess.check_output(line, env=ENVIRONMENT, text=True)


def check_libraries() -> None:
    """Each is the environment's own, or a part of the C library."""
    (module,) = PACKAGE.glob("_core.*.so")
    plugins = list(ROOT.glob("lib/libfacespan_*_plugin.so"))
    assert plugins
    program = (ROOT / "bin/facespan", ROOT / "lib/libfacespan_commands.so")
    for binary in (*program, module, *ROOT.glob("lib/vips/*.so"), *plugins):
        for name, found in re.findall(r"(\S+) => (\S+)", run("ldd", binary)):
            is_own = Path(found).resolve().is_relative_to(PREFIX.resolve())
            is_libc = re.match(r"lib(c|m|mvec|dl|rt|anl|pthread|resolv|util)\.so", name)
            assert is_own or is_libc, f"{binary} takes {name} from {found}"
            assert ROOT == PREFIX or not re.search("fftw|poppler|Magick", name)


def check_server() -> None:
    line = [str(PROGRAM), "serve", "--port", "0", "--json"]
    with subprocess.Popen(line, env=ENVIRONMENT, stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout
            started = json.loads(server.stdout.readline())

            def get(path: str) -> str:
                token = {"Authorization": f"Bearer {started['token']}"}
                request = Request(f"http://127.0.0.1:{started['port']}{path}", headers=token)
                with build_opener(ProxyHandler({})).open(request) as response:
                    return str(response.read().decode())

            assert [one["name"] for one in json.loads(get("/api/people"))["people"]] == ["Ada"]
            (script,) = re.findall(r'<script[^>]* src="([^"]+)"', get("/"))
            assert "/api/" in get(script)
        finally:
            server.kill()


if __name__ == "__main__":
    check_libraries()
    print(run(PROGRAM, "demo"))
    print(run(PROGRAM, "detect", "--builtin", HEIC))  # With libvips's module, and with FFmpeg.
    print(run(sys.executable, "-c", USE_FROM_PYTHON, FACES, PROGRAM, AVIF))
    check_server()
