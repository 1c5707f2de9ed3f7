"""What an enrolment says of each selfie, what `--strict` holds back, and dry runs."""

import pytest
from pictures import copy_people
from PIL import Image, ImageDraw, ImageFilter
from serving import Served
from test_gallery import counts, query

ADVICE = {
    "good": [],
    "small": ["come closer"],
    "dark": ["more light"],
    "blurred": ["hold still"],
    "mask": ["uncover the nose and mouth"],
    "glasses": ["uncover the eyes"],
    "smear": ["hold still"],  # This one is too poor to match anybody.
}


@pytest.fixture(scope="module")
def selfies(program_in_own_folder, demo_faces):
    """Of Ada, who is enrolled from other photos, as are Bo and Cy."""
    program, folder = program_in_own_folder, program_in_own_folder.folder
    copy_people(demo_faces, folder / "people", {"Ada": 1, "Bo": 2, "Cy": 5}, (1, 2, 4))
    program("enroll", "people")
    photo = Image.open(demo_faces / "s1/3.pgm")
    (face,) = program.document("detect", demo_faces / "s1/3.pgm")["faces"]
    *eyes, nose, _, _ = face["landmarks"]
    mask, glasses, small = photo.copy(), photo.copy(), photo.resize((27, 33), Image.LANCZOS)
    ImageDraw.Draw(mask).ellipse((8, nose[1] - 8, 84, 112), 215)
    for x, y in eyes:
        ImageDraw.Draw(glasses).ellipse((x - 14, y - 10, x + 14, y + 10), 15)
    dark = photo.point(lambda level: level // 4)
    blurred, smear = (photo.filter(ImageFilter.GaussianBlur(radius)) for radius in (2.4, 4))
    for name, one in zip(ADVICE, [photo, small, dark, blurred, mask, glasses, smear], strict=True):
        one.save(folder / f"{name}.png")
    return [folder / f"{name}.png" for name in ADVICE]


@pytest.fixture(params=["command", "http"])
def enroll(request, selfies, with_networks, tmp_path):
    """Into a copy of that gallery, from files or from uploads."""
    (tmp_path / "facespan.db").write_bytes((selfies[0].parent / "facespan.db").read_bytes())

    def by_command(name, photos, code=0, **flags):
        options = [f"--{flag.replace('_', '-')}" for flag in flags]
        return with_networks.document("enroll", "--name", name, *photos, *options, code=code)

    def by_http(name, photos, code=0, **flags):
        return server.upload("enroll", name=name, photo=photos, **dict.fromkeys(flags, 1))

    if request.param == "command":
        yield by_command
        return
    with Served(with_networks) as server:
        yield by_http


def statuses(report):
    return [face["status"] for face in report["faces"]]


def test_each_face_gets_its_id_quality_and_advice(enroll, selfies, with_networks, tmp_path):
    report = enroll("Ada", selfies)
    assert [face["advice"][:1] for face in report["faces"]] == list(ADVICE.values())
    assert statuses(report) == ["added"] * 6 + ["held_back"]
    assert (report["added"], report["held_back"], len(report["too_poor"])) == (6, 1, 1)
    stored = dict(query(tmp_path / "facespan.db", "SELECT id, quality FROM faces WHERE id > 9"))
    listed = {face["id"]: face["quality"] for face in report["faces"] if face["id"]}
    assert listed == pytest.approx(stored, abs=1e-3)

    again = enroll("Ada", selfies)
    assert statuses(again) == ["already_enrolled"] * 6 + ["held_back"]
    assert [face["advice"] for face in again["faces"]] == [one["advice"] for one in report["faces"]]
    assert enroll("Dee", selfies[-1:])["added"] == 0
    assert counts(with_networks) == {"Ada": 9, "Bo": 3, "Cy": 3}


def test_strict_holds_back_the_poor_and_the_doubtful(enroll, selfies, with_networks, demo_faces):
    bo, stranger = demo_faces / "s2/5.pgm", demo_faces / "s10/1.pgm"
    report = enroll("Ada", [*selfies, bo, stranger], code=3, strict=True)
    assert statuses(report) == ["added"] + ["held_back"] * 8
    assert [face["flaws"] for face in report["faces"][-2:]] == [["like_other"], ["unlike_own"]]
    assert [doubt["looks_like"] for doubt in report["doubtful"]] == ["Bo", None]

    (twin,) = enroll("Eve", [bo], code=3, strict=True)["faces"]
    assert (twin["status"], twin["id"], twin["flaws"]) == ("held_back", None, ["like_other"])
    assert "Bo" in twin["advice"][0]
    assert statuses(enroll("Eve", [stranger], strict=True)) == ["added"]
    assert counts(with_networks) == {"Ada": 4, "Bo": 3, "Cy": 3, "Eve": 1}


@pytest.mark.parametrize("flags", [{}, {"strict": True, "code": 3}])
def test_a_dry_run_gives_the_answer_and_changes_nothing(
    flags, enroll, selfies, demo_faces, tmp_path
):
    photos = [*selfies[:2], demo_faces / "s2/5.pgm"]
    before = (tmp_path / "facespan.db").read_bytes()
    rehearsal = enroll("Ada", photos, dry_run=True, **flags)
    assert (tmp_path / "facespan.db").read_bytes() == before
    real = enroll("Ada", photos, **flags)
    assert rehearsal == real | {"faces": [face | {"id": None} for face in real["faces"]]}


def test_a_dry_run_makes_no_gallery(selfies, with_networks, tmp_path):
    printed = with_networks("enroll", selfies[0].parent / "people", "--dry-run", "--strict").stdout
    assert "Would enrol 9 new faces" in printed
    assert list(tmp_path.iterdir()) == []
