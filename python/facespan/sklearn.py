"""Any pipeline as a scikit-learn estimator. Needs scikit-learn.

`X` is rows of numbers, or a list or stack of photos. A stage's option is the parameter
`stage__option`, as in `GridSearchCV(Classifier("pca | knn"), {"pca__components": [20, 40]})`.
"""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import (
    BaseEstimator,
    ClassifierMixin,
    ClassNamePrefixFeaturesOutMixin,
    TransformerMixin,
)
from sklearn.utils import Tags
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from facespan import _core
from facespan._core import InputError
from facespan._inputs import FileName, Samples, holds_images
from facespan._models import Model, train

__all__ = ["Classifier", "Transformer"]

_DEFAULTS = _core.TrainOptions()


def _written(value: object) -> str:
    """A value in the pipeline language, where a list is a choice to tune."""
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if isinstance(value, tuple):
        return f"({', '.join(map(_written, value))})"
    if isinstance(value, list):
        return f"[{', '.join(map(_written, value))}]"
    return "none" if value is None else str(value)


class _PipelineEstimator(BaseEstimator):
    model_: Model
    n_features_in_: int
    feature_names_in_: NDArray[Any]

    def __init__(
        self,
        pipeline: str = _DEFAULTS.pipeline,
        *,
        tune: str | None = None,
        metric: str = _DEFAULTS.metric,
        open_set: bool | None = _DEFAULTS.open_set,
        builtin: bool = False,
        detector: str | None = None,
        encoder: str | None = None,
        seed: int = _DEFAULTS.seed,
    ) -> None:
        self.pipeline = pipeline
        self.tune = tune
        self.metric = metric
        self.open_set = open_set
        self.builtin = builtin
        self.detector = detector
        self.encoder = encoder
        self.seed = seed

    def set_params(self, **params: Any) -> Self:
        """Also takes `stage__option`, which it writes into `pipeline`."""
        super().set_params(**{name: value for name, value in params.items() if "__" not in name})
        for name, value in params.items():
            if "__" in name:
                stage, option = name.split("__", 1)
                self.pipeline = _core.with_option(self.pipeline, stage, option, _written(value))
        return self

    def save(self, path: FileName) -> None:
        """Writes a file that `facespan predict` takes."""
        check_is_fitted(self)
        self.model_.save(path)

    @classmethod
    def load(cls, path: FileName) -> Self:
        """A fitted estimator, from `save` or `facespan train`. Its classes are strings."""
        model = Model.load(path)
        estimator = cls(model.pipeline)
        estimator._adopt(model)
        if model.width is not None:
            estimator.n_features_in_ = model.width
        if model.columns:
            estimator.feature_names_in_ = np.array(model.columns, dtype=object)
        return estimator

    def _adopt(self, model: Model) -> None:
        self.model_ = model

    def _fit(self, X: Any, labels: Iterable[object] | None, groups: ArrayLike | None) -> Model:
        images = holds_images(X)
        samples = X if images else validate_data(self, X, dtype=np.float32, ensure_min_samples=2)
        if not images and hasattr(self, "feature_names_in_"):
            samples = X  # So that the model file has the names of the columns.
        return train(
            samples,
            ["all"] * len(samples) if labels is None else labels,
            groups=None if groups is None else column_or_1d(groups),
            **self.get_params(),
        )

    def _rows(self, X: Any) -> NDArray[np.float32] | None:
        """`X` as checked rows of numbers; None if the model takes images."""
        check_is_fitted(self)
        if self.model_.width is None:
            return None
        return np.asarray(validate_data(self, X, dtype=np.float32, order="C", reset=False))


class Classifier(ClassifierMixin, _PipelineEstimator):
    """A pipeline that ends in an estimator, such as "pca(50) | svm"; or "auto".

    The other parameters are those of `facespan.train`, and `model_` is what that gave.
    """

    classes_: NDArray[Any]

    def fit(self, X: Samples, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Tuning keeps the samples of each of `groups` on one side."""
        if not _core.has_estimator(self.pipeline):
            raise InputError(f"'{self.pipeline}' ends in a vector; add an estimator, such as knn")
        labels = validate_data(self, y=y)
        check_classification_targets(labels)
        self._adopt(self._fit(X, labels, groups), labels)
        return self

    def _adopt(self, model: Model, labels: ArrayLike | None = None) -> None:
        self.model_ = model
        self.classes_ = np.unique(model.classes if labels is None else labels)
        columns = {name: column for column, name in enumerate(model.classes)}
        self._columns = [columns[str(label)] for label in self.classes_]

    def _scores(self, X: Samples) -> NDArray[np.float32]:
        rows = self._rows(X)
        if rows is None:
            return self.model_.scores(X)
        # A matrix product rounds a row by its place among the others, but scikit-learn expects
        # the same answers in any order. So the rows go in sorted by their bytes.
        order = rows.view(f"V{rows[0].nbytes}").ravel().argsort()
        return self.model_.scores(rows[order])[order.argsort()]

    def predict(self, X: Samples) -> NDArray[Any]:
        """The best class of each sample, even a stranger's; `model_.predict` flags those."""
        best = self._scores(X).argmax(axis=1)  # Ties go as on the command line.
        return self.classes_[np.argsort(self._columns)[best]]

    def decision_function(self, X: Samples) -> NDArray[np.float32]:
        """A score for each class; for two classes, the lead of the second."""
        scores = self._scores(X)[:, self._columns]
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    @available_if(lambda self: _core.gives_probabilities(self.pipeline))  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Samples) -> NDArray[np.float32]:
        """Only for pipelines that end in `logistic`, `mlp` or `cnn`."""
        return self._scores(X)[:, self._columns]


class Transformer(ClassNamePrefixFeaturesOutMixin, TransformerMixin, _PipelineEstimator):
    """A pipeline that ends in a vector, such as "face | embed" or "hog | pca(50)".

    The other parameters are those of `facespan.train`, and `model_` is what that gave.
    """

    def fit(self, X: Samples, y: ArrayLike | None = None, groups: ArrayLike | None = None) -> Self:
        """Only `lda`, and lists to tune, need `y`."""
        if _core.has_estimator(self.pipeline):
            raise InputError(f"'{self.pipeline}' does not end in a vector, as 'hog | pca' does")
        self._adopt(self._fit(X, None if y is None else column_or_1d(y), groups))
        return self

    def transform(self, X: Samples) -> NDArray[np.float32]:
        """A row's vector does not depend on the other rows. `model_.transform` is quicker."""
        rows = self._rows(X)
        if rows is None:
            return self.model_.transform(X)
        # A batch is rounded otherwise than one row, which a kernel's weakest axes magnify.
        return np.concatenate([self.model_.transform(row[np.newaxis]) for row in rows])

    @property
    def _n_features_out(self) -> int:
        return self.model_.vector_width

    def __sklearn_tags__(self) -> Tags:
        tags: Tags = super().__sklearn_tags__()
        assert tags.transformer_tags
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags
