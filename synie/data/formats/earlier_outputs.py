"""Telling what synie wrote into a folder from what it is to label there."""

from collections.abc import Mapping
from pathlib import Path

from synie.data.formats.base import Format
from synie.data.formats.detection import FORMATS, trial_records
from synie.data.formats.documents import is_document
from synie.data.formats.hints import Hints
from synie.data.offsets import OFFSETS
from synie.data.sentence import Sentence

_TABLES = (
    ("sentence", {"start_char", "end_char"}),
    ("sentence", {"subject_start_char", "object_start_char"}),
    ("text", {"pair", "label", "score"}),
)
"""For each kind of table that synie writes, the column with its text, and some that give it away."""

_RAW, _ANNOTATED, _PREDICTED = range(3)


def find_earlier_outputs(files: Mapping[Path, Format | None], hints: Hints) -> list[Path]:
    """synie's tables, its predictions beside documents, and annotated copies of another file's text.

    A folder of nothing but predictions has none, since it is the input of the next model.
    """
    documents = [path for path, format in files.items() if format is None and is_document(path)]
    outputs = [path for path in files if path not in documents and _is_table_of_results(path, hints)]
    others = {path: format for path, format in files.items() if format and path not in outputs}
    firsts = {
        path: first for path in others if (first := next(trial_records(path, others[path], hints), None))
    }
    stages = dict.fromkeys(documents, _RAW) | {path: _stage(first) for path, first in firsts.items()}
    outputs += [path for path in firsts if documents and stages[path] == _PREDICTED]
    openings = {
        path: opening
        for path, first in firsts.items()
        if stages[path] > min(stages.values()) and path not in outputs and (opening := _letters(first))
    }
    for path, stage in stages.items():
        copies = {copy: opening for copy, opening in openings.items() if stages[copy] > stage}
        for record in trial_records(path, files[path] or FORMATS["document"], hints) if copies else ():
            text = _letters(record)
            for copy in [copy for copy, opening in copies.items() if text.startswith(opening)]:
                del copies[copy], openings[copy]
                outputs.append(copy)
            if not copies:
                break
    return sorted(outputs) if stages.keys() - outputs else []


def _is_table_of_results(path: Path, hints: Hints) -> bool:
    for text_column, telling in _TABLES:
        as_table = Hints(text_column=text_column, encoding=hints.encoding, keeps_columns=True)
        first = next(trial_records(path, None, as_table), None)
        if first and telling <= {*first.extra.get("columns", ())}:
            return True
    return False


def _stage(record: Sentence) -> int:
    parts = [record, *(record.frames or ()), *(record.entities or ()), *(record.relations or ())]
    if OFFSETS in record.extra or (record.words and any("score" in part.extra for part in parts)):
        return _PREDICTED
    return _ANNOTATED if record.words else _RAW


def _letters(record: Sentence) -> str:
    return "".join("".join(record.words or [record.text or ""]).split())
