"""The peers' side of the jobs that name faces. Each names a face after the nearest known one
within its publisher's threshold. OpenCV has our networks, and face_recognition its own.

naming_peers.py face_recognition|opencv FOLDER [scan]

With "scan" it only embeds the faces of the photos below FOLDER, and prints their boxes.
"""

import json
import multiprocessing
import os
import sys
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits
from timing import THREADS, report

Array = NDArray[Any]
Faces = list[tuple[list[float], Array]]  # Boxes with their embeddings.
Source = Path | Array  # A photo's file, or a frame as OpenCV reads it.
NETWORKS = Path(os.environ["FACESPAN_MODELS"])
OPENCV_COSINE = 0.363


def by_face_recognition(source: Source) -> Faces:
    import face_recognition

    if isinstance(source, Path):
        image = face_recognition.load_image_file(source)
    else:
        image = cv2.cvtColor(source, cv2.COLOR_BGR2RGB)
    places = face_recognition.face_locations(image)
    boxes = [[left, top, right - left, bottom - top] for top, right, bottom, left in places]
    return list(zip(boxes, face_recognition.face_encodings(image, places), strict=True))


@cache
def opencv_networks() -> tuple[Any, Any]:
    cv2.setNumThreads(THREADS)
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_ERROR)
    (encoder,) = [*NETWORKS.glob("mobilefacenet.onnx"), *NETWORKS.glob("sface-shape.onnx")]
    # At its default confidence, 0.9, it misses many faces. This is facespan's.
    detector = cv2.FaceDetectorYN.create(next(NETWORKS.glob("*yunet*.onnx")), "", (1, 1), 0.65)
    return detector, cv2.FaceRecognizerSF.create(encoder, "")


def by_opencv(source: Source) -> Faces:
    detector, encoder = opencv_networks()
    image = cv2.imread(source) if isinstance(source, Path) else source
    detector.setInputSize(image.shape[1::-1])
    found = detector.detect(image)[1]
    faces = []
    for face in [] if found is None else found:
        embedding = encoder.feature(encoder.alignCrop(image, face)).ravel()
        faces.append((face[:4].tolist(), embedding / np.linalg.norm(embedding)))
    return faces


def sources_in(folder: Path) -> Iterator[Source]:
    if not (folder / "video.mkv").exists():
        yield from sorted((folder / "photos").iterdir())
        return
    video = cv2.VideoCapture(folder / "video.mkv")
    while (frame := video.read()[1]) is not None:
        yield frame


def race(folder: Path, read: Callable[[Source], Faces], each: Callable[..., Any]) -> None:
    farthest = (2 - 2 * OPENCV_COSINE) ** 0.5 if read is by_opencv else 0.6
    names, known = [], []
    for photo in sorted((folder / "known").glob("*/*")):
        if faces := read(photo):
            names.append(photo.parent.name)
            known.append(max(faces, key=lambda face: face[0][2])[1])

    def entry(box: list[float], embedding: Array) -> list[Any]:
        distances = np.linalg.norm(np.array(known) - embedding, axis=1)
        nearest = names[distances.argmin()]
        return [nearest if distances.min() <= farthest else None, *box, nearest]

    def name_all() -> list[list[list[Any]]]:
        photos = each(read, sources_in(folder))
        return [[entry(*face) for face in faces] for faces in photos]

    report(name_all, lambda answer: answer)


def scan(folder: Path, read: Callable[[Source], Faces], each: Callable[..., Any]) -> None:
    photos = sorted(folder.rglob("*.jpg"))
    found = zip(photos, each(read, photos), strict=True)
    print(json.dumps([[str(photo), *box] for photo, faces in found for box, _ in faces]))


def main() -> None:
    peer, folder = sys.argv[1], Path(sys.argv[2])
    work = scan if sys.argv[3:] == ["scan"] else race
    if peer == "opencv":
        work(folder, by_opencv, map)  # It has threads of its own.
        return
    # A process for each core, as its own --cpus does. They are forked with the networks loaded.
    by_face_recognition(np.zeros((8, 8, 3), np.uint8))
    with threadpool_limits(1), multiprocessing.get_context("fork").Pool(THREADS) as pool:
        work(folder, by_face_recognition, pool.imap)


if __name__ == "__main__":
    main()
