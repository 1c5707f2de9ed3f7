"""Keypoints of made-up free throws, whose angles are known."""

import csv
import json
from math import cos, exp, radians, sin, tanh

RELEASE = 45  # The frame, of 30 a second.


def body(frame, elbow=125.0, knee=110.0):
    """From the side, with y down: `elbow` is its angle at the release, and `knee` at the dip."""
    since = (frame - RELEASE) / 30
    elbow += 45 * tanh(since / 0.1)
    knee = 170 - (170 - knee) * exp(-(((since + 0.3) / 0.2) ** 2))
    lift = 80 + 60 * tanh((since + 0.25) / 0.15)
    points = {"hip": (300, 300), "shoulder": (300, 250)}
    for name, start, length, from_down in [
        ("elbow", "shoulder", 30, lift),
        ("wrist", "elbow", 28, lift + 180 - elbow),
        ("knee", "hip", 45, 90 - knee / 2),
        ("ankle", "knee", 45, knee / 2 - 90),
    ]:
        x, y = points[start]
        points[name] = (x + length * sin(radians(from_down)), y + length * cos(radians(from_down)))
    return points


def rows_of(frames=range(60), **angles):
    return [
        {"frame": frame, "time": frame / 30}
        | {
            f"right_{name}_{axis}": round(value, 3)
            for name, point in body(frame, **angles).items()
            for axis, value in zip("xy", point, strict=True)
        }
        for frame in frames
    ]


def write_csv(path, rows, **dialect):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0], **dialect)
        writer.writeheader()
        writer.writerows(rows)
    return path


def write_trial(path, result, **angles):
    """As SPL's files are: in space, with z up, and with NaN for the ball."""

    def data(frame):
        points = body(frame, **angles).items()
        player = {f"R_{name.upper()}": [0.6 * x, 0.8 * x, -y] for name, (x, y) in points}
        return {"ball": [float("nan")] * 3, "player": player}

    tracking = [{"frame": i, "time": i * 1000 / 30, "data": data(i)} for i in range(60)]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"note": 'a "NaN"', "result": result, "tracking": tracking}))
    return path
