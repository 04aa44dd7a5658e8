"""The prose of HTML, as a browser shows it."""

import html
import re
from collections.abc import Iterable, Iterator
from html.parser import HTMLParser
from itertools import pairwise

from synie.data.typography import raised

_BLOCK = re.compile(
    "address|article|aside|blockquote|body|caption|center|d[dlt]|details|div|fieldset|figcaption|figure|"
    "footer|form|h[1-6r]|header|legend|li|main|nav|[ou]l|option|p|pre|section|summary|table|t[dhr]|title"
)
_NO_PROSE = ("del", "s", "strike", "pre", "script", "style", "svg", "template")
_UNREAD_STYLE = re.compile(r"line-through|display:\s*none")
_SPACE = re.compile(r"\s+")
_END_TAG = re.compile(r"</(\w+)")
_ENTITY_OR_TEXT = re.compile(r"&#?\w+;|[^&]+|&")


class HtmlProse:
    """Follows the tags of a text, which may come in stretches with Markdown between them."""

    def __init__(self, text: str) -> None:
        self._last_ends = {tag[1].lower(): tag.start() for tag in _END_TAG.finditer(text)}
        self._hiding: list[str] = []
        self._is_raised = False

    @property
    def is_hiding(self) -> bool:
        return bool(self._hiding)

    def shown(self, text: str) -> str:
        return raised(text) if self._is_raised else text

    def pieces(self, markup: str, start: int) -> Iterator[tuple[str, int, int] | None]:
        """Each piece of prose with its place, and None where a passage ends. `markup` stands at `start`."""
        marks = _Marks(markup).marks
        for (first, tag, attributes), (end, _, _) in pairwise(marks):
            if tag is None and not self._hiding:
                for piece in _ENTITY_OR_TEXT.finditer(markup, first, end):
                    yield self.shown(html.unescape(piece[0])), start + piece.start(), start + piece.end()
            elif tag:
                self._follow(tag, attributes, start + first)
                if tag == "br":
                    yield " ", start + first, start + end
                elif _BLOCK.fullmatch(tag.removeprefix("/")):
                    yield None

    def _follow(self, tag: str, attributes: dict[str, str | None], position: int) -> None:
        if tag in ("sup", "/sup"):
            self._is_raised = tag == "sup" and self._last_ends.get(tag, 0) > position
        if self._hiding and tag == f"/{self._hiding[-1]}":
            self._hiding.pop()
        is_unread = tag in _NO_PROSE or _UNREAD_STYLE.search(attributes.get("style") or "")
        # A tag that is never closed, as in "the <s> token", must not hide the rest of the text.
        if (tag == self._hiding[-1] if self._hiding else is_unread) and self._last_ends.get(
            tag, 0
        ) > position:
            self._hiding.append(tag)


def visible_text(markup: str) -> str:
    """All of its prose, with a blank line between blocks."""
    parts = [
        "\n\n"
        if piece is None
        else "\n"
        if markup[piece[1]] == "<" and piece[0] == " "
        else _SPACE.sub(" ", piece[0])
        for piece in HtmlProse(markup).pieces(markup, 0)
    ]
    return re.sub(r"\n{3,}", "\n\n", "\n".join(map(str.strip, "".join(parts).split("\n")))).strip()


class _Marks(HTMLParser):
    """Where each tag starts, with its name and attributes. Text has the name None, and a comment has ""."""

    def __init__(self, markup: str) -> None:
        super().__init__()
        self._line_starts = [0, *(end.end() for end in re.finditer("\n", markup))]
        self.marks: list[tuple[int, str | None, dict[str, str | None]]] = []
        # The parser raises on some sections that open like this.
        self.feed(markup.replace("<![", "<!-"))
        self._mark("" if self.rawdata.startswith("<!--") or self.cdata_elem else None)
        self.marks.append((len(markup), "", {}))

    def _mark(self, tag: str | None, attributes: Iterable[tuple[str, str | None]] = ()) -> None:
        line, column = self.getpos()
        self.marks.append((self._line_starts[line - 1] + column, tag, dict(attributes)))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._mark(tag, attrs)

    def handle_endtag(self, tag: str) -> None:
        self._mark(f"/{tag}")

    def handle_data(self, data: str) -> None:
        self._mark(None)

    def handle_comment(self, data: str) -> None:
        self._mark("")

    handle_decl = handle_pi = handle_comment  # type: ignore[assignment]
