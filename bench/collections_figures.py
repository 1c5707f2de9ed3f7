"""The figures of docs/accuracy.md for collections, video and the face-space detector.

Usage: collections_figures.py DATA SCRATCH [PART...]
"""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
import time
from collections import Counter
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image
from server_figures import PROGRAM

ROOT = Path(__file__).resolve().parent.parent


def facespan(*arguments: object) -> list[Any]:
    command = [str(PROGRAM), *map(str, arguments), "--json", "--quiet"]
    lines = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    return [json.loads(line) for line in lines.splitlines()]


def cost_of(*arguments: object) -> tuple[float, float]:
    """The seconds and the peak megabytes of one run."""
    Path("/proc/self/clear_refs").write_text("5")  # Or it would inherit this process's peak.
    start = time.monotonic()
    process = subprocess.Popen(
        [PROGRAM, *map(str, arguments), "--quiet"], stdout=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise RuntimeError(f"facespan {arguments[0]} failed")
    return time.monotonic() - start, usage.ru_maxrss / 1024


def pairs(counts: Counter[Any]) -> int:
    return sum(count * (count - 1) // 2 for count in counts.values())


def cluster_scores(clusters: list[Any]) -> tuple[float, float]:
    """Pairwise precision and recall of LFW's main faces: those nearest the middle of a photo."""
    main: dict[str, tuple[float, int]] = {}
    for number, cluster in enumerate(clusters):
        for face in cluster["faces"]:
            x, y, width, height = face["box"]
            placed = (abs(x + width / 2 - 125) + abs(y + height / 2 - 125), number)
            main[face["path"]] = min(placed, main.get(face["path"], placed))
    faces = [(Path(path).parent.name, number) for path, (_, number) in main.items()]
    both = pairs(Counter(faces))
    grouped = pairs(Counter(number for _, number in faces))
    return both / grouped, both / pairs(Counter(person for person, _ in faces))


def lfw(data: Path) -> None:
    first, _ = cost_of("scan", data / "lfw/images")
    second, _ = cost_of("scan", data / "lfw/images")
    print(f"scan: {first:.1f} s, then {second:.2f} s ({second / first:.2%})")
    precision, recall = cluster_scores(facespan("cluster")[0]["clusters"])
    print(f"cluster: precision {precision:.4f}, recall {recall:.4f}")


def athletes(data: Path) -> None:
    """Enrols each athlete's photos with one face, two at a time, and looks for the others."""
    folder = (data / "sports/athletes").resolve()
    faces = {Path(line["path"]): len(line["faces"]) for line in facespan("detect", folder)}
    people = sorted({path.parent.name for path in faces})
    facespan("scan", folder, "--gallery", "scanned.db")
    for first in (0, 2, 4):
        shutil.copyfile("scanned.db", "facespan.db")
        enrolled: set[Path] = set()
        for person in people:
            alone = [path for path in faces if path.parent.name == person and faces[path] == 1]
            facespan("enroll", "--name", person, *alone[first : first + 2])
            enrolled.update(alone[first : first + 2])
        hits = [
            Path(line["path"]).parent.name == person
            for person in people
            for line in facespan("find", person)
            if Path(line["path"]) not in enrolled
        ]
        wanted = sum(count > 0 for path, count in faces.items() if path not in enrolled)
        print(f"find: {sum(hits)} right of {len(hits)} listed, of {wanted} photos with a face")


def fill_at_random(data: Path, count: int, picture_bytes: int = 0) -> None:
    """Makes a gallery of Ada and of 50,000 people's random embeddings, as wide as hers."""
    facespan("enroll", "--name", "Ada", data / "orl/s1/1.pgm")
    random = np.random.default_rng(0)
    with closing(sqlite3.connect("facespan.db")) as database, database:
        ((encoder, vector),) = database.execute("SELECT encoder, vector FROM embeddings")
        ada = np.frombuffer(vector, np.float32)
        centres = random.normal(size=(50_000, len(ada))) / len(ada) ** 0.5
        centres[0] = ada
        for start in range(2, count + 2, len(centres)):
            ids = [(number,) for number in range(start, start + len(centres))]
            faces = centres + random.normal(size=centres.shape) * 0.15 / len(ada) ** 0.5
            faces /= np.linalg.norm(faces, axis=1, keepdims=True)
            database.executemany(
                "INSERT INTO media (id, fingerprint, width, height, face_count, scanned) "
                "VALUES (?1, ?1, 99, 99, 1, 1)",
                ids,
            )
            database.executemany(
                "INSERT INTO files VALUES ('/' || ?1 || '.jpg', ?1, ?1, 1, 1, '')", ids
            )
            database.executemany(
                "INSERT INTO faces (id, media, x, y, width, height, confidence, landmarks, "
                "quality) VALUES (?1, ?1, 0, 0, 99, 99, 1, zeroblob(40), 1)",
                ids,
            )
            rows = zip(ids, faces.astype(np.float32), strict=True)
            database.executemany(
                "INSERT INTO embeddings VALUES (?, ?, ?)",
                ((number, encoder, face.tobytes()) for (number,), face in rows),
            )
            pictures = [(number, picture_bytes) for (number,) in ids if picture_bytes]
            database.executemany("INSERT INTO pictures VALUES (?, randomblob(?))", pictures)


def million(data: Path) -> None:
    fill_at_random(data, 1_000_000)
    for who in ("Ada", data / "orl/s1/1.pgm"):
        with Path("facespan.db").open("rb") as file:  # So that it is read from the disk.
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
        seconds, megabytes = cost_of("find", who)
        print(f"find {who}: {len(facespan('find', who))} hits, {seconds:.2f} s, {megabytes:.0f} MB")


def forgetting_memory(data: Path) -> None:
    fill_at_random(data, 200_000, picture_bytes=3500)
    size = Path("facespan.db").stat().st_size / 2**20
    seconds, megabytes = cost_of("forget", "Ada", "--yes")
    print(f"forget in a gallery of {size:.0f} MB: {seconds:.1f} s, {megabytes:.0f} MB")


def unnamed_faces() -> dict[int, str]:
    """The folder of each one's photo."""
    with closing(sqlite3.connect("facespan.db")) as database:
        rows = database.execute(
            "SELECT id, path FROM faces JOIN files USING (media) WHERE name IS NULL"
        )
        return {face: Path(path).parent.name for face, path in rows}


def forgetting(data: Path) -> None:
    """Forgets people who are enrolled from their first photo, each from the whole collection."""
    for number, folder in enumerate((data / "groups/fgnet", data / "lfw/images")):
        facespan("scan", folder, "--gallery", f"{number}.db")
        people = [person for person in sorted(folder.iterdir()) if len(list(person.iterdir())) >= 4]
        counts: Counter[str] = Counter()
        for person in people[:60]:
            shutil.copyfile(f"{number}.db", "facespan.db")
            facespan("enroll", "--name", "Someone", min(person.iterdir()))
            before = unnamed_faces()
            shown = facespan("forget", "Someone", "--yes")[0]["look_alikes"]
            for kind, faces in (
                ("erased", before.keys() - unnamed_faces().keys()),
                ("shown", [face["id"] for face in shown]),
            ):
                for face in faces:
                    counts[
                        f"{kind}, in {'their' if before[face] == person.name else 'other'} folders"
                    ] += 1
        print(f"{len(people[:60])} forgettings in {folder}: {dict(sorted(counts.items()))}")


def face_space(data: Path) -> None:
    """Takes YuNet's faces for the truth, and asks for as many."""
    pipeline = "gray | resize(25, 25) | pca(10)"
    facespan("train", data / "uw-tga/neutral", "-p", pipeline, "-o", "space.model")
    lines = facespan("detect", data / "uw-tga/group")
    for options in ([], ["--count"], ["--skin", "--count"]):
        found = false = 0
        for line in lines:
            boxes = [face["box"] for face in line["faces"]]
            photo = Path(line["path"]).resolve()
            rows = [f"{photo} {x} {y} {x + width} {y + height}\n" for x, y, width, height in boxes]
            Path("boxes.txt").write_text("".join(rows))
            count = [len(boxes)] if options else []
            task = ["--task", "detect", "--detector", "space.model", *options, *count]
            (result,) = facespan("evaluate", "boxes.txt", *task)[0]["results"]
            found += result["found"]
            false += result["false"]
        total = sum(len(line["faces"]) for line in lines)
        print(f"face space {' '.join(options)}: {found} of {total}, {false} false")


def cats(data: Path) -> None:
    for ground in ("uw-tga/group/group01.tga", "formats/exif-orientation/Landscape_1.jpg"):
        find_cats(data, Image.open(data / ground).convert("RGB").resize((450, 300)))


def find_cats(data: Path, ground: Image.Image) -> None:
    """Trains without one cat, and looks for its photos pasted into a scene."""
    folder = data / "animals/cats"
    names = sorted(path.name for path in folder.iterdir() if path.is_dir())
    random = np.random.default_rng(0)
    found = total = 0
    for name in names:
        others = ",".join(other for other in names if other != name)
        pipeline = "gray | resize(25, 25) | pca(10)"
        facespan("train", folder, "--classes", others, "-p", pipeline, "-o", "cats.model")
        rows = []
        for photo in sorted((folder / name).glob("*.jpg")):
            x, y = random.integers(0, (360, 210)).tolist()
            scene = ground.copy()
            scene.paste(Image.open(photo).resize((90, 90)), (x, y))
            scene.save(photo.name)
            rows.append(f"{photo.name} {x} {y} {x + 90} {y + 90}\n")
        Path("boxes.txt").write_text("".join(rows))
        search = ["--detector", "cats.model", "--count", 1, "--min-size", 60, "--max-size", 135]
        found += facespan("evaluate", "boxes.txt", "--task", "detect", *search)[0]["results"][0][
            "found"
        ]
        total += len(rows)
    print(f"cats: {found} of {total}")


def video(data: Path) -> None:
    """Cuts the clips with faces together, and plays that once and ten times."""
    clips = [*sorted((data / "video/intel").glob("*.mkv")), data / "video/carphone_pristine.mp4"]
    inputs = [word for clip in clips for word in ("-i", str(clip))]
    shots = "".join(f"[{n}:v]fps=30,trim=0:1.5,scale=640:480,setsar=1[v{n}];" for n in range(5))
    joined = shots + "[v0][v1][v4][v2][v3]concat=n=5"
    ffmpeg = [str(ROOT / ".envs/build/bin/ffmpeg"), "-v", "error"]
    for options in (
        [*inputs, "-filter_complex", joined, "-c:v", "libopenh264", "-b:v", "2M", "once.mp4"],
        ["-stream_loop", "9", "-i", "once.mp4", "-c", "copy", "ten.mp4"],
        ["-ss", "3", "-i", str(clips[4]), "-frames:v", "1", "driver.png"],
    ):
        subprocess.run([*ffmpeg, *options], check=True)
    facespan("enroll", "--name", "Driver", "driver.png")
    for name in ("once.mp4", "ten.mp4"):
        found = facespan("identify", name)[0]["appearances"]
        worst = max(
            max(abs(one["start"] - 1.5 * shot), abs(one["end"] - 1.5 * (shot + 1)))
            for shot, one in enumerate(found)
        )
        seconds, megabytes = cost_of("identify", name)
        named = [shot for shot, one in enumerate(found) if one["name"]]
        print(
            f"{name}: {len(found)} appearances, within {worst:.3f} s; the driver in shots {named}"
        )
        print(f"{name}: {seconds:.1f} s, {megabytes:.0f} MB")


if __name__ == "__main__":
    every = (lfw, athletes, million, forgetting, forgetting_memory, video, face_space, cats)
    parts = {part.__name__: part for part in every}
    data, scratch = (Path(argument).resolve() for argument in sys.argv[1:3])
    for name in sys.argv[3:] or parts:
        (scratch / name).mkdir(parents=True)
        os.chdir(scratch / name)
        parts[name](data)
