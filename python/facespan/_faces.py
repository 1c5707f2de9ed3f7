"""Faces in photos, with no gallery."""

import os
from collections.abc import Callable, Mapping
from functools import lru_cache
from operator import itemgetter
from pathlib import Path
from threading import RLock
from typing import Any, TypeVar, Unpack, cast

import numpy as np

from facespan import _core
from facespan._inputs import FileName, Photo, Photos, as_photo, as_photos, existing
from facespan._options import DetectorOptions, ReaderOptions, reader_options
from facespan._records import Record, Records, Row, sifted, warn_of

Networks = TypeVar("Networks")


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


def faces_of(documents: list[dict[str, Any]], kind: type[Row]) -> Records[Row]:
    """The faces of a batch's photos and the appearances of its videos, as one list."""
    files, skipped = sifted(documents)
    faces = []
    for file in files:
        place = {"input": file["input"], "path": file["path"]}
        found = file.get("faces") or sorted(file.get("appearances", []), key=itemgetter("start"))
        faces += [kind(place | face) for face in found]
        if "incomplete" in file:
            skipped.append(Record(place | {"error": file["incomplete"]}))
            warn_of(skipped[-1:])
    return Records(faces, skipped)


_loading = RLock()


@lru_cache(maxsize=4)
def _load(
    opener: Callable[[_core.ReaderOptions], object], options: frozenset[tuple[str, Any]], _: object
) -> object:
    return opener(reader_options(dict(options)))


def loaded(
    opener: Callable[[_core.ReaderOptions], Networks], options: Mapping[str, Any]
) -> Networks:
    """What `opener` gives. It is kept until the options would lead to other networks."""
    names = [Path(options.get(role) or "") for role in ("detector", "encoder")]
    models = [(name.resolve(), name.stat().st_mtime_ns) for name in names if name.is_file()]
    surroundings = (os.environ.get("FACESPAN_MODELS"), *models)
    with _loading:  # Threads that start together would each load a copy.
        return cast(Networks, _load(opener, frozenset(options.items()), surroundings))


def detect(photos: Photos, **options: Unpack[DetectorOptions]) -> Records[Face]:
    """The faces in a photo, a folder or a list of those: photo by photo, from left to right.

    A video gives one for each appearance, with its `track`, `start`, `end` and `time`.
    """
    inputs = as_photos(photos)
    return faces_of(loaded(_core.open_detector, options).detect(inputs), Face)


def embed(photos: Photos, **options: Unpack[ReaderOptions]) -> Records[Face]:
    """As `detect`, each with its `embedding`. The dot product of two is their similarity."""
    inputs = as_photos(photos)
    faces = faces_of(loaded(_core.open_reader, options).embed(inputs), Face)
    for face in faces:
        face["embedding"] = np.array(face["embedding"], np.float32)
    return faces


def expression(
    photos: Photos, *, model: FileName | None = None, **options: Unpack[DetectorOptions]
) -> Records[Face]:
    """As `detect`, each with its `expression` and the `probabilities` of all."""
    inputs = as_photos(photos)
    detector = loaded(_core.open_detector, options)
    reader = _core.open_expressions(None if model is None else existing(model), detector)
    return faces_of(reader.read(inputs), Face)


def verify(
    a: Photo,
    b: Photo,
    *,
    false_match_rate: float = _core.VERIFY_FALSE_MATCH_RATE,
    **options: Unpack[ReaderOptions],
) -> Verdict:
    """Compares the main faces of two photos. Raises InputError if one has no face."""
    first, second = as_photo(a), as_photo(b)
    return Verdict(loaded(_core.open_reader, options).verify(first, second, false_match_rate))
