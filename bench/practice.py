"""Checks `throws` on two videos of shooting practice, and on altered copies of them.

python bench/practice.py FOLDER_OF_VIDEOS [COPY...]

The copy `cut` is each shot as a clip of its own.
The labels are model-labelled: a language model read them off contact sheets of the frames.
FACESPAN_BUILD names the build, which is build/release by default.
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parent.parent
RATE = 30

# The last frame with the ball in hand, and whether it went in.
LABELS = {
    "three-made-two-missed": {13: False, 127: False, 178: True, 246: True, 332: True},
    "shoot-around": {
        11: False, 64: False, 128: True, 211: False, 305: False, 392: False, 488: True, 575: True,
        673: True, 779: True, 896: False, 1048: False, 1112: False, 1187: False, 1275: True,
        1452: True,
    },
}  # fmt: skip

SHAKE = (
    "rotate='0.006*sin(3*t)',crop=iw*0.96:ih*0.96"
    ":'iw*(0.02+0.008*sin(5*t)+0.003*sin(23*t))':'ih*(0.02+0.01*sin(4*t)+0.004*sin(29*t))'"
)
# The player again, mirrored, in other colours and at another time, in front of the court.
BYSTANDER = (
    "split[a][b];[b]trim=start=1.2,setpts=PTS-STARTPTS,crop=iw*0.4:ih*0.42:iw*0.1:ih*0.52,"
    "hflip,hue=h=150:s=2,lutyuv=y=val*1.5[c];[a][c]overlay=W*0.6:H*0.58:eof_action=pass"
)

# Each copy's filter, and by how much it stretches time.
COPIES = {
    "original": ("", 1),
    "mirrored": ("hflip", 1),
    "smaller": ("scale=iw*2/3:-2", 1),
    "larger": ("scale=iw*2:-2", 1),
    "true-speed": ("setpts=2*PTS,fps=15", 2),
    "20-fps": ("fps=20", 1),
    "60-fps": ("fps=60", 1),
    "shaking": (SHAKE, 1),
    "blue-ball": ("hue=h=200", 1),
    "grey": ("hue=s=0", 1),
    "bystander": (BYSTANDER, 1),
}


class Score(NamedTuple):
    found: int
    false: int
    judged: int
    right: int
    worst_release: int  # In frames of the original.


def score(throws: list[Any], labels: dict[int, bool], stretch: float = 1) -> Score:
    by_label = {}
    for throw in throws:
        frame = round(throw["release"]["time"] / stretch * RATE)
        near = [label for label in labels if abs(label - frame) <= 6]
        if near:
            by_label[near[0]] = (abs(near[0] - frame), throw["result"])
    judged = {label: result for label, (_, result) in by_label.items() if result}
    return Score(
        len(by_label),
        len(throws) - len(by_label),
        len(judged),
        sum((result == "made") == labels[label] for label, result in judged.items()),
        max((miss for miss, _ in by_label.values()), default=0),
    )


def altered(video: Path, graph: str, copy: Path) -> Path:
    coding = ["-an", "-c:v", "mpeg4", "-q:v", "3", str(copy)]
    ffmpeg = [str(ROOT / ".envs/build/bin/ffmpeg"), "-v", "error", "-y", "-i", str(video)]
    subprocess.run([*ffmpeg, "-filter_complex", graph, *coding], check=True)
    return copy


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(*arguments: str | Path) -> Any:
    program = Path(os.environ.get("FACESPAN_BUILD", ROOT / "build/release")) / "bin/facespan"
    line = [str(program), *map(str, arguments), "--json"]
    return json.loads(subprocess.run(line, check=True, capture_output=True).stdout)


def cut_out(labels: dict[int, bool], release: int) -> range:
    """From a second of life before it until the ball is down, or the next shot begins."""
    later = [frame - 15 for frame in labels if frame > release]
    return range(max(release - 15, 0), min([release + 45, *later]))


def check_cuts(video: Path, work: Path) -> str:
    labels, scores = LABELS[video.stem], []
    for release, made in labels.items():
        frames = cut_out(labels, release)
        graph = f"trim=start_frame={frames.start}:end_frame={frames.stop},setpts=PTS-STARTPTS"
        found = run("throws", altered(video, graph, work / "copy.mp4"))
        scores.append(score(found["throws"], {release - frames.start: made}))
    shots, false, judged, right, _ = map(sum, zip(*scores, strict=True))
    return f"{shots} of {len(labels)} shots, {false} false; {right} of {judged} outcomes right"


def check(video: Path, copy: str, work: Path) -> str:
    if copy == "cut":
        return check_cuts(video, work)
    graph, stretch = COPIES[copy]
    source = altered(video, graph, work / "copy.mp4") if graph else video
    start, used = time.monotonic(), processor_seconds()
    found = run("throws", source, "--report", work / "a.html")
    labels, facts = LABELS[video.stem], found["videos"][0]
    result = score(found["throws"], labels, stretch)
    return (
        f"{len(facts['people'])} track(s); {result.found} of {len(labels)} shots, "
        f"{result.false} false; {result.right} of {result.judged} outcomes right; releases within "
        f"{result.worst_release}; speed {facts['speed']}; {time.monotonic() - start:.0f} s, "
        f"{processor_seconds() - used:.0f} s of processor time"
    )


def main(folder: Path, copies: list[str]) -> None:
    with tempfile.TemporaryDirectory() as work:
        for name in LABELS:
            for copy in copies or [*COPIES, "cut"]:
                said = check(folder / f"{name}.mp4", copy, Path(work))
                print(f"{name}, {copy}: {said}", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
