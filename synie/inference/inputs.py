"""Records from the values that a Python program has."""

import math
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from synie.data import formats
from synie.data.files import STANDARD_STREAM
from synie.data.formats.documents import is_document
from synie.data.limits import JSON_DEPTH, check_unbroken_text
from synie.data.records import from_record
from synie.data.recovery import skippable
from synie.data.sentence import Sentence
from synie.errors import DataError

_FILE_NAME = re.compile(
    r"[^\s:]+\.(?:txt|md|[ct]sv|jsonl?|conllu?|parquet|xlsx?|ods|gz|pdf|docx|eml|srt|vtt)|[^\s:]+/",
    re.IGNORECASE,
)
_ENDS_A_SENTENCE = re.compile(r"""\w\w[.!?…。！？]+["'”’)]*\s*$""")
_PART_OF_A_PATH = re.compile(r"\w[/\\]|[./\\]\w")
_ONE_WORD = re.compile(r"[\w.-]+", re.ASCII)
_WORDS_OF_A_NAME = 4


def read_texts(path: str | Path, format: str | None, hints: formats.Hints) -> Iterator[Sentence]:
    """The records of a file, a folder or standard input. What is in no known format may be prose."""
    may_be_text = path == STANDARD_STREAM or is_document(path) or Path(path).is_dir()
    fallback = ("document" if hints.whole_documents else "prose") if may_be_text else None
    is_plain = is_document(path) and not (hints.columns or hints.text_column or Path(path).is_dir())
    format = format or ("document" if hints.whole_documents and is_plain else None)
    return _checked(formats.read(path, format, fallback=fallback, hints=replace(hints, as_gold=False)))


def _checked(records: Iterable[Sentence]) -> Iterator[Sentence]:
    """This refusal need not wait for the model to load."""
    for record in records:
        with skippable():
            if record.is_raw_text:
                check_unbroken_text(record.text or "", record.place)
            yield record


def is_path(item: Any) -> bool:
    """A string is one if it names something on the disk, or is plainly a mistyped name."""
    if not isinstance(item, str):
        return isinstance(item, os.PathLike)
    folder = item.rpartition("/")[0] if len(item.split()) == 1 else ""
    if _exists(item) or _exists(folder) or _FILE_NAME.fullmatch(item):
        return True
    # A lone word, or nearly the name of something, could be either.
    parent, _, name = item.rpartition("/")
    beside = Path(parent).expanduser().glob("*") if not parent or _exists(parent) else ()
    near = get_close_matches(name, [path.name for path in beside], 1, 0.75) if len(name) < 256 else []
    if (near or _ONE_WORD.fullmatch(item)) and not _ENDS_A_SENTENCE.search(item):
        guess = f"did you mean {str(Path(parent, near[0]))!r}?" if near else "check the path."
        raise DataError(f"{item}: no such file or folder; {guess} To label it as a text, put it in a list")
    return False


def _exists(name: str) -> bool:
    # Unlike `Path`, these take any text.
    return os.path.exists(os.path.expanduser(name))  # noqa: PTH110, PTH111


def refuse_file_names(texts: Sequence[Any]) -> None:
    """Where a string is a text, it never opens a file: it may come from a stranger."""
    if texts and all(
        isinstance(text, str) and _PART_OF_A_PATH.search(text) and _exists(text) for text in texts
    ):
        raise DataError(
            f"{texts[0]!r} may be a text or a file's name; pass pathlib.Path(name) to read the file, or "
            '{"text": text} to label the text'
        )


def are_words(items: Any) -> bool:
    """Whether they are the words of one sentence, and not several texts. A word may be a name with spaces."""
    if not (isinstance(items, list | tuple) and items and all(isinstance(item, str) for item in items)):
        return False
    refuse_file_names(items)
    lengths = [len(item.split()) for item in items]
    phrases = [item for item, length in zip(items, lengths, strict=True) if length > 1]
    sentences = sum(bool(_ENDS_A_SENTENCE.search(phrase)) for phrase in phrases)
    bare = [item for item in items if len(item.split()) == 1 and not _ENDS_A_SENTENCE.search(item)]
    if not bare or max(lengths) > _WORDS_OF_A_NAME or sentences > len(items) / 2:
        return False
    are_all_openings = len(items) > 1 and all(item.istitle() for item in items)
    if sentences or len(phrases) >= len(bare) or are_all_openings:
        raise DataError(
            f"cannot tell whether {(phrases or items)[0]!r} and {bare[-1]!r} are texts or words of one "
            'sentence; call model.pipe(texts) for texts, or pass {"words": words}'
        )
    return True


def is_missing(item: Any) -> bool:
    return item is None or (isinstance(item, float) and math.isnan(item)) or type(item).__name__ == "NAType"


def as_record(item: Any, place: str = "record") -> Sentence:
    """From a text, a list of words, or a record. NumPy's numbers and arrays count as Python's."""
    if isinstance(item, Sentence):
        return item
    item = _plain(item, JSON_DEPTH.value)
    if isinstance(item, str):
        item = {"text": item}
    elif isinstance(item, list | tuple) and all(isinstance(word, str) for word in item):
        item = {"words": item}
    elif is_missing(item) or isinstance(item, float):
        raise DataError(f'{place}: expected a text, but found {item}; drop such values, or fill them with ""')
    return from_record(item, place)


def _read_gold(path: Path) -> Iterator[Sentence]:
    return formats.read(path, hints=formats.Hints(as_gold=True))


def as_records(items: Any, read: Callable[[Path], Iterator[Sentence]] = _read_gold) -> Iterator[Sentence]:
    """From texts, records and `Path`s, or from the name of one file or folder."""
    if is_path(items):
        items = [Path(items)]
    elif isinstance(items, list | tuple):
        refuse_file_names(items)
    if isinstance(items, str | Mapping) or not isinstance(items, Iterable) or hasattr(items, "columns"):
        raise DataError(
            f"expected several texts or records, but found one {type(items).__name__}; put it in a list, or "
            'of a DataFrame give one column, as in frame["text"]'
        )
    return chain.from_iterable(
        read(Path(item).expanduser())
        if isinstance(item, os.PathLike)
        else [as_record(item, f"record {number}")]
        for number, item in enumerate(items, 1)
    )


def records_or_errors(items: Iterable[Any], place: str) -> Iterator[Sentence | DataError]:
    for number, item in enumerate(items, 1):
        try:
            yield as_record(item, f"{place} {number}")
        except DataError as error:
            yield error


def _plain(value: Any, depth: int) -> Any:
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if depth and isinstance(value, Mapping):
        return {key: _plain(part, depth - 1) for key, part in value.items()}
    if depth and isinstance(value, list):
        return [part if type(part) in (str, int) else _plain(part, depth - 1) for part in value]
    return value
