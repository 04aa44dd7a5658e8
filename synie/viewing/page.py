"""The two pages, each as one file that uses no network."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from html import escape
from importlib.resources import files

from synie.viewing.drawing import Drawing


def review_page(title: str, drawings: Iterable[Drawing]) -> str:
    # With no "<" in it, no text can end the element that holds it.
    data = json.dumps([asdict(drawing) for drawing in drawings], separators=(",", ":")).replace(
        "<", "\\u003c"
    )
    return _page(title, "review", f'<script type="application/json" id="data">{data}</script>')


def demo_page() -> str:
    return _page("synie", "demo", "")


def _page(title: str, name: str, data: str) -> str:
    static = files("synie.viewing") / "static"
    style, body, drawing, script = (
        (static / file).read_text("utf-8") for file in ("page.css", f"{name}.html", "draw.js", f"{name}.js")
    )
    return (
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        '<link rel="icon" href="data:,">\n'
        f"<title>{escape(title)}</title>\n<style>{style}</style>\n<h1>{escape(title)}</h1>\n"
        f"{body}{data}\n<script>{drawing}{script}</script>\n</html>\n"
    )
