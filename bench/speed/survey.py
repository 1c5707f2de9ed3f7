"""Times the commands, Python calls and routes on a small and a large input, to find the worst gap.

survey.py PYTHON_WITH_PILLOW FFMPEG

Those on photos and videos are listed by how many times longer they take than decoding the file.
"""

import http.client
import json
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from importlib import import_module
from pathlib import Path
from statistics import median

PROGRAM = str(Path(sys.executable).with_name("facespan"))
GALLERY = "facespan.db"
PHOTOS = [min(Path("frames").glob("*.jpg")), min(Path("camera/jpeg").glob("*.jpg"))]
VIDEOS = [Path("to-hide/street.mp4"), Path("practice.mp4")]
DECODE = """
import sys, timeit, PIL.Image
print(min(timeit.repeat(lambda: PIL.Image.open(sys.argv[1]).load(), number=1)))
"""

FACE_TASKS = ["detect", "identify", "embed", "expression"]
PAIR_TASKS = ["verify", "compare"]
BODY_TASKS = ["pose", "actions", "throws"]
GALLERY_COMMANDS = [
    "people",
    "folders",
    "visits",
    "find {}",
    "find --everyone",
    "people check",
    "people export labels.csv",
    "backup backup.db",
    "people accept {}",
    "people undo",
    "people rename {} Another",
    "forget Another --yes",
]
GALLERY_ROUTES = [
    "status",
    "people",
    "questions",
    "checks",
    "library",
    "clusters",
    "media",
    "media-ids",
    "consents",
    "faces?name={}",
    "suggestions?name={}",
    "find?name={}",
    "zip/contents?name={}",
    "look-alikes?person={}",
    "backup",
]
SET_COMMANDS = [
    "inspect {}",
    "train {} -p pca(40)|logistic -o survey.model",
    "evaluate {} -p pca(40)|logistic --split holdout:0.2",
    "predict survey.model {}",
]

Ask = Callable[..., None]
Timing = tuple[str, float]


def seconds_of(work: Callable[[], object], repeat_for: float = 0.5) -> float:
    times: list[float] = []
    while not times or sum(times) < repeat_for:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return median(times)


def run(*line: str | Path) -> None:
    done = subprocess.run([PROGRAM, *line, "--quiet"], capture_output=True, check=False)
    assert done.returncode in {0, 1, 3}, done.stderr


@contextmanager
def serving() -> Iterator[Ask]:
    line = [PROGRAM, "serve", "--port", "0", "--json"]
    with subprocess.Popen(line, stdout=subprocess.PIPE) as server:
        assert server.stdout
        started = json.loads(server.stdout.readline())

        def ask(route: str, body: bytes | None = None) -> None:
            headers = {"Authorization": f"Bearer {started['token']}"}
            with closing(http.client.HTTPConnection("127.0.0.1", started["port"])) as connection:
                connection.request("POST" if body else "GET", f"/api/{route}", body, headers)
                response = connection.getresponse()
                content = response.read()
                assert response.status == 200, content

        try:
            yield ask
        finally:
            server.terminate()


def on_photo(photo: Path) -> Iterator[Timing]:
    facespan = import_module("facespan")
    gallery = facespan.Gallery(GALLERY)
    for task in FACE_TASKS + PAIR_TASKS:
        photos = [photo] * (2 if task in PAIR_TASKS else 1)
        call = getattr(gallery if task == "identify" else facespan, task)
        yield task, seconds_of(partial(run, task, *photos)) / len(photos)
        yield f"{task}()", seconds_of(partial(call, *photos)) / len(photos)
    yield "blur()", seconds_of(partial(facespan.blur, photo))
    with serving() as ask:
        for route in [*FACE_TASKS, "blur", "search", "enroll?name=New&dry_run=1"]:
            yield f"/api/{route}", seconds_of(partial(ask, route, photo.read_bytes()))


def on_video(video: Path) -> Iterator[Timing]:
    for task in ["detect", "identify", "expression", *BODY_TASKS]:
        yield task, seconds_of(partial(run, task, video))


def on_gallery(name: str) -> Iterator[Timing]:
    run("identify", PHOTOS[0])
    with serving() as ask:
        for route in GALLERY_ROUTES:
            asking = partial(ask, route.format(name.replace(" ", "+")))
            yield f"/api/{route.partition('?')[0]}, the first time", seconds_of(asking, 0)
            yield f"/api/{route.partition('?')[0]}", seconds_of(asking, 0)
    for command in GALLERY_COMMANDS:
        line = [word.format(name) for word in command.split()]
        yield command.format("NAME"), seconds_of(partial(run, *line), 0)
    for output in ("labels.csv", "backup.db"):
        Path(output).unlink()


def on_set(labelled: str) -> Iterator[Timing]:
    for command in SET_COMMANDS:
        yield command.split()[0], seconds_of(partial(run, *command.format(labelled).split()), 0)


def show(title: object, timings: Iterator[Timing], decoding: float | None = None) -> None:
    print(f"  {title}" + (f", which takes {decoding:.4f} s to decode" if decoding else ""))
    for name, seconds in sorted(timings, key=lambda timing: -timing[1]):
        distance = f"{seconds / decoding:>8.1f}x" if decoding else ""
        print(f"    {name:<36}{seconds:>9.4f} s{distance}", flush=True)


def main(pillow: str, ffmpeg: str) -> None:
    Path(GALLERY).unlink(missing_ok=True)
    run("enroll", "lfw/known")
    for photo in PHOTOS:
        show(photo, on_photo(photo), float(subprocess.check_output([pillow, "-c", DECODE, photo])))
    for video in VIDEOS:
        decode = [ffmpeg, "-v", "error", "-i", str(video), "-an", "-f", "null", "-"]
        show(video, on_video(video), seconds_of(partial(subprocess.check_call, decode)))
    run("scan", "lfw-all")
    show("LFW's gallery", on_gallery(min(Path("lfw/known").iterdir()).name))
    shutil.copyfile("named.db", GALLERY)
    show("200,000 faces", on_gallery("Person 1"))
    for labelled in ("orl", "fer2013.csv"):
        show(labelled, on_set(labelled))


if __name__ == "__main__":
    main(*sys.argv[1:])
