"""The peers' side of the jobs on matrices. It runs in the folder that inputs.py fills.

learning_peers.py FUNCTION
"""

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray
from timing import THREADS, report

Array = NDArray[Any]


def matrix(name: str) -> Array:
    shape = np.fromfile(f"{name}.f32", np.int64, 2)
    return np.fromfile(f"{name}.f32", np.float32, offset=shape.nbytes).reshape(shape)


def samples(name: str) -> tuple[Array, Array]:
    return matrix(name), matrix(f"{name}-labels").ravel().astype(np.int32)


def report_classifier(name: str, model: Any) -> None:
    rows, labels = samples(name)
    report(lambda: model.fit(rows, labels), lambda fitted: fitted.score(*samples(f"{name}-test")))


def nearest_neighbour_accuracy(axes: Array) -> float:
    (rows, labels), (test_rows, test_labels) = samples("orl"), samples("orl-test")
    distances = np.linalg.norm((test_rows @ axes.T)[:, None] - rows @ axes.T, axis=2)
    return float(np.mean(labels[distances.argmin(axis=1)] == test_labels))


def eigenfaces_sklearn() -> None:
    from sklearn.decomposition import PCA

    rows = matrix("orl")
    report(lambda: PCA(40, random_state=0).fit(rows).components_, nearest_neighbour_accuracy)


def eigenfaces_opencv() -> None:
    import cv2

    cv2.setNumThreads(THREADS)
    rows, labels = samples("orl")
    images = list(np.round(255 * rows).astype(np.uint8).reshape(-1, 112, 92))
    model = cv2.face.EigenFaceRecognizer_create(40)
    report(
        lambda: model.train(images, labels),
        lambda _: nearest_neighbour_accuracy(model.getEigenVectors().T),
    )


def eigenfaces_numpy() -> None:
    rows = matrix("orl")

    def fit() -> Array:
        centred = rows - rows.mean(axis=0)
        values, vectors = np.linalg.eigh(centred @ centred.T)
        axes: Array = (vectors[:, -40:] / np.sqrt(values[-40:])).T @ centred
        return axes

    report(fit, nearest_neighbour_accuracy)


def counts() -> None:
    from sklearn.decomposition import PCA
    from sklearn.model_selection import GridSearchCV
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.pipeline import make_pipeline

    rows, labels = samples("orl")
    pipeline = make_pipeline(PCA(random_state=0), KNeighborsClassifier(1))
    grid = {"pca__n_components": range(1, 101)}
    search = GridSearchCV(pipeline, grid, cv=5, n_jobs=THREADS, refit=False)
    report(lambda: search.fit(rows, labels), lambda fitted: fitted.best_score_)


def ridge() -> None:
    from sklearn.linear_model import RidgeClassifierCV

    report_classifier("orl", RidgeClassifierCV(np.logspace(-2, 4, 16)))


def pca(solver: str) -> None:
    from sklearn.decomposition import PCA

    rows = matrix("fer")
    report(
        lambda: PCA(150, svd_solver=solver, random_state=0).fit(rows),
        lambda fitted: float(fitted.explained_variance_ratio_.sum()),
    )


def pca_covariance() -> None:
    pca("covariance_eigh")


def pca_randomized() -> None:
    pca("randomized")


def sgemm() -> None:
    """One square product with as many multiplications as the epoch has."""
    multiplications = 28_709 * (2 * 2304 * 200 + 3 * 200 * 7)
    side = round(multiplications ** (1 / 3))
    left, right, result = np.random.default_rng(0).random((3, side, side), np.float32)
    report(lambda: np.matmul(left, right, out=result), lambda _: None)


def mlp() -> None:
    from sklearn.neural_network import MLPClassifier

    rows, labels = samples("fer")
    mean = rows.mean(axis=0)  # facespan centres as it goes, and learns more quickly for it.
    rows -= mean

    def fit() -> Any:
        net = MLPClassifier((200,), batch_size=128, random_state=0)
        return net.partial_fit(rows, labels, classes=range(7))

    def accuracy(net: Any) -> float:
        test_rows, test_labels = samples("fer-test")
        return float(net.score(test_rows - mean, test_labels))

    report(fit, accuracy)


def cnn() -> None:
    import torch_cnn

    rows, labels = samples("fer")
    report(
        lambda: torch_cnn.train(rows, labels),
        lambda net: torch_cnn.accuracy(net, *samples("fer-test")),
    )


def svm() -> None:
    from sklearn.svm import SVC

    report_classifier("codes", SVC())


def csv() -> None:
    from pathlib import Path

    def read() -> Array:
        with Path("fer2013.csv").open() as lines:
            return np.loadtxt((line.split(",")[1] for line in lines), np.uint8, skiprows=1)

    report(read, lambda pixels: int(pixels.sum()))


def search() -> None:
    import faiss

    index = faiss.IndexFlatIP(128)
    index.add(np.memmap("million.f32", np.float32, "r", offset=16).reshape(-1, 128))
    queries = matrix("queries")
    report(lambda: index.search(queries, 10)[1], lambda rows: int(rows.sum()))


if __name__ == "__main__":
    globals()[sys.argv[1]]()
