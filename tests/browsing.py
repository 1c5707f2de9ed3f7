"""A page of the web app, in a real browser."""

import re
import time
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

expect.set_options(timeout=60_000)


# Lets a test tell when the app has no request open.
COUNT_REQUESTS = """{
  const plain = window.fetch;
  window.requests = 0;
  window.fetch = async (...given) => {
    window.requests += 1;
    try {
      const response = await plain(...given);
      await response.clone().arrayBuffer();
      return response;
    } finally {
      setTimeout(() => (window.requests -= 1));
    }
  };
}"""

IS_AT_REST = """async () => {
  for (let frame = 0; frame < 3; frame += 1) {
    await new Promise(requestAnimationFrame);
    const busy = document.querySelector("main[aria-busy=true], .spinner");
    if (busy || window.requests > 0) return false;
  }
  return true;
}"""


@contextmanager
def open_tab(browser):
    page = browser.new_page(viewport={"width": 1100, "height": 760})
    page.add_init_script(COUNT_REQUESTS)
    # Routing takes a moment to begin, and would miss a request that a test makes at once.
    page.route("**/nowhere", lambda route: route.abort())
    page.faults = []
    page.on("pageerror", lambda error: page.faults.append(error))
    page.on("request", lambda request: "//127.0.0.1:" in request.url or page.faults.append(request))
    yield page
    assert page.faults == []
    page.close()


@pytest.fixture
def page(browser):
    with open_tab(browser) as tab:
        yield tab


def wait_until(page, condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        page.wait_for_timeout(10)


def settle(page):
    """Waits until the page has saved and loaded all that it is going to."""
    wait_until(page, lambda: page.evaluate(IS_AT_REST))


@contextmanager
def held(page, pattern):
    """The requests that match reach the server only at the end."""
    routes = []
    page.route(pattern, lambda route: route.continue_() if routes is None else routes.append(route))
    yield
    wait_until(page, lambda: routes)
    waiting, routes = routes, None
    for route in waiting:
        route.continue_()
    settle(page)
    page.unroute(pattern)


def go(page, place):
    page.evaluate("place => location.hash = '#/' + place", place)


def button(page, name):
    return page.get_by_role("button", name=name)


def faces_in(locator):
    """The ids of the faces whose pictures it shows."""
    sources = locator.locator("img.face").evaluate_all("all => all.map(one => one.src)")
    return [int(re.search(r"faces/(\d+)", source)[1]) for source in sources]


def toast(page):
    return page.locator(".toast")
