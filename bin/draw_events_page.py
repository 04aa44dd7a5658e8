"""Takes the manual's picture of the events page: python bin/draw_events_page.py [--model MODEL]

It needs the `dev` extra, and Chromium on the PATH. The options go to `synie events`.
"""

import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

PICTURE = Path(__file__).parent.parent / "docs" / "events.png"
REPORTS = {
    "kestrel.txt": (
        "Ada Byrne founded Kestrel Marine in Leeds in 2009. She hired Omar Diaz in 2014.\n\n"
        "Norvik bought Kestrel Marine for $42 million in March 2021. Diaz did not leave. "
        "Byrne said that Norvik may open a factory in 2026."
    ),
    "norvik.txt": (
        "Lena Holm joined Norvik in 2012. She replaced Tom Hale in 2018. Hale sued Norvik in 2019, but "
        "he did not win.\n\nNorvik sold two ferries to Oslo in June 2021. Holm met Ada Byrne in 2024, and "
        "she will visit the yard in 2026."
    ),
}


def main() -> None:
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        (reports := Path(folder, "reports")).mkdir()
        for name, text in REPORTS.items():
            (reports / name).write_text(text, "utf-8")
        command = [sys.executable, "-m", "synie", "events", "reports/", "-o", "events.html", *sys.argv[1:]]
        subprocess.run(command, cwd=folder, check=True)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 680})
        page.goto(Path(folder, "events.html").as_uri())
        page.locator("tbody tr").nth(1).dispatch_event("click")
        page.evaluate("document.activeElement.blur()")
        page.screenshot(path=PICTURE)
    print(f"{PICTURE}: {PICTURE.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
