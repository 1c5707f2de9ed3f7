"""The figures of docs/api.md: the cost of a frame, and two tenants under load.

Usage: PYTHON service_figures.py DATA SCRATCH [frames|tenants]...
PYTHON has facespan, with the command beside it.
"""

import http.client
import json
import logging
import os
import random
import sqlite3
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from importlib import import_module
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
from PIL import Image

facespan = import_module("facespan")  # The linters' environment for this folder has none.
PROGRAM = Path(sys.executable).with_name("facespan")


def scene(data: Path, *people: int, photo: int = 9) -> Image.Image:
    """A frame of 640 x 480 with demo faces side by side."""
    frame = Image.new("RGB", (640, 480), (60, 60, 60))
    for place, person in enumerate(people):
        face = Image.open(data / f"orl/s{person}/{photo}.pgm").resize((138, 168))
        frame.paste(face, (100 + 220 * place, 120))
    return frame


def megabytes(process: subprocess.Popen[str]) -> int:
    return int(Path(f"/proc/{process.pid}/statm").read_text().split()[1]) // 256


def add_random_people(gallery: Path, count: int) -> None:
    with closing(sqlite3.connect(gallery)) as database, database:
        ((encoder, vector),) = database.execute("SELECT encoder, vector FROM embeddings LIMIT 1")
        vectors = np.random.default_rng(0).normal(size=(count, len(vector) // 4))
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        for number, row in enumerate(vectors.astype(np.float32), 1000):
            database.execute(
                "INSERT INTO media (id, fingerprint, width, height, face_count, shot) "
                "VALUES (?1, 'random ' || ?1, 99, 99, 1, '')",
                (number,),
            )
            database.execute(
                "INSERT INTO faces (id, media, x, y, width, height, confidence, landmarks, "
                "quality, name, name_key) "
                "VALUES (?1, ?1, 0, 0, 99, 99, 1, zeroblob(40), 1, 'p' || ?1, 'p' || ?1)",
                (number,),
            )
            database.execute(
                "INSERT INTO embeddings VALUES (?, ?, ?)", (number, encoder, row.tobytes())
            )


def frames(data: Path) -> None:
    """The galleries take turns, so that other work on the machine slows all alike."""
    galleries = {size: facespan.Gallery(f"{size}.db") for size in (50, 2000, 100_000)}
    for size, gallery in galleries.items():
        gallery.enroll(data / "orl/s1/1.pgm", name="Ada")
        add_random_people(gallery.path, size - 1)
    frame = np.asarray(scene(data, 1, photo=1))

    def milliseconds(work: Any, *arguments: object, **options: object) -> float:
        start = time.perf_counter()
        work(*arguments, **options)
        return 1000 * (time.perf_counter() - start)

    times: dict[int, list[float]] = {size: [] for size in galleries}
    for _ in range(200):
        for size, gallery in galleries.items():
            times[size].append(milliseconds(gallery.identify, frame))
    for size, gallery in galleries.items():
        assert gallery.identify(frame)[0].name == "Ada"
        after_edits = []
        for person in range(2, 9):
            facespan.Gallery(gallery.path).enroll(scene(data, person), name=f"s{person}")
            after_edits.append(milliseconds(gallery.identify, frame))
        usual = median(times[size])
        print(
            f"{size} people: {usual:.1f} ms a frame, {usual / median(times[50]):.2f} times that "
            f"of 50; {median(after_edits):.0f} ms for the first after another's enrolment"
        )


def tenants(data: Path) -> None:
    """Each tenant has ten people of its own. Sixteen clients show each the people of both."""
    people = {"acme": range(1, 11), "bolt": range(11, 21)}
    keys = {
        (tenant, scope): subprocess.check_output(
            [PROGRAM, "serve", "key", scope, "--gallery", f"{tenant}.db", "--quiet"], text=True
        ).strip()
        for tenant in people
        for scope in ("identify", "enroll")
    }
    line = [str(PROGRAM), "serve", "--keys", "keys.toml", "--port", "0", "--log", "log", "--json"]
    server = subprocess.Popen(line, stdout=subprocess.PIPE, text=True)
    assert server.stdout
    port = json.loads(server.stdout.readline())["port"]

    def ask(key: str, route: str, photo: Path | None = None) -> tuple[int, str]:
        with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
            method, body = ("POST", photo.read_bytes()) if photo else ("GET", None)
            connection.request(method, f"/api/{route}", body, {"Authorization": f"Bearer {key}"})
            response = connection.getresponse()
            return response.status, response.read().decode()

    for tenant, numbers in people.items():
        for person in numbers:
            first = data / f"orl/s{person}/1.pgm"
            ask(keys[tenant, "enroll"], f"enroll?name={tenant}-{person}", first)
    end = time.monotonic() + 60

    def client(number: int) -> Counter[str]:
        dice = random.Random(number)
        (tenant, scope), key = list(keys.items())[number % 4]
        (other,) = people.keys() - {tenant}
        counts: Counter[str] = Counter()
        while time.monotonic() < end:
            own, anyone = dice.choice(people[tenant]), dice.randint(1, 20)
            allowed = 200 if scope == "enroll" else 403
            for route, person, expected in [
                ("identify", anyone, 200),
                (f"enroll?name={tenant}-{own}", own, allowed),
                ("people", None, allowed),
                ("status", None, 403),
            ]:
                photo = data / f"orl/s{person}/{dice.randint(1, 10)}.pgm" if person else None
                status, text = ask(key, route, photo)
                counts["requests"] += 1
                counts["with another status than expected"] += status != expected
                counts["with a name of the other tenant"] += other in text
                counts["identified"] += route == "identify" and f'"name":"{tenant}' in text
        return counts

    with ThreadPoolExecutor(16) as pool:
        clients = [pool.submit(client, number) for number in range(16)]
        memory = []
        while time.monotonic() < end:
            time.sleep(10)
            memory.append(megabytes(server))
    server.terminate()
    total: Counter[str] = Counter()
    for one in clients:
        total.update(one.result())
    print(dict(total), f"\nMB every ten seconds: {memory}; exit code {server.wait()}")
    print("Names in the log:", sum(Path("log").read_text().count(name) for name in people))


if __name__ == "__main__":
    logging.disable()
    parts: dict[str, Any] = {part.__name__: part for part in (frames, tenants)}
    data, scratch = (Path(argument).resolve() for argument in sys.argv[1:3])
    for part in sys.argv[3:] or parts:
        (scratch / part).mkdir(parents=True)
        os.chdir(scratch / part)
        parts[part](data)
