"""Checks the free-throw chain on SPL Open Data, against what the files themselves say.

python bench/free_throws.py FOLDER_OF_TRIALS
"""

import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

ROOT = Path(__file__).resolve().parent.parent
Trial = dict[str, Any]
Floats = NDArray[np.float64]

# In feet: a ball's radius of 0.39, and the thickness of a hand.
OUT_OF_HAND = 0.5


def path_of(trial: Trial, keypoint: str) -> Floats:
    frames = [frame["data"] for frame in trial["tracking"]]
    return np.array([(data["player"] | data)[keypoint] for data in frames], float)


def ball_leaves(trial: Trial) -> int:
    """The first frame of the ball's flight: it is never again within reach of the knuckles."""
    ball = path_of(trial, "ball")
    knuckles = (path_of(trial, "R_1STFINGER") + path_of(trial, "R_5THFINGER")) / 2
    held = np.linalg.norm(ball - knuckles, axis=1) < OUT_OF_HAND
    return int(np.flatnonzero(held[: np.nanargmax(ball[:, 2])])[-1]) + 1


def elbow_angles(trial: Trial) -> Floats:
    elbow = path_of(trial, "R_ELBOW")
    upper, lower = path_of(trial, "R_SHOULDER") - elbow, path_of(trial, "R_WRIST") - elbow
    lengths = np.linalg.norm(upper, axis=1) * np.linalg.norm(lower, axis=1)
    return np.asarray(np.degrees(np.arccos((upper * lower).sum(axis=1) / lengths)))


def tightest_elbow(trial: Trial) -> float:
    """In the half second before the ball leaves."""
    end = ball_leaves(trial)
    return float(elbow_angles(trial)[end - 15 : end].min())


def last_elbow(trial: Trial) -> float:
    """In the last frame with the ball in the hand."""
    return float(elbow_angles(trial)[ball_leaves(trial) - 1])


def without_ball(trial: Trial) -> Trial:
    hidden = {"ball": [float("nan")] * 3}
    frames = [frame | {"data": frame["data"] | hidden} for frame in trial["tracking"]]
    return trial | {"tracking": frames}


def by_rule(trials: list[Trial], angles: list[float]) -> list[Trial]:
    """The throws whose angle is above the median count as made."""
    results = np.where(np.array(angles) > np.median(angles), "made", "missed")
    return [trial | {"result": result} for trial, result in zip(trials, results, strict=True)]


def write_trials(trials: list[Trial], folder: Path) -> Path:
    folder.mkdir(exist_ok=True)
    for number, trial in enumerate(trials):
        (folder / f"{number}.json").write_text(json.dumps(trial))
    return folder


def run(command: str, trials: list[Trial], *options: str) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        data = write_trials(trials, Path(folder))
        line = [str(ROOT / "build/release/bin/facespan"), command, str(data), "--json", *options]
        return json.loads(subprocess.run(line, check=True, stdout=subprocess.PIPE).stdout)


def main(folder: Path) -> None:
    trials = [json.loads(path.read_text()) for path in sorted(folder.glob("BB_FT_*.json"))]
    for name, given in [("with", trials), ("without", [without_ball(each) for each in trials])]:
        found = run("throws", given)["throws"]
        misses = Counter(
            each["release"]["frame"] - ball_leaves(trials[int(Path(each["path"]).stem)])
            for each in found
        )
        near = sum(count for miss, count in misses.items() if abs(miss) <= 2)
        print(
            f"Release, {name} the ball: {len(found)} found in {len(trials)} trials, {near} within"
        )
        print(f"  2 frames of the ball leaving. By the frames after it: {sorted(misses.items())}")

    releases = [each["release"]["frame"] for each in run("throws", trials)["throws"]]
    at_release = [elbow_angles(trial)[at] for trial, at in zip(trials, releases, strict=True)]
    recipe = ("--recipe", str(ROOT / "recipes/free-throws.toml"))
    for name, given in [
        ("True outcomes", trials),
        ("By the tightest elbow", by_rule(trials, [tightest_elbow(each) for each in trials])),
        ("By the elbow at the release found", by_rule(trials, at_release)),
        ("By the elbow as the ball leaves", by_rule(trials, [last_elbow(each) for each in trials])),
    ]:
        result = run("evaluate", given, *recipe)["results"][0]
        auc = result["metrics"]["auc"]
        low, high = auc["ci95"]
        p_value = result["permutation"]["p_value"]
        print(f"{name}: AUC {auc['mean']:.3f} ({low:.2f} to {high:.2f}), p {p_value:.3f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
