"""Checks `actions` on basketball as people film it: the shots, the speed and the main player.

python bench/footage.py FOLDER_OF_SPORTS [VIDEO...]

The labels are model-labelled: a language model read them off contact sheets of the frames.
FACESPAN_BUILD names the build, which is build/release by default.
"""

import sys
import time
from pathlib import Path
from typing import Any, NamedTuple

import practice

LETTERS = {"s": "shooting", "d": "dribbling", "h": "holding", "o": "other"}


class Labels(NamedTuple):
    # The time of each release, and its result; None where the rim is out of the picture.
    shots: dict[float, str | None]
    # The main player's action at 0.25 s, 0.75 s and so on; "-" where they are hidden.
    moments: str
    speed: float | None = 1  # None if it cannot be told.


def practice_shots(name: str) -> dict[float, str | None]:
    labels = practice.LABELS[name].items()
    return {frame / practice.RATE: "made" if made else "missed" for frame, made in labels}


LABELS = {
    "footage/hand-held": Labels(
        {1.0: "made", 9.1: None, 16.0: None}, "hssooooohhddddddhssoooohhdddddhssooooh"
    ),
    "footage/outdoors": Labels({0.6: "made"}, "ssoo--", None),
    "footage/game": Labels({4.3: "made"}, "hddddddhsooo"),
    "footage/ball-alone": Labels({}, ""),
    "footage/free-throw": Labels({1.45: "made"}, "hhssooo"),
    "footage/one-on-one": Labels({}, "dhhhhdd--oohh", None),
    "practice/three-made-two-missed": Labels(
        practice_shots("three-made-two-missed"), "ssoohdddssossoodsoodhhsoo", 2
    ),
    "practice/shoot-around": Labels(
        practice_shots("shoot-around"),
        "ssohsooosoohdhsoooohsoooh"
        "hsooohdsoooohsoohddssoooh"
        "dssooohddsoooo---ddssohhs"
        "oohhsooohssoooooohdddssoo",
        2,
    ),
}


class Score(NamedTuple):
    found: int
    false: int
    right: int  # Outcomes.
    wrong: int
    moments: int  # Those that are right, of those that are labelled.
    labelled: int


def action_at(person: Any, seconds: float) -> str | None:
    during = (one["class"] for one in person["timeline"] if one["start"] <= seconds < one["end"])
    return next(during, None)


def score(people: list[Any], labels: Labels) -> Score:
    """The main player is the first. An outcome is wrong also where none could be seen."""
    shots = [shot for person in people for shot in person["shots"]]
    results = {
        seconds: shot["result"]
        for seconds in labels.shots
        for shot in shots
        if abs(shot["time"] - seconds) < 0.35
    }
    right = [result == labels.shots[seconds] for seconds, result in results.items() if result]
    moments = [
        bool(people) and action_at(people[0], 0.25 + i / 2) == LETTERS[letter]
        for i, letter in enumerate(labels.moments)
        if letter != "-"
    ]
    false = len(shots) - len(results)
    return Score(len(results), false, sum(right), right.count(False), sum(moments), len(moments))


def main(folder: Path, names: list[str]) -> None:
    for name, labels in LABELS.items():
        if names and Path(name).name not in names:
            continue
        start, used = time.monotonic(), practice.processor_seconds()
        found = practice.run("actions", folder / f"{name}.mp4")
        result = score(found["people"], labels)
        print(
            f"{name}: {result.found} of {len(labels.shots)} shots, {result.false} false; "
            f"{result.right} outcomes right, {result.wrong} wrong; {result.moments} of "
            f"{result.labelled} moments; speed {found['speed']} for {labels.speed}; "
            f"{time.monotonic() - start:.1f} s, "
            f"{practice.processor_seconds() - used:.1f} s of processor time",
            flush=True,
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
