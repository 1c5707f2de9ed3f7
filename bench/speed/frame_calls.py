"""Names the faces in frames of 640 x 480, one call after another, as a program at a door does.

frame_calls.py python|http|opencv|opencv-jpeg

Python and OpenCV are given pixels. HTTP and opencv-jpeg are given JPEG files.
"""

import http.client
import json
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from timing import THREADS, report

PROGRAM = str(Path(sys.executable).with_name("facespan"))
KNOWN = sorted([*Path("video/known").glob("*/*"), *Path("lfw/known").glob("*/*")])
JPEGS = [file.read_bytes() for file in sorted(Path("frames").glob("*.jpg"))]
PIXELS = np.load("frames/rgb.npy")

Namer = Callable[[int], list[str | None]]  # Takes the number of a frame.


def enrol() -> None:
    Path("door.db").unlink(missing_ok=True)
    for people in ("video/known", "lfw/known"):
        line = [PROGRAM, "enroll", people, "--gallery", "door.db", "--quiet"]
        subprocess.run(line, check=True, stdout=subprocess.DEVNULL)


@contextmanager
def through_python() -> Iterator[Namer]:
    enrol()
    facespan = import_module("facespan")
    facespan.set_threads(THREADS)
    gallery = facespan.Gallery("door.db")
    yield lambda frame: [face.name for face in gallery.identify(PIXELS[frame])]


@contextmanager
def through_http() -> Iterator[Namer]:
    enrol()
    line = [PROGRAM, "serve", "--port", "0", "--json", "--gallery", "door.db"]
    with subprocess.Popen([*line, "--threads", str(THREADS)], stdout=subprocess.PIPE) as server:
        assert server.stdout
        started = json.loads(server.stdout.readline())
        headers = {"Authorization": f"Bearer {started['token']}"}
        with closing(http.client.HTTPConnection("127.0.0.1", started["port"])) as connection:

            def names(frame: int) -> list[str | None]:
                connection.request("POST", "/api/identify", JPEGS[frame], headers)
                return [face["name"] for face in json.load(connection.getresponse())["faces"]]

            try:
                yield names
            finally:
                server.terminate()


@contextmanager
def by_opencv(decodes: bool) -> Iterator[Namer]:
    import cv2
    from naming_peers import OPENCV_COSINE, by_opencv

    known = np.array([max(by_opencv(photo), key=lambda face: face[0][2])[1] for photo in KNOWN])
    frames = np.ascontiguousarray(PIXELS[..., ::-1])

    def names(frame: int) -> list[str | None]:
        image: Any = (
            cv2.imdecode(np.frombuffer(JPEGS[frame], np.uint8), cv2.IMREAD_COLOR)
            if decodes
            else frames[frame]
        )
        return [
            KNOWN[cosines.argmax()].parent.name if cosines.max() >= OPENCV_COSINE else None
            for cosines in (known @ embedding for _, embedding in by_opencv(image))
        ]

    yield names


def main() -> None:
    ways = {
        "python": through_python(),
        "http": through_http(),
        "opencv": by_opencv(decodes=False),
        "opencv-jpeg": by_opencv(decodes=True),
    }
    with ways[sys.argv[1]] as names:
        names(0)
        report(lambda: [names(frame) for frame in range(len(JPEGS))], lambda answer: answer)


if __name__ == "__main__":
    main()
