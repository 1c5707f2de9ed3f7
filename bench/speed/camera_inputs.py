"""Makes photos and a video that are as large as a phone's, from public ones that are smaller."""

import subprocess
from collections import defaultdict
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import pillow_heif
from numpy.typing import NDArray
from PIL import Image, ImageOps

Array = NDArray[Any]
PIXELS = 4000 * 3000
FRAME = (1920, 1080)
FRAMES_IN_A_SHOT = 300


def with_nobody(data: Path) -> Iterator[Image.Image]:
    """Parts of two landscapes."""
    random = np.random.default_rng(0)
    for name in cycle(("Landscape", "Portrait")):
        whole = Image.open(data / f"formats/exif-orientation/{name}_1.jpg")
        left, top = (int(random.integers(side // 3)) for side in whole.size)
        yield whole.crop((left, top, left + whole.width * 2 // 3, top + whole.height * 2 // 3))


def lay_large_photos(data: Path, folder: Path) -> None:
    """Crowds, athletes and a third with nobody, at 12 megapixels with a sensor's grain."""
    crowds = sorted(data.glob("detection/wider/images/*.jpg"))[::4][:16]
    athletes = sorted(data.glob("sports/athletes/*/*.jpg"))[::7][:8]
    photos = [*map(Image.open, crowds + athletes), *islice(with_nobody(data), 12)]
    pillow_heif.options.GRID_TILE_SIZE = 512  # As an iPhone's.
    random = np.random.default_rng(0)
    for kind in ("jpeg", "heic"):
        (folder / kind).mkdir(parents=True)
    for number, small in enumerate(photos):
        scale = (PIXELS / (small.width * small.height)) ** 0.5
        width, height = (round(side * scale / 2) * 2 for side in small.size)
        pixels = np.asarray(small.convert("RGB").resize((width, height)))
        noisy = pixels + 3 * random.standard_normal((height, width, 1), np.float32)
        photo = Image.fromarray(noisy.clip(0, 255).astype(np.uint8))
        photo.save(folder / f"jpeg/{number:02}.jpg", quality=92)
        pillow_heif.from_pillow(photo).save(
            folder / f"heic/{number:02}.heic", quality=45, enc_params={"preset": "ultrafast"}
        )


def group_photos(data: Path) -> list[Path]:
    """Those of WIDER with three to eight people, none of them far away."""
    widths = defaultdict(list)
    for line in (data / "detection/wider/boxes.txt").read_text().splitlines():
        name, left, _, right, _ = line.split()
        widths[data / "detection/wider/images" / name].append(float(right) - float(left))
    return [file for file, faces in widths.items() if 3 <= len(faces) <= 8 and min(faces) > 20]


def panning(file: Path) -> Iterator[Array]:
    scene = np.asarray(ImageOps.fit(Image.open(file), (2220, 1250), centering=(0.5, 0.2)))
    for frame in range(FRAMES_IN_A_SHOT):
        top = 40 + round(30 * np.sin(frame / 25))
        yield scene[top : top + FRAME[1], frame : frame + FRAME[0]]


def signing(data: Path, *clips: str) -> Iterator[Array]:
    """Three clips side by side, each played back and forth."""
    thirds = []
    for clip in clips:
        video, frames = cv2.VideoCapture(data / f"video/intel/{clip}.mkv"), []
        while (frame := video.read()[1]) is not None:
            frames.append(cv2.resize(frame[:, 178:462, ::-1], (FRAME[0] // 3, FRAME[1])))
        thirds.append(cycle(frames + frames[::-1]))
    return islice(map(np.hstack, zip(*thirds, strict=True)), FRAMES_IN_A_SHOT)


def lay_minute(data: Path, file: Path) -> None:
    """Six shots of 1080p, each with several people."""
    shots = [panning(photo) for photo in group_photos(data)[:4]]
    shots.insert(1, signing(data, "again", "book", "thanks"))
    shots.insert(4, signing(data, "thanks", "yes", "book"))
    line = "ffmpeg -v error -f rawvideo -pix_fmt rgb24 -s 1920x1080 -r 30 -i - -pix_fmt yuv420p"
    line += " -vf noise=c0s=4:c0f=t -c:v libx264 -preset superfast -b:v 12M"
    with subprocess.Popen([*line.split(), file], stdin=subprocess.PIPE) as encoder:
        assert encoder.stdin
        for shot in shots:
            for frame in shot:
                encoder.stdin.write(frame.tobytes())
