import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

MARKUP = "</script><img/src=x/onerror=alert(1)>"


@contextmanager
def opened(url):
    """The page in real headless Chromium. Any script error, dialog or request to elsewhere fails the test."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        pytest.skip("chromium is not on the PATH")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page(
            viewport={"width": 1200, "height": 800}
        )
        trouble = []
        page.on("pageerror", trouble.append)
        page.on("dialog", lambda dialog: trouble.append(dialog.message) or dialog.dismiss())
        page.on(
            "request", lambda request: request.url.startswith((url, "data:")) or trouble.append(request.url)
        )
        page.goto(url)
        yield page
        assert trouble == []
