"""How many of the faces in a set `detect --blur` covers, and how much of each photo it blurs.

Usage: blur_coverage.py FOLDER [PROGRAM]

FOLDER holds images/ and boxes.txt, with lines of `file left top right bottom`. The halves are every
other photo in the order of their names. Tune on the first alone.
"""

import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

PROGRAM = Path(__file__).resolve().parent.parent / "build/bin/facespan"
SMALL = 20  # A face counts if the longer side of its box has more pixels.
COVERED = 0.9  # Of its box.


def blurred_pixels(photo: Path, copy: Path) -> NDArray[np.bool_]:
    changed = (np.asarray(Image.open(photo)) != np.asarray(Image.open(copy))).any(axis=2)
    # Here and there, a blurred pixel has its old colour by chance.
    mask = Image.fromarray(changed.astype(np.uint8))
    return np.asarray(mask.filter(ImageFilter.MaxFilter(3)).filter(ImageFilter.MinFilter(3))) > 0


def main(folder: Path, program: Path = PROGRAM) -> None:
    boxes = defaultdict(list)
    for line in (folder / "boxes.txt").read_text().splitlines():
        name, *sides = line.split()
        boxes[name].append([int(side) for side in sides])

    results = []
    with TemporaryDirectory() as scratch:
        # The copy of a PNG differs from it only where it is blurred.
        photos, copies = Path(scratch, "photos"), Path(scratch, "copies")
        photos.mkdir()
        for name in boxes:
            photo = Image.open(folder / "images" / name).convert("RGB")
            photo.save(photos / f"{name}.png", compress_level=0)
        subprocess.run(
            [program, "detect", photos, "--blur", copies], check=True, capture_output=True
        )
        for name in sorted(boxes):
            mask = blurred_pixels(photos / f"{name}.png", copies / f"{name}.png")
            faces = [mask[top:bottom, left:right] for left, top, right, bottom in boxes[name]]
            covered = [face.mean() >= COVERED for face in faces if max(face.shape) > SMALL]
            results.append((covered, float(mask.mean())))

    for title, part in [
        ("first half", results[::2]),
        ("second half", results[1::2]),
        ("all", results),
    ]:
        covered = [face for of_photo, _ in part for face in of_photo]
        print(
            f"{title}: {sum(covered)} of {len(covered)} faces ({np.mean(covered):.1%}),"
            f" {mean(area for _, area in part):.1%} of the mean photo"
        )


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
