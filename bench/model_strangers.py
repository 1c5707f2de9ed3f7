"""How often trained models take strangers for known, over random draws of ORL's people.

Usage: model_strangers.py ORL_FOLDER
"""

import json
import random
import subprocess
import sys
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory
from typing import Any

PROGRAM = Path(__file__).resolve().parent.parent / "build/release/bin/facespan"
PIPELINES = [
    "pca(40) | knn",
    "lda | knn(metric=cosine)",
    "gray | resize(58, 71) | mirror | (hog + lbp + gabor) | standardize | ridge(lambda=100)",
    "face | embed | knn",
]
DRAWS = 20
STRANGERS = 10


def facespan(*arguments: str | Path) -> list[Any]:
    done = subprocess.run([PROGRAM, *arguments, "--json"], check=True, capture_output=True)
    return [json.loads(line) for line in done.stdout.splitlines()]


def one_draw(orl: Path, pipeline: str, seed: int, scratch: Path) -> tuple[float, ...]:
    """The stated and the measured share of strangers who pass, and of known photos flagged."""
    draw = random.Random(seed)
    people = [draw.sample(sorted(folder.iterdir()), 10) for folder in sorted(orl.glob("s*"))]
    draw.shuffle(people)
    strangers = [photo for photos in people[:STRANGERS] for photo in photos]
    training = [photo for photos in people[STRANGERS:] for photo in photos[:5]]
    known = [photo for photos in people[STRANGERS:] for photo in photos[5:]]
    rows = "".join(f"{photo},{photo.parent.name}\n" for photo in training)
    (scratch / "training.csv").write_text("path,name\n" + rows)

    model = scratch / "orl.model"
    stated = facespan("train", scratch / "training.csv", "-p", pipeline, "-o", model)[0][
        "strangers"
    ]
    answers = facespan("predict", model, *known)
    return (
        stated["strangers_passed"],
        mean(not line["unknown"] for line in facespan("predict", model, *strangers)),
        stated["known_flagged"],
        mean(line["unknown"] for line in answers),
        mean(
            not line["unknown"] and line["class"] == Path(line["path"]).parent.name
            for line in answers
        ),
    )


def main(orl: Path) -> None:
    print("| Pipeline | Strangers: stated | passed | Known: stated | flagged | named rightly |")
    for pipeline in PIPELINES:
        with TemporaryDirectory() as scratch:
            draws = [one_draw(orl, pipeline, seed, Path(scratch)) for seed in range(DRAWS)]
        shares = " | ".join(f"{100 * mean(column):.1f} %" for column in zip(*draws, strict=True))
        print(f"| `{pipeline}` | {shares} |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
