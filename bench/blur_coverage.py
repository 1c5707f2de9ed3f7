"""How many of the true faces `detect --blur` covers, and how much else.

Usage: blur_coverage.py DATA [PROGRAM]

PROGRAM may be deface, the peer that `./run bench` installs in .envs/deface/bin.
The halves of the photos are every other one in the order of their names. Tune on the first alone.
"""

import shutil
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFilter

ROOT = Path(__file__).resolve().parent.parent
SMALL = 20  # A face counts if the longer side of its box has more pixels.
COVERED = 0.9  # Of its box.
OVAL = 0.82  # How far a face's oval reaches from its middle, in its widths and heights.
MASK_GREYS = {"facespan": 95, "deface": 0}

Boxes = list[list[int]]
Pixels = NDArray[np.bool_]
Result = tuple[list[bool], float]  # Whether each face is covered, and the share of stray pixels.


def filtered(mask: Pixels, *steps: ImageFilter.RankFilter) -> Pixels:
    picture = Image.fromarray(mask.astype(np.uint8))
    for step in steps:
        picture = picture.filter(step)
    return np.asarray(picture) > 0


def judge(hidden: Pixels, boxes: Boxes) -> Result:
    ovals = Image.new("1", hidden.shape[::-1])
    for left, top, right, bottom in boxes:
        x, y = (OVAL - 0.5) * (right - left), (OVAL - 0.5) * (bottom - top)
        ImageDraw.Draw(ovals).ellipse((left - x, top - y, right + x, bottom + y), 1)
    faces = [hidden[top:bottom, left:right] for left, top, right, bottom in boxes]
    covered = [bool(face.mean() >= COVERED) for face in faces if max(face.shape) > SMALL]
    return covered, float((hidden & ~np.asarray(ovals)).mean())


def hide(program: Path, folder: Path, copies: Path, solid: bool = False) -> None:
    if program.name != "deface":
        line: list[str | Path] = [program, "detect", folder, "--blur", copies]
        subprocess.run([*line, *["--solid"] * solid], check=True, capture_output=True)
        return
    line = [program, folder, "--backend", "opencv", "--replacewith", "solid" if solid else "blur"]
    subprocess.run(line, check=True, capture_output=True)
    copies.mkdir(exist_ok=True)
    for copy in folder.glob("*_anonymized.*"):
        copy.rename(copies / copy.name.replace("_anonymized", ""))


def judge_photos(folder: Path, program: Path, scratch: Path) -> list[Result]:
    boxes = defaultdict(list)
    for line in (folder / "boxes.txt").read_text().splitlines():
        name, *sides = line.split()
        boxes[f"{name}.png"].append([int(side) for side in sides])
    # The copy of a PNG differs from it only where it is blurred.
    photos, copies = scratch / "photos", scratch / "copies"
    photos.mkdir()
    for name in boxes:
        photo = Image.open(folder / "images" / name.removesuffix(".png")).convert("RGB")
        photo.save(photos / name, compress_level=0)
    hide(program, photos, copies)
    results = []
    for name in sorted(boxes):
        changed = np.asarray(Image.open(photos / name)) != np.asarray(Image.open(copies / name))
        # Here and there, a blurred pixel has its old colour by chance.
        hidden = filtered(changed.any(axis=2), ImageFilter.MaxFilter(3), ImageFilter.MinFilter(3))
        results.append(judge(hidden, boxes[name]))
    return results


def judge_video(video: Path, program: Path, scratch: Path) -> list[Result]:
    """Encoding changes every pixel, so the masks are drawn solid and known by their grey."""
    boxes = defaultdict(list)
    for line in (ROOT / "bench/scenes_faces.txt").read_text().splitlines():
        name, *numbers = line.split()
        if name == video.name:
            boxes[int(numbers[0])].append([int(side) for side in numbers[1:]])
    alone, copies = scratch / video.stem, scratch / f"{video.stem}-copies"
    alone.mkdir()
    shutil.copy(video, alone)
    hide(program, alone, copies, solid=True)
    tenths = ["-vf", "select=not(mod(n\\,10))", "-fps_mode", "passthrough"]
    frames = scratch / f"{video.stem}-%03d.bmp"
    ffmpeg: list[str | Path] = [ROOT / ".envs/build/bin/ffmpeg", "-v", "error"]
    subprocess.run([*ffmpeg, "-i", copies / video.name, *tenths, frames], check=True)
    results = []
    for number, frame in enumerate(sorted(scratch.glob(f"{video.stem}-*.bmp"))):
        off = np.abs(np.asarray(Image.open(frame), np.int16) - MASK_GREYS[program.name])
        grey = np.asarray(off.max(axis=2) <= 7)
        hidden = filtered(grey, ImageFilter.MinFilter(5), ImageFilter.MaxFilter(5))
        results.append(judge(hidden, boxes[10 * number]))
    return results


def show(title: str, results: list[Result]) -> None:
    covered = [face for faces, _ in results for face in faces]
    print(
        f"{title}: {sum(covered)} of {len(covered)} faces ({np.mean(covered):.1%}),"
        f" {mean(stray for _, stray in results):.1%} of the mean picture outside their ovals"
    )


def main(data: Path, program: Path = ROOT / "build/bin/facespan") -> None:
    with TemporaryDirectory() as scratch:
        photos = judge_photos(data / "detection/wider", program, Path(scratch))
        show("photos, first half", photos[::2])
        show("photos, second half", photos[1::2])
        show("all photos", photos)
        for video in sorted(data.glob("video/scenes/*.mp4")):
            show(video.name, judge_video(video, program, Path(scratch)))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
