"""Which line breaks of plain text are wraps, and which end a heading, an item or a text of its own."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from synie.data.sentence_starts import sentence_starts
from synie.data.tokens import OPENERS, split_words

_MARGIN = re.compile(r"\s*(?:>\s*)*(?:(?://+|/\*+|#+|%+|;+|\*/?(?=\s*$))(?:\s+|$))?")
"""What stands before a line's text: its indent, and the marks that quote it or make it a comment."""
_SIDES_OF_A_BOX = "*#|│║"
ITEM = re.compile(r"(?:(?P<bullet>[*•◦▪‣·])|[-+–]|\(?(?:\d{1,3}(?:\.\d+)*|[a-z])[.)])\s+")

_RULE = re.compile(r"(?:[-=_*~#+─═┌┐└┘╔╗╚╝] ?){3,}")
_STOP = re.compile(r"""[.!?…。！？][ "'”’»)\]_*]*$""")
LEADS_ON = re.compile(
    r"(?:.{20},|[^\W\d]-|n['’]t|(?<![\w'’-])(?:an?|the|and|n?or|but|of|to|in|on|at|by|for|from|with|into|as|"
    r"than|that|which|who|whose|if|his|its|their|our|my|your|is|are|was|were|be|been|has|have|had|will|would|"
    r"shall|could|should|must|did|does|not|never|cannot))$",
    re.IGNORECASE,
)
_ENDS_NO_TEXT = re.compile(r" (?:an?|the|and|or|(?:Mrs?|Ms|Dr)\.?)$")
_STARTS_NO_TEXT = re.compile(r"(?:of|with|by|from|into|than|which|whom|under|through|between|against) ")
_NO_NAME = re.compile(rf"(?!I\b)(?:{OPENERS.replace(' ', '|')})\b")
_CAPITAL_START = re.compile(r"(?:^[\W\d_]*|[a-z]\. +)[^\W\d_a-z]")
_CHARACTERS_SEEN = 40
_USUAL_WIDTHS = range(35, 135)
# Shares of the width that a line would have with the next line's first word.
_SHORT, _LONG, _FULL = 0.5, 0.7, 0.9


class _Break(NamedTuple):
    """What speaks for and against a wrap between two lines."""

    ends_sentence: bool
    starts_item: bool
    filled: float
    must_go_on: bool
    leads_on: bool
    goes_on_in_lower_case: bool
    starts_anew: bool

    @property
    def votes(self) -> int:
        in_favour = 2 * self.must_go_on + self.leads_on + self.goes_on_in_lower_case
        return in_favour - (self.filled < _LONG) - self.starts_anew

    @property
    def may_be_inner(self) -> bool:
        return not self.ends_sentence and (self.votes >= 0 or self.filled >= _SHORT)


def strip_margin(line: str) -> str:
    start, end = find_text(line)
    return line[start:end]


def find_text(line: str) -> tuple[int, int]:
    """Where a line's text lies, within its margin or its box. A rule such as `-----` has none."""
    start, end = len(line) - len(line.lstrip()), len(line.rstrip())
    if end - start > 2 and line[start] == line[end - 1] in _SIDES_OF_A_BOX:
        inside = line[start + 1 : end - 1]
        if inside[0] == inside[-1] == " " and f" {line[start]} " not in inside:
            start, end = start + 1, len(line[: end - 1].rstrip())
    margin = _MARGIN.match(line, start, max(start, end))
    start = margin.end() if margin else start
    return (0, 0) if start >= end or _RULE.fullmatch(line, start, end) else (start, end)


def without_stars(lines: Iterable[str]) -> Iterator[str]:
    """The lines, with spaces for the stars in front of those between `/*` and `*/`, which are no bullets."""
    is_in_comment = False
    for line in lines:
        is_starred = is_in_comment and line.lstrip().startswith("* ")
        is_in_comment = (is_in_comment and line.lstrip()[:1] == "*") or line.lstrip().startswith("/*")
        yield line.replace("*", " ", 1).replace("*/", "  ") if is_starred else line


def ends_sentence(line: str, following: str) -> bool:
    """Whether the line ends in a stop that is no abbreviation's, to judge by the line that follows."""
    before = line[-_CHARACTERS_SEEN:]
    if not _STOP.search(before):
        return False
    if before[-5:-1].isalpha() and before[-7:-1].islower():
        return True
    text = f"{before} {following[:_CHARACTERS_SEEN]}"
    words = split_words(text)
    return any(words[word][0] == len(before) + 1 for word in sentence_starts(text, words))


def find_wraps(lines: Sequence[str], *, is_typeset: bool = False) -> list[bool]:
    """For each of these lines, none blank and all without margins, whether the next line continues it.

    One break says little, since a headline has no stop and a name has a capital. So the breaks that end no
    sentence vote together: wrapped lines are equally long, often end in a word like "the", and mostly go on
    in lower case. Where the text `is_typeset`, as a PDF's is, one long line that runs on is enough.
    """
    if len(lines) == 1:
        return [False]
    width = sorted(map(len, lines))[int(0.9 * len(lines))]
    breaks = _breaks(lines, width)
    # A heading above the text, or a signature below it, has no vote.
    inner = [at for at, gap in enumerate(breaks) if gap.may_be_inner] or [-1]
    voters = [gap for gap in breaks[inner[0] : inner[-1] + 1] if not (gap.ends_sentence or gap.starts_item)]
    is_wrapped = _is_wrapped(voters, lines[inner[-1] + 1], width)
    # Where most lines wrap, a full line that happens to end with its sentence does not end the paragraph.
    fills_lines = is_wrapped and width in _USUAL_WIDTHS and len(voters) > len(breaks) / 2

    def is_wrap(gap: _Break, line: str) -> bool:
        may_wrap = is_wrapped or (is_typeset and gap.votes > 0 and len(line) >= _USUAL_WIDTHS.start)
        is_likely = not gap.ends_sentence and gap.votes >= (0 if may_wrap else 2)
        return not gap.starts_item and (is_likely or (fills_lines and gap.filled >= _FULL))

    return [*map(is_wrap, breaks, lines), False]


def _is_wrapped(voters: Sequence[_Break], last_line: str, width: int) -> bool:
    """The thresholds were set on wrapped news and speeches, against lists of headlines and posts."""
    votes = sum(gap.votes for gap in voters)
    full = sum(gap.filled >= _FULL and not gap.starts_anew for gap in voters)
    has_stop = bool(_STOP.search(last_line[-_CHARACTERS_SEEN:]))
    if width in _USUAL_WIDTHS and full >= 0.9 * len(voters):
        # Full lines that lead up to a full stop are a sentence, even if each starts with a name.
        return votes > 0.1 * len(voters) or (has_stop and "." in last_line[-3:] and len(voters) < 20)
    return votes > (0.2 if has_stop else 0.5) * len(voters)


def _breaks(lines: Sequence[str], width: int) -> list[_Break]:
    is_in_item = bool(ITEM.match(lines[0]))
    # Lower case says nothing about a writer who starts sentences with it.
    has_case = is_in_item or bool(_CAPITAL_START.search(" ".join(lines)))
    breaks = []
    for line, following in pairwise(lines):
        ending, next_word = line[-_CHARACTERS_SEEN:], following.split(maxsplit=1)[0]
        filled = (len(line) + 1 + len(next_word)) / width if width < _USUAL_WIDTHS.stop else 0
        is_closed = ends_sentence(line, following)
        # A wrapped line can open with a dash or a number too.
        item = ITEM.match(following)
        may_be_item = is_in_item or is_closed or filled < _LONG or line[-1] in ":;"
        is_item = bool(item and (item["bullet"] or may_be_item))
        is_in_item |= is_item
        leads_on = bool(LEADS_ON.search(ending) or _STARTS_NO_TEXT.match(following))
        breaks.append(
            _Break(
                ends_sentence=is_closed,
                starts_item=is_item,
                filled=filled,
                must_go_on=has_case and bool(_ENDS_NO_TEXT.search(ending)),
                leads_on=leads_on,
                goes_on_in_lower_case=has_case and next_word.lstrip("\"“‘'(_")[:1].islower(),
                starts_anew=bool(_NO_NAME.match(following)) and not leads_on,
            )
        )
    return breaks
