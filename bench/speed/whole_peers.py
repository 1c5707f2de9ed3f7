"""Reads ORL, fits 40 eigenfaces on each person's first five photos, and prints the accuracy.

whole_peers.py scikit-learn|OpenCV
"""

import sys

import numpy as np


def files(first: int) -> list[str]:
    return [f"orl/s{person}/{first + photo}.pgm" for person in range(1, 41) for photo in range(5)]


LABELS = np.arange(200, dtype=np.int32) // 5


def by_sklearn() -> float:
    from PIL import Image
    from sklearn.decomposition import PCA
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.pipeline import make_pipeline

    training, test = (
        np.array([np.asarray(Image.open(file)).ravel() for file in files(first)], np.float32) / 255
        for first in (1, 6)
    )
    model = make_pipeline(PCA(40, random_state=0), KNeighborsClassifier(1))
    return float(model.fit(training, LABELS).score(test, LABELS))


def by_opencv() -> float:
    import cv2

    training, test = (
        [cv2.imread(file, cv2.IMREAD_GRAYSCALE) for file in files(first)] for first in (1, 6)
    )
    model = cv2.face.EigenFaceRecognizer_create(40)
    model.train(training, LABELS)
    return float(np.mean([model.predict(image)[0] for image in test] == LABELS))


if __name__ == "__main__":
    print({"scikit-learn": by_sklearn, "OpenCV": by_opencv}[sys.argv[1]]())
