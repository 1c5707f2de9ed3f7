"""Fitted pipelines."""

import os
from collections.abc import Callable, Iterable
from typing import Any, Self, Unpack

import numpy as np
from numpy.typing import NDArray

from facespan import _core
from facespan._core import InputError
from facespan._inputs import FileName, Photos, Samples, as_photos, as_samples, existing
from facespan._options import DataOptions, DetectorOptions, NamingOptions, filled, labelled
from facespan._records import Record, Records, passed_over_in, reported, sifted


class TrainingOptions(DataOptions, total=False):
    task: str
    hide: str
    tune: str
    metric: str
    open_set: bool | None
    false_match_rate: float | None
    seed: int
    builtin: bool
    detector: str
    encoder: str


class PredictionOptions(DetectorOptions, NamingOptions, DataOptions, total=False):
    top: int
    out: FileName


class Model:
    """A fitted pipeline, from `train` or `Model.load`. It is immutable: threads may share it."""

    def __init__(self, fitted: _core.Model, training: Record | None = None) -> None:
        self._fitted = fitted
        self.training = training  # What `facespan train --json` prints; None for a loaded model.

    @classmethod
    def load(cls, path: FileName) -> Self:
        """Reads a file from `save` or from `facespan train`. It holds data, and never code."""
        return cls(_core.load_model(existing(path)))

    def save(self, path: FileName) -> None:
        """Writes a file that `facespan predict` takes. It replaces no file but a model."""
        self._fitted.save(path)

    @property
    def pipeline(self) -> str:
        """With the values that tuning chose."""
        return self._fitted.pipeline

    @property
    def classes(self) -> list[str]:
        return self._fitted.classes

    @property
    def columns(self) -> list[str]:
        """The names of the columns that it was trained on, if they had any."""
        return self._fitted.columns

    @property
    def width(self) -> int | None:
        """How many numbers a sample has; None if it takes images."""
        return None if self._fitted.takes_images else self._fitted.width

    @property
    def vector_width(self) -> int:
        """How many numbers `transform` gives for a sample."""
        return self._fitted.vector_width

    def predict(
        self,
        samples: Photos | Samples,
        **options: Unpack[PredictionOptions],
    ) -> Records[Record]:
        """For each sample its `class`, whether it is `unknown`, its score and the `runners_up`.

        A path may also be a folder, a video, or a .csv, .mat or .npz file. A model with a
        `positive` class says whether it is `present` in each photo or frame, and one of actions
        gives timelines.
        """
        asked = filled(_core.PredictOptions(), options)
        documents = self._fitted.predict(self._samples(samples), asked)
        passed_over = passed_over_in(documents)
        answers, skipped = sifted(documents)
        predictions = Records(map(Record, answers), skipped)
        predictions.passed_over = passed_over
        return predictions

    def scores(self, samples: Photos | Samples) -> NDArray[np.float32]:
        """A row for each sample and a column for each of `classes`. Higher is likelier."""
        return self._fitted.scores(self._samples(samples))

    def transform(self, samples: Photos | Samples) -> NDArray[np.float32]:
        """A row for each sample: the vector that the pipeline ends in, or gives its estimator."""
        return self._fitted.vectors(self._samples(samples))

    def complete(self, photos: Photos) -> NDArray[np.float32]:
        """The images, from 0 to 1, with their hidden half filled in."""
        return self._pictures(self._fitted.completed(self._samples(photos)))

    def reconstruct(self, photos: Photos) -> NDArray[np.float32]:
        """What a PCA of pixels keeps of the images, from 0 to 1."""
        return self._pictures(self._fitted.reconstructed(self._samples(photos)))

    def _pictures(self, rows: NDArray[np.float32]) -> NDArray[np.float32]:
        stack = rows.clip(0, 1).reshape(len(rows), *self._fitted.image_shape)
        return stack[..., 0] if stack.shape[-1] == 1 else stack

    def _samples(self, samples: Any) -> _core.Samples:
        if self._fitted.takes_images or isinstance(samples, str | os.PathLike):
            return _core.Samples(as_photos(samples))
        if self.columns and hasattr(samples, "columns"):  # As for a CSV, they are found by name.
            samples = samples.rename(columns=str)
            if missing := [name for name in self.columns if name not in samples.columns]:
                raise InputError(f"the model was trained on columns that are missing: {missing}")
            samples = samples[self.columns]
        return as_samples(samples)

    def __repr__(self) -> str:
        return f"<facespan.Model {self.pipeline!r} of {len(self.classes)} classes>"

    def __reduce__(self) -> tuple[Callable[..., "Model"], tuple[bytes, Record | None]]:
        return _unpickled, (self._fitted.encode(), self.training)


def _unpickled(content: bytes, training: Record | None) -> Model:
    return Model(_core.decode_model(content), training)


def train(
    data: FileName | Samples,
    labels: Iterable[object] | None = None,
    *,
    pipeline: str = _core.TrainOptions().pipeline,
    groups: Iterable[object] | None = None,
    **options: Unpack[TrainingOptions],
) -> Model:
    """Tunes and fits a pipeline on a labelled folder or file, or on samples and their labels."""
    asked = _core.TrainOptions()
    source = labelled(data, labels, groups, {"pipeline": pipeline, **options}, asked)
    fitted, training = _core.train(source, asked)
    return Model(fitted, reported(training))


def stages(name: str = "") -> Records[Record]:
    """The stages that pipelines are made of, or the one of that name, with their options."""
    return Records(map(Record, _core.stages(name)["stages"]))
