"""The Publish page: from who agreed to a download that shows only them."""

# ruff: noqa: F811

import io
import zipfile

import numpy as np
import pytest
from browsing import button, go, page, settle  # noqa: F401
from pictures import pixels
from playwright.sync_api import expect
from test_app_safety import app, filled  # noqa: F401
from test_publishing import grey_frames
from videos import shot, write_video

LEFT, RIGHT = (76, 100), (246, 100)  # Of the faces in the event's photos.


def is_masked(picture, place):
    x, y = place
    return bool(np.abs(pixels(picture)[y - 8 : y + 8, x - 8 : x + 8] - 95).max() < 6)


def make_copies(page, *files):
    go(page, "publish")
    for file in files:
        button(page, file).click()
    page.get_by_label("Grey masks").check()
    button(page, "Make").click()
    expect(page.get_by_role("heading", name=f"Check copy 1 of {len(files)}")).to_be_visible()
    settle(page)


def download(page, name):
    with page.expect_download() as started:
        page.get_by_role("link", name=name).click()
    return started.value.path()


def drag(page, box, size):
    button(page, "Hide a missed face").click()
    page.locator(".drag-area").scroll_into_view_if_needed()
    area = page.locator(".drag-area").bounding_box()
    scale = area["width"] / size[0]
    page.mouse.move(area["x"] + scale * box[0], area["y"] + scale * box[1])
    page.mouse.down()
    page.mouse.move(area["x"] + scale * (box[0] + box[2]), area["y"] + scale * (box[1] + box[3]))
    page.mouse.up()


@pytest.mark.parametrize("width", [1100, 360])
def test_a_photo_is_checked_corrected_and_downloaded(app, page, width):
    page.set_viewport_size({"width": width, "height": 760})
    go(page, "publish")
    page.get_by_role("button", name="Ada", exact=True).click()
    expect(page.get_by_text("1 person has agreed")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    make_copies(page, "both.jpg", "bo.jpg")
    assert app.get("consents") == {"agreed": ["Ada"]}
    copy = download(page, "Download this copy")
    assert [is_masked(copy, place) for place in (LEFT, RIGHT)] == [False, True]

    button(page, "Ada: Visible").click()
    button(page, "Bo: Hidden").click()
    drag(page, (140, 150, 40, 40), (340, 200))
    page.reload()
    expect(button(page, "Apply 3 changes")).to_be_visible()
    expect(page.get_by_role("link", name="Download")).to_have_count(0)
    button(page, "Apply 3 changes").click()
    with zipfile.ZipFile(download(page, "Download all")) as archive:
        both, other = (io.BytesIO(archive.read(name)) for name in archive.namelist())
        assert "bo.jpg" not in archive.namelist()
    assert [is_masked(both, place) for place in (LEFT, RIGHT, (160, 170))] == [True, False, True]
    assert is_masked(other, LEFT)
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_a_box_that_is_drawn_in_one_frame_is_followed(app, page, demo_faces, tmp_path):
    app.post("consents/set", names=["Ada"], agreed=True)
    (tmp_path / "clips").mkdir()
    write_video(tmp_path / "clips/walk.mp4", shot(2, (demo_faces / "s2/1.pgm", 20, 180)))
    app.run_job("scan", path=str(tmp_path / "clips"))
    page.reload()
    make_copies(page, "walk.mp4")
    expect(button(page, "Ada: Visible")).to_be_visible()
    page.get_by_role("slider").fill("19")
    button(page, "Frame ›").click()
    drag(page, (110, 75, 72, 85), (320, 240))
    button(page, "Apply 1 change").click()
    assert all(grey_frames(download(page, "Download this copy"), lambda at: 66 + 4 * at))


@pytest.mark.parametrize(
    ("route", "body"),
    [
        ("consents/set", {"names": ["Ada"], "agreed": False}),
        ("forget", {"person": "Bo"}),
        ("copies/discard", {}),
    ],
)
def test_copies_do_not_outlive_a_consent(app, route, body):
    app.post("consents/set", names=["Ada"], agreed=True)
    app.run_job("publish", media=app.get("media-ids")["ids"][:2])
    first, second = app.get("copies")["copies"]
    app.run_job("correct", copy=first["id"], hidden=[])
    assert "replaced" in app.post("jobs/correct", 400, copy=first["id"], hidden=[])["error"]
    assert app.get(f"copies/{second['id']}/file")

    app.post(route, **body)
    app.get(f"copies/{second['id']}/file", 400)
    assert app.get("copies") == {"copies": []}
