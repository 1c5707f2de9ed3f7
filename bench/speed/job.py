"""What a job is, and where the programs and their inputs lie."""

import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
BUILD = HERE.parent.parent / "build/release"
INPUTS = BUILD / "bench/inputs"
PROGRAM = str(BUILD / "bin/facespan")
RELEASED = str(BUILD.parent / "released/build/release/bin/facespan")
PYTHON = str(BUILD / "bin/python")
ENVIRONMENTS = Path(sys.prefix).parent
OPENCV_PYTHON = str(ENVIRONMENTS / "opencv/bin/python")
FFMPEG = str(ENVIRONMENTS / "build/bin/ffmpeg")
DEFACE = str(ENVIRONMENTS / "deface/bin/deface")


@dataclass
class Peer:
    name: str
    command: list[str]
    target: float
    float32_target: float | None = None  # Without bfloat16, if that makes it another.


@dataclass
class Job:
    title: str
    ours: Callable[[int], list[str]]  # The command for so many threads.
    peers: list[Peer]
    judge: Callable[[Any, Any], str]  # Takes an answer, and facespan's.
    whole_process: bool = False
    also_on_one_thread: bool = True
    environment: dict[str, str] = field(default_factory=dict)
    # Not timed. The first takes the program that is about to run, and the second what it printed.
    before: Callable[[str], None] = lambda _: None
    answer_of: Callable[[bytes], Any] = lambda output: output
