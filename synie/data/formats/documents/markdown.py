"""The prose of a Markdown file. pulldown-cmark, through pyromark, parses it and says where each part is."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyromark

from synie.data.formats.documents.extraction import iso_date
from synie.data.formats.documents.html import HtmlProse
from synie.data.passage import Passage

_OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_GFM
)
_INLINE = ("Emphasis", "Strong", "Strikethrough", "Link", "Image")
_NO_PROSE = ("CodeBlock", "Image", "Strikethrough")
_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+)[ \t]*\r?\n(?P<lines>(?s:.*?))^(?:\1|\.\.\.)[ \t]*\r?$", re.M)
_SETTING = re.compile(r"""["']?[\w.$/-]+(?: [\w-]+)?["']?[ \t]*(?::(?!\S)|=)""")
_CONTINUATION = re.compile(r"$|[\s#\[\]{}]|- ")
_DATE = re.compile(r"""^date[ \t]*[:=][ \t]*["']?(.*)""", re.M | re.I)
_SENTENCE = re.compile(r"[A-Z].*[.!?]\s*")


def markdown_passages(text: str) -> Iterator[Passage]:
    passage, tags, is_hidden = Passage(), HtmlProse(text), [False]
    for kind, content, start, end in _events(text):
        is_read = not (is_hidden[-1] or tags.is_hiding)
        if kind in ("Start", "End"):
            tag, _ = _named(content)
            if kind == "End":
                is_hidden.pop()
            else:
                is_hidden.append(is_hidden[-1] or tag in _NO_PROSE)
            if tag not in _INLINE:
                yield passage
                passage = Passage()
        elif kind in ("Html", "InlineHtml") and not is_hidden[-1]:
            for piece in tags.pieces(content if kind == "Html" else text[start:end], start):
                if piece is None:
                    yield passage
                    passage = Passage()
                else:
                    passage.add(*piece)
        elif kind == "Text" and is_read:
            passage.add(tags.shown(content), start, end)
        elif kind == "Code" and is_read:
            if (inside := text.find(content, start, end)) >= 0:
                start, end = inside, inside + len(content)
            passage.add(content, start, end, is_one_word=" " not in content)
        elif kind in ("SoftBreak", "HardBreak"):
            passage.add("\n", start, end)


def markdown_date(text: str) -> str | None:
    stated = _DATE.search(text, 0, _front_matter_end(text))
    return iso_date(stated[1] if stated else None)


def _events(text: str) -> Iterator[tuple[str, Any, int, int]]:
    """The parser's events after the front matter, each with its characters. A block of HTML comes whole."""
    skipped = _front_matter_end(text)
    # The parser counts bytes. Each character has one that is not of the form 10xxxxxx.
    characters = np.cumsum(np.frombuffer(text[skipped:].encode() + b" ", np.uint8) >> 6 != 2) + skipped - 1
    markup, markup_start = "", 0
    for event, place in pyromark.events_with_range(text[skipped:], options=_OPTIONS):
        kind, content = _named(event)
        start, end = int(characters[place["start"]]), int(characters[place["end"]])
        if kind == "Html":
            # Its lines come one by one. Spaces stand in for a quotation's marks between them.
            markup_start = markup_start if markup else start
            markup += text[start:end].rjust(end - markup_start - len(markup))
        elif kind == "End" and markup:
            yield "Html", markup, markup_start, end
            markup = ""
        if not markup:
            yield kind, content, start, end


def _front_matter_end(text: str) -> int:
    """Two rules at the top hold front matter if what is between them is settings, and no sentences."""
    if block := _FRONT_MATTER.match(text):
        lines = [line for line in block["lines"].splitlines() if not _CONTINUATION.match(line)]
        if all(map(_SETTING.match, lines)) and not all(map(_SENTENCE.fullmatch, lines)):
            return block.end()
    return 0


def _named(part: Any) -> tuple[str, Any]:
    """An event or a tag is a name, or a dict from its name to its content."""
    return (part, None) if isinstance(part, str) else next(iter(part.items()))
