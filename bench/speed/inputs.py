"""Lays the inputs that all sides read, once.

inputs.py DATA FOLDER
"""

import csv
import gzip
import json
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from camera_inputs import lay_large_photos, lay_minute
from job import HERE, OPENCV_PYTHON, PROGRAM, RELEASED
from large_galleries import add_faces
from numpy.typing import NDArray
from PIL import Image
from sklearn.decomposition import PCA

Array = NDArray[Any]
DATA, FOLDER = (Path(argument).resolve() for argument in sys.argv[1:])
random = np.random.default_rng(0)


def save(name: str, rows: Array, labels: Array | None = None) -> None:
    """The number of rows and of columns in eight bytes each, and then the values."""
    with (FOLDER / f"{name}.f32").open("wb") as file:
        np.array(rows.shape, np.int64).tofile(file)
        rows.astype(np.float32).tofile(file)
    if labels is not None:
        save(f"{name}-labels", labels[:, None])


def lay_matrices() -> None:
    (FOLDER / "orl").symlink_to(DATA / "orl")
    for name, first in (("orl", 1), ("orl-test", 6)):
        files = [DATA / f"orl/s{1 + row // 5}/{first + row % 5}.pgm" for row in range(200)]
        pixels = np.array([np.asarray(Image.open(file)).ravel() for file in files])
        save(name, pixels / 255, np.arange(200) // 5)

    text = gzip.decompress((DATA / "fer2013/fer2013.csv.gz").read_bytes())
    (FOLDER / "fer2013.csv").write_bytes(text)
    emotions, levels, usages = zip(*csv.reader(text.decode().splitlines()[1:]), strict=True)
    rows, labels = np.loadtxt(levels, np.uint8) / np.float32(255), np.array(emotions, int)
    training, test = (
        np.flatnonzero(np.array(usages) == part) for part in ("Training", "PrivateTest")
    )
    codes = PCA(150, random_state=0).fit(rows[training[:5000]]).transform(rows)
    save("fer", rows[training], labels[training])
    save("fer-test", rows[test], labels[test])
    save("codes", codes[training[:5000]], labels[training[:5000]])
    save("codes-test", codes[test], labels[test])

    for name, count in (("million", 1_000_000), ("queries", 1000)):
        points = random.standard_normal((count, 128), np.float32)
        save(name, points / np.linalg.norm(points, axis=1, keepdims=True))


def place(name: str) -> Path:
    (FOLDER / name).parent.mkdir(parents=True, exist_ok=True)
    return FOLDER / name


def lay_photos(job: str, known: list[Path], photos: list[Path]) -> None:
    for photo in known:
        place(f"{job}/known/{photo.parent.name}/{photo.name}").symlink_to(photo)
    for number, photo in enumerate(photos):
        place(f"{job}/photos/{number:04}.jpg").symlink_to(photo)
    people = {photo.parent.name for photo in known}
    truth = [list(people & {photo.parent.name}) for photo in photos]
    place(f"{job}/truth.json").write_text(json.dumps(truth))


def lay_video() -> None:
    """Four clips of three people, who are known from one frame each."""
    writer = cv2.VideoWriter(
        place("video/video.mkv"), cv2.VideoWriter.fourcc(*"avc1"), 30, (640, 480)
    )
    truth, frames = [], []
    for clip, person in (("again", "a"), ("book", "b"), ("thanks", "c"), ("yes", "a")):
        video = cv2.VideoCapture(DATA / f"video/intel/{clip}.mkv")
        while (frame := video.read()[1]) is not None:
            if [person] not in truth:
                cv2.imwrite(place(f"video/known/{person}/1.png"), frame)
            writer.write(frame)
            truth.append([person])
            frames.append(frame)
    writer.release()
    place("video/truth.json").write_text(json.dumps(truth))

    for number, frame in enumerate(frames[::10]):
        cv2.imwrite(place(f"frames/{number:02}.jpg"), frame)
    np.save(place("frames/rgb.npy"), np.array(frames[::10])[..., ::-1].copy())
    place("frames/truth.json").write_text(json.dumps(truth[::10]))


def lay_galleries() -> None:
    """As the last release writes them. Each program also calibrates here, which it does once."""
    for program, name in ((PROGRAM, "calibrating.db"), (RELEASED, "one.db")):
        line = [program, "enroll", "--name", "Ada", "orl/s1/1.pgm", "--gallery", name]
        subprocess.run(line, cwd=FOLDER, check=True)
    for name, named in (("unnamed.db", 0), ("named.db", 100_000)):
        add_faces(shutil.copyfile(FOLDER / "one.db", FOLDER / name), 200_000, named)


def lay_copies(photos: list[Path]) -> None:
    """Each cropped a little differently, so that a scan takes none for another."""
    for number, photo in enumerate(photos):
        image = Image.open(photo)
        for copy in range(10):
            image.crop((copy, 9 - copy, 241 + copy, 250 - copy)).save(
                place(f"scan/{copy}/{number}.jpg")
            )


def main() -> None:
    if (FOLDER / "complete").exists():
        return
    print(f"Laying the inputs in {FOLDER} (2.3 GB, once)", flush=True)
    shutil.rmtree(FOLDER, ignore_errors=True)
    FOLDER.mkdir(parents=True)
    lay_matrices()

    lfw = sorted(DATA.glob("lfw/images/*/*.jpg"))
    listed = list(csv.DictReader((DATA / "lfw/identification.csv").read_text().splitlines()))
    known = [DATA / "lfw" / row["path"] for row in listed[::20]]
    lay_photos("lfw", known, sorted(set(lfw) - set(known))[::7])
    athletes = sorted(DATA.glob("sports/athletes/*/*.jpg"))
    first_two = athletes[::12] + athletes[1::12]
    lay_photos("athletes", first_two, sorted(set(athletes) - set(first_two)))
    (FOLDER / "lfw-all").symlink_to(DATA / "lfw/images")
    # Copied, as deface writes beside its inputs.
    shutil.copytree(DATA / "detection/wider/images", place("to-hide/photos"))
    shutil.copyfile(DATA / "video/scenes/street.mp4", place("to-hide/street.mp4"))
    (FOLDER / "practice.mp4").symlink_to(DATA / "sports/practice/three-made-two-missed.mp4")
    lay_large_photos(DATA, FOLDER / "camera")
    lay_minute(DATA, FOLDER / "minute.mp4")
    shape = [OPENCV_PYTHON, str(HERE / "sface_shape.py"), "orl", "sface-shape"]
    subprocess.run(shape, cwd=FOLDER, check=True)
    lay_galleries()
    lay_video()
    lay_copies(lfw)
    (FOLDER / "complete").touch()


if __name__ == "__main__":
    main()
