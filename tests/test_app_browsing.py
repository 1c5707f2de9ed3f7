"""Finding people and photos in the web app, and taking them along."""

# ruff: noqa: F811

import zipfile

from browsing import button, go, page, settle, toast  # noqa: F401
from playwright.sync_api import expect
from serving import Served
from test_app_safety import app, filled  # noqa: F401
from test_event import event  # noqa: F401
from videos import shot, write_video


def test_the_filter_forgives_and_tells_of_hidden_people(app, page):
    names = ["George W Bush", "Łukasz", "Conan O\u2019Brien", "Straße"]
    for cluster, name in zip(app.get("clusters")["clusters"], names, strict=False):
        app.post("edits/name", cluster=cluster["id"], name=name)
    app.post("edits/hide", person="Bo")
    go(page, "people?show=named")
    field = page.get_by_label("Filter by name")
    for typed, name in zip(["george bush", "lukasz", "o'brien", "strasse"], names, strict=True):
        field.fill(typed)
        expect(page.locator(".card strong")).to_have_text([name])
    field.fill("bo")
    expect(page.get_by_role("link", name="1 hidden person matches")).to_be_visible()
    field.fill("bush")
    field.press("Enter")

    page.get_by_label("New name").fill("山田\u3000太郎")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_contain_text("山田 太郎 3 faces")


def test_single_faces_are_folded_away(app, page):
    alone = app.get("clusters")["clusters"][0]["faces"][0]["id"]
    app.post("edits/group", faces=[alone])
    page.reload()
    expect(page.get_by_role("group")).to_have_count(5)
    button(page, "Show 1 face that appears only once").click()
    page.reload()
    expect(page.get_by_role("group")).to_have_count(6)


def test_next_skips_no_photo_when_an_edit_takes_one_out_of_the_list(app, page):
    app.post("edits/accept")
    go(page, "photos")
    settle(page)
    page.get_by_label("With…").fill("Ada")
    expect(page.locator("button.card")).to_have_count(4)
    button(page, "both.jpg").click()
    button(page, "Not a face").first.click()
    expect(page.locator("button.card")).to_have_count(3)
    button(page, "Next").click()
    expect(page.get_by_role("dialog").get_by_role("heading")).to_have_text("ada.jpg")


def test_back_returns_to_a_photo_search(app, page, demo_faces):
    go(page, "search")
    page.get_by_label("Photo to search with").set_input_files(demo_faces / "s3/9.pgm")
    page.get_by_role("link", name="Bo", exact=True).click()
    expect(page.get_by_label("New name")).to_be_visible()
    page.go_back()
    expect(page.get_by_role("heading", level=2)).to_have_text("Bo")


def test_every_page_fits_320_pixels_and_an_error_stays_on_its_own(app, page):
    name = "Wolfeschlegelsteinhausenbergerdorff-Featherstonehaugh"
    app.post("edits/rename", person="Ada", name=name)
    app.post("edits/name", faces=[app.get("suggestions", name=name)["faces"][0]["id"]], name="Al")
    page.set_viewport_size({"width": 320, "height": 568})
    page.route("**/edits/hide", lambda route: route.abort(), times=1)
    button(page, "Hide").first.click()
    expect(page.locator(".toast.failed")).to_be_visible()
    header = page.locator("header").bounding_box()
    assert toast(page).bounding_box()["y"] >= header["y"] + header["height"]

    about = [f"{place}={name}" for place in ("person?name", "review?name", "photos?with")]
    for place in [*about, "people?show=named", "people", "review", "search", "library", "checks"]:
        go(page, place)
        settle(page)
        assert page.evaluate("document.documentElement.scrollWidth") <= 320, place
        assert toast(page).count() == 0


def test_a_missing_file_is_told_of_and_spoils_no_zip(event, page, tmp_path):
    with Served(event) as server:
        faces = server.get("suggestions", name="Ada")["faces"]
        chosen = [face["id"] for face in faces if "/day/" in face["path"]]
        server.post("edits/name", faces=chosen, name="Ada")
        (tmp_path / "event/day/ada.jpg").unlink()
        page.goto(server.url)
        go(page, "photos")
        expect(button(page, "ada.jpg")).to_contain_text("File out of reach")
        button(page, "ada.jpg").click()
        page.get_by_role("link", name="Download").click()
        expect(toast(page)).to_contain_text("ada.jpg cannot be downloaded. It was moved")
        page.go_back()

        go(page, "person?name=Ada")
        button(page, "Download a zip").click()
        expect(page.get_by_text("1 file is out of reach")).to_be_visible()
        for link, more in [("Download 1 confirmed", []), ("with 1 unconfirmed", ["ädä 写真.jpg"])]:
            with page.expect_download() as download:
                page.get_by_role("link", name=link).click()
            archive = zipfile.ZipFile(download.value.path())
            assert sorted(archive.namelist()) == ["MISSING.txt", "both.jpg", *more]
            assert "ada.jpg" in archive.read("MISSING.txt").decode()


def test_an_mp4_opens_and_plays_at_the_person_of_the_filter(event, page, demo_faces, tmp_path):
    frames = shot(1, (demo_faces / "s2/7.pgm", 99, 99))
    frames += shot(1, ground=200) + shot(1, (demo_faces / "s3/7.pgm", 99, 99), ground=120)
    write_video(tmp_path / "a.mp4", frames)
    event("scan", "a.mp4")
    with Served(event) as server:
        page.goto(server.url)
        go(page, "photos?with=Bo")
        button(page, "a.mp4").click()
        button(page, "Play from 0:02").click()
        page.wait_for_function("() => document.querySelector('video')?.ended")
        assert page.evaluate("document.querySelector('video').played.start(0)") >= 2
