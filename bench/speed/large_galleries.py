"""Adds faces with random embeddings to a gallery, of this release's format or the last one's.

large_galleries.py GALLERY COUNT
"""

import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import numpy as np


def add_faces(gallery: Path, count: int, named: int = 0) -> None:
    """Two to a photo. Three quarters show 5,000 people, and the rest 10,000 who are seldom seen.

    The gallery must have a face already, whose encoder the others take. The people are the same
    in every call.
    """
    with closing(sqlite3.connect(gallery)) as database, database:
        encoder, vector = database.execute("SELECT encoder, vector FROM embeddings").fetchone()
        (last,) = database.execute("SELECT max(id) FROM faces").fetchone()
        centres = np.random.default_rng(0).normal(size=(15_000, len(vector) // 4))
        random = np.random.default_rng(last)
        often = np.arange(count) < count * 3 // 4
        people = random.integers(np.where(often, 0, 5000), np.where(often, 5000, 15_000))
        faces = centres[people] + 0.15 * random.normal(size=(count, centres.shape[1]))
        faces = (faces / np.linalg.norm(faces, axis=1, keepdims=True)).astype(np.float32)
        # By position, as the formats name the ninth column differently.
        columns = [one[1] for one in database.execute("PRAGMA table_info(faces)")][:9]
        for face, row in enumerate(random.permutation(count), last + 1):
            media, name = 1 + face // 2, f"Person {people[row]}" if row < named else None
            database.execute(
                "INSERT OR IGNORE INTO media (id, fingerprint, width, height, face_count, scanned) "
                "VALUES (?1, ?1, 999, 999, 2, 1)",
                (media,),
            )
            database.execute(
                "INSERT OR IGNORE INTO files (path, media, sha256, bytes, modified) "
                "VALUES ('/p/' || ?1, ?1, ?1, ?1, 1)",
                (media,),
            )
            database.execute(
                f"INSERT INTO faces ({', '.join(columns)}, name, name_key) VALUES "
                "(?1, ?2, ?1 % 2 * 200, 0, 99, 99, 0.9, zeroblob(40), 0.7, ?3, lower(?3))",
                (face, media, name),
            )
            database.execute(
                "INSERT INTO embeddings VALUES (?, ?, ?)", (face, encoder, faces[row].tobytes())
            )


if __name__ == "__main__":
    add_faces(Path(sys.argv[1]), int(sys.argv[2]))
