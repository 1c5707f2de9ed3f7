"""Stores a gallery and a model of each kind in the formats of the program as it is built.

Run it when a format gets a new version. It never replaces the fixtures of an earlier one.
"""

import gzip
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from conftest import Facespan
from drawn_faces import draw_people, drawn_face
from safetensors import safe_open
from videos import shot, write_video

FIXTURES = Path(__file__).parent / "fixtures"
MODELS = {
    "knn": ["resize(6) | pca(5, whiten=true) | knn(k=3)"],
    "ridge": ["resize(6) | standardize | ridge", "--closed-set"],
    "logistic": ["resize(6) | lda | logistic", "--closed-set"],
    "mlp": ["resize(6) | kernel_pca(5) | mlp(8, optimizer=lbfgs)", "--closed-set"],
    "svm": ["resize(6) | nystroem(8) | normalize | svm(c=100)", "--closed-set"],
    "cnn": ["resize(12) | cnn((6, 8), 300, learning_rate=0.02, shift=0)", "--closed-set"],
    "descriptors": [
        "resize(32) | (hog(16, 4) + lbp(1, 1) + gabor(2, 2, 2)) | impute | ridge(0.001)",
        "--closed-set",
    ],
    "completion": ["resize(6) | ridge(0.01)", "--task", "complete"],
}


def store_models(facespan):
    made = facespan.folder / "models"
    for name, (pipeline, *options) in MODELS.items():
        facespan("train", "people", "-p", pipeline, *options, "-o", made / f"{name}.model")
    with safe_open(made / "knn.model", "numpy") as model:
        folder = FIXTURES / f"models-{model.metadata()['format_version']}"
    if folder.exists():
        return
    shutil.copytree(made, folder)
    answers = {
        name: facespan.document("predict", made / f"{name}.model", "new/Bo/7.png")
        for name in MODELS
        if name != "completion"
    }
    folder.with_suffix(".json").write_text(json.dumps(answers, ensure_ascii=False) + "\n")


def store_gallery(facespan):
    """With a row in every table. test_stored.py says what it holds."""
    photos = facespan.folder / "photos"
    photos.mkdir()
    for name in ("Ada", "Дина", "Farid"):
        files = [f"people/{name}/{photo}.png" for photo in (0, 1)]
        facespan("enroll", "--name", name, *files, "--builtin")
    drawn_face(1, 0).save(photos / "unnamed.png")
    write_video(photos / "clip.mp4", shot(1, (facespan.folder / "people/Ada/2.png", 50, 70)))
    facespan("forget", "Farid", "--yes")
    facespan("scan", "photos")
    facespan("cluster")
    facespan("people", "rename", "Ada", "Ada Lovelace")

    gallery = facespan.folder / "facespan.db"
    with closing(sqlite3.connect(gallery, isolation_level=None)) as database:
        for table in ("files", "roots"):
            database.execute(
                f"UPDATE {table} SET path = replace(path, ?, '')", [str(facespan.folder)]
            )
        database.execute("VACUUM")
        file = FIXTURES / "gallery-{}.db.gz".format(
            *database.execute("PRAGMA user_version").fetchone()
        )
    if not file.exists():
        file.write_bytes(gzip.compress(gallery.read_bytes(), mtime=0))


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        program = Facespan(Path(scratch), Path(scratch) / "cache")
        draw_people(program.folder / "people", range(6))
        draw_people(program.folder / "new", [7])
        store_models(program)
        store_gallery(program)
