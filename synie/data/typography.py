"""What printing and the web leave in prose: tags, entities, footnote marks, ligatures and broken words."""

import html
import re
import unicodedata
from collections.abc import Iterator
from html.entities import html5

from synie.data.lemmas import lemmas_by_class
from synie.data.line_breaks import LEADS_ON
from synie.data.passage import Passage

PARAGRAPH_END = "\u2029"

# Each fault has one of these, and looking for them takes a small part of the time that the rules do.
_SUSPECT = re.compile(r"[<&\x1b_*`\[\n´\xad¹²³ʼ\u200b\u2010\u2011‘′\u2060-\u2079ﬀ-ﬆ\ufeff]|- |\.\d")

_ATTRIBUTES = r"""(?:\s+[\w:-]+=(?:"[^"<>]*"|'[^'<>]*'|[^\s<>"']+))*\s*/?"""
_INLINE = "a|abbr|b|big|cite|code|em|font|i|img|mark|small|span|strong|sub|sup|u|wbr"
_BLOCK = "article|blockquote|body|center|div|h[1-6r]|html|li|[ou]l|p|section|table|tbody|t[dhr]"
_NOTE = r"\[(?:\d{1,3}(?:[,–-]\ ?\d{1,3})*|note\ \d+|[a-z]+\ needed|edit)\]"
# Elsewhere than after a stop, these could be an index, as in `list[i]`, or a number of the text.
_LAST_NOTE = rf"(?:{_NOTE}|\[(?:[a-z]|nb\ \d+)\](?!\w))(?::\s?\d+(?:[–-]\d+)?(?=\s*(?:\[|[\"“]?[A-Z]|$)))?"
_RAISED = r"(?:[¹²³⁰⁴-⁹]+(?:[,⁻–][¹²³⁰⁴-⁹]+)*|<sup>\d+(?:[,–-]\d+)*</sup>)"
_SUPERSCRIPTS = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
_BROKEN_WORD = r"(?<![^\W_])(?P<left>[^\W_]+)(?P<hyphen>[-\u2010](?:[ \t]*\n\s*|\ ))(?=(?P<right>[^\W_]+-?))"
_FAULT = re.compile(
    rf"""
      (?P<line_break>(?:(?i:</?br{_ATTRIBUTES}>)\s*)+)
    | &(?:amp;)*(?P<entity>\#\d{{1,7}}|\#[xX][\da-fA-F]{{1,6}}|\w{{2,31}});
    | (?P<stop>[.!?]["”’)]?)(?:
          (?:{_LAST_NOTE})+ | (?:\ ?{_NOTE})+(?=\s+["“]?[A-Z]|\s*$) | {_RAISED}
        | (?:(?<=[a-z)]{{4}}\.)|(?<=\.[”)]))\d{{1,3}}(?:[,–-]\d{{1,3}})*(?=\s+["“]?[A-Z]|\s*$)
      )
    | (?P<unseen>
          (?:(?<=\w{{3}})|(?<=[,;:"”)]))(?:{_NOTE})+ | (?:(?<=[^\W\d]{{4}})|(?<=[,;:”])){_RAISED}
        | \x1b\[[\d;]*[A-Za-z] | \xad(?:[ \t]*\n\s*)? | [\u200b\u2060\ufeff]
      )
    | (?i:<sup{_ATTRIBUTES}>(?P<raised>[^<>&]{{1,20}})</sup>)
    | (?i:</?(?:(?P<inline>{_INLINE})|(?P<block>{_BLOCK})){_ATTRIBUTES}>)
    | (?P<apostrophe>(?<=[^\W_])(?:[`´‘′](?=(?i:[tsmd]|re|ve|ll)\b)|(?<=\b[ODLdl])[`´]|ʼ))
    | (?P<letters>[ﬀ-ﬆ\u2010\u2011])
    """,
    re.VERBOSE,
)
_EMPHASIS = re.compile(r"(?<![\w*/=@\\])(_|\*\*\*?)(?=[^\s_*.,)])[^_*]{1,400}(?<=[^\s(])(\1)(?![\w*])")
_HYPHENATION = re.compile(_BROKEN_WORD, re.VERBOSE)
_CLOSING_TAG = re.compile(r"</(\w+)")
_PLAIN_CHARACTERS = str.maketrans({"\u2010": "-", "\u2011": "-"} | dict.fromkeys("\xad\u200b\u2060\ufeff"))

Edit = tuple[int, int, str]
"""Half-open characters of a text, and what is read in their place."""


def clean(text: str) -> Passage | None:
    """The text as a reader takes it, or None if that is as it stands. Its line breaks must be wraps."""
    if not _SUSPECT.search(text):
        return None
    passage, position = Passage(), 0
    for start, end, reading in sorted([*_faults(text), *_emphases(text), *_hyphens(text)]):
        if start >= position:
            passage.add(text[position:start], position, start)
            passage.add(reading, start, end)
            position = end
    passage.add(text[position:], position, len(text))
    return passage if position else None


def join_lines(lines: list[str]) -> str:
    """Wrapped lines as one, with each word that a line's end broke put together."""
    text = "\n".join(lines)
    return _HYPHENATION.sub(lambda found: found["left"] + _mend(found), text).replace("\n", " ")


def raised(text: str) -> str:
    """A superscript as plain text that stays apart from the number or word before it. `th` joins it."""
    is_spelled = text[:1].isalpha() and text.strip().lower() not in ("st", "nd", "rd", "th")
    return f"^{text}" if is_spelled else text.translate(_SUPERSCRIPTS)


def _faults(text: str) -> Iterator[Edit]:
    closed = {name.lower() for name in _CLOSING_TAG.findall(text)}
    for found in _FAULT.finditer(text):
        start, end = found.span()
        if found["line_break"]:
            goes_on = text[end : end + 1].islower() or LEADS_ON.search(
                text[max(start - 40, 0) : start].rstrip()
            )
            yield start, end, " " if goes_on and found[0].count("<") == 1 else PARAGRAPH_END
        elif found["raised"]:
            yield start, end, raised(found["raised"])
        elif name := found["inline"] or found["block"]:
            # "The <b> tag" only speaks of one.
            if (
                name.lower() in closed
                or not text[start - 1 : start] == text[end : end + 1] == " "
                or "=" in found[0]
            ):
                yield start, end, PARAGRAPH_END if found["block"] else ""
        elif name := found["entity"]:
            if name[0] == "#" or f"{name};" in html5:
                yield start, end, html.unescape(f"&{name};").translate(_PLAIN_CHARACTERS)
        elif found["stop"]:
            # The last mark of the sentence takes in the footnote's, so that the sentence's characters do.
            yield found.end("stop") - 1, end, found["stop"][-1]
        elif found["letters"]:
            yield start, end, unicodedata.normalize("NFKC", found[0]).translate(_PLAIN_CHARACTERS)
        else:
            yield start, end, "'" if found["apostrophe"] else ""


def _emphases(text: str) -> Iterator[Edit]:
    return ((*found.span(mark), "") for found in _EMPHASIS.finditer(text) for mark in (1, 2))


def _hyphens(text: str) -> Iterator[Edit]:
    for found in _HYPHENATION.finditer(text):
        if (reading := _mend(found)) != found["hyphen"]:
            start, end = found.span("hyphen")
            yield (start + 1, end, "") if reading == "-" else (start, end, reading)


def _mend(found: re.Match[str]) -> str:
    """Nothing for `ap-proved`, a hyphen for `well-known`, and no change for `pre- and post-war`."""
    left, right = (
        unicodedata.normalize("NFKC", part) for part in (found["left"], found["right"].rstrip("-"))
    )
    is_same_case = right.islower() or (left + right).isupper()
    are_words = min(len(left), len(right)) > 2 and _is_word(left) and _is_word(right)
    is_one_word = is_same_case and (left + right).isalpha() and _is_word(left + right)
    if "\n" not in found["hyphen"]:
        # Text that was copied from a page has a space where the line ended. So has a writer's dash.
        return "" if is_one_word and not are_words and min(len(left), len(right)) > 1 else found["hyphen"]
    if right in ("and", "or", "to") and not is_one_word:
        return found["hyphen"]
    is_in_compound = found["right"][-1] == "-" or found.string[found.start() - 1 : found.start()] == "-"
    is_compound = are_words or left.lower() in ("non", "self") or (is_in_compound and _is_word(right))
    is_syllable = is_same_case and (left + right).isalpha() and len(left) > 1 and not is_compound
    return "" if (is_one_word and len(left) > 1) or (is_syllable and left not in ("of", "to")) else "-"


def _is_word(letters: str) -> bool:
    return bool(lemmas_by_class(letters.lower()))
