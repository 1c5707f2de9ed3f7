"""Faces in photos and videos, with no gallery."""

import os
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from threading import RLock
from typing import Any, Unpack

from facespan import _core
from facespan._inputs import FileName, Photo, Photos, as_photo, as_photos, existing
from facespan._options import DetectorOptions, NetworkOptions, filled
from facespan._records import Record, Records, Row, passed_over_in, sifted, warn_of


class Face(Record):
    """One face. Some functions add fields, and say which."""

    input: int  # The position of its photo, or of that photo's folder, among those given.
    path: str | None  # None for an image in memory.
    box: list[int]  # x, y, width, height
    confidence: float
    landmarks: list[list[float]]
    quality: float  # From 0 to 1: the worst of the scores for its size, sharpness and pose.
    size: int
    sharpness: float
    pose: Record  # yaw, pitch and roll, in degrees


class Verdict(Record):
    """Whether two photos show one person. It is true if they do."""

    same: bool
    similarity: float
    threshold: float
    reason: str | None  # Why it cannot tell, if a face is too poor.
    faces: list[Record]

    def __bool__(self) -> bool:
        return self.same


def faces_of(batch: tuple[list[Any], Any], kind: type[Row]) -> Records[Row]:
    """The faces of a batch's photos and the appearances of its videos, as one list."""
    documents, frames = batch
    passed_over = passed_over_in(documents)
    files, skipped = sifted(documents)
    faces = Records[Row](skipped=skipped)
    faces.passed_over = passed_over
    faces.frames = [Record(frame) for frame in frames]
    for file in files:
        place = {"input": file["input"], "path": file["path"]}
        faces += [kind(place | face) for face in file.get("faces") or file.get("appearances", [])]
        if "incomplete" in file:
            faces.skipped.append(Record(place | {"error": file["incomplete"]}))
            warn_of(faces.skipped[-1:])
    return faces


_making = RLock()


@lru_cache(maxsize=4)
def _made(options: frozenset[tuple[str, Any]], _: object) -> _core.Recognizer:
    return _core.Recognizer(filled(_core.NetworkOptions(), dict(options)))


def _recognizer(options: Mapping[str, Any]) -> _core.Recognizer:
    """It is kept, with its networks, until the options would lead to others."""
    names = [Path(options.get(role) or "") for role in ("detector", "encoder")]
    models = [(name.resolve(), name.stat().st_mtime_ns) for name in names if name.is_file()]
    surroundings = (os.environ.get("FACESPAN_MODELS"), *models)
    with _making:  # Threads that start together would each get their own.
        return _made(frozenset(options.items()), surroundings)


def _finder(options: Mapping[str, Any]) -> _core.Recognizer:
    if "encoder" in options:
        raise TypeError("'encoder' is not an option here")
    return _recognizer(options)


def detect(
    photos: Photos,
    *,
    crop: FileName | None = None,
    annotate: FileName | None = None,
    blur: FileName | None = None,
    solid: bool = False,
    skin_masks: FileName | None = None,
    frames: bool = False,
    **options: Unpack[DetectorOptions],
) -> Records[Face]:
    """The faces in a photo, a folder or a list of those: photo by photo, from left to right.

    A video gives one for each appearance, with its `track`, `start`, `end` and `time`. `crop`,
    `annotate`, `blur` and `skin_masks` are folders to write pictures to. With `solid`, a grey mask
    takes the place of the blur.
    """
    folders = {"crop": crop, "annotate": annotate, "blur": blur, "skin_masks": skin_masks}
    inputs, asked = as_photos(photos), filled(_core.DetectOptions(), {**folders, "solid": solid})
    return faces_of(_finder(options).detect(inputs, asked, frames), Face)


def embed(photos: Photos, **options: Unpack[NetworkOptions]) -> Records[Face]:
    """As `detect`, each with its `embedding`. The dot product of two is their similarity."""
    inputs = as_photos(photos)
    return faces_of(_recognizer(options).embed(inputs), Face)


def expression(
    photos: Photos,
    *,
    model: FileName | None = None,
    annotate: FileName | None = None,
    frames: bool = False,
    **options: Unpack[DetectorOptions],
) -> Records[Face]:
    """As `detect`, each with its `expression` and the `probabilities` of all."""
    inputs = as_photos(photos)
    asked = filled(
        _core.ExpressionOptions(), {"model": model and existing(model), "annotate": annotate}
    )
    return faces_of(_finder(options).expression(inputs, asked, frames), Face)


def verify(
    a: Photo,
    b: Photo,
    *,
    false_match_rate: float = _core.VerifyOptions().false_match_rate,
    **options: Unpack[NetworkOptions],
) -> Verdict:
    """Compares the main faces of two photos. Raises InputError if one has no face."""
    return verdict_of(_recognizer(options), a, b, false_match_rate)


def verdict_of(recognizer: _core.Recognizer, a: Photo, b: Photo, rate: float) -> Verdict:
    asked = filled(_core.VerifyOptions(), {"false_match_rate": rate})
    return Verdict(recognizer.verify(as_photo(a), as_photo(b), asked))
