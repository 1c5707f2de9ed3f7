"""What players do in real footage, with nothing trained: the command, its page, and the app's."""

# ruff: noqa: F811

import csv
import shutil
from pathlib import Path

import footage
import pytest
from browsing import button, go, page, settle  # noqa: F401
from playwright.sync_api import expect
from serving import Served
from test_pose import film
from videos import probe

NAME = "<b>Zoë & Co"


@pytest.fixture(scope="module")
def sports(data):
    return data / "sports"


@pytest.mark.parametrize("name", ["outdoors", "free-throw", "one-on-one"])
def test_the_shots_of_real_footage_and_no_others(with_networks, sports, name):
    labels = footage.LABELS[f"footage/{name}"]

    found = with_networks.document("actions", sports / f"footage/{name}.mp4")

    score = footage.score(found["people"], labels)
    assert (score.found, score.right, score.false) == (len(labels.shots), len(labels.shots), 0)
    assert labels.speed in (None, found["speed"])
    shots = [shot for person in found["people"] for shot in person["shots"]]
    assert any(shot["free_throw"] for shot in shots) == (name == "free-throw")


def test_a_hand_held_camera_follows_a_named_player(with_networks, sports, tmp_path, browser):
    video = film(tmp_path / "a.mp4", [sports / "footage/hand-held.mp4"], "trim=0:8,scale=720:-2")
    picked = ("--at", "0.25,370,200", "--person", NAME)

    found = with_networks.document(
        "actions", video, *picked, "--report", "a.html", "--annotate", "drawn"
    )

    (player,) = found["people"]
    score = footage.score([player], footage.Labels({1.0: "made"}, "hssooooohhdddddd"))
    assert player["name"] == NAME
    assert (score.right, score.false) == (1, 0)
    assert score.moments >= 0.8 * score.labelled
    assert player["counts"] == {"dribbles": 3, "passes": 0, "shots": 1}
    del player["seconds"]["running"]
    assert sum(player["seconds"].values()) == pytest.approx(8, abs=0.1)
    x, y, width, height = next(rim["box"] for rim in found["rims"] if rim["time"] > 1.9)
    assert (x + width / 2, y + height / 2) == pytest.approx((234, 56), abs=6)
    assert probe(tmp_path / "drawn/a.mp4")["streams"][0]["width"] == 720

    report = browser.new_page()
    report.goto((tmp_path / "a.html").as_uri())
    assert report.inner_text("#answer") == f"{NAME} (track 1): 3 dribbles, 0 passes, 1 shot"
    assert report.locator("figure img").count() == len(player["timeline"])
    assert report.evaluate("[...document.images].every((image) => image.naturalWidth > 100)")
    report.close()


def test_a_ball_alone_is_nobodys_shot(with_networks, sports, tmp_path):
    video = film(tmp_path / "a.mp4", [sports / "footage/ball-alone.mp4"], "trim=1:2,scale=320:-2")

    assert "nobody was found" in with_networks("actions", video, "--report", "a.html").stdout


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (("none.mp4",), "there is no file none.mp4"),
        ((".",), "takes one video"),
        (("mine.html",), "takes one video"),
        (("a.mp4", "--hoop", "soon,1,2,3,4"), "left, top, width and height"),
        (("a.mp4", "--speed", 0), "0.25 for slow motion"),
        (("a.mp4", "--report", "mine.html"), "mine.html"),
        (("a.mp4", "--at", "1,1,1", "--person", " "), "--person is blank"),
        (("a.mp4", "--at", "1,1,1", "--person", "A", "--gallery", "a.db"), "naming by faces"),
    ],
)
def test_wrong_input_is_refused_before_the_work(facespan, tmp_path, line, cause):
    for name in ("a.mp4", "mine.html"):
        (tmp_path / name).write_text("mine")

    assert cause in facespan.error("actions", *line)


def test_the_unnamed_shooters_of_two_videos_are_two_until_they_are_named(
    with_networks, sports, tmp_path
):
    for day, graph in [("mon", "null"), ("tue", "hflip")]:
        (tmp_path / day).mkdir()
        film(tmp_path / day / "a.mp4", [sports / "footage/hand-held.mp4"], f"trim=0:1.4,{graph}")

    def shooters(*line):
        found = with_networks.document("throws", *line)["shooters"]
        return [(one["name"], [day["name"] for day in one["days"]]) for one in found]

    apart = [("the shooter in mon/a.mp4", []), ("the shooter in tue/a.mp4", [])]
    assert shooters("mon", "tue", "--save", "saved", "--no-fingers") == apart
    assert shooters("saved") == apart
    assert shooters("saved", "--player", "Ada") == [("Ada", ["mon", "tue"])]


def test_a_stored_model_with_the_stage_ball_answers_as_it_did(with_networks, sports):
    """The first release made it from Intel's videos of signs. The answers are a release's."""
    names = ["dribbling_11", "shooting_19", "passing_4"]
    with_avx512, with_avx2 = [0.9982, 0.9196, 0.8943], [0.9979, 0.9141, 0.958]
    clips = [next(sports.glob(f"basketball-actions/*/{name}.mp4")) for name in names]

    lines = with_networks.lines(
        "predict", Path(__file__).parent / "fixtures/actions/ball.model", *clips
    )

    actions = [line["people"][0]["timeline"][0] for line in lines]
    assert [action["class"] for action in actions] == ["book", "thanks", "book"]
    assert [action["probability"] for action in actions] in (
        pytest.approx(with_avx512, abs=0.01),
        pytest.approx(with_avx2, abs=0.01),
    )


def point(page, *places):
    """Clicks one place of a frame that is 640 pixels wide, or drags between two."""
    page.locator(".drag-area").scroll_into_view_if_needed()
    area = page.locator(".drag-area").bounding_box()
    for step, (x, y) in enumerate(places):
        page.mouse.move(area["x"] + x * area["width"] / 640, area["y"] + y * area["width"] / 640)
        if step == 0:
            page.mouse.down()
    page.mouse.up()


def analyse(page, day):
    page.get_by_label("Day").fill(day)
    button(page, "Analyse").click()
    expect(page.get_by_role("heading", name=f"{NAME}, {day}")).to_be_visible()
    expect(page.get_by_role("group", name="Timeline")).to_be_visible()
    settle(page)


def test_the_practice_page_from_a_video_to_days_side_by_side(
    with_networks, sports, demo_faces, tmp_path, page
):
    source = [sports / "practice/three-made-two-missed.mp4"]
    film(tmp_path / "made.mp4", source, "trim=7.8:9.1,setpts=PTS-STARTPTS,scale=640:-2")
    film(tmp_path / "missed.mp4", source, "trim=0:1.6,scale=640:-2")
    with_networks("enroll", "--name", NAME, demo_faces / "s1/1.pgm")
    with Served(with_networks) as server:
        page.goto(server.url)
        for video, day in [("missed.mp4", "2026-03-02"), ("made.mp4", "2026-03-09")]:
            go(page, "practice")
            page.get_by_label("Folder of videos").fill(str(tmp_path))
            page.get_by_role("link", name=f"▶ {video}").click()
            page.get_by_label("Player’s name").fill(NAME)
            expect(button(page, "Analyse")).to_be_disabled()
            point(page, (110, 260))
            analyse(page, day)
        made = page.get_by_role("button", name="Shot 1 made")
        expect(made).to_have_attribute("aria-pressed", "true")
        button(page, "Shot 1 at").click()
        expect(page.locator(".timeline .now")).not_to_have_css("left", "0px")
        page.get_by_role("button", name="Shot 1 missed").click()
        expect(page.get_by_text("corrected")).to_be_visible()

        button(page, "Correct the player or the rim").click()
        point(page, (400, 115), (430, 125))
        analyse(page, "2026-03-10")
        expect(made).to_have_attribute("aria-pressed", "false")
        made.click()
        expect(page.get_by_role("heading", name="Made 1 of 1 shot")).to_be_visible()

        go(page, "practice")
        rows = page.locator(".days tbody tr")
        expect(rows).to_contain_text(["2026-03-101 of 1 (100 %)", "2026-03-020 of 1 (0 %)"])
        folder = tmp_path / "facespan-practice"
        (shooter,) = with_networks.document("throws", folder / "throws")["shooters"]
        assert (shooter["name"], shooter["made"], len(shooter["days"])) == (NAME, 1, 2)
        kept = server.get("practice", folder=folder)["videos"][0]
        assert kept["rims"][0]["box"] == pytest.approx([400, 116, 30, 9], abs=2)

        page.get_by_role("button", name="Remove made.mp4").click()
        button(page, "Remove it").click()
        expect(rows).to_have_count(1)
        with (folder / "throws/outcomes.csv").open(encoding="utf-8") as sheet:
            assert [row["result"] for row in csv.DictReader(sheet)] == ["missed"]
        assert len(list(folder.glob("throws/throw-*"))) == 1

        shutil.copy(Path(__file__), tmp_path / "text.mp4")
        for path, body, cause in [
            ("practice/open", {"path": str(tmp_path / "text.mp4")}, "text.mp4"),
            ("practice/remove", {"folder": str(folder), "id": "../made"}, "no practice"),
            ("practice/correct", {"folder": str(folder), "throw": "a", "result": None}, "no throw"),
        ]:
            assert cause in server.post(path, 400, **body)["error"]
    assert str(folder) in with_networks("forget", NAME, "--yes").stderr
