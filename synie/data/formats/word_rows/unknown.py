"""Telling a file of columns in no known layout from prose."""

import re
from collections import Counter

from synie.data.formats.base import Source

# Prose has a space after its commas.
_SEPARATORS = (re.compile(r"\t"), re.compile(r"[,;|](?=[^\s\d])|(?<=\D)[,;|](?=\d)"))
_FEW_LINES = 3


def looks_like_columns(source: Source) -> bool:
    lines = [line.strip() for line in source.sample() if not line.startswith("#")]
    if len(lines) < 2:
        return False
    for least, separator in zip((2, _FEW_LINES), _SEPARATORS, strict=True):
        rows = _usual_rows([separator.split(line) for line in lines])
        if len(rows) >= least and len(rows[0]) > 1:
            return True
    rows = _usual_rows([line.split() for line in lines])
    if len(rows) < _FEW_LINES:
        return False
    has_stop_as_word = any(row[0] in (".", "。") for row in rows)
    columns = list(zip(*rows, strict=True))
    codes = [column for column in columns[1:] if all(map(_is_code, column))]
    # "Ada sold 3 engines" has a number among its words, where a row has one word among its numbers and tags.
    is_prose = len(columns) - len(codes) >= max(3, len(codes)) and (
        all(cell[-1] in ".!?" for cell in columns[-1]) or not any(map(_holds_tags, codes))
    )
    return has_stop_as_word or (bool(codes) and not is_prose)


def _holds_tags(codes: tuple[str, ...]) -> bool:
    return any(code.isupper() and code not in ("I", "A") for code in codes)


def _usual_rows(rows: list[list[str]]) -> list[list[str]]:
    """Those of the commonest width, if nearly all have it."""
    [(width, count)] = Counter(map(len, rows)).most_common(1)
    return [row for row in rows if len(row) == width] if count >= 0.8 * len(rows) else []


def _is_code(cell: str) -> bool:
    return cell.isascii() and cell == cell.upper() and not (len(cell) > 1 and cell[-1] in ".!?")
