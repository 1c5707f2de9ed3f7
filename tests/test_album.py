"""The album for relatives, and dates in the app."""

# ruff: noqa: F811

import pytest
from browsing import go, page, toast  # noqa: F401
from pictures import group_photo
from PIL import Image
from playwright.sync_api import expect
from serving import Served
from test_app import MARKUP
from test_regions import exiftool


@pytest.fixture
def family(with_networks, demo_faces, tmp_path):
    """One person has photos of 2012, of 2020 and of no date. Bo is in the first."""
    folder = tmp_path / "secret folder"
    for photo, name in enumerate(["IMG_20120601.jpg", "IMG_20200101.jpg", "private.jpg"], 2):
        faces = [(demo_faces / f"s2/{photo}.pgm", 20, 20, 2), (demo_faces / "s3/2.pgm", 260, 20, 2)]
        group_photo(folder / name, (500, 280), faces[: 2 if photo == 2 else 1])
    exiftool("-GPSLatitude=48.1", "-Artist=Somebody", folder / "private.jpg")
    with_networks("enroll", "--name", MARKUP, demo_faces / "s2/1.pgm")
    with_networks("enroll", "--name", "Bo", demo_faces / "s3/1.pgm")
    with_networks("scan", folder)
    return with_networks


def test_an_album_opens_from_the_disk_and_gives_nothing_away(family, browser, tmp_path):
    family("people", "born", MARKUP, "2011-11-01")
    family("find", "--everyone", "--album", "album")
    album = (tmp_path / "album").rename(tmp_path / "moved")
    for file in filter(lambda file: file.is_file(), album.rglob("*")):
        for secret in (b"secret", b"private", b"IMG_", b"Exif", b"Somebody", bytes(tmp_path)):
            assert secret not in file.read_bytes() + bytes(file.relative_to(album))

    tab = browser.new_page()
    tab.goto((album / "index.html").as_uri())
    expect(tab.get_by_role("link")).to_have_text([f"{MARKUP} 3 photos", "Bo 1 photo"])
    tab.get_by_role("link").first.click()
    expect(tab.get_by_role("heading")).to_have_text(
        [MARKUP, "Through the years", "2012", "2020", "No date"]
    )
    expect(tab.locator(".years a")).to_have_text(["2012 7 months", "2020 8 years"])
    tab.evaluate("Promise.all([...document.images].map((image) => image.decode()))")
    assert tab.evaluate("window.ran") is None
    tab.close()


def test_a_second_album_says_only_what_is_true_now(family, tmp_path):
    album = tmp_path / "album"
    family("find", "--everyone", "--album", album)
    assert family.document("forget", "Bo", "--yes")["outputs_left"] == [str(album)]
    family("adjust", "secret folder", "--turn", 90)
    family("find", "--everyone", "--album", album, "--from", 2013)
    assert sorted(file.name for file in album.glob("*.html")) == ["index.html", "person-1.html"]
    assert [Image.open(file).size for file in album.glob("photos/*")] == [(280, 500)]
    assert len(list(album.glob("faces/*"))) == 1

    (tmp_path / "site").mkdir()
    (tmp_path / "site/index.html").write_text("mine")
    assert "index.html" in family.error("find", "--everyone", "--album", "site")
    assert [file.read_text() for file in (tmp_path / "site").glob("[!.]*")] == ["mine"]


def test_dates_turns_and_the_album_in_the_app(family, page, tmp_path):
    family("people", "accept")
    with Served(family) as server:
        page.goto(server.url)
        go(page, "person?name=Bo")
        page.get_by_label("Born").fill("2010")
        page.keyboard.press("Enter")
        expect(page.locator(".tile .badge")).to_have_text(["23 months"])

        go(page, f"photos?from=2000-01-01&folder={tmp_path}")
        expect(page.get_by_text("1 file has no date, and is left out")).to_be_visible()
        go(page, "library")
        page.get_by_role("button", name="Make the album").click()
        expect(page.get_by_text("The album is made")).to_be_visible()
        assert (tmp_path / "facespan-album/index.html").exists()

        go(page, f"photos?folder={tmp_path}")
        page.get_by_role("button", name="Date or turn these").click()
        page.get_by_label("Taken").fill("1985")
        page.keyboard.press("Enter")
        expect(toast(page)).to_have_text("Dated 1 photo")
        page.get_by_role("button", name="Close").click()
        page.get_by_role("button", name="private.jpg").click()
        expect(page.get_by_text("1985, as you gave it")).to_be_visible()

        # The face was at the left, and is now at the top. A box below it is stored to its right.
        page.get_by_role("button", name="Turn right").click()
        expect(page.locator(".picture > img")).to_have_js_property("naturalHeight", 500)
        area = page.locator(".drag-area").bounding_box()
        box = page.locator(".picture .box").bounding_box()
        assert box["y"] + box["height"] < area["y"] + area["height"] / 2
        page.mouse.move(area["x"] + 0.1 * area["width"], area["y"] + 0.6 * area["height"])
        page.mouse.down()
        page.mouse.move(area["x"] + 0.5 * area["width"], area["y"] + 0.8 * area["height"])
        page.mouse.up()
        expect(toast(page)).to_have_text("Added a face")
        (photo,) = server.get("media", to=1990)["media"]
        assert photo["faces"][1]["box"] == pytest.approx([300, 140, 100, 112], abs=2)
