import shutil
from contextlib import contextmanager
from itertools import pairwise

import pytest
from playwright.sync_api import sync_playwright

MARKUP = "</script><img/src=x/onerror=alert(1)>"
DESKTOP, PHONE = {"width": 1200, "height": 800}, {"width": 375, "height": 700}


_running = []


@contextmanager
def chromium():
    """Real headless Chromium: the one that is running, or else a new one."""
    if _running:
        yield _running[0]
        return
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        pytest.skip("chromium is not on the PATH")
    with sync_playwright() as playwright:
        _running.append(playwright.chromium.launch(executable_path=program))
        try:
            yield _running[0]
        finally:
            _running.clear()


@pytest.fixture(scope="module", autouse=True)
def one_browser():
    """Import this to share a browser in a module. It cannot live longer, since it blocks `asyncio.run`."""
    with chromium():
        yield


@contextmanager
def opened(url, viewport=DESKTOP, **options):
    """The page. Any script error, dialog or request to elsewhere fails the test."""
    permissions = ["clipboard-read", "clipboard-write"]
    with (
        chromium() as browser,
        browser.new_page(viewport=viewport, permissions=permissions, **options) as page,
    ):
        trouble = []

        def stop(route):
            trouble.append(route.request.url)
            route.abort()

        page.route(lambda address: not address.startswith((url, "data:", "blob:")), stop)
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("dialog", lambda dialog: trouble.append(dialog.message) or dialog.dismiss())
        page.goto(url)
        yield page
        assert trouble == []


def check_it_fits(page):
    """At both widths, neither the page nor a sentence scrolls sideways, and no two words overlap."""
    for size in (PHONE, DESKTOP):
        page.set_viewport_size(size)
        page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
        page.wait_for_function(
            "[document.documentElement, ...document.querySelectorAll('.sentence')]"
            ".every(one => one.scrollWidth <= one.clientWidth)"
        )
        boxes = page.eval_on_selector_all(".word", "all => all.map(one => one.getBoundingClientRect())")
        assert all(
            one["right"] < other["left"] or one["bottom"] < other["top"] for one, other in pairwise(boxes)
        )
