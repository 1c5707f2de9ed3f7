"""Outside projects, built against an installation."""

import subprocess
from pathlib import Path

import pytest
from pictures import copy_people

ROOT = Path(__file__).parents[2]


def cmake(*arguments):
    subprocess.run(["cmake", *arguments], check=True)


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    cmake("--install", ROOT / "build", "--prefix", folder)
    return folder


def build(project, prefix, folder, *options):
    cmake("-S", ROOT / project, "-B", folder, "-G", "Ninja", f"-Dfacespan_ROOT={prefix}", *options)
    cmake("--build", folder)
    return folder


def test_the_example_names_a_face(prefix, facespan, demo_faces, tmp_path):
    people = copy_people(demo_faces, tmp_path / "people", {"Ada": 1, "Grace": 2}, range(1, 6))
    photo = demo_faces / "s2/6.pgm"
    program = build("examples/cmake", prefix, tmp_path / "build") / "name_faces"

    printed = subprocess.check_output([program, people, photo], text=True)

    x, y, width, height = facespan.document("detect", "--builtin", photo)["faces"][0]["box"]
    assert printed == f"Grace [{width} x {height} from ({x}, {y})]\n"


def test_each_header_compiles_alone_and_a_client_may_use_avx(prefix, tmp_path):
    built = build("tests/client", prefix, tmp_path)

    assert "EIGEN" not in (built / "build.ninja").read_text()
    if "avx2" not in Path("/proc/cpuinfo").read_text():
        pytest.skip("this processor has no AVX2")
    subprocess.run([built / "with_avx"], check=True)


def test_the_installation_has_a_versioned_library_and_the_recipes(prefix):
    assert (prefix / "lib/libfacespan.so.0.1").exists()
    installed = {file.name for file in (prefix / "share/facespan/recipes").iterdir()}
    assert installed == {file.name for file in (ROOT / "recipes").iterdir()}


def test_the_library_alone_needs_no_npm(tmp_path):
    cmake(
        "-S",
        ROOT,
        "-B",
        tmp_path,
        "-G",
        "Ninja",
        "-DFACESPAN_WITH_REPORTS=OFF",
        "-DBUILD_TESTING=OFF",
    )

    plan = (tmp_path / "build.ninja").read_text()
    assert "tasks/recognizer.cc" in "".join(file.read_text() for file in tmp_path.rglob("unity_*"))
    assert [
        word
        for word in ("npm", "nanobind", "plotly", "facespan_cli")
        if word in plan.replace(str(tmp_path), "")
    ] == []
