"""Prints what scikit-learn computes on the demo faces, which the estimators' tests must match.

build/bin/python tools/reference_values.py build/share/facespan/demo-faces > tests/fixtures/orl.json

Photos 1 to 5 of each person train, and 6 to 10 test. A sample is its pixels by rows, from 0 to 1.
Mistakes are listed as "photo:predicted person". The sign of a component is arbitrary.
"""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from sklearn.decomposition import PCA, KernelPCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import log_loss
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.multiclass import OneVsRestClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

Array = NDArray[Any]
Values = dict[str, Any]

PEOPLE = np.repeat(np.arange(1, 41), 5)
TARGETS = np.where(PEOPLE[:, None] == np.arange(1, 41), 1.0, -1.0)


def read(folder: Path, photos: range) -> Array:
    files = [folder / f"s{person}/{photo}.pgm" for person in range(1, 41) for photo in photos]
    return np.stack([np.asarray(Image.open(file)).ravel() for file in files]) / 255


def mistakes(predicted: Array) -> Values:
    wrong = np.flatnonzero(predicted != PEOPLE)
    listed = [f"s{PEOPLE[row]}/{6 + row % 5}:{predicted[row]}" for row in wrong]
    return {"correct": 200 - len(wrong), "errors": " ".join(listed)}


def nearest(training: Array, test: Array, metric: str = "euclidean") -> Values:
    return mistakes(KNeighborsClassifier(1, metric=metric).fit(training, PEOPLE).predict(test))


def mean_square(a: Array, b: Array) -> float:
    return float(np.mean((a - b) ** 2))


def pca_values(training: Array, test: Array) -> Values:
    def with_components(count: int) -> Values:
        pca = PCA(count, svd_solver="full").fit(training)
        known, new = pca.transform(training), pca.transform(test)
        spread = np.sqrt(pca.explained_variance_)
        return {
            "test_mse": mean_square(pca.inverse_transform(new), test),
            "nn": nearest(known, new),
            "nn_whitened_cosine": nearest(known / spread, new / spread, "cosine"),
        }

    whole = PCA(199, svd_solver="full").fit(training)
    shares = np.cumsum(whole.explained_variance_ratio_)
    return {
        "total_variance": whole.explained_variance_.sum(),
        "explained_variance": list(whole.explained_variance_[:10]),
        "components_for_variance": {
            level: int(np.sum(shares < level)) + 1 for level in (0.8, 0.9, 0.95, 0.99)
        },
        "abs_code_of_s1_6": list(np.abs(whole.transform(test)[0, :5])),
        "by_k": {count: with_components(count) for count in (5, 10, 20, 40, 100, 199)},
    }


def kernel_pca_values(training: Array, test: Array, kernel: str, gamma: float) -> Values:
    pca = KernelPCA(40, kernel=kernel, gamma=gamma, degree=3, coef0=1, eigen_solver="dense").fit(
        training
    )
    new = pca.transform(test)
    return {
        "gamma": gamma,
        "eigenvalues": list(pca.eigenvalues_[:10]),
        "abs_code_of_s1_6": list(np.abs(new[0, :5])),
        "nn": nearest(pca.transform(training), new),
    }


def fisherface_values(training: Array, test: Array) -> Values:
    """Each direction has a scatter of 1 within classes; its eigenvalue is that between them."""
    lda = LinearDiscriminantAnalysis(solver="eigen").fit(training, PEOPLE)
    known, new = ((rows - training.mean(0)) @ lda.scalings_[:, :39] for rows in (training, test))
    means = known.reshape(40, 5, -1).mean(1)
    within = (known - means[PEOPLE - 1]).var(0)
    known, new = known / np.sqrt(within), new / np.sqrt(within)
    return {
        "eigenvalues": list(means.var(0)[:5] / within[:5]),
        "nn": nearest(known, new),
        "nn_cosine": nearest(known, new, "cosine"),
    }


def ridge_fits(
    training: Array, test: Array, targets: Array, intercept: str, penalty: float
) -> tuple[Array, Array, Array]:
    """The weights, the outputs for the test rows, and those for each training row when left out."""
    pixels, is_free = training.shape[1], intercept == "free_intercept"
    if not is_free:
        training, test = (np.column_stack([rows, np.ones(200)]) for rows in (training, test))
    # The weights lie in the span of the training rows, where refitting 200 times is quick.
    basis = np.linalg.qr(training.T)[0]
    ridge = Ridge(max(penalty, 1e-9), fit_intercept=is_free, solver="svd")
    left_out = cross_val_predict(ridge, training @ basis, targets, cv=LeaveOneOut())
    ridge.fit(training @ basis, targets)
    return basis[:pixels] @ ridge.coef_.T, ridge.predict(test @ basis), left_out


def ridge_values(training: Array, test: Array, intercept: str, penalty: float) -> Values:
    weights, tested, left_out = ridge_fits(training, test, TARGETS, intercept, penalty)
    return mistakes(tested.argmax(1) + 1) | {
        "weight_norm": np.linalg.norm(weights),
        "first_scores_of_s1_6": list(tested[0, :3]),
        "test_mse": mean_square(tested, TARGETS),
        "loo_mse": mean_square(left_out, TARGETS),
        "loo_errors": int(np.sum(left_out.argmax(1) + 1 != PEOPLE)),
    }


def completion_values(training: Array, test: Array, intercept: str, penalty: float) -> Values:
    """The right half of each face from its left."""
    (left, right), (given, hidden) = (
        [half.reshape(200, -1) for half in np.split(rows.reshape(200, 112, 92), 2, axis=2)]
        for rows in (training, test)
    )
    # Likewise the outputs lie in the span of the targets.
    basis = np.linalg.qr(right.T)[0]
    _, tested, left_out = ridge_fits(left, given, right @ basis, intercept, penalty)
    return {
        "rmse": mean_square(tested @ basis.T, hidden) ** 0.5,
        "loo_rmse": mean_square(left_out @ basis.T, right) ** 0.5,
    }


def logistic_values(training: Array, test: Array, c: float) -> Values:
    model = LogisticRegression(C=c, tol=1e-10, max_iter=20_000, solver="newton-cg").fit(
        training, PEOPLE
    )
    loss = log_loss(PEOPLE, model.predict_proba(training), normalize=False)
    second, best = np.sort(model.decision_function(test))[:, -2:].T
    return mistakes(model.predict(test)) | {
        "objective": loss + np.sum(model.coef_**2) / (2 * c),
        "weight_norm": np.linalg.norm(model.coef_),
        "min_margin": np.min(best - second),
    }


def svm_values(training: Array, test: Array, kernel: str, c: float) -> Values:
    model = OneVsRestClassifier(SVC(C=c, kernel=kernel, gamma=0.001, tol=1e-8)).fit(
        training, PEOPLE
    )
    return mistakes(model.predict(test)) | {
        "C": c,
        "decision_for_s1_6": model.decision_function(test[:1])[0, 0],
    }


def main(folder: Path) -> None:
    training, test = read(folder, range(1, 6)), read(folder, range(6, 11))
    pca = PCA(199, svd_solver="full").fit(training)
    known, new = pca.transform(training), pca.transform(test)

    def by_penalty(values: Any) -> Values:
        return {
            intercept: {
                penalty: values(training, test, intercept, penalty)
                for penalty in (0, 0.01, 1, 100, 10_000)
            }
            for intercept in ("free_intercept", "penalised_bias")
        }

    document = {
        "nearest": {
            metric: nearest(training, test, metric)
            for metric in ("euclidean", "cityblock", "cosine")
        },
        "pca": pca_values(training, test),
        "kernel_pca": {
            kernel: kernel_pca_values(training, test, kernel, gamma)
            for kernel, gamma in (("rbf", 1e-3), ("poly", 1e-4))
        },
        "fisherfaces": {
            size: fisherface_values(known[:, :size], new[:, :size]) for size in (40, 60, 80)
        },
        "ridge": by_penalty(ridge_values),
        "completion": by_penalty(completion_values),
        # All the principal components give the optimum that the pixels give.
        "logistic": {f"C={c}": logistic_values(known, new, c) for c in (0.01, 1, 100)},
        "svm": {
            kernel: svm_values(training, test, kernel, c)
            for kernel, c in (("linear", 1), ("rbf", 10))
        },
    }
    print(json.dumps(document, indent=1))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
