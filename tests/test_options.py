"""Every option of every command changes what it does, or is refused."""

import re
import shutil
import sqlite3
from contextlib import closing

import pytest
from pictures import copy_people, group_photo
from test_docs import help_of, subcommands_of
from throwers import rows_of, write_csv
from videos import shot, write_video

KNN = "resize(8) | knn"

# Each way of using a command. An option that it has already is tried in another, or is required.
USES = {
    "demo": ["demo"],
    "detect": ["detect", "pair.png", "v.mp4"],
    "verify": ["verify", "people/Ada/1.pgm", "people/Ada/2.pgm"],
    "embed": ["embed", "pair.png"],
    "compare": ["compare", "people/Ada", "pair.png"],
    "enroll": ["enroll", "new"],
    "identify": ["identify", "pair.png", "v.mp4"],
    "expression": ["expression", "pair.png", "v.mp4"],
    "scan": ["scan", "pair.png", "gone"],
    "find by name": ["find", "Ada"],
    "find by photo": ["find", "pair.png"],
    "find everyone": ["find", "--everyone"],
    "folders": ["folders"],
    "adjust": ["adjust", "people", "--date", 1985],
    "adjust a turn": ["adjust", "people", "--turn", 90],
    "people born": ["people", "born", "Ada", 1985],
    "people accept": ["people", "accept"],
    "people agree": ["people", "agree", "Ada"],
    "people check": ["people", "check"],
    "cluster": ["cluster"],
    "people": ["people"],
    "people name": ["people", "name", 7, "Eve"],
    "people rename": ["people", "rename", "Ada", "Eve"],
    "people merge": ["people", "merge", "Ada", "Grace"],
    "people separate": ["people", "separate", "Ada", "Grace"],
    "people undo": ["people", "undo"],
    "people export": ["people", "export", "labels"],
    "people import": ["people", "import", "labels.csv"],
    "forget": ["forget", "Ada", "--yes"],
    "backup": ["backup", "copy.db"],
    "visits": ["visits"],
    "visits name": ["visits", "name", 1, "Eve"],
    "visits erase": ["visits", "erase", "--all"],
    "reembed": ["reembed", "--builtin"],
    "serve": ["serve"],
    "serve key": ["serve", "key", "identify"],
    "models": ["models"],
    "models fetch": ["models", "fetch"],
    "models import": ["models", "import", "people"],
    "models add": ["models", "add", "labels.csv"],
    "models calibrate": ["models", "calibrate", "new"],
    "pose": ["pose", "pair.png"],
    "actions": ["actions", "v.mp4"],
    "throws": ["throws", "throw.csv"],
    "inspect": ["inspect", "people"],
    "evaluate pixels": [
        "evaluate",
        "people",
        "-p",
        "resize(8) | knn(k=[1, 2])",
        "--split",
        "per-class:2",
    ],
    "evaluate faces": ["evaluate", "pairs", "-p", "face(size=8) | knn", "--split", "per-class:1"],
    "evaluate pairs": [
        "evaluate",
        "people",
        "-p",
        KNN,
        "--task",
        "verify",
        "--split",
        "per-class:1",
    ],
    "evaluate halves": [
        "evaluate",
        "people",
        "-p",
        "resize(8) | ridge(lambda=1)",
        "--task",
        "complete",
        "--split",
        "per-class:1",
    ],
    "evaluate scores": ["evaluate", "scores.csv", "--task", "verify"],
    "evaluate a detector": ["evaluate", "boxes.txt", "--task", "detect"],
    "evaluate presence": ["evaluate", "pairs", "--task", "presence", "--model", "ada.model"],
    "train": ["train", "people", "-p", "resize(8) | knn(k=[1, 2])", "-o", "m"],
    "predict classes": ["predict", "knn.model", "people/Ada"],
    "predict presence": ["predict", "ada.model", "pair.png"],
    "stages": ["stages"],
    "completion": ["completion", "bash"],
}

VALUES = {
    ("pose", "--false-match-rate"): 1e-9,  # Its one body is named at the usual rate.
    "--action": "none", "--actions": "none", "--annotate": "out", "--blur": "out",
    "--boxes": "none", "--claims": "next", "--classes": "none", "--copy": "out", "--count": 1,
    "--crop": "out", "--csv": "out.csv", "--detector": "none", "--encoder": "none", "--face": 7,
    "--false-accept-rate": 0.3, "--false-match-rate": 0.3, "--gallery": "none/a.db",
    "--group": "none", "--hide": "top", "--keep": "Ada", "--label": "none", "--max-size": 10,
    "--metric": "balanced_accuracy", "--min-size": 5000, "--model": "none", "--name": "Zoe",
    "--out": "out", "--overlap": 0.99, "--pairs": "none", "--per-class": 2, "--permutations": 20,
    "--person": "none", "--pipeline": "resize(4) | knn", "--positive": "Ada", "--recipe": "none",
    "--repeats": 2, "--report": "out.html", "--save": "out", "--scheduler": None, "--shape": "4x4",
    "--sheet": "out.png", "--sheets": "out", "--skin-masks": "out", "--split": "first:1",
    "--step": 1.5, "--strangers": 0.3, "--task": "complete", "--test": "none", "--title": "A title",
    "--token": "é", "--top": 1, "--tune": "none", "--votes": "none", "--with": "Grace",
    "--without": "none", "--from": 2019, "--to": 2019, "--folder": "none", "--best": 0,
    "--remove": "gone", "--box": "9,9,99,99", "--min-confidence": 1,
    "--by": "folder", "--curves": "out.csv", "--figures": "out", "--threshold": 0.3,
    "--album": "out", "--date": 1985, "--turn": 90,
    "--masks": "none", "--at": "0,1,1", "--hoop": "1,1,9,3", "--speed": 2, "--player": "Zoe",
}  # fmt: skip

# They are about how a command runs or prints, and tests/test_program.py has them.
SHARED = {"--help", "--json", "--quiet", "--threads", "--seed"}

# Options whose effect these inputs cannot show, and where it is tested or why there is none.
UNSEEN = {
    "--scheduler": "tests/python/test_cluster.py",
    **dict.fromkeys(
        [
            (use, "--builtin")
            for use in (
                "evaluate pixels",
                "evaluate pairs",
                "evaluate halves",
                "train",
                "predict classes",
            )
        ],
        "it asks that no network be used, and none is",
    ),
    **dict.fromkeys(
        [
            ("pose", "--3d"),
            ("pose", "--at"),
            ("pose", "--no-fingers"),
            ("actions", "--false-match-rate"),
            ("throws", "--no-fingers"),
            ("throws", "--false-match-rate"),
        ],
        "these inputs show no body",
    ),
    ("evaluate pairs", "--metric"): "it chooses among a pipeline's values, and this has one",
    ("enroll", "--strict"): "this face has no flaw, and test_enrolment.py has some that do",
    **dict.fromkeys(
        [("adjust", "--only-undated"), ("adjust a turn", "--only-undated")], "tests/test_dates.py"
    ),
    ("train", "--open-set"): "it is the default here",
    ("train", "--metric"): "the classes are of one size",
}


# They take long, never end or are random. test_demo.py, test_encoders.py, test_server.py and
# test_service.py have them.
TESTED_APART = {"demo", "models add", "serve", "serve key"}


def options_of(line):
    depth = 2 if line[1:] and line[1] in subcommands_of(line[0]) else 1
    listed = help_of(*line[:depth]).partition("OPTIONS:")[2]
    return re.findall(r"(?m)^ +(?:-\w, +)?(--[\w-]+)", listed)


@pytest.fixture(scope="module")
def program(program_in_own_folder, demo_faces):
    program, folder = program_in_own_folder, program_in_own_folder.folder
    copy_people(demo_faces, folder / "people", {"Ada": 1, "Grace": 2}, (1, 2, 3))
    copy_people(demo_faces, folder / "new", {"Eve": 3}, (1,))
    copy_people(demo_faces, folder / "gone", {"x": 4}, (1, 2))
    for name, first, second in [
        ("pair.png", 1, 5),
        *(
            (f"pairs/{name}/{n}.png", person, person + n + 1)
            for name, person in (("Ada", 1), ("Grace", 2))
            for n in (1, 2)
        ),
    ]:
        faces = [
            (demo_faces / f"s{first}/{second}.pgm", 10, 10, 1),
            (demo_faces / f"s{second}/1.pgm", 120, 20, 0.8),
        ]
        group_photo(folder / name, (220, 130), faces)
    write_video(folder / "v.mp4", shot(0.1, (demo_faces / "s1/6.pgm", 20, 22)))
    write_csv(folder / "throw.csv", rows_of())
    (folder / "boxes.txt").write_text("pair.png 15 30 95 115\npair.png 125 35 190 105\n")
    (folder / "labels.csv").write_text("path,name\npeople/Ada/1.pgm,Eve\n")
    (folder / "scores.csv").write_text("score,label\n0.9,1\n0.4,1\n0.5,0\n0.1,0\n")
    program("train", "people", "-p", KNN, "-o", "knn.model")
    program("train", "people", "-p", "face | hog | ridge", "--positive", "Ada", "-o", "ada.model")
    program("enroll", "people")
    program("scan", "gone")
    program("scan", "pairs", "--cluster")
    program("people", "rename", "Ada", "ADA")
    shutil.rmtree(folder / "gone")
    return program


def outcome(program, line):
    """All that a command does, after which the folder is as it was."""
    gallery = program.folder / "facespan.db"
    stored, before = gallery.read_bytes(), set(program.folder.iterdir())
    process = program.start(*line, "--json")
    printed = process.communicate()
    with closing(sqlite3.connect(gallery)) as database:
        rows = [row for row in database.iterdump() if '"changes"' not in row]  # Random stamps.
    gallery.write_bytes(stored)
    written = {}
    for path in set(program.folder.iterdir()) - before:
        written[path.name] = path.is_file() and path.read_bytes()
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    return process.returncode, printed, rows, written


@pytest.mark.parametrize("use", [use for use in USES if use not in TESTED_APART])
def test_no_option_is_accepted_and_ignored(use, program):
    line = USES[use]
    options = [
        option
        for option in options_of(line)
        if option not in {*SHARED, *line, *UNSEEN} and (use, option) not in UNSEEN
    ]
    outcome(program, line)  # The first may have to calibrate.
    plain = outcome(program, line)
    assert outcome(program, line) == plain

    def given(option):
        value = VALUES.get((use, option), VALUES.get(option))
        return [*line, option, *([] if value is None else [value])]

    assert [option for option in options if outcome(program, given(option)) == plain] == []


def test_every_command_is_walked():
    commands = {
        (name, *more)
        for name in subcommands_of()
        for more in [(), *((sub,) for sub in subcommands_of(name))]
    }
    walked = {tuple(line[:depth]) for line in USES.values() for depth in (1, 2)}
    assert commands - walked == set()
