"""A page of the web app, in a real browser."""

import pytest
from playwright.sync_api import expect

expect.set_options(timeout=60_000)


@pytest.fixture
def page(browser):
    page = browser.new_page(viewport={"width": 1100, "height": 760})
    page.faults = []
    page.on("pageerror", lambda error: page.faults.append(error))
    page.on("request", lambda request: "//127.0.0.1:" in request.url or page.faults.append(request))
    yield page
    assert page.faults == []
    page.close()


def toast(page):
    return page.locator(".toast")
