"""The jobs that users wait for, each a whole command with its defaults, beside the last release."""

import json
import shutil
import sqlite3
import subprocess
import sys
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from job import DEFACE, HERE, INPUTS, OPENCV_PYTHON, PROGRAM, RELEASED, Job, Peer

GALLERY = INPUTS / "facespan.db"
FIRST = "lfw-all/George_W_Bush/George_W_Bush_0001.jpg"
LEAST_SIZE = 40

Boxes = list[tuple[str, float, float, float, float]]  # Each after its photo's path.
Step = list[str] | int  # A command, or a number of faces to add.


def take_step(program: str, step: Step) -> None:
    line = (
        [program, *step, "--quiet"]
        if isinstance(step, list)
        else [sys.executable, str(HERE / "large_galleries.py"), str(GALLERY), str(step)]
    )
    subprocess.run(line, cwd=INPUTS, check=True, stdout=subprocess.DEVNULL)


def starting_from(gallery: str | None = None, *steps: Step) -> Callable[[str], None]:
    """Each run gets a fresh copy of what its own program made of that gallery by those steps."""
    ready: dict[str, Path] = {}

    def lay(program: str) -> None:
        GALLERY.unlink(missing_ok=True)
        shutil.rmtree(INPUTS / "hidden", ignore_errors=True)
        for copy in INPUTS.glob("to-hide/**/*_anonymized.*"):
            copy.unlink()
        if gallery is None:
            return
        if program not in ready:
            shutil.copyfile(INPUTS / gallery, GALLERY)
            for step in steps:
                take_step(program, step)
            ready[program] = GALLERY.rename(INPUTS / f"ready-{len(ready)}.db")
        shutil.copyfile(ready[program], GALLERY)
        subprocess.run(["sync", GALLERY], check=True)

    return lay


def command(
    title: str,
    line: list[str],
    target: float,
    before: Callable[[str], None],
    judge: Callable[[Any, Any], str] = lambda _, __: "",
    answer_of: Callable[[bytes], Any] = lambda output: output,
) -> Job:
    return Job(
        title,
        lambda threads: [PROGRAM, *line, "--quiet", "--threads", str(threads)],
        [Peer("the last release", [RELEASED, *line, "--quiet"], target)],
        judge,
        whole_process=True,
        also_on_one_thread=False,
        before=before,
        answer_of=answer_of,
    )


def scanned_boxes(output: bytes) -> Boxes:
    if not GALLERY.exists():
        return [tuple(face) for face in json.loads(output)]
    with closing(sqlite3.connect(GALLERY)) as database:
        query = "SELECT path, x, y, width, height FROM faces JOIN files USING (media)"
        return database.execute(query).fetchall()


def judge_scan(theirs: Boxes, ours: Boxes) -> str:
    """Detectors frame a face differently, so a box of ours over its centre is enough."""
    if theirs is ours:
        return f"{len(ours)} faces"
    by_photo: dict[str, Boxes] = {}
    for face in ours:
        by_photo.setdefault(Path(face[0]).name, []).append(face)
    found = [
        any(
            0 <= x + width / 2 - own[1] <= own[3] and 0 <= y + height / 2 - own[2] <= own[4]
            for own in by_photo.get(Path(path).name, [])
        )
        for path, x, y, width, height in theirs
        if max(width, height) > LEAST_SIZE
    ]
    return f"we find {sum(found)} of its {len(found)} faces over {LEAST_SIZE} px"


def scan(title: str, folder: str, target: float, *others: Peer) -> Job:
    job = command(title, ["scan", folder], target, starting_from(), judge_scan, scanned_boxes)
    job.peers += others
    return job


def with_sface_shape(job: Job) -> Job:
    title = f"{job.title}, with a network of SFace's shape"
    return replace(job, title=title, environment={"FACESPAN_MODELS": str(INPUTS / "sface-shape")})


def hiding(title: str, source: str, target: float) -> Job:
    job = command(title, ["detect", source, "--blur", "hidden"], 1, starting_from())
    job.peers += [
        Peer("deface", [DEFACE, source, "--backend", "opencv"], target),
        Peer("deface on ONNX Runtime", [DEFACE, source, "--backend", "onnxrt"], target),
    ]
    return job


def appearances(output: bytes, _: bytes) -> str:
    return f"{len(json.loads(output)['appearances'])} appearances"


def last_line(output: bytes, _: bytes) -> str:
    return output.decode().splitlines()[-1].partition(".")[0]


IDENTIFY = ["identify", FIRST]
LABEL_CHECK = [sys.executable, str(HERE / "label_check.py")]
PEERS = str(HERE / "naming_peers.py")
DLIB = Peer(
    "face_recognition", [sys.executable, PEERS, "face_recognition", "camera/jpeg", "scan"], 50
)
OPENCV = Peer("OpenCV", [OPENCV_PYTHON, PEERS, "opencv", "lfw-all", "scan"], 2.2, 1.4)
SCAN_LFW = scan("scan of LFW", "lfw-all", 1.3, OPENCV)
# The network of SFace's shape knows only the people of ORL.
VERIFY = command(
    "verify of two small photos", ["verify", "orl/s1/1.pgm", "orl/s1/2.pgm"], 0.77, starting_from()
)
COMMANDS = {
    "scan-jpeg": scan("scan of 12-megapixel JPEGs", "camera/jpeg", 2.2, DLIB),
    "scan-heic": scan("The same as HEIC", "camera/heic", 1.5),
    "scan-lfw": SCAN_LFW,
    "scan-sface": with_sface_shape(SCAN_LFW),
    "appearances": command(
        "identify in a minute of 1080p",
        ["identify", "minute.mp4", "--json"],
        1.6,
        starting_from("one.db", IDENTIFY),
        appearances,
    ),
    "blur": command(
        "detect --blur of that minute",
        ["detect", "minute.mp4", "--blur", "hidden", "--json"],
        2,
        starting_from(),
        appearances,
    ),
    "blur-photos": hiding("detect --blur of WIDER's 68 photos", "to-hide/photos", 2),
    "blur-street": hiding("detect --blur of a street", "to-hide/street.mp4", 10),
    "verify": VERIFY,
    "verify-sface": with_sface_shape(VERIFY),
    "cluster": command(
        "cluster of 200,000 faces", ["cluster"], 1, starting_from("unnamed.db", IDENTIFY), last_line
    ),
    "cluster-again": command(
        "The same after 100 more",
        ["cluster"],
        1,
        starting_from("unnamed.db", IDENTIFY, ["cluster"], 100),
        last_line,
    ),
    "identify": command(
        "identify of one photo among 200,000 faces",
        IDENTIFY,
        1,
        starting_from("named.db", IDENTIFY),
    ),
    "labels": Job(
        "Checking the labels of those faces after an edit",
        lambda threads: [*LABEL_CHECK, PROGRAM, "--threads", str(threads)],
        [Peer("the last release", [*LABEL_CHECK, RELEASED], 7)],
        lambda answer, _: answer,
        also_on_one_thread=False,
        before=starting_from("named.db", IDENTIFY),
    ),
    "enroll": command(
        "enroll of one photo there",
        ["enroll", "--name", "George", FIRST],
        1,
        starting_from("named.db", IDENTIFY),
    ),
}
