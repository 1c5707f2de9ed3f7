"""Scores detections against a file of `name x0 y0 x1 y1` lines."""

from collections import defaultdict
from pathlib import Path
from typing import Any

LEAST_OVERLAP = 0.25

Box = tuple[float, float, float, float]  # x, y, width, height


def read_boxes(path: Path) -> dict[str, list[Box]]:
    boxes: dict[str, list[Box]] = defaultdict(list)
    for line in path.read_text().splitlines():
        name, *corners = line.split()
        left, top, right, bottom = map(float, corners)
        boxes[name].append((left, top, right - left, bottom - top))
    return boxes


def overlap(a: Box, b: Box) -> float:
    width = min(a[0] + a[2], b[0] + b[2]) - max(a[0], b[0])
    height = min(a[1] + a[3], b[1] + b[3]) - max(a[1], b[1])
    shared = max(width, 0) * max(height, 0)
    return shared / (a[2] * a[3] + b[2] * b[3] - shared)


def count_hits(lines: list[dict[str, Any]], truth: dict[str, list[Box]]) -> tuple[int, int]:
    """True faces found and false ones reported, in the output of `detect --json`."""
    found = false = 0
    for line in lines:
        left = list(truth[Path(line["path"]).name])
        for face in sorted(line["faces"], key=lambda face: -face["confidence"]):
            overlaps = [overlap(face["box"], box) for box in left]
            if overlaps and max(overlaps) >= LEAST_OVERLAP:
                del left[overlaps.index(max(overlaps))]
                found += 1
            else:
                false += 1
    return found, false
