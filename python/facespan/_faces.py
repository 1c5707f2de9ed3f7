"""Faces in photos and videos, with no gallery."""

import json
import os
from collections.abc import Iterable, Mapping
from functools import lru_cache
from pathlib import Path
from threading import RLock
from typing import Any, Self, Unpack

import numpy as np
from numpy.typing import NDArray

from facespan import _core
from facespan._inputs import (
    Boxes,
    Faces,
    FileName,
    Photo,
    Photos,
    as_boxes,
    as_one_photo,
    as_photos,
    as_sources,
    existing,
)
from facespan._options import DetectorOptions, NetworkOptions, filled
from facespan._records import Record, Records, Row, passed_over_in, reported, sifted, warn_of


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


class NamedFace(Face):
    name: str | None
    reason: str | None  # Why it has no name.
    reason_code: str | None  # "no_match", "too_poor", "name_taken" or "two_names"
    similarity: float
    threshold: float


class EmbeddedFace(Face):
    """It stands in for its photo in `verify`, `compare`, `identify` and `enroll`.

    So does any dict with its fields, such as `json.loads` makes of `to_json`.
    """

    embedding: NDArray[np.float32]  # Of unit length.
    encoder: str  # Faces of another cannot be compared with it.

    def to_json(self) -> str:
        """All of it as one line of text, for a column of a database."""
        numbers = [float(str(number)) for number in np.asarray(self.embedding, np.float32)]
        return json.dumps({**self, "embedding": numbers}, separators=(",", ":"))

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        fields = json.loads(text)
        return cls(fields | {"embedding": np.array(fields["embedding"], np.float32)})


class Comparison(Record):
    """Each array has a row for each face of `first`, and a column for each of `second`."""

    first: list[Record]
    second: list[Record]
    similarity: NDArray[np.float32]
    threshold: NDArray[np.float32]  # Each pair has its own.
    same: NDArray[np.bool_]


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
        if "hidden" in file:
            fields = {name: file[name] for name in ("copy", "sha256", "hidden", "visible")}
            faces.copies.append(Record(place | fields))
        faces += [kind(place | face) for face in file.get("faces") or file.get("appearances", [])]
        if "incomplete" in file:
            faces.skipped.append(Record(place | {"error": file["incomplete"]}))
            warn_of(faces.skipped[-1:])
    return faces


Masks = FileName | Iterable[Mapping[str, Any]]


def masks_text(masks: Masks) -> str:
    """Of a file of corrected JSON, or of an earlier result's `copies`."""
    if isinstance(masks, str | os.PathLike):
        return Path(masks).read_text(encoding="utf-8-sig")
    named = [{**one, "path": one.get("path") or f"image {one.get('input', 0)}"} for one in masks]
    return json.dumps(named)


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


def finder(options: Mapping[str, Any]) -> _core.Recognizer:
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
    mute: bool = False,
    sheet: FileName | None = None,
    masks: Masks | None = None,
    frames: bool = False,
    **options: Unpack[DetectorOptions],
) -> Records[Face]:
    """The faces in a photo, a folder or a list of those: photo by photo, from left to right.

    A video gives one for each appearance, with its `track`, `start`, `end` and `time`. `crop`,
    `annotate`, `blur` and `skin_masks` are folders to write pictures to. With `solid`, a grey mask
    takes the place of the blur.

    With `blur`, the result's `copies` say what each copy has `hidden` and left `visible`, and
    `sheet` draws those faces. Corrected, they go back in as `masks`. `mute` drops the sound.
    """
    folders = {"crop": crop, "annotate": annotate, "blur": blur, "skin_masks": skin_masks}
    hiding = {"solid": solid, "mute": mute, "sheet": sheet}
    inputs, asked = as_sources(photos), filled(_core.DetectOptions(), {**folders, **hiding})
    if masks is not None:
        asked.set_masks(masks_text(masks))
    return faces_of(finder(options).detect(inputs, asked, frames), Face)


def embed(
    photos: Photos,
    *,
    boxes: Boxes | None = None,
    aligned: bool = False,
    **options: Unpack[NetworkOptions],
) -> Records[EmbeddedFace]:
    """As `detect`, each with its `embedding`. The dot product of two is their similarity.

    `boxes` are the faces of one photo, as [x, y, width, height], in place of a search. With
    `aligned`, each photo is one face, framed as `crop` and ArcFace frame it.
    """
    return embedded_by(_recognizer(options), photos, boxes, aligned)


def embedded_by(
    recognizer: _core.Recognizer, photos: Photos, boxes: Boxes | None, aligned: bool
) -> Records[EmbeddedFace]:
    given = None if boxes is None else as_boxes(boxes)
    return faces_of(recognizer.embed(as_photos(photos), given, aligned), EmbeddedFace)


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
    return faces_of(finder(options).expression(inputs, asked, frames), Face)


def verify(
    a: Photo | Faces,
    b: Photo | Faces,
    *,
    false_match_rate: float = _core.VerifyOptions().false_match_rate,
    **options: Unpack[NetworkOptions],
) -> Verdict:
    """Compares the main faces of two photos, embedded or not. Raises InputError if one has none."""
    return verdict_of(_recognizer(options), a, b, false_match_rate)


def verdict_of(
    recognizer: _core.Recognizer, a: Photo | Faces, b: Photo | Faces, rate: float
) -> Verdict:
    asked = filled(_core.VerifyOptions(), {"false_match_rate": rate})
    return Verdict(recognizer.verify(as_one_photo(a), as_one_photo(b), asked))


def identify_among(
    face: Photo | Faces,
    candidates: Mapping[str, Photos | Faces],
    *,
    people: int,
    false_match_rate: float | None = None,
    top: int = 0,
    **options: Unpack[NetworkOptions],
) -> NamedFace:
    """Names one face as a gallery of so many `people` would, from your own index's shortlist.

    `candidates` are the ten or so people who are nearest to it, each with all their faces.
    """
    asked = {"people": people, "false_match_rate": false_match_rate, "top": top}
    return named_among(_recognizer(options), face, candidates, asked)


def named_among(
    recognizer: _core.Recognizer,
    face: Photo | Faces,
    candidates: Mapping[str, Photos | Faces],
    options: Mapping[str, Any],
) -> NamedFace:
    if not isinstance(candidates, Mapping) or not all(isinstance(key, str) for key in candidates):
        raise TypeError("candidates are a dict from each one's name to their faces")
    people = [(name, as_photos(faces)) for name, faces in candidates.items()]
    asked = filled(_core.AmongOptions(), options)
    return NamedFace(recognizer.identify_among(as_one_photo(face), people, asked))


def compare(
    first: Photos | Faces,
    second: Photos | Faces,
    *,
    false_match_rate: float = _core.CompareOptions().false_match_rate,
    **options: Unpack[NetworkOptions],
) -> Comparison:
    """As `verify`, for each face of `first` with each of `second`."""
    return comparison_of(_recognizer(options), first, second, false_match_rate)


def comparison_of(
    recognizer: _core.Recognizer, first: Photos | Faces, second: Photos | Faces, rate: float
) -> Comparison:
    asked = filled(_core.CompareOptions(), {"false_match_rate": rate})
    return Comparison(reported(recognizer.compare(as_photos(first), as_photos(second), asked)))
