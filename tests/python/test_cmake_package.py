"""examples/cmake, built against an installation as an outside project would be."""

import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_an_outside_project_finds_links_and_runs_the_library(facespan, demo_faces, tmp_path):
    prefix, build, photo = tmp_path / "prefix", tmp_path / "build", demo_faces / "s1/1.pgm"
    for step in (
        ["--install", ROOT / "build", "--prefix", prefix],
        ["-S", ROOT / "examples/cmake", "-B", build, "-G", "Ninja", f"-Dfacespan_ROOT={prefix}"],
        ["--build", build],
    ):
        subprocess.run(["cmake", *step], check=True)

    printed = subprocess.check_output([build / "find_faces", photo], text=True)

    (face,) = facespan.document("detect", "--builtin", photo)["faces"]
    assert list(map(int, printed.split())) == face["box"]
