"""The figures of a door: eight cameras, still ones, strangers who stay, shortlists and selfies.

Usage: PYTHON door_figures.py DATA SCRATCH [cameras|still|visits|shortlists|selfies]...
PYTHON has facespan, with the command beside it. The cameras need ffmpeg on the PATH.
"""

import http.client
import json
import logging
import os
import subprocess
import sys
import threading
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
from brokers import Broker
from cameras import Camera, h264_frames
from PIL import Image, ImageDraw, ImageFilter
from service_figures import PROGRAM, facespan, megabytes

SIZE, RATE = (1280, 720), 25
TURN = 6  # Seconds, in the second half of which a visitor walks by.
MINUTES = float(os.environ.get("MINUTES", 10))


def lfw_people(data: Path, seed: int = 0) -> list[list[Path]]:
    """Each one's photos, with the people in a random order."""
    people = [sorted(folder.iterdir()) for folder in sorted((data / "lfw/images").iterdir())]
    return [people[i] for i in np.random.default_rng(seed).permutation(len(people))]


def enrol(gallery: Any, people: list[list[Path]], photos: int) -> None:
    rows = [f"{photo},{photo.parent.name}" for own in people for photo in own[:photos]]
    Path("people.csv").write_text("\n".join(["path,name", *rows]))
    gallery.enroll("people.csv")


def filmed(data: Path, scenes: Iterable[tuple[Image.Image, int] | None], file: str) -> list[bytes]:
    """A landscape with a sensor's noise, and in each frame perhaps a photo and its place."""
    ground = Image.open(data / "formats/exif-orientation/Landscape_1.jpg").resize(SIZE)
    noise = np.random.default_rng(0).normal(0, 2, (5, SIZE[1], SIZE[0], 1))
    grounds = [Image.fromarray((one + ground).clip(0, 255).astype(np.uint8)) for one in noise]
    source = f"-f rawvideo -pix_fmt rgb24 -s {SIZE[0]}x{SIZE[1]} -r {RATE} -i -"
    coding = f"-c:v libopenh264 -g {2 * RATE} -b:v 2M -slices 1 {file}"
    line = f"ffmpeg -v error {source} {coding}".split()
    with subprocess.Popen(line, stdin=subprocess.PIPE) as encoder:
        assert encoder.stdin
        for number, scene in enumerate(scenes):
            frame = grounds[number % len(grounds)].copy()
            if scene:
                frame.paste(scene[0], (scene[1], 250))
            encoder.stdin.write(frame.tobytes())
    return h264_frames(Path(file).read_bytes())


def walks(visitors: list[list[Path]]) -> Iterator[tuple[Image.Image, int] | None]:
    half = RATE * TURN // 2
    for photos in visitors:
        photo = Image.open(photos[3]).crop((50, 20, 200, 250))  # Without the bystanders.
        yield from [None] * half
        yield from ((photo, 300 + 6 * step) for step in range(half))


class Door:
    """A server on these cameras, with all that a listener hears of it, and when."""

    def __init__(self, sources: list[Camera], *options: str) -> None:
        entries = [
            f"[[camera]]\nname='{i}'\naddress='{one.url}'\n" for i, one in enumerate(sources)
        ]
        Path("cameras.toml").write_text("".join(entries))
        line = [str(PROGRAM), "serve", "--cameras", "cameras.toml", "--port", "0", "--json"]
        self.process = subprocess.Popen([*line, *options], stdout=subprocess.PIPE, text=True)
        assert self.process.stdout
        address = json.loads(self.process.stdout.readline())
        connection = http.client.HTTPConnection("127.0.0.1", address["port"])
        key = {"Authorization": f"Bearer {address['token']}"}
        connection.request("GET", "/api/events?after=0", headers=key)
        self.heard: list[tuple[float, Any]] = []
        self.listener = threading.Thread(target=self.listen, args=[connection.getresponse()])
        self.listener.start()

    def listen(self, lines: Iterable[bytes]) -> None:
        for line in lines:
            if line.startswith(b"data: "):
                self.heard.append((time.monotonic(), json.loads(line[6:])))

    def processor_seconds(self) -> float:
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().split()
        return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")

    def stop(self) -> None:
        self.process.terminate()
        self.listener.join()
        print("Exit code", self.process.wait())


def cameras(data: Path) -> None:
    """Two of eight have visitors. One of those two is dropped once, and so is the broker."""
    people = lfw_people(data)
    regulars, gallery = [photos for photos in people if len(photos) > 3][:20], facespan.Gallery()
    enrol(gallery, [*regulars, *(one for one in people if one not in regulars)][:500], 3)
    # This is no test of the encoder, so the visitors are people whom it knows well in a photo.
    visitors = [
        photos
        for photos in regulars
        if any(face.name for face in gallery.identify(photos[3], false_match_rate=0.001))
    ][:10]
    busy, quiet = filmed(data, walks(visitors), "a.h264"), filmed(data, [None] * 50, "b.h264")

    with ExitStack() as stack:
        broker = stack.enter_context(Broker(Path.cwd()))
        messages = broker.subscribe()
        sources = [
            stack.enter_context(Camera("rtsp", one, RATE)) for one in [busy] * 2 + [quiet] * 6
        ]
        door = Door(sources, "--mqtt", broker.url, "--keep-visits", "1")
        start, used, memory, loads = time.monotonic(), door.processor_seconds(), [], []
        for tenth in range(1, 11):
            time.sleep(max(start + 6 * MINUTES * tenth - time.monotonic(), 0))
            memory.append(megabytes(door.process))
            loads.append(round(os.getloadavg()[0], 1))
            if tenth == 3:
                dropped = time.monotonic()
                sources[0].drop(10)
            elif tenth == 6:
                broker.stop()
                threading.Timer(20, broker.start).start()
        end, used = time.monotonic(), door.processor_seconds() - used
        door.stop()
        time.sleep(3)

    named: dict[tuple[int, int], float] = {}
    kinds: Counter[str] = Counter()
    for arrival, event in door.heard:
        kinds[event["event"]] += 1
        turn, into = divmod(arrival - sources[int(event["camera"])].start - TURN / 2, TURN)
        if event["event"] != "end" and event["name"] == visitors[int(turn) % 10][0].parent.name:
            named.setdefault((int(event["camera"]), int(turn)), into)
        elif event["event"] != "end":
            kinds["with a wrong name" if event["name"] else "without a name"] += 1
    # A camera that is back is tried again within two seconds, and then needs a key frame.
    due = [
        (camera, turn)
        for camera in (0, 1)
        for turn in range(int(end - start) // TURN + 1)
        if (comes := sources[camera].start + TURN * (turn + 0.5)) < end - 1
        and (camera == 1 or not dropped - 1 < comes < dropped + 14)
    ]
    delays = sorted(named[visit] for visit in due if visit in named)
    print(f"{len(delays)} of {len(due)} visits were named: {dict(kinds)}")
    print(f"Seconds until then: median {median(delays):.2f}, longest {np.round(delays[-3:], 2)}")
    sent = Counter(event["id"] for _, event in door.heard)
    got = Counter(json.loads(one.payload)["id"] for one in messages if one.topic.endswith("events"))
    gaps = max(sent) - min(sent) + 1 - len(sent)
    print(
        f"{sent.total()} events; the listener missed {gaps} and doubled {sent.total() - len(sent)}"
    )
    print(
        f"The broker's subscriber missed {(sent - got).total()} and doubled {(got - sent).total()}"
    )
    print(f"{used:.0f} s of processor time in {end - start:.0f} s; MB: {memory}; load: {loads}")


def still(data: Path) -> None:
    """What a camera costs while nothing moves, and what decoding it alone does."""
    quiet = filmed(data, [None] * 50, "a.h264")
    with ExitStack() as stack:
        door = Door([stack.enter_context(Camera("rtsp", quiet, RATE)) for _ in range(8)])
        time.sleep(10)
        used = door.processor_seconds()
        time.sleep(30)
        print(f"{(door.processor_seconds() - used) / 8 / 30:.1%} of a core for each")
        door.stop()
    Path("b.h264").write_bytes(Path("a.h264").read_bytes() * 30)
    before = os.times().children_user
    subprocess.run(["ffmpeg", "-v", "error", "-threads", "1", "-i", "b.h264", "-f", "null", "-"])
    print(f"{(os.times().children_user - before) / 60:.1%} for FFmpeg to decode one")


def glance(photos: list[Path], dice: np.random.Generator) -> Image.Image:
    """One of the photos, as a camera might see it: smaller, tilted, blurred, dimmer and noisy."""
    photo = Image.open(photos[dice.integers(len(photos))]).crop((45, 35, 205, 215))
    scale = dice.uniform(0.45, 1)
    small = photo.rotate(dice.uniform(-12, 12), Image.Resampling.BILINEAR)
    small = small.resize((round(photo.width * scale), round(photo.height * scale)))
    frame = Image.new("RGB", photo.size)
    frame.paste(small, ((photo.width - small.width) // 2, (photo.height - small.height) // 2))
    pixels = np.asarray(frame.filter(ImageFilter.GaussianBlur(dice.uniform(0, 1))))
    noisy = pixels * dice.uniform(0.5, 1.1) + dice.normal(0, 3, (photo.height, photo.width, 1))
    return Image.fromarray(noisy.clip(0, 255).astype(np.uint8))


def visits(data: Path, looks: int = 36) -> None:
    """500 people are enrolled from one photo. Each frame is a key frame, 5 s after the last."""
    people, dice, gallery = lfw_people(data), np.random.default_rng(0), facespan.Gallery(":memory:")
    enrol(gallery, people[:500], 1)

    def names_in_visit(photos: list[Path], length: int) -> list[set[str]]:
        tracker = gallery.tracker()
        events = [tracker.update(glance(photos, dice), 5 * i).events for i in range(length)]
        events[-1] += tracker.finish()
        return [{event.name for event in some if event.name} for some in events]

    strangers = [names_in_visit(photos, looks) for photos in people[500:]]
    for length in (1, 6, looks):
        named = sum(any(names[:length]) for names in strangers)
        print(f"{named} of {len(strangers)} strangers had had a name by look {length}")
    known = [photos for photos in people[:500] if len(photos) > 1]
    right = sum(one[0].parent.name in set().union(*names_in_visit(one[1:], 4)) for one in known)
    print(f"{right} of {len(known)} enrolled people were named in four looks")


def shortlists(data: Path) -> None:
    """500 people are enrolled from up to three photos. All other photos are looked up."""

    def in_the_middle(photos: list[Path]) -> list[Any]:
        def is_there(face: Any) -> bool:
            x, y, width, height = face.box
            return bool(x < 125 < x + width and y < 125 < y + height)

        return list(filter(is_there, facespan.embed(photos)))

    faces = {photos[0].parent.name: in_the_middle(photos) for photos in lfw_people(data)}
    enrolled = {name: own[:3] for name, own in [one for one in faces.items() if one[1]][:500]}
    gallery = facespan.Gallery(":memory:")
    for name, own in enrolled.items():
        gallery.enroll(own, name=name)
    rows = [(name, face) for name, own in enrolled.items() for face in own]
    index = np.stack([face.embedding for _, face in rows])

    counts: Counter[str] = Counter()
    for name, own in faces.items():
        for face in own[3:] if name in enrolled else own:
            order = np.argsort(-index @ face.embedding)
            nearest = list(dict.fromkeys(rows[i][0] for i in order[:100]))
            expected = gallery.identify(face)[0].name
            kind = "enrolled" if name in enrolled else "strangers"
            counts[kind] += 1
            counts[f"{kind} named by verify"] += facespan.verify(face, rows[order[0]][1]).same
            for length in (1, 10):
                candidates = {one: enrolled[one] for one in nearest[:length]}
                answer = facespan.identify_among(face, candidates, people=500).name
                counts[f"{kind} named among {length}"] += answer is not None
                counts[f"as in the gallery among {length}"] += answer == expected
    print(json.dumps(dict(sorted(counts.items())), indent=1))


def with_flaws(photo: Image.Image, face: Any, turn: int) -> dict[str, Image.Image]:
    """Copies of it, each under the name of the flaw that it has been given."""
    left, right, _, *corners = np.array(face.landmarks)
    middle, across = (left + right) / 2, right - left
    down = np.mean(corners, axis=0) - middle

    def covered(outlines: list[list[tuple[float, float]]], colour: str) -> Image.Image:
        copy = photo.copy()
        for outline in outlines:
            points = [tuple(middle + x * across + y * down) for x, y in outline]
            ImageDraw.Draw(copy).polygon(points, colour)
        return copy

    mask = [(-1, 0.5), (0, 0.35), (1, 0.5), (0.85, 1.3), (0.4, 1.7), (-0.4, 1.7), (-0.85, 1.3)]
    circle = np.linspace(0, 2 * np.pi, 20)
    lenses = [[(x + 0.42 * np.cos(a), 0.3 * np.sin(a)) for a in circle] for x in (-0.5, 0.5)]
    small = Image.new("RGB", (160, 160), "gray")
    small.paste(photo.resize(tuple(side * 27 // face.size for side in photo.size)), (50, 50))
    return {
        "mouth_covered": covered([mask], ["lightblue", "white", "black", "gray"][turn % 4]),
        "eyes_covered": covered(lenses, "#181410"),
        "dark": photo.point(lambda level: level // 5),
        "small": small,
    }


def selfies(data: Path) -> None:
    """The advice on ordinary photos, and on copies of some with a flaw drawn in."""
    gallery = facespan.Gallery(":memory:")

    def flaws_of(photo: Path | Image.Image) -> list[str] | None:
        faces = gallery.enroll(photo, name="Ada", dry_run=True).faces
        return faces[0].flaws if faces else None

    portraits = sorted(data.glob("groups/cfp/*/frontal-*"))
    sets = {group.name: sorted(group.iterdir()) for group in sorted(data.glob("groups/utkface/*"))}
    for name, photos in {
        "cfp": portraits,
        "lfw": [one[0] for one in lfw_people(data)],
        **sets,
    }.items():
        found = [flaws for photo in photos if (flaws := flaws_of(photo)) is not None]
        kinds = Counter(flaw for flaws in found for flaw in flaws)
        print(f"{name}: {sum(map(bool, found))} of {len(found)} get advice: {dict(kinds)}")
    told: dict[str, list[bool]] = {}
    for turn, path in enumerate(portraits):
        for face in facespan.detect(path)[:1]:
            for flaw, copy in with_flaws(Image.open(path).convert("RGB"), face, turn).items():
                if (flaws := flaws_of(copy)) is not None:
                    told.setdefault(flaw, []).append(flaw in flaws)
    print({flaw: f"{sum(answers)} of {len(answers)}" for flaw, answers in told.items()})


if __name__ == "__main__":
    logging.disable()
    parts: dict[str, Any] = {
        part.__name__: part for part in (cameras, still, visits, shortlists, selfies)
    }
    data, scratch = (Path(argument).resolve() for argument in sys.argv[1:3])
    for part in sys.argv[3:] or parts:
        (scratch / part).mkdir(parents=True)
        os.chdir(scratch / part)
        parts[part](data)
