"""The figures of docs/accuracy.md and scaling.md: actions to label, and a minute under load.

Usage: server_figures.py DATA SCRATCH [labelling|lifetime|load]

FACESPAN_PROGRAM may name another program to measure, such as the last release.
"""

import csv
import json
import os
import random
import shutil
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any
from urllib.parse import urlencode
from urllib.request import ProxyHandler, Request, build_opener

PROGRAM = os.getenv("FACESPAN_PROGRAM", Path(__file__).parent.parent / "build/release/bin/facespan")
GRID = 24  # Faces in one grid of the app's review.


class Server:
    def __init__(self, folder: Path) -> None:
        command = [str(PROGRAM), "serve", "--port", "0", "--json"]
        self.process = subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True)
        assert self.process.stdout
        self.started = json.loads(self.process.stdout.readline())
        self.opener = build_opener(ProxyHandler({}))

    def send(self, target: str, body: bytes | None = None) -> Any:
        """Raises an error for any answer but 200."""
        headers = {
            "Authorization": f"Bearer {self.started['token']}",
            "Content-Type": "application/json",
        }
        request = Request(f"http://127.0.0.1:{self.started['port']}/api/{target}", body, headers)
        with self.opener.open(request, timeout=60) as response:
            is_json = response.headers["Content-Type"] == "application/json"
            return json.load(response) if is_json else response.read()

    def get(self, route: str, **query: object) -> Any:
        return self.send(f"{route}?{urlencode(query)}")

    def post(self, route: str, **body: object) -> Any:
        return self.send(route, json.dumps(body).encode())

    def is_busy(self) -> bool:
        return bool(self.get("status")["job"]["state"] == "running")

    def scan(self, folder: Path) -> None:
        self.post("jobs/scan", path=str(folder))
        while self.is_busy():
            time.sleep(0.2)

    def megabytes(self) -> int:
        return int(Path(f"/proc/{self.process.pid}/statm").read_text().split()[1]) // 256


def labelling(server: Server, data: Path, scratch: Path) -> None:
    """A user who knows each photo's main face, and no bystander, works as the app leads them.

    Naming a group is an action, and so are saving a grid and marking a face in it.
    """
    with (data / "lfw/identification.csv").open() as table:
        people = {Path(row["path"]).name: row["person"] for row in csv.DictReader(table)}
    (scratch / "photos").mkdir()
    for name, person in people.items():
        shutil.copy(data / "lfw/images" / person / name, scratch / "photos")
    server.scan(scratch / "photos")

    def off_centre(face: Any) -> float:
        x, y, width, height = face["box"]
        return float(abs(x + width / 2 - 125) + abs(y + height / 2 - 125))

    media = [one for one in server.get("media")["media"] if one["faces"]]
    truth = {
        min(one["faces"], key=off_centre)["id"]: people[Path(one["path"]).name] for one in media
    }
    actions = 0

    def report(step: str) -> None:
        faces = [face for one in server.get("media")["media"] for face in one["faces"]]
        right = sum(face["name"] == truth.get(face["id"], "") for face in faces)
        wrong = sum(face["name"] not in (None, truth.get(face["id"])) for face in faces)
        print(f"{step}: {actions} actions, {right} of {len(people)} right, {wrong} wrong")

    def name_groups(least: int) -> None:
        nonlocal actions
        for cluster in server.get("clusters", sample=4)["clusters"]:
            if cluster["size"] < least:
                break
            ((name, _),) = Counter(truth.get(face["id"]) for face in cluster["faces"]).most_common(
                1
            )
            server.post("edits/name" if name else "edits/hide", cluster=cluster["id"], name=name)
            actions += 1

    name_groups(4)
    report("groups of four or more")
    for person in server.get("questions")["people"]:
        name = person["name"]
        while faces := server.get("suggestions", name=name, limit=GRID)["faces"]:
            no = [face["id"] for face in faces if truth.get(face["id"]) != name]
            yes = [face["id"] for face in faces if face["id"] not in no]
            server.post("edits/review", name=name, yes=yes, no=no)
            actions += 1 + len(no)
    report("review")
    for person in server.get("people")["people"]:
        name = person["name"]
        faces = server.get("faces", name=name, limit=GRID)["faces"]
        no = [face["id"] for face in faces if truth.get(face["id"]) != name]
        server.post("edits/review", name=name, no=no)
        actions += 1 + len(no)
    report("checking each person's least likely faces")


def lifetime(server: Server, data: Path, _: Path) -> None:
    """A user names FG-NET's photos until 98 % are right.

    They name one group of each person, and accept the sure suggestions while there are any. Then
    they answer the largest grid or name the largest group, whichever has more faces. A wrong name
    is put right at once, as an action.
    """
    server.scan(data / "groups/fgnet")
    truth = {
        max(one["faces"], key=lambda face: face["box"][2])["id"]: Path(one["path"]).parent.name
        for one in server.get("media")["media"]
    }
    actions: Counter[str] = Counter()

    def share_right() -> float:
        faces = [face for one in server.get("media")["media"] for face in one["faces"]]
        for face in faces:
            if face["name"] and face["id"] in truth and face["name"] != truth[face["id"]]:
                server.post("edits/name", faces=[face["id"]], name=truth[face["id"]])
                actions.update(["corrections"])
        return sum(bool(face["name"]) for face in faces if face["id"] in truth) / len(truth)

    def groups() -> list[Any]:
        clusters = server.get("clusters")["clusters"]
        for one in clusters:
            owners = Counter(truth.get(face["id"]) for face in one["faces"])
            one["owner"] = owners.most_common(1)[0][0]
        return [one for one in clusters if one["owner"]]

    def name_group(group: Any) -> None:
        server.post("edits/name", cluster=group["id"], name=group["owner"])
        actions.update(["groups"])

    def answer(name: str) -> bool:
        faces = [face["id"] for face in server.get("suggestions", name=name, limit=GRID)["faces"]]
        no = [face for face in faces if truth.get(face) != name]
        if faces:
            server.post("edits/review", name=name, yes=list(set(faces) - set(no)), no=no)
            actions.update({"grids": 1, "marks": len(no)})
        return bool(faces)

    for group in {group["owner"]: group for group in groups()[::-1]}.values():
        name_group(group)
    while server.post("edits/accept")["faces"]:
        actions.update(["accepts"])
        print(f"{actions.total()} actions: {share_right():.1%}")
    while share_right() < 0.98:
        largest, people = groups()[0], server.get("questions")["people"]
        if not any(answer(one["name"]) for one in people if one["faces"] > largest["size"]):
            name_group(largest)
    print(f"{actions.total()} actions: {dict(actions)}")


def load(server: Server, data: Path, _: Path) -> None:
    """Each of 16 clients reads, and renames faces of its own, while LFW is scanned."""
    server.scan(data / "orl")
    server.post("jobs/scan", path=str(data / "lfw/images"))
    end = time.monotonic() + 60
    waits: list[float] = []

    def client(number: int) -> dict[int, str]:
        dice = random.Random(number)
        labels = {}
        while (start := time.monotonic()) < end:
            face = 1 + number + 16 * dice.randrange(25)
            labels[face] = name = f"Person {dice.randrange(40)}"
            server.post("edits/name", faces=[face], name=name)
            server.get("people")
            server.get("clusters", limit=40, sample=4)
            server.get(f"faces/{face}/picture")
            server.get("status")
            waits.append((time.monotonic() - start) / 5)
        return labels

    with ThreadPoolExecutor(16) as pool:
        clients = [pool.submit(client, number) for number in range(16)]
        memory = []
        while time.monotonic() < end:
            time.sleep(10)
            memory.append(f"{server.megabytes()}{' (scanning)' * server.is_busy()}")
        labels = {face: name for one in clients for face, name in one.result().items()}
    stored = {
        face["id"]: face["name"] for one in server.get("media")["media"] for face in one["faces"]
    }
    lost = sum(stored[face] != name for face, name in labels.items())
    print(f"{5 * len(waits)} requests, none failed, {1000 * sum(waits) / len(waits):.0f} ms each")
    print(f"{lost} of {len(labels)} labels lost; MB every ten seconds: {', '.join(memory)}")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (labelling, lifetime, load)}
    data, scratch = (Path(argument).resolve() for argument in sys.argv[1:3])
    for part in sys.argv[3:] or parts:
        (scratch / part).mkdir(parents=True)
        server = Server(scratch / part)
        try:
            parts[part](server, data, scratch / part)
        finally:
            server.process.terminate()
