"""The command line, HTTP and Python give the same JSON for the same inputs."""

import http.client
import json
import shutil
import time
from pathlib import Path
from urllib.parse import urlencode

import pytest
from manual import ROOT, lay_photos
from throwers import rows_of, write_csv
from videos import shot, write_video

import facespan as package

PAIR = "photos/8.jpg"
PIPELINE = "resize(16) | knn"


class Http:
    def __init__(self, server):
        self.server = server

    def send(self, method, route, body=None, kind="application/json"):
        connection = http.client.HTTPConnection("127.0.0.1", self.server.port)
        connection.request(
            method,
            f"/api/{route}",
            body,
            {"Authorization": f"Bearer {self.server.token}", "Content-Type": kind},
        )
        response = connection.getresponse()
        document = json.load(response)
        connection.close()
        assert response.status == 200, document
        return document

    def get(self, route, **query):
        return self.send("GET", f"{route}?{urlencode(query)}")

    def post(self, route, **body):
        return self.send("POST", route, json.dumps(body))

    def upload(self, route, **photos):
        head = '--edge-7f3a\r\nContent-Disposition: form-data; name="{}"; filename="{}"\r\n\r\n'
        body = b"".join(
            head.format(*photo).encode() + Path(photo[1]).read_bytes() + b"\r\n"
            for photo in photos.items()
        )
        return self.send(
            "POST", route, body + b"--edge-7f3a--\r\n", "multipart/form-data; boundary=edge-7f3a"
        )

    def job(self, kind, **body):
        self.post(f"jobs/{kind}", **body)
        while (job := self.get("status")["job"])["state"] == "running":
            time.sleep(0.02)
        return job["result"]


def without(document, *fields):
    return {name: value for name, value in document.items() if name not in fields}


def flat(files, field="faces"):
    """As Python lists them: each face with the path of its file."""
    return [{"path": file["path"], **face} for file in files for face in file[field]]


def unnumbered(records):
    return [without(record, "input") for record in records]


def members(document):
    return [{"cluster": one["id"], **face} for one in document["clusters"] for face in one["faces"]]


def only(lines):
    (document,) = lines
    return document


def with_lists(document):
    """Python's arrays as JSON has them."""
    return json.loads(json.dumps(document, default=lambda array: rounded(array).tolist()))


def rounded(array):
    return array if array.dtype == bool else array.astype(float).round(5)


def in_video(lines):
    return flat(lines, "appearances")


def loaded(name):
    return package.Model.load(f"{name}.model")


# Each task's command and what Python keeps of its lines; then the same by HTTP, if that has it,
# and in Python.
TASKS = {
    "detect": (
        ["detect", PAIR],
        flat,
        lambda web: flat([web.upload("detect", photo=PAIR)]),
        lambda _: unnumbered(package.detect(PAIR)),
    ),
    "detect in a video": (
        ["detect", "v.mp4", "--blur", "out"],
        in_video,
        None,
        lambda _: unnumbered(package.detect("v.mp4", blur="out")),
    ),
    "frames": (
        ["detect", "v.mp4", "--frames"],
        lambda lines: lines[:-1],
        None,
        lambda _: unnumbered(package.detect("v.mp4", frames=True).frames),
    ),
    "verify": (
        ["verify", "a.jpg", "b.jpg", "--gallery", "facespan.db"],
        only,
        lambda web: web.upload("verify", first="a.jpg", second="b.jpg"),
        lambda gallery: gallery.verify("a.jpg", "b.jpg"),
    ),
    "identify": (
        ["identify", PAIR, "--top", 2],
        flat,
        lambda web: flat([web.upload("identify?top=2", photo=PAIR)]),
        lambda gallery: unnumbered(gallery.identify(PAIR, top=2)),
    ),
    "embed": (
        ["embed", PAIR, "--box", "25,40,80,85"],
        flat,
        lambda web: flat([web.upload("embed?boxes=[[25,40,80,85]]", photo=PAIR)]),
        lambda _: unnumbered(
            json.loads(face.to_json()) for face in package.embed(PAIR, boxes=[[25, 40, 80, 85]])
        ),
    ),
    "identify embedded faces": (
        ["identify", "pair.json"],
        flat,
        lambda web: flat([web.send("POST", "identify", Path("pair.json").read_bytes())]),
        lambda gallery: unnumbered(gallery.identify(json.loads(Path("pair.json").read_text()))),
    ),
    "compare": (
        ["compare", "a.jpg", "pair.json"],
        only,
        lambda web: web.upload("compare", first="a.jpg", second="pair.json"),
        lambda gallery: with_lists(gallery.compare("a.jpg", package.embed(PAIR))),
    ),
    "identify to blur": (
        ["identify", PAIR, "--blur", "out", "--keep", "ada"],
        flat,
        None,
        lambda gallery: unnumbered(gallery.identify(PAIR, blur="out", keep="ada")),
    ),
    "identify in a video": (
        ["identify", "v.mp4"],
        in_video,
        None,
        lambda gallery: unnumbered(gallery.identify("v.mp4")),
    ),
    "expression": (
        ["expression", PAIR],
        flat,
        lambda web: flat([web.upload("expression", photo=PAIR)]),
        lambda _: unnumbered(package.expression(PAIR)),
    ),
    "expression in a video": (
        ["expression", "v.mp4"],
        in_video,
        None,
        lambda _: unnumbered(package.expression("v.mp4")),
    ),
    "enroll": (
        ["enroll", "a.jpg", "--name", "Ada"],
        only,
        lambda web: web.upload("enroll?name=Ada", photo="a.jpg"),
        lambda gallery: gallery.enroll("a.jpg", name="Ada"),
    ),
    "enroll strictly, in a dry run": (
        ["enroll", "a.jpg", "--name", "Ada", "--strict", "--dry-run"],
        only,
        lambda web: web.upload("enroll?name=Ada&strict=1&dry_run=true", photo="a.jpg"),
        lambda gallery: gallery.enroll("a.jpg", name="Ada", strict=True, dry_run=True),
    ),
    "scan": (
        ["scan", "faces/s4", "--cluster"],
        only,
        lambda web: web.job("scan", path="faces/s4"),
        lambda gallery: gallery.scan("faces/s4", cluster=True),
    ),
    "find": (
        ["find", "Ada"],
        flat,
        lambda web: flat(web.get("find", name="Ada")["files"]),
        lambda gallery: gallery.find("Ada"),
    ),
    "find by a photo": (
        ["find", "a.jpg", "--copy", "out", "--sheet", "out/s.png"],
        flat,
        None,
        lambda gallery: gallery.find("a.jpg", copy="out", sheet="out/s.png"),
    ),
    "find with filters": (
        ["find", "Ada", "--without", "Grace", "--best", 2],
        flat,
        None,
        lambda gallery: gallery.find("Ada", without="Grace", best=2),
    ),
    "find everyone": (
        ["find", "--everyone", "--copy", "out"],
        lambda lines: [
            {"person": line["person"], **face} for line in lines for face in flat([line])
        ],
        None,
        lambda gallery: gallery.find_everyone(copy="out"),
    ),
    "folders": (
        ["folders"],
        lambda lines: only(lines)["folders"],
        lambda web: web.get("library")["folders"],
        lambda gallery: gallery.folders(),
    ),
    "accept": (
        ["people", "accept"],
        only,
        lambda web: web.post("edits/accept"),
        lambda gallery: gallery.accept(),
    ),
    "check": (
        ["people", "check"],
        only,
        lambda web: web.get("checks"),
        lambda gallery: gallery.check_labels(),
    ),
    "cluster": (
        ["cluster"],
        lambda lines: members(only(lines)),
        lambda web: members(web.get("clusters")),
        lambda gallery: gallery.cluster(),
    ),
    "people": (
        ["people"],
        lambda lines: only(lines)["people"],
        lambda web: web.get("people")["people"],
        lambda gallery: gallery.people(),
    ),
    "name": (
        ["people", "name", 13, "Eve"],
        only,
        lambda web: web.post("edits/name", cluster=13, name="Eve"),
        lambda gallery: gallery.name(13, "Eve"),
    ),
    "rename": (
        ["people", "rename", "Ada", "Eve"],
        only,
        lambda web: web.post("edits/rename", person="Ada", name="Eve"),
        lambda gallery: gallery.rename("Ada", "Eve"),
    ),
    "merge": (
        ["people", "merge", "Ada", "Grace"],
        only,
        lambda web: web.post("edits/merge", person="Ada", name="Grace"),
        lambda gallery: gallery.merge("Ada", "Grace"),
    ),
    "separate": (
        ["people", "separate", "Ada", "Grace"],
        only,
        lambda web: web.post("edits/separate", person="Ada", name="Grace"),
        lambda gallery: gallery.separate("Ada", "Grace"),
    ),
    "undo": (
        ["people", "undo"],
        only,
        lambda web: web.post("undo"),
        lambda gallery: gallery.undo(),
    ),
    "forget": (
        ["forget", "Ada", "--yes"],
        only,
        lambda web: web.post("forget", person="Ada"),
        lambda gallery: gallery.forget("Ada"),
    ),
    "export": (
        ["people", "export", "out"],
        only,
        lambda web: without(web.job("export", path="out"), "path"),
        lambda gallery: gallery.export_labels("out"),
    ),
    "import": (
        ["people", "import", "labels.csv"],
        only,
        None,
        lambda gallery: gallery.import_labels("labels.csv"),
    ),
    "reembed": (["reembed"], only, None, lambda gallery: gallery.reembed()),
    "models": (
        ["models"],
        lambda lines: only(lines)["networks"],
        None,
        lambda _: package.networks.known(),
    ),
    "stages": (["stages"], lambda lines: only(lines)["stages"], None, lambda _: package.stages()),
    "inspect": (
        ["inspect", "people", "--sheets", "out"],
        only,
        None,
        lambda _: package.inspect("people", sheets="out"),
    ),
    "evaluate": (
        ["evaluate", "{}/people", "-p", "face | embed | knn", "--report", "r.html"],
        only,
        lambda web: web.job("evaluate", path="people"),
        lambda _: package.evaluate(
            Path("people").absolute(), pipeline="face | embed | knn", report=True
        ),
    ),
    "recipe": (
        ["evaluate", "faces", "--recipe", "r.toml", "--repeats", 2],
        only,
        None,
        lambda _: package.evaluate("faces", recipe="r.toml", repeats=2),
    ),
    "evaluate all pairs": (
        ["evaluate", "people", "--task", "verify", "--split", "all", "--curves", "out/c.csv"],
        only,
        None,
        lambda _: package.evaluate("people", task="verify", split="all", curves="out/c.csv"),
    ),
    "evaluate a detector": (
        ["evaluate", "photos", "--task", "detect", "--boxes", "boxes.txt"],
        only,
        None,
        lambda _: package.evaluate("photos", task="detect", boxes="boxes.txt"),
    ),
    "evaluate presence": (
        ["evaluate", "people", "--task", "presence", "--model", "ada.model"],
        only,
        None,
        lambda _: package.evaluate("people", task="presence", model="ada.model"),
    ),
    "train": (
        ["train", "faces", "-p", PIPELINE, "-o", "m"],
        lambda lines: without(only(lines), "model"),
        None,
        lambda _: without(package.train("faces", pipeline=PIPELINE).training, "model"),
    ),
    "predict": (
        ["predict", "faces.model", "people/Ada"],
        list,
        None,
        lambda _: unnumbered(loaded("faces").predict("people/Ada")),
    ),
    "presence": (
        ["predict", "ada.model", PAIR, "v.mp4"],
        list,
        None,
        lambda _: unnumbered(loaded("ada").predict([PAIR, "v.mp4"])),
    ),
    "pose": (
        ["pose", "a.jpg", "--annotate", "out"],
        lambda lines: only(lines)["inputs"],
        None,
        lambda _: package.pose("a.jpg", annotate="out"),
    ),
    "actions": (
        ["actions", "v.mp4", "--report", "out/a.html"],
        only,
        None,
        lambda _: package.actions("v.mp4", report="out/a.html"),
    ),
    "throws": (
        ["throws", "throw.csv", "--save", "out"],
        only,
        None,
        lambda _: package.throws("throw.csv", save="out"),
    ),
}


@pytest.fixture(scope="module")
def program(program_in_own_folder, demo_faces):
    """In a folder with all the inputs, and in `start.db` the gallery that each front end gets."""
    program, folder = program_in_own_folder, program_in_own_folder.folder
    lay_photos(folder, demo_faces)
    write_video(folder / "v.mp4", shot(0.3, (demo_faces / "s1/6.pgm", 20, 30)))
    write_csv(folder / "throw.csv", rows_of())
    (folder / "boxes.txt").write_text("8.jpg 25 40 105 125\n")
    (folder / "labels.csv").write_text("path,name,x,y,width,height\nphotos/8.jpg,Eve,25,40,80,90\n")
    (folder / "r.toml").write_text(
        f"title = 'A'\npipeline = ['{PIPELINE}']\nsplit = 'per-class:2'\nrepeats = 5\n"
    )
    program("train", "faces", "-p", PIPELINE, "-o", "faces.model")
    program(
        "train", "people", "-p", "face | embed | logistic", "--positive", "Ada", "-o", "ada.model"
    )
    (folder / "pair.json").write_text(program("embed", PAIR, "--json").stdout)
    program("enroll", "people")
    program("people", "rename", "李小龙", "Bruce")
    program("scan", "photos", "--cluster")
    (folder / "facespan.db").rename(folder / "start.db")
    return program


@pytest.mark.parametrize("task", TASKS)
def test_every_front_end_gives_the_same(task, program, networks, monkeypatch):
    command, kept, by_http, in_python = TASKS[task]
    monkeypatch.chdir(program.folder)

    def afresh(work):
        """What it gives, and the files that it writes."""
        shutil.rmtree("out", ignore_errors=True)
        shutil.copyfile("start.db", "facespan.db")
        document = json.loads(json.dumps(work()))
        return document, {
            file: file.read_bytes() for file in Path("out").rglob("*") if file.is_file()
        }

    def served():
        with package.Gallery().serve(port=0) as server:
            return by_http(Http(server))

    expected = afresh(
        lambda: kept(program.lines(*(str(word).format(Path.cwd()) for word in command)))
    )
    assert expected[0]
    assert afresh(lambda: in_python(package.Gallery())) == expected
    if by_http:
        assert afresh(served) == expected


def test_python_has_every_command():
    listed = [
        line.split("`")[1]
        for line in (ROOT / "docs/commands.md").read_text().splitlines()
        if line.endswith(") |") and line.startswith("| `")
    ]
    names = {*dir(package), *dir(package.Gallery), *dir(package.Model), "models", "completion"}
    assert len(listed) > 20
    assert [command for command in listed if command not in names] == []
