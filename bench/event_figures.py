"""The figures of docs/accuracy.md for an event, and of docs/scaling.md for a large gallery's pages.

Usage: event_figures.py DATA SCRATCH [event|pages]
"""

import os
import random
import shutil
import sqlite3
import sys
from collections import Counter
from contextlib import closing
from pathlib import Path

import numpy as np
from collections_figures import facespan
from PIL import Image
from server_figures import Server

SIDE = 250  # Of a photo of LFW.


def lay_event(data: Path, seed: int) -> dict[str, list[str]]:
    """Collages of six photos each, of 25 guests and 80 strangers. Returns who is in each."""
    dice = random.Random(seed)
    photos = {one.name: sorted(one.iterdir()) for one in sorted((data / "lfw/images").iterdir())}
    guests = dice.sample([name for name, own in photos.items() if len(own) >= 8], 25)
    strangers = dice.sample([name for name in photos if name not in guests], 80)
    for guest in guests:
        Path("selfies", guest).mkdir(parents=True)
        shutil.copy(photos[guest].pop(0), Path("selfies", guest))
    waiting = [photo for name in guests + strangers for photo in photos[name][:12]]
    dice.shuffle(waiting)
    Path("event").mkdir()
    truth: dict[str, list[str]] = {}
    while waiting:
        six = list({photo.parent.name: photo for photo in waiting}.values())[:6]
        collage = Image.new("RGB", (3 * SIDE, 2 * SIDE))
        for place, photo in enumerate(six):
            collage.paste(Image.open(photo), (place % 3 * SIDE, place // 3 * SIDE))
            waiting.remove(photo)
        name = f"{len(truth)}.png"
        collage.save(Path("event", name))
        truth[name] = [photo.parent.name for photo in six]
    return truth


def hiding(truth: dict[str, list[str]], hidden: list[str]) -> Counter[str]:
    """Judges each photo's own face by whether its middle was painted over."""
    options = [word for name in hidden for word in ("--hide", name)]
    facespan("identify", "event", "--blur", "hidden", "--solid", *options)
    counts: Counter[str] = Counter()
    for file, people in truth.items():
        picture = np.asarray(Image.open(Path("hidden", file)))
        for place, person in enumerate(people):
            x, y = place % 3 * SIDE + SIDE // 2, place // 3 * SIDE + SIDE // 2
            is_covered = np.ptp(picture[y - 25 : y + 25, x - 25 : x + 25]) == 0
            kind = "theirs" if person in hidden else "others"
            counts.update({kind: 1, f"{kind} covered": int(is_covered)})
    return counts


def event(data: Path) -> None:
    for seed in range(3, 6):  # The rates of --hide were chosen on the first three.
        Path(str(seed)).mkdir()
        os.chdir(str(seed))
        truth = lay_event(data, seed)
        guests = sorted(one.name for one in Path("selfies").iterdir())
        facespan("enroll", "selfies")
        facespan("scan", "event")
        facespan("find", "--everyone", "--copy", "guests")
        given = [file.parent.name in truth[file.name] for file in Path("guests").glob("*/*")]
        wanted = sum(person in guests for people in truth.values() for person in people)
        print(f"event {seed}: {sum(given)} of {wanted} photos given, {given.count(False)} wrong")
        print("  --hide:", dict(hiding(truth, random.Random(seed).sample(guests, 3))))
        os.chdir("..")


def fill(data: Path) -> None:
    """5,000 people with 20 named faces and 10 unnamed ones each, and 50,000 strangers' faces."""
    facespan("enroll", "--name", "Ada", data / "orl/s1/1.pgm")
    dice = np.random.default_rng(0)
    with closing(sqlite3.connect("facespan.db")) as database, database:
        ((encoder, vector),) = database.execute("SELECT encoder, vector FROM embeddings")
        width = len(vector) // 4
        centres = dice.normal(size=(15_000, width))
        people = np.concatenate([np.arange(150_000) % 5000, 5000 + np.arange(50_000) % 10_000])
        order = dice.permutation(len(people))
        faces = centres[people] + 0.15 * dice.normal(size=(len(people), width))
        faces = (faces / np.linalg.norm(faces, axis=1, keepdims=True)).astype(np.float32)
        for number, row in enumerate(order, 2):
            media, name = 2 + number // 2, f"Person {people[row]}" if row < 100_000 else None
            database.execute(
                "INSERT OR IGNORE INTO media (id, fingerprint, width, height, face_count, scanned, "
                "taken) VALUES (?1, ?1, 999, 999, 2, 1, date(2451545 + ?1 % 7000))",
                (media,),
            )
            database.execute(
                "INSERT OR IGNORE INTO files VALUES ('/p/' || ?1, ?1, ?1, 1, 1, '')", (media,)
            )
            database.execute(
                "INSERT INTO faces (id, media, x, y, width, height, confidence, landmarks, "
                "quality, name, name_key, cluster) VALUES "
                "(?1, ?2, ?1 % 2 * 200, 0, 99, 99, 1, zeroblob(40), 0.7, ?3, lower(?3), ?4)",
                (number, media, name, 0 if name else int(people[row]) + 1),
            )
            database.execute(
                "INSERT INTO embeddings VALUES (?, ?, ?)", (number, encoder, faces[row].tobytes())
            )
        database.execute("INSERT INTO roots VALUES ('/p')")


def pages(data: Path) -> None:
    fill(data)
    server = Server(Path())
    routes = ["status", "people", "clusters?limit=60&sample=4", "questions", "library", "checks",
        "suggestions?name=Person+7&limit=24", "faces?name=Person+7", "find?name=Person+7",
        "media?limit=60&newest_first=1", "media?limit=60&newest_first=1&with=Person+7"]  # fmt: skip

    def cost(route: str) -> float:
        def ticks() -> int:
            return sum(
                map(int, Path(f"/proc/{server.process.pid}/stat").read_text().split()[13:15])
            )

        before = ticks()
        server.send(route)
        return (ticks() - before) / os.sysconf("SC_CLK_TCK")

    try:
        print("Processor seconds: at first, once warm, and after an edit")
        for route in routes:
            first, warm = cost(route), sorted(cost(route) for _ in range(3))[1]
            face = server.get("suggestions", name="Person 9", limit=1)["faces"][0]["id"]
            server.post("edits/review", name="Person 9", yes=[face])
            print(f"{first:6.2f} {warm:6.2f} {cost(route):6.2f}  {route}")
            server.post("undo")
            server.get("suggestions", name="Person 9", limit=1)
        print(f"{server.megabytes()} MB")
    finally:
        server.process.terminate()


if __name__ == "__main__":
    parts = {part.__name__: part for part in (event, pages)}
    data, scratch = (Path(argument).resolve() for argument in sys.argv[1:3])
    for part in sys.argv[3:] or parts:
        (scratch / part).mkdir(parents=True)
        os.chdir(scratch / part)
        parts[part](data)
