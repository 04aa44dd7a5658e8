"""Telling what synie wrote into a folder from what it is to label there."""

from bisect import bisect_left
from collections.abc import Mapping
from contextlib import suppress
from itertools import islice
from pathlib import Path

from synie.data.formats.base import Format, Source
from synie.data.formats.detection import FORMATS, trial_records
from synie.data.formats.documents import is_document
from synie.data.formats.hints import Hints
from synie.data.offsets import OFFSETS
from synie.data.paths import ending
from synie.data.sentence import Sentence
from synie.errors import DataError

_TABLE_ENDINGS = (".csv", ".tsv", ".xlsx", ".parquet")
_JSON_ENDINGS = (".jsonl", ".ndjson", ".json")
_OWN_PAGE = '<metaname="generator"content="synie">'  # An opening has no spaces.
_TELLING_COLUMNS = {
    "sentence": ({"start_char", "end_char"}, {"subject_start_char", "object_start_char"}),
    "text": ({"pair", "label", "score"},),
}
"""What gives away each of synie's tables, by the column that holds its text."""

_RAW, _ANNOTATED, _PREDICTED = range(3)


def find_earlier_outputs(files: Mapping[Path, Format | None], hints: Hints) -> set[Path]:
    """synie's tables, its predictions beside documents, and files that open as a less annotated one does.

    A folder of nothing but predictions has none, since it is the input of the next model.
    """
    outputs = {path for path in files if is_table_of_results(path)}
    documents = [path for path, format in files.items() if format is None and is_document(path)]
    openings: list[dict[Path, str]] = [{}, {}, {}]
    for path, format in files.items():
        is_candidate = format not in (None, FORMATS["brat"]) and path not in outputs
        # An output's text is not in the column that the hints name.
        if is_candidate and (first := _first(path, format, hints) or _first(path, None, Hints())):
            openings[_stage(first)][path] = _letters(first)
    if documents:
        outputs |= {*openings[_PREDICTED]}
    if openings[_ANNOTATED]:
        openings[_RAW] |= {path: _letters(_first(path, FORMATS["document"], hints)) for path in documents}
    for stage in (_ANNOTATED, _PREDICTED):
        sources = sorted(text for earlier in openings[:stage] for text in earlier.values())
        for path, text in openings[stage].items():
            nearest = bisect_left(sources, text)
            if text and nearest < len(sources) and sources[nearest].startswith(text):
                outputs.add(path)
    return outputs if documents or any(openings) else set()


def is_written_by_a_model(path: Path) -> bool:
    """Whether it is one of synie's tables, or has scores early on. What people annotate has none."""
    if ending(path) in (*_TABLE_ENDINGS, ".html", ".htm"):
        return is_table_of_results(path)
    return any(map(_has_scores, islice(trial_records(path, None, Hints()), 100)))


def _has_scores(record: Sentence) -> bool:
    parts = [record, *(record.frames or ()), *(record.entities or ()), *(record.relations or ())]
    return any("score" in part.extra for part in parts)


def _first(path: Path, format: Format | None, hints: Hints) -> Sentence | None:
    return next(trial_records(path, format, hints), None)


def is_table_of_results(path: Path) -> bool:
    if ending(path) in (".html", ".htm"):
        with suppress(DataError):
            return _OWN_PAGE in Source.open(path).opening(200)
    if ending(path) in _JSON_ENDINGS:
        first = _first(path, None, Hints())
        return bool(first and first.extra.keys() >= {"phrases", "score"})
    if ending(path) not in _TABLE_ENDINGS:
        return False
    for text_column, tellings in _TELLING_COLUMNS.items():
        first = _first(path, None, Hints(text_column=text_column, keeps_columns=True))
        if first and any(telling <= {*first.extra.get("columns", ())} for telling in tellings):
            return True
    return False


def _stage(record: Sentence) -> int:
    if not record.words:
        return _RAW
    return _PREDICTED if OFFSETS in record.extra or _has_scores(record) else _ANNOTATED


def _letters(record: Sentence | None) -> str:
    return "".join("".join(record.words or [record.text or ""]).split()) if record else ""
