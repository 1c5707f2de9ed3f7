"""Fixtures that run the built program as a user would."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

BUILD = Path(os.environ.get("FACESPAN_BUILD", Path(__file__).parent.parent / "build"))


class Facespan:
    """Runs the program in a scratch folder, with a hub that nothing listens at."""

    def __init__(self, folder, cache, prefix=BUILD, **environment):
        self.program = prefix / "bin/facespan"
        self.folder = folder
        self.environment = {
            name: value
            for name, value in os.environ.items()
            if name not in ("FACESPAN_MODELS", "HF_TOKEN") and not name.lower().endswith("_proxy")
        } | {"XDG_CACHE_HOME": str(cache), "HF_ENDPOINT": "http://127.0.0.1:1"}
        self.environment |= {name: str(value) for name, value in environment.items()}

    def start(self, *arguments, **environment):
        return subprocess.Popen(
            [self.program, *map(str, arguments)],
            cwd=self.folder,
            env=self.environment | environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def __call__(self, *arguments, code=0):
        process = self.start(*arguments)
        out, err = process.communicate()
        assert process.returncode == code, f"exit {process.returncode}\n{out}\n{err}"
        return subprocess.CompletedProcess(arguments, code, out, err)

    def measured(self, *arguments):
        """The exit code, the messages and the peak memory in bytes."""
        # AddressSanitizer would hold on to freed memory.
        options = self.environment.get("ASAN_OPTIONS", "") + ":quarantine_size_mb=0"
        with self.start(*arguments, ASAN_OPTIONS=options) as process:
            messages = process.stderr.read()
            _, status, usage = os.wait4(process.pid, 0)
        return os.waitstatus_to_exitcode(status), messages, usage.ru_maxrss * 1024

    def lines(self, *arguments, code=0):
        """The JSON documents that the command prints, one a line."""
        out = self(*arguments, "--json", code=code).stdout
        return [json.loads(line) for line in out.split("\n") if line]

    def document(self, *arguments, code=0):
        (only,) = self.lines(*arguments, code=code)
        return only

    def error(self, *arguments):
        """What a refused call says."""
        return self(*arguments, code=2).stderr


@pytest.fixture(scope="session")
def cache(tmp_path_factory):
    """One cache for all tests, so that each encoder is calibrated once."""
    return tmp_path_factory.mktemp("cache")


@pytest.fixture
def facespan(tmp_path, cache):
    """The program with no networks."""
    return Facespan(tmp_path, cache)


@pytest.fixture(scope="session")
def test_networks():
    folder = BUILD / "test-networks"
    for network in ("yunet", "mobilefacenet", "dlib-resnet"):
        if not (folder / f"{network}.toml").exists():
            pytest.skip(f"./run test-networks could not lay {network}")
    return folder


@pytest.fixture
def with_networks(tmp_path, cache, test_networks):
    """The program with the stand-in networks."""
    return Facespan(tmp_path, cache, FACESPAN_MODELS=test_networks)


@pytest.fixture(params=["mobilefacenet", "dlib-resnet"])
def each_encoder(request, tmp_path, cache, test_networks):
    """The same with each family of encoder as its default. `encoder` is its name."""
    folder = tmp_path / "networks"
    folder.mkdir()
    for file in [*test_networks.glob("*yunet*"), *test_networks.glob(f"{request.param}.*")]:
        (folder / file.name).symlink_to(file)
    program = Facespan(tmp_path, cache, FACESPAN_MODELS=folder)
    program.encoder = request.param
    return program


@pytest.fixture(scope="module")
def program_in_own_folder(tmp_path_factory, cache, test_networks):
    """The same for all the tests of a file."""
    return Facespan(tmp_path_factory.mktemp("inputs"), cache, FACESPAN_MODELS=test_networks)


@pytest.fixture(scope="session")
def demo_faces():
    """The ORL faces that are installed with the program: s1/1.pgm to s40/10.pgm."""
    return BUILD / "share/facespan/demo-faces"


@pytest.fixture(scope="session")
def data():
    if "FACESPAN_TEST_DATA" not in os.environ:
        pytest.skip("FACESPAN_TEST_DATA is not set")
    return Path(os.environ["FACESPAN_TEST_DATA"]).resolve()


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright  # The Python package's tests have none.

    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)
