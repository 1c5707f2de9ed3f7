"""The peers' side of the jobs that name faces. Both use dlib's ResNet, as our stand-in does, and
name a face after the nearest known one within dlib's distance of 0.6.

naming_peers.py face_recognition|opencv FOLDER [scan]

With "scan" it only embeds the faces of the photos below FOLDER, and prints their boxes.
"""

import json
import multiprocessing
import os
import sys
import tomllib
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
def opencv_networks() -> tuple[Any, Any, dict[str, Any]]:
    cv2.setNumThreads(THREADS)
    # At its default confidence, 0.9, it misses many faces. This is facespan's.
    detector = cv2.FaceDetectorYN.create(
        NETWORKS / "face_detection_yunet_2023mar.onnx", "", (1, 1), 0.65
    )
    manifest = tomllib.loads((NETWORKS / "dlib-resnet.toml").read_text())
    return detector, cv2.dnn.readNet(NETWORKS / manifest["file"]), manifest["input"]


def by_opencv(source: Source) -> Faces:
    detector, encoder, form = opencv_networks()
    image = cv2.imread(source) if isinstance(source, Path) else source
    detector.setInputSize(image.shape[1::-1])
    found = detector.detect(image)[1]
    faces = []
    for face in [] if found is None else found:
        places = np.array(form["landmarks"], np.float32)
        warp, _ = cv2.estimateAffinePartial2D(face[4:14].reshape(5, 2), places, method=cv2.LMEDS)
        crop = cv2.warpAffine(image, warp, form["size"], borderMode=cv2.BORDER_REPLICATE)
        encoder.setInput(cv2.dnn.blobFromImage(crop, 1 / form["divisor"], None, form["mean"], True))
        faces.append((face[:4].tolist(), encoder.forward().ravel()))
    return faces


def sources_in(folder: Path) -> Iterator[Source]:
    if not (folder / "video.mkv").exists():
        yield from sorted((folder / "photos").iterdir())
        return
    video = cv2.VideoCapture(folder / "video.mkv")
    while (frame := video.read()[1]) is not None:
        yield frame


def race(folder: Path, read: Callable[[Source], Faces], each: Callable[..., Any]) -> None:
    names, known = [], []
    for photo in sorted((folder / "known").glob("*/*")):
        if faces := read(photo):
            names.append(photo.parent.name)
            known.append(max(faces, key=lambda face: face[0][2])[1])

    def entry(box: list[float], embedding: Array) -> list[Any]:
        distances = np.linalg.norm(np.array(known) - embedding, axis=1)
        nearest = names[distances.argmin()]
        return [nearest if distances.min() <= 0.6 else None, *box, nearest]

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
