"""Test videos made from the demo faces."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
from PIL import Image

# FFmpeg's programs come with its libraries.
TOOLS = Path(os.environ.get("FACESPAN_ENVS", Path(__file__).parent.parent / ".envs")) / "build/bin"
SIZE = (320, 240)
RATE = 20


def ffmpeg(*arguments, stdin=None):
    command = [TOOLS / "ffmpeg", "-v", "error", "-y", *map(str, arguments)]
    return subprocess.run(command, input=stdin, check=True, stdout=subprocess.PIPE).stdout


def probe(path):
    command = [
        TOOLS / "ffprobe",
        "-v",
        "error",
        "-of",
        "json",
        "-show_streams",
        "-show_format",
        path,
    ]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def shot(seconds, *walks, ground=60):
    """Frames in which each (file, x at the start, x at the end) glides across a plain ground."""
    count = round(seconds * RATE)
    faces = [(Image.open(file), start, end) for file, start, end in walks]
    frames = [Image.new("RGB", SIZE, (ground,) * 3) for _ in range(count)]
    for number, frame in enumerate(frames):
        for face, start, end in faces:
            frame.paste(face, (round(start + (end - start) * number / count), 60))
    return frames


def write_video(path, frames, *options, codec="libopenh264"):
    source = ["-f", "rawvideo", "-pix_fmt", "rgb24", "-s", "{}x{}".format(*frames[0].size)]
    pixels = b"".join(frame.tobytes() for frame in frames)
    coding = ["-c:v", codec, "-b:v", "800k", "-pix_fmt", "yuv420p"]
    ffmpeg(*source, "-r", RATE, "-i", "-", *options, *coding, path, stdin=pixels)
    return path


def read_video(path):
    """Frames x height x width, in grey."""
    pixels = ffmpeg(
        "-i", path, "-fps_mode", "passthrough", "-f", "rawvideo", "-pix_fmt", "gray", "-"
    )
    return np.frombuffer(pixels, np.uint8).reshape(-1, SIZE[1], SIZE[0]).astype(float)
