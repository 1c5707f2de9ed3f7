"""No slip of a finger in the web app loses work, or changes a label unseen."""

# ruff: noqa: F811

import shutil

import pytest
from browsing import button, go, page, toast  # noqa: F401
from conftest import Facespan
from pictures import copy_people
from PIL import Image
from playwright.sync_api import expect
from serving import Served
from test_event import lay_event


@pytest.fixture(scope="module")
def filled(program_in_own_folder, demo_faces):
    """Ada has three suggestions and Bo two. Three groups have no name."""
    program = program_in_own_folder
    lay_event(demo_faces, program.folder)
    copy_people(demo_faces, program.folder / "more", {"x": 5, "y": 6}, [1, 2, 3])
    program("enroll", "selfies")
    program("scan", "event", "more", "--cluster")
    return program.folder


@pytest.fixture
def app(filled, page, tmp_path, cache, test_networks):
    shutil.copy(filled / "facespan.db", tmp_path)
    with Served(Facespan(tmp_path, cache, FACESPAN_MODELS=test_networks)) as server:
        page.goto(server.url)
        expect(page.get_by_role("heading", name="People")).to_be_visible()
        yield server


def test_undo_takes_back_the_last_action_and_redo_makes_it_again(app, page):
    go(page, "review?name=Ada")
    for left, key in [(3, "y"), (2, "s")]:
        expect(page.get_by_text(f"{left} left")).to_be_visible()
        page.keyboard.press(key)
    expect(button(page, "Undo")).to_contain_text("Skipped 1 face")
    page.keyboard.type("u")
    page.keyboard.press("Control+z")
    expect(page.get_by_text("2 left")).to_be_visible()
    assert app.counts()["Ada"] == 2
    page.keyboard.press("Control+z")
    expect(page.get_by_text("3 left")).to_be_visible()
    button(page, "Redo").click()
    expect(page.get_by_text("2 left")).to_be_visible()
    assert app.counts()["Ada"] == 2

    go(page, "person?name=Bo")
    button(page, "Forget…").click()
    button(page, "Forget for good").click()
    expect(toast(page)).to_have_text("Forgotten")
    expect(button(page, "Undo")).to_be_disabled()


def test_the_grid_keeps_its_marks_and_follows_a_rename(app, page):
    go(page, "review?name=Ada")
    expect(page.get_by_text("3 left")).to_be_visible()
    page.keyboard.press("g")
    page.locator(".tile").first.click()
    page.keyboard.type("gg")
    expect(page.locator(".tile.no")).to_have_count(1)

    app.post("edits/rename", person="Ada", name="Lovelace")
    button(page, "Save 3 answers").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Lovelace")
    assert app.counts() == {"Lovelace": 1, "Bo": 1}


def test_a_failed_save_keeps_the_marks_and_a_held_enter_saves_once(app, page):
    go(page, "review?name=Ada")
    expect(page.get_by_text("3 left")).to_be_visible()
    page.keyboard.press("g")
    page.locator(".tile").last.click()
    page.route("**/edits/review", lambda route: route.abort(), times=1)
    page.keyboard.press("Enter")
    expect(page.locator(".toast.failed")).to_be_visible()
    expect(page.locator(".tile.no")).to_have_count(1)
    page.keyboard.down("Enter")
    expect(page.get_by_role("link", name="Go on with Bo")).to_be_visible()
    for _ in range(5):
        page.keyboard.down("Enter")
    expect(page.get_by_text("That was the last one")).to_be_visible()
    assert app.counts() == {"Ada": 3, "Bo": 1}


def test_the_viewer_saves_takes_off_and_undoes_names(app, page):
    go(page, "photos")
    button(page, "both.jpg").click()
    viewer = page.get_by_role("dialog")
    viewer.get_by_label("Who is this?").first.fill("Cy")
    viewer.get_by_role("button", name="Close").click()
    expect(toast(page)).to_have_text("Named 1 face Cy")

    button(page, "both.jpg").click()
    viewer.get_by_label("Who is this?").first.fill("")
    page.keyboard.press("Enter")
    expect(viewer.locator(".toast")).to_have_text("Took the name off 1 face")
    viewer.get_by_role("button", name="Undo").click()
    expect(viewer.locator(".box").first).to_have_text("Cy")

    box = viewer.locator(".box").first.bounding_box()
    page.mouse.move(box["x"] + 3, box["y"] + 3)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"], box["y"] + box["height"])
    page.mouse.up()
    expect(toast(page)).to_have_text("That face was found already")

    viewer.get_by_role("button", name="Not a face").first.dblclick(delay=150)
    expect(toast(page)).to_have_text("Removed 1 face")
    expect(viewer.locator(".box")).to_have_count(1)

    button(page, "Next").click()
    expect(viewer.get_by_role("heading")).to_have_text("ada.jpg")
    with page.expect_download() as download:
        viewer.get_by_role("link", name="Download").click()
    assert download.value.suggested_filename == "ada.jpg"
    page.go_back()
    expect(viewer).to_have_count(0)
    expect(page.get_by_role("heading", name="Photos and videos")).to_be_visible()


def test_typing_goes_on_straight_after_enter(app, page):
    expect(page.get_by_label("Who is this?").first).to_be_focused()
    page.keyboard.type("Chávez\nÁlvaro\n")
    expect(toast(page)).to_contain_text("Álvaro")
    page.get_by_role("link", name="Named", exact=True).click()
    expect(page.locator(".card strong")).to_have_text(["Ada", "Álvaro", "Bo", "Chávez"])
    page.get_by_label("Filter by name").fill("zz")
    expect(page.get_by_text("No name has")).to_be_visible()
    page.get_by_label("Filter by name").fill("chavez")
    page.get_by_role("link", name="Chávez").click()

    page.get_by_label("New name").fill("Hugo")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_contain_text("Hugo")
    button(page, "Undo").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Chávez")
    page.go_back()
    expect(page.get_by_label("Filter by name")).to_have_value("chavez")


def test_a_small_group_shows_each_face_and_ends_well(app, page):
    group = page.get_by_role("group").first
    expect(group.locator("img")).to_have_count(3)
    group.get_by_role("link").click()
    expect(page.locator(".tile")).to_have_count(3)
    for tile in page.locator(".tile").all():
        tile.click()
    page.get_by_label("They are…").fill("Cy")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="People")).to_be_visible()


def test_a_dropped_photo_starts_on_its_main_face(app, page, demo_faces, tmp_path):
    photo = Image.new("RGB", (420, 260), "gray")
    photo.paste(Image.open(demo_faces / "s3/9.pgm"), (5, 20))
    photo.paste(Image.open(demo_faces / "s2/9.pgm").resize((150, 183)), (140, 40))
    photo.save(tmp_path / "a.tif")
    go(page, "search")
    page.get_by_label("Photo to search with").set_input_files(tmp_path / "a.tif")
    expect(page.get_by_role("heading", level=2).get_by_role("link")).to_have_text("Ada")
    expect(page.locator(".picture img")).to_have_js_property("naturalWidth", 420)


def test_a_subfolder_is_left_out_and_taken_back(app, page):
    go(page, "library")
    button(page, "Leave out a subfolder…").first.click()
    expect(button(page, "Leave it out")).to_be_disabled()
    page.get_by_role("dialog").get_by_role("button", name="night").click()
    button(page, "Leave it out").click()
    expect(page.get_by_text("Left out:")).to_contain_text("event/night")
    button(page, "Update all").click()
    expect(page.get_by_text("Scanned 8 files")).to_be_visible()
    button(page, "Take it back").click()
    expect(page.get_by_text("Scanned 2 files")).to_be_visible()
    expect(page.get_by_text("Left out:")).to_have_count(0)


def test_the_timeline_the_library_and_the_check_on_a_phone(app, page, tmp_path):
    page.set_viewport_size({"width": 360, "height": 640})
    go(page, "photos")
    page.get_by_label("With…").fill("Bo")
    page.keyboard.press("Enter")
    expect(page.locator("button.card")).to_have_count(3)
    page.get_by_label("To", exact=True).fill("2019-12-31")
    expect(page.locator("button.card")).to_have_count(1)

    go(page, "review")
    button(page, "Accept the sure suggestions").click()
    expect(toast(page)).to_be_in_viewport()
    wrong = app.get("faces", name="Bo")["faces"][0]["id"]
    app.post("edits/name", faces=[wrong], name="Ada")

    go(page, "library")
    expect(button(page, "Scan this folder")).to_be_disabled()
    button(page, "Update all").click()
    expect(page.get_by_text("Scanned 10 files")).to_be_visible()
    button(page, "Remove…").last.click()
    button(page, "Remove from the library").click()
    expect(button(page, "Remove…")).to_have_count(1)
    assert min(one.bounding_box()["height"] for one in page.locator("button:visible").all()) >= 44
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    page.get_by_role("link", name="Check my labels").click()
    expect(page.get_by_role("heading", level=1)).to_have_text(
        "This is named Ada, but looks like Bo"
    )
    page.keyboard.press("y")
    expect(page.get_by_text("No label looks wrong")).to_be_visible()
    assert app.counts() == {"Ada": 4, "Bo": 3}
