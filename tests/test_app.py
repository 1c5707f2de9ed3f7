"""The web app, in a real browser."""

# ruff: noqa: F811

import pytest
from browsing import page, toast  # noqa: F401
from pictures import copy_people, group_photo
from playwright.sync_api import expect
from serving import Served
from test_forget import look_alike  # noqa: F401
from videos import shot, write_video

MARKUP = '<img src=x onerror="window.ran=1"> & Ada'


def test_from_an_empty_gallery_to_a_restart(with_networks, page, demo_faces, tmp_path):
    photos = copy_people(demo_faces, tmp_path / "photos", {"a": 2}, range(1, 7))
    copy_people(demo_faces, photos, {"b": 3}, range(1, 5))
    later = copy_people(demo_faces, tmp_path / "later", {"a": 2}, range(7, 10))
    group_photo(later / "a/wall.png", (400, 300), [])

    with Served(with_networks) as server:
        page.goto(server.url)
        expect(page.get_by_role("heading", name="Start with a folder")).to_be_visible()
        assert server.token not in page.url
        page.get_by_label("Folder to scan").fill(str(tmp_path))
        page.get_by_role("button", name="photos", exact=True).click()
        page.get_by_role("button", name="Scan this folder").click()
        expect(page.get_by_text("Scanned 10 files and added 10 faces")).to_be_visible()

        # The largest group has the focus, and then the next.
        expect(page.get_by_label("Who is this?").first).to_be_focused()
        page.keyboard.type(MARKUP + "\n")
        expect(toast(page)).to_have_text(f"Named 6 faces {MARKUP}")
        expect(page.get_by_role("group")).to_have_count(1)
        page.keyboard.type("Bo\n")
        expect(page.get_by_text("No group is waiting")).to_be_visible()
        assert server.counts() == {MARKUP: 6, "Bo": 4}

        server.run_job("scan", path=str(later))
        page.get_by_role("navigation").get_by_role("link", name="Review").click()
        page.get_by_role("link", name="3 questions").press("Enter")
        expect(page.get_by_role("heading", level=1)).to_have_text(f"Is this {MARKUP}?")
        for left, key in [(3, "y"), (2, "s"), (1, "x")]:
            expect(page.get_by_text(f"{left} left")).to_be_visible()
            page.keyboard.press(key)
        expect(page.get_by_text("That was the last one")).to_be_visible()
        page.keyboard.press("Control+z")
        expect(page.get_by_text("1 left")).to_be_visible()
        page.keyboard.press("p")
        expect(page.get_by_role("dialog").locator(".box.chosen")).to_be_visible()
        page.keyboard.press("Escape")
        page.keyboard.press("g")
        page.get_by_role("button", name="Save 1 answer").wait_for()
        page.keyboard.press("Enter")
        expect(page.get_by_text("That was the last one")).to_be_visible()
        assert server.counts() == {MARKUP: 8, "Bo": 4}

        page.get_by_role("link", name="Photos", exact=True).click()
        page.get_by_role("button", name="wall.png").click()
        area = page.locator(".drag-area").bounding_box()
        page.mouse.move(area["x"] + area["width"] / 4, area["y"] + area["height"] / 3)
        page.mouse.down()
        page.mouse.move(area["x"] + area["width"] / 2, area["y"] + area["height"] / 3 * 2)
        page.mouse.up()
        page.get_by_label("Who is this?").fill("Drawn")
        page.keyboard.press("Enter")
        expect(page.locator(".box")).to_have_text("Drawn")
        (drawn,) = server.get("faces", name="Drawn")["faces"]
        assert drawn["box"] == pytest.approx([100, 100, 100, 100], abs=2)
        page.keyboard.press("Escape")

        page.get_by_role("link", name="Search").click()
        page.get_by_label("Photo to search with").set_input_files(demo_faces / "s3/9.pgm")
        expect(page.get_by_role("heading", level=2)).to_have_text("Bo")
        expect(page.locator("button.card")).to_have_count(4)
        assert page.evaluate("window.ran") is None

    with Served(with_networks) as server:
        page.goto(server.url)
        page.get_by_role("link", name="Named", exact=True).click()
        expect(page.locator(".card")).to_have_text([f"{MARKUP}8 faces", "Bo4 faces", "Drawn1 face"])
        page.get_by_role("button", name="Undo").click()
        expect(page.locator(".card")).to_have_count(2)


def test_a_person_is_corrected_merged_and_forgotten_on_a_narrow_screen(
    with_networks, page, demo_faces, tmp_path
):
    people = copy_people(demo_faces, tmp_path / "people", {"Ada": 2, "A. L.": 2}, [])
    copy_people(demo_faces, people, {"Ada": 2, "Bo": 3}, [1, 2, 3])
    copy_people(demo_faces, people, {"A. L.": 2}, [4])
    copy_people(demo_faces, people, {"Ada": 35}, [5])
    with_networks("enroll", people)
    page.set_viewport_size({"width": 360, "height": 640})

    with Served(with_networks) as server:
        page.goto(server.url)
        page.get_by_role("link", name="Ada").click()
        page.locator(".tile").first.press("Space")
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        page.get_by_role("button", name="Split off").press("Enter")
        expect(page.locator(".tile")).to_have_count(3)
        assert server.get("clusters")["clusters"][0]["faces"][0]["path"].endswith("Ada/5.pgm")

        page.get_by_label("New name").fill("a. l.")
        page.keyboard.press("Enter")
        page.get_by_role("dialog").get_by_role("button", name="Merge").click()
        expect(page.get_by_role("heading", level=1)).to_have_text("A. L. 4 faces")
        page.get_by_role("button", name="Hide").click()
        expect(page.get_by_role("button", name="Show")).to_be_visible()
        page.get_by_role("button", name="Forget…").click()
        page.get_by_role("button", name="Forget for good").click()
        expect(toast(page)).to_have_text("Forgotten")
        assert server.counts() == {"Bo": 3}

    page.get_by_role("link", name="Photos", exact=True).click()
    expect(page.get_by_role("alert")).to_contain_text("does not answer")


def test_forgetting_erases_only_the_look_alikes_that_are_ticked(look_alike, page):
    with Served(look_alike) as server:
        plan = server.get("look-alikes", person="Ada")
        first, *others = (face["id"] for face in plan["look_alikes"])
        page.goto(server.url)
        expect(page.get_by_role("link", name="Review")).to_be_visible()
        page.evaluate("location.hash = '#/person?name=Ada'")
        page.get_by_role("button", name="Forget…").click()
        page.get_by_role("checkbox", name=f"Erase face {first}", exact=True).check()
        page.get_by_role("button", name="Forget for good").click()
        expect(toast(page)).to_have_text("Forgotten")
        server.get(f"faces/{first}/picture", 400)
        assert others
        assert all(server.get(f"faces/{face}/picture") for face in others)


def test_a_video_hit_opens_on_its_face(with_networks, page, demo_faces, tmp_path):
    frames = shot(1) + shot(1, (demo_faces / "s2/2.pgm", 99, 99), ground=150)
    write_video(tmp_path / "a.webm", frames, codec="libvpx-vp9")
    with_networks("scan", "a.webm")
    with Served(with_networks) as server:
        page.goto(server.url.split("#")[0])
        expect(page.get_by_role("alert")).to_contain_text("whole address")
        page.goto(server.url)
        page.get_by_role("link", name="Search").click()
        page.get_by_label("Photo to search with").set_input_files(demo_faces / "s2/1.pgm")
        page.get_by_role("button", name="a.webm").click()
        expect(page.get_by_role("dialog").locator(".box.chosen")).to_be_visible()
        page.get_by_role("button", name="Play from").click()
        page.wait_for_function("() => document.querySelector('video').currentTime >= 1")
