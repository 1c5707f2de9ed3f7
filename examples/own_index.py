"""Names faces from embeddings in PostgreSQL, which pgvector searches.

    python own_index.py postgresql://localhost/faces people/ photo.jpg...

people/ has a folder for each person. The database finds the nearest people, and facespan says
whether the face is one of them. To `verify` it against the nearest would name many strangers, as
that asks about one pair, and the nearest of many people is alike by chance.
"""

import sys
from pathlib import Path
from typing import Any

import psycopg

import facespan

# All the faces of the ten people who have the nearest ones.
SHORTLIST = """
    SELECT name, array_agg(face) FROM faces WHERE name IN (
      SELECT name FROM (
        SELECT name, embedding <=> %s::vector AS distance FROM faces ORDER BY distance LIMIT 40
      ) AS nearest GROUP BY name ORDER BY min(distance) LIMIT 10
    ) GROUP BY name"""


def vector_of(face: facespan.EmbeddedFace) -> str:
    return str(face.embedding.tolist())


def fill(database: psycopg.Connection[Any], people: Path) -> None:
    """With the largest face of each photo."""
    largest = {face.path: face for face in sorted(facespan.embed(people), key=lambda one: one.size)}
    rows = [
        (Path(str(path)).parent.name, face.to_json(), vector_of(face))
        for path, face in largest.items()
    ]
    length = len(next(iter(largest.values())).embedding)
    database.execute("CREATE EXTENSION IF NOT EXISTS vector")
    database.execute(f"CREATE TEMP TABLE faces (name text, face text, embedding vector({length}))")
    database.cursor().executemany("INSERT INTO faces VALUES (%s, %s, %s::vector)", rows)
    database.execute("CREATE INDEX ON faces USING hnsw (embedding vector_cosine_ops)")


def main(address: str, people: str, *photos: str) -> None:
    with psycopg.connect(address) as database:
        fill(database, Path(people))
        ((count,),) = database.execute("SELECT count(DISTINCT name) FROM faces")
        for face in facespan.embed(photos):
            shortlist = {
                name: [facespan.EmbeddedFace.from_json(text) for text in faces]
                for name, faces in database.execute(SHORTLIST, [vector_of(face)])
            }
            answer = facespan.identify_among(face, shortlist, people=count)
            print(f"{face.path}: {answer.name or 'unknown'}")


if __name__ == "__main__":
    main(*sys.argv[1:])
