"""Runs the commands that the manual shows, page by page, on tiny stand-ins for their inputs."""

import functools
import os
import re
import shlex
import shutil
import subprocess

import pytest
from conftest import BUILD
from manual import FENCED, PAGES, ROOT, lay_photos
from pictures import copy_people
from PIL import Image
from throwers import rows_of, write_csv
from videos import ffmpeg, shot, write_video

# The lines that hold one of these are only checked against --help.
CANNOT_RUN = {
    "identify 0": "needs a camera",
    "rtsp://": "needs a camera",
    "facespan serve": "runs until it is stopped",
    "visits name": "needs a visit, and test_cameras.py has those",
    "--scheduler": "needs a cluster",
    "models fetch": "needs the hub",
    "--encoder auraface": "needs the hub",
    "models add": "takes long, and test_encoders.py runs it",
    "expressions-best.toml": "trains for 36 epochs",
    "contest.model": "trains for 36 epochs",
    "expressions-votes.toml": "starts from that model",
    "eigenfaces.toml": "needs all 400 demo faces, on which test_recipes.py runs it",
}


def commands_in(page):
    """The lines of its code blocks that start with `facespan`, as a shell would join them."""
    text = FENCED.sub(lambda block: re.sub("(?m)^", "    ", block[2]), page.read_text())
    return re.findall(r"(?m)^    (facespan .*)", re.sub(r"\\\n *", "", text))


def runnable_in(page):
    return [line for line in commands_in(page) if not any(part in line for part in CANNOT_RUN)]


def prose_of(page):
    return FENCED.sub("", page.read_text())


@functools.cache
def help_of(*command):
    call = [BUILD / "bin/facespan", *command, "--help"]
    return subprocess.run(call, check=True, capture_output=True, text=True).stdout


def subcommands_of(*command):
    listed = help_of(*command).partition("SUBCOMMANDS:")[2].partition("Example")[0]
    return re.findall(r"(?m)^  ([a-z]+)  ", listed)


class StandIns:
    """Each method lays the input of its name, for the pages that use it."""

    def __init__(self, folder, request):
        self.folder = folder
        self.fixture = request.getfixturevalue
        self.faces = self.fixture("demo_faces")

    def lay(self, commands):
        lay_photos(self.folder, self.faces)
        words = {word for line in commands for word in shlex.split(line, comments=True)}
        for word in words:
            if lay := getattr(self, f"lay_{re.sub('[./]', '_', word)}", None):
                lay(self.folder / word)

    def face(self, person, photo):
        return self.faces / f"s{person}/{photo}.pgm"

    def lay_photos_private(self, path):
        path.mkdir()
        shutil.copy(self.face(9, 1), path)

    def lay_orl(self, path):
        copy_people(self.faces, path, {f"s{n}": n for n in [*range(1, 11), 30]}, range(1, 7))

    def lay_staff(self, path):
        copy_people(self.faces, path, {f"s{n}": n for n in range(1, 21)}, (1, 2))

    def lay_neutral(self, path, photo=1):
        path.mkdir()
        for person in range(1, 25):
            shutil.copyfile(self.face(person, photo), path / f"{person}.pgm")

    def lay_interesting(self, path):
        self.lay_neutral(path, photo=2)

    def lay_lfw(self, path):
        for person, name in enumerate("ABCDEFGH", 1):
            (path / name).mkdir(parents=True)
            for photo in (1, 2):
                Image.open(self.face(person, photo)).save(path / name / f"{name}_{photo:04}.jpg")

    def lay_pairs_txt(self, path):
        fold = "{0}\t1\t2\n{1}\t1\t2\n{0}\t1\t{2}\t1\n{1}\t1\t{3}\t1\n"
        path.write_text("2\t2\n" + fold.format(*"ABCD") + fold.format(*"EFGH"))

    def lay_scores_csv(self, path):
        path.write_text("score,label\n0.9,1\n0.4,1\n0.5,0\n0.1,0\n")

    lay_eval_csv = lay_scores_csv

    def lay_people_csv(self, path):
        rows = [f"{self.face(p, n)},s{p},{'fm'[p % 2]}" for p in (1, 2, 3, 4) for n in (1, 2, 3)]
        path.write_text("\n".join(["path,person,sex", *rows]))

    def lay_groups(self, path):
        for person in range(1, 5):
            (folder := path / ["young", "old"][person % 2]).mkdir(parents=True, exist_ok=True)
            shutil.copyfile(self.face(person, 1), folder / f"{person}.pgm")

    def lay_backup(self, _):
        self.fixture("with_networks")("enroll", "people")

    lay_visits = lay_backup

    def lay_2023_db(self, path):
        self.fixture("with_networks")("scan", self.face(int(path.stem[-1]), 1), "--gallery", path)

    lay_2024_db = lay_2023_db

    def lay_boxes_txt(self, path):
        path.write_text("8.jpg 25 40 105 125\n")

    def lay_boxes_xml(self, path):
        image = "<image file='a.jpg'><box top='20' left='5' width='80' height='85'/></image>"
        path.write_text(f"<dataset><images>{image}</images></dataset>")

    def lay_downloads(self, path):
        path.mkdir()
        for network in self.fixture("test_networks").glob("*yunet*.onnx"):
            shutil.copy(network, path)

    def lay_match_mp4(self, path):
        ada, grace = (self.face(1, 6), 20, 30), (self.face(2, 6), 200, 190)
        write_video(path, shot(0.3, grace) + shot(0.3, ada, grace, ground=160))

    def lay_truth_csv(self, path):
        path.write_text("path,name,start,end\nmatch.mp4,Ada,0.3,0.6\n")

    def lay_practice_mp4(self, path):
        """Half a second of a real body, and in ada/ a photo of its face."""
        source = self.fixture("data") / "video/intel/yes.mkv"
        ffmpeg("-i", source, "-t", 0.5, "-r", 4, "-an", "-c:v", "libopenh264", "-b:v", "2M", path)
        (self.folder / "ada").mkdir()
        ffmpeg("-i", source, "-frames:v", 1, self.folder / "ada/1.jpg")

    def lay_clips(self, path):
        for action in ("dribbling", "shooting"):
            (path / action).mkdir(parents=True)
            source = self.fixture("data") / "sports/basketball-actions" / action
            for clip in sorted(source.glob("*.mp4"))[:3]:
                shutil.copy(clip, path / action)

    def name_a_face_elsewhere(self):
        area = "X=0.25,Y=0.55,W=0.28,H=0.6,Unit=normalized"
        regions = f"-RegionInfo={{RegionList=[{{Name=Ada,Type=Face,Area={{{area}}}}}]}}"
        subprocess.run(
            ["exiftool", "-q", "-overwrite_original", regions, self.folder / "photos/8.jpg"],
            check=True,
        )

    def type_in_outcomes(self):
        """Made-up throws in place of the saved ones, since the footage has none."""
        results = ["made", "missed"] * 3
        rows = [{"file": f"{n}.csv", "result": it, "source": n} for n, it in enumerate(results)]
        for n, row in enumerate(rows):
            write_csv(self.folder / "throws" / row["file"], rows_of(elbow=110 + n))
        write_csv(self.folder / "throws/outcomes.csv", rows)


@pytest.mark.parametrize("page", list(filter(runnable_in, PAGES)), ids=lambda page: page.stem)
def test_the_commands_run(page, with_networks, tmp_path, cache, request):
    commands = runnable_in(page)
    stand_ins = StandIns(tmp_path, request)
    stand_ins.lay(commands)
    environment = with_networks.environment | {"PATH": f"{BUILD / 'bin'}:{os.environ['PATH']}"}
    if any(line.split()[1] in ("models", "forget") for line in commands):
        # They would change the cache that other tests use.
        copy = shutil.copytree(cache, tmp_path / "cache", ignore=shutil.ignore_patterns("work"))
        environment["XDG_CACHE_HOME"] = str(copy)

    if any("people import photos" in line for line in commands):
        stand_ins.name_a_face_elsewhere()
    for line in commands:
        done = subprocess.run(
            ["bash", "-c", line],
            cwd=tmp_path,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, f"{line}\n{done.stdout}\n{done.stderr}"
        if "--save throws" in line:
            stand_ins.type_in_outcomes()


def test_the_other_commands_and_their_options_exist():
    for page in PAGES:
        quoted = re.findall(r"`(facespan [a-z][^`]*)`", prose_of(page))
        for line in {*commands_in(page), *quoted} - {*runnable_in(page)}:
            _, *words = shlex.split(line, comments=True)
            assert words[0] in subcommands_of(), f"{page.name}: {line}"
            depth = 2 if words[1:] and words[1].isalpha() and subcommands_of(words[0]) else 1
            assert depth == 1 or words[1] in subcommands_of(words[0]), f"{page.name}: {line}"
            known = re.findall(r"(?<!\S)--?\w[\w-]*", help_of(*words[:depth]))
            assert {word for word in words if word[0] == "-"} <= {*known}, f"{page.name}: {line}"


def test_python_opens_a_model_as_shown(facespan, demo_faces, tmp_path, monkeypatch):
    copy_people(demo_faces, tmp_path / "faces", {"Ada": 1, "Grace": 2}, (1, 2))
    facespan("train", "faces", "-p", "pca(2)", "-o", "eigenfaces.model")
    monkeypatch.chdir(tmp_path)

    exec(dict(FENCED.findall((ROOT / "docs/file-formats.md").read_text()))["python"], {})


def test_every_excuse_is_needed():
    shown = "\n".join(line for page in PAGES for line in commands_in(page))
    assert [part for part in CANNOT_RUN if part not in shown] == []


def test_every_command_is_listed():
    listed = re.findall(r"(?m)^\| `([a-z]+)` \|", (ROOT / "docs/commands.md").read_text())
    assert set(listed) == set(subcommands_of())


def links_in(page):
    """The file and the anchor of each relative link."""
    for target in re.findall(r"\]\(([^):]+)\)", prose_of(page)):
        file, _, anchor = target.partition("#")
        yield (page.parent / file).resolve() if file else page, anchor


def anchors_in(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose_of(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_resolves():
    broken = [
        f"{page.name}: {file.name}#{anchor}"
        for page in [*PAGES, ROOT / "CHANGELOG.md", ROOT / "models/NOTICE.md"]
        for file, anchor in links_in(page)
        if not file.exists() or (anchor and anchor not in anchors_in(file))
    ]
    assert broken == []


def test_every_page_that_the_sources_name_exists():
    named = {
        page
        for folder in ("src", "python", "web", "bench", "recipes", "tests")
        for file in (ROOT / folder).rglob("*")
        if file.suffix in (".cc", ".h", ".py", ".ts", ".tsx", ".toml")
        for page in re.findall(r"\bdocs/[\w-]+\.md", file.read_text())
    }
    assert [page for page in sorted(named) if not (ROOT / page).exists()] == []


def test_the_readme_leads_to_every_page():
    readme, *pages = PAGES
    assert {page.resolve() for page in pages} <= {file for file, _ in links_in(readme)}
