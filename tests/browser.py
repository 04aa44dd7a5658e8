import shutil
from contextlib import contextmanager
from itertools import pairwise

import pytest
from playwright.sync_api import sync_playwright

MARKUP = "</script><img/src=x/onerror=alert(1)>"
DESKTOP, PHONE = {"width": 1200, "height": 800}, {"width": 375, "height": 700}


@contextmanager
def opened(url):
    """The page in real headless Chromium. Any script error, dialog or request to elsewhere fails the test."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        pytest.skip("chromium is not on the PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport=DESKTOP, permissions=["clipboard-read", "clipboard-write"])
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
