"""The web app acts only on what its user saw, and keeps what they have typed or marked."""

# ruff: noqa: F811

from browsing import button, faces_in, go, held, open_tab, page, settle, toast  # noqa: F401
from playwright.sync_api import expect
from test_app_safety import app, filled  # noqa: F401


def faces_named(server, name):
    return sorted(face["id"] for face in server.get("faces", name=name)["faces"])


def faces_of_photo(server, name):
    (photo,) = (one for one in server.get("media")["media"] if one["path"].endswith(name))
    return photo["faces"]


def open_photo(page, name):
    go(page, "photos")
    button(page, name).click()
    settle(page)
    return page.get_by_role("dialog", name=name)


def test_a_typo_is_one_doubt_and_its_smallest_fix_comes_first(app, page):
    app.post("edits/accept")
    typo = faces_named(app, "Ada")[-1]
    app.post("edits/name", faces=[typo], name="Adah")
    go(page, "checks")
    expect(page.get_by_text("1 left")).to_be_visible()
    expect(page.locator(".bar.middle button")).to_have_text(
        ["Merge 1 face into Ada Y", "Merge 3 faces into Adah O", "Leave it: they are two N"]
    )
    page.keyboard.press("n")
    expect(page.get_by_text("No label looks wrong")).to_be_visible()
    page.reload()
    expect(page.get_by_text("No label looks wrong")).to_be_visible()
    button(page, "Undo").click()

    # A fix in the viewer settles the card, and its key does nothing more.
    button(page, "Photo of Adah").click()
    page.locator("li.chosen input").fill("Ada")
    page.keyboard.press("Enter")
    settle(page)
    page.keyboard.press("Escape")
    expect(page.get_by_text("No label looks wrong")).to_be_visible()
    assert app.counts() == {"Ada": 4, "Bo": 3}


def test_an_outdated_card_overwrites_nothing(app, page):
    app.post("edits/accept")
    wrong = faces_of_photo(app, "/bo.jpg")[0]["id"]
    app.post("edits/name", faces=[wrong], name="Ada")
    go(page, "checks")
    expect(button(page, "Name it Bo")).to_be_visible()
    app.post("edits/name", faces=[wrong], name="Twin")
    page.keyboard.press("y")
    expect(toast(page)).to_contain_text("Nothing was saved")
    assert faces_named(app, "Twin") == [wrong]


def test_a_typed_name_stays_with_its_group(app, page):
    groups = page.get_by_role("group")
    settle(page)
    second, third, fourth = (sorted(faces_in(groups.nth(place))) for place in (1, 2, 3))
    groups.nth(1).get_by_role("combobox").fill("Bob")
    groups.first.get_by_role("button", name="Hide").click()
    expect(groups).to_have_count(4)
    page.reload()
    expect(groups.first.get_by_role("combobox")).to_have_value("Bob")
    expect(groups.first).to_contain_text("Not saved")

    with held(page, "**/edits/name"):
        groups.first.get_by_role("combobox").press("Enter")
        page.keyboard.type("Cy\nDi")
    page.keyboard.type("na\n")
    settle(page)
    assert [faces_named(app, name) for name in ("Bob", "Cy", "Dina")] == [second, third, fourth]


def test_a_second_enter_confirms_no_grid_that_was_not_seen(app, page):
    go(page, "review?name=Ada")
    expect(page.get_by_text("3 left")).to_be_visible()
    page.keyboard.press("g")
    button(page, "Save 3 answers").click()
    expect(page.get_by_role("link", name="Go on with Bo")).to_be_visible()
    # The clock stands still, so that the test's own slowness cannot pass for a look.
    page.clock.install()
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 60)
    page.keyboard.press("Enter")
    expect(page.locator(".tile")).to_have_count(2)
    page.keyboard.press("Enter")
    page.clock.resume()
    expect(button(page, "Save 2 answers")).to_be_visible()
    assert app.counts() == {"Ada": 4, "Bo": 1}


def test_marks_outlive_back_and_undo_tells_the_answers(app, page):
    go(page, "review?name=Ada")
    expect(page.get_by_text("3 left")).to_be_visible()
    page.keyboard.press("g")
    page.locator(".tile").last.click()
    page.get_by_role("link", name="Ada").click()
    expect(page.get_by_label("New name")).to_be_visible()
    page.go_back()
    button(page, "Save 3 answers").click()
    settle(page)
    page.reload()
    expect(button(page, "Undo")).to_have_text("Undo: Yes for 2 faces, No for 1 face as Ada")


def test_the_viewer_saves_only_what_was_meant(app, page):
    viewer = open_photo(page, "both.jpg")
    viewer.get_by_label("Who is this?").first.fill("Hal")
    page.keyboard.press("Escape")
    expect(viewer).to_have_count(0)

    viewer = open_photo(page, "both.jpg")
    first, second = viewer.get_by_label("Who is this?").all()
    expect(first).to_have_value("")
    second.fill("x" * 251)
    second.press("Enter")
    expect(viewer.get_by_role("listitem").last).to_contain_text("Not saved")
    expect(viewer.locator(".box").last).to_have_class("box chosen")
    viewer.locator(".box").first.click(force=True)
    expect(first).to_be_focused()
    expect(viewer.get_by_role("listitem").first).to_have_class("chosen")
    assert app.counts() == {"Ada": 1, "Bo": 1}

    first.fill("Ada")
    second.fill("ada")
    question = page.get_by_role("dialog", name="Twice in one photo?")
    for answer, count in [("Close", 2), ("Save it anyway", 3)]:
        second.press("Enter")
        expect(question).to_contain_text("Ada would be on two faces of both.jpg")
        question.get_by_role("button", name=answer).click()
        settle(page)
        assert app.counts()["Ada"] == count


def test_redo_makes_this_tab_s_edit_again(app, page, browser):
    with open_tab(browser) as other:
        other.goto(app.url)
        for tab, name in [(page, "Cy"), (other, "Di")]:
            tab.get_by_label("Who is this?").first.fill(name)
            tab.keyboard.press("Enter")
            settle(tab)
            button(tab, "Undo").click()
            settle(tab)
    button(page, "Redo").click()
    settle(page)
    assert set(app.counts()) == {"Ada", "Bo", "Cy"}


def test_an_undo_that_waited_for_a_failed_edit_takes_back_nothing(app, page):
    app.post("edits/accept")
    page.reload()
    settle(page)
    routes = []
    page.route("**/edits/hide", lambda route: routes.append(route))
    button(page, "Hide").first.click()
    button(page, "Undo").click()
    routes[0].abort()
    settle(page)
    assert app.counts() == {"Ada": 4, "Bo": 3}
