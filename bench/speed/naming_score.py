"""Judges a side's faces. For each photo or frame, they are a list of

[name or null, x, y, width, height, the nearest known person]
"""

import json
from pathlib import Path
from typing import Any

Face = list[Any]
LEAST_SIZE = 60


def holds_centre(outer: Face, inner: Face) -> bool:
    """Detectors frame a face differently, so overlap would say little."""
    return all(
        0 <= inner[axis] + inner[axis + 2] / 2 - outer[axis] <= outer[axis + 2] for axis in (1, 2)
    )


def judge_names(truth_file: Path, answer: list[list[Face]], ours: list[list[Face]]) -> str:
    truth = [set(names) for names in json.loads(truth_file.read_text())]
    named = [{face[0] for face in faces} - {None} for faces in answer]
    right = sum(len(own & given) for own, given in zip(truth, named, strict=True))
    wrong = sum(len(given - own) for own, given in zip(truth, named, strict=True))
    # The sides' thresholds differ, and this does not depend on them.
    nearest = sum(
        len(own & {face[5] for face in faces}) for own, faces in zip(truth, answer, strict=True)
    )
    verdict = f"of {sum(map(len, truth))}: {nearest} nearest, {right} named; {wrong} wrong names"
    if answer is ours:
        return verdict

    found = [
        any(holds_centre(own, face) for own in own_faces)
        for faces, own_faces in zip(answer, ours, strict=True)
        for face in faces
        if max(face[3:5]) > LEAST_SIZE
    ]
    return f"{verdict}; we find {sum(found)} of its {len(found)} faces over {LEAST_SIZE} px"
