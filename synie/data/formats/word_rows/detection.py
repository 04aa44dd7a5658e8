"""Which layout a file has: the one that the user or the file states, or the one that fits its opening."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from synie.data.formats.base import Format, Source
from synie.data.formats.columns import BLANK, split_tabs
from synie.data.formats.comments import is_record_comment, stated_columns, stated_sentences
from synie.data.formats.tags import is_tag
from synie.data.formats.word_rows.contents import has_entities, holds_typed_tags
from synie.data.formats.word_rows.layout import (
    CONLL2008,
    CONLL2008_UNSPLIT,
    CONLL2009,
    CONLLU,
    CONLLU_WITH_TAGS,
    UNREAD,
    UP_ENGLISH,
    UP_OTHER,
    Layout,
)
from synie.data.formats.word_rows.meanings import guess_layouts, named_meanings
from synie.data.formats.word_rows.reader import RowReader
from synie.data.formats.word_rows.roles import NOT_ANNOTATED
from synie.data.formats.word_rows.sample import Sample, opening_lines, samples
from synie.data.recovery import on_error
from synie.data.sentence import Sentence
from synie.errors import DataError

HINTS = ("columns", "labels")

_TREE_LAYOUTS = (CONLLU, CONLLU_WITH_TAGS, UP_ENGLISH, UP_OTHER, CONLL2008, CONLL2009)
# These checks choose between layouts that all fit the same sentence.
_CELLS: dict[str, Callable[[str], bool]] = {
    "predicate": lambda cell: cell in ("Y", BLANK),
    "deps": lambda cell: cell != "Y",
    "deprel": lambda cell: not cell.isdecimal(),
    "tag": is_tag,
}
_NUMBER = re.compile(r"\d+([-.]\d+)?")
_ANNOTATION_IN_MISC = re.compile(r"[\t|](?:Roleset=\w|\w+=B-\w)")


def tree_format(name: str, summary: str, layouts: Sequence[Layout]) -> Format:
    """A format of CoNLL-U's kin, which is no more than its layouts."""
    read = partial(read_word_rows, layouts=layouts)
    return Format(name, summary, read, detect=lambda source: tree_layout(source) in layouts, hints=HINTS)


def read_word_rows(source: Source, layouts: Sequence[Layout] = ()) -> Iterator[Sentence]:
    """Read the file in the best of a format's `layouts`, or else in the one that its cells suggest."""
    lines = opening_lines(source)
    fitting = _stated_layouts(source, lines) or (
        _best_layouts(lines, layouts) if layouts else guess_layouts(lines, source.hints)
    )
    # Reading a file that fits no layout as the simplest one shows what is wrong with it.
    layout = _require_one(fitting, source) if fitting else Layout.of("word,tag")
    if layout == CONLL2008 and source.hints.columns is None and _lacks_words(lines, layout):
        layout = CONLL2008_UNSPLIT
    if layout != CONLLU:
        source.report.chose(
            f"as {layout}" + (f", below {len(layout.header)} line(s) of header" if layout.header else "")
        )
    if source.hints.columns is None:
        for problem in _unread_annotation(lines, layout):
            source.report.warn(source.name, problem)
    yield from RowReader(source, layout).read()


def _lacks_words(lines: list[str], layout: Layout) -> bool:
    rows = (layout.cells(line) for line in lines if line.strip() and not layout.is_comment(line))
    return {"".join(row[layout.positions["word"] :][:1]) for row in rows} == {BLANK}


def _unread_annotation(lines: list[str], layout: Layout) -> Iterator[str]:
    """A warning for each column that the layout passes over though it seems to hold annotation."""
    if layout == CONLLU and any(map(_ANNOTATION_IN_MISC.search, lines)):
        yield "the MISC column seems to hold roles or entities, which are only carried along"
    unread = [index for index, meaning in enumerate(layout.meanings) if meaning == UNREAD]
    if names := _stated_names(lines):
        yield from (f"the column {names[index]} is only carried along" for index in unread)
    elif unread and (sample := _sample_for(layout, lines)):
        for index in unread:
            if holds_typed_tags(sample.columns[index]) and has_entities(sample.columns[index]):
                yield f"column {index + 1} holds tags too, which are not read; --columns can choose them"


def tree_layout(source: Source) -> Layout | None:
    """The file's layout, if it is CoNLL-U's or one of its kin. For detection."""
    row = first_row(source)
    lines = opening_lines(source) if row else []
    if not row or _stated_names(lines):
        return None
    layout = _require_one(_best_layouts(lines, _TREE_LAYOUTS), source)
    if _read_fitting(lines, layout):
        return layout
    # A damaged file goes to the reader that can best say what is wrong.
    return None if not _is_head(row[6]) else CONLLU if len(row) == CONLLU.least_width else UP_ENGLISH


def first_row(source: Source) -> list[str]:
    """The cells of the first line that is not a comment, if it has a number and a place for a head."""
    lines = (line for _, line in source.preview().lines() if line.strip() and not CONLLU.is_comment(line))
    row = split_tabs(next(lines, ""))
    is_alike = len(row) >= CONLLU.least_width and _NUMBER.fullmatch(row[0]) and any(map(_is_head, row[6:9:2]))
    return row if is_alike else []


def _require_one(fitting: list[Layout], source: Source) -> Layout:
    if len(fitting) > 1:
        choices = " and ".join(map(str, fitting))
        raise DataError(f"{_first_place(source)}: this file fits {choices}; pass the one that is right")
    return fitting[0]


def _stated_layouts(source: Source, lines: list[str]) -> list[Layout]:
    if source.hints.columns is not None:
        layout = Layout.of(source.hints.columns)
        sample = _sample_for(layout, lines)
        return [
            layout if sample is None else replace(layout, separator=sample.separator, header=sample.header)
        ]
    names = _stated_names(lines)
    if names is None:
        return []
    if named_meanings(names) == list(CONLLU.meanings):
        return [CONLLU]
    if "word" not in named_meanings(names):
        raise DataError(f"{_first_place(source)}: no column is named FORM; add the words, or pass --columns")
    return guess_layouts(lines, source.hints, names)


def _stated_names(lines: list[str]) -> list[str] | None:
    return stated_columns(lines[0]) if lines else None


def _sample_for(layout: Layout, lines: list[str]) -> Sample | None:
    """The lines, divided so that they have the layout's columns."""
    for sample in samples(lines):
        width = len(sample.columns)
        if width >= layout.least_width if layout.is_open else width == len(layout.meanings):
            return sample
    return None


def _best_layouts(lines: list[str], layouts: Sequence[Layout]) -> list[Layout]:
    """Those that read the most sentences and find the most in them."""
    rows = [split_tabs(line) for line in lines if line.strip() and not CONLLU.is_comment(line)]
    is_plain = NOT_ANNOTATED not in lines and all(len(row) == CONLLU.least_width for row in rows)
    if len(layouts) == 1 or (is_plain and CONLLU in layouts):
        return [layouts[0]]
    if NOT_ANNOTATED in lines and UP_ENGLISH in layouts:
        return [UP_ENGLISH]
    scores = {layout: _score(_read_fitting(lines, layout)) for layout in layouts}
    top = max(scores.values())
    best = [layout for layout in layouts if scores[layout] == top]
    # Without a frame, they differ only in columns that are blank.
    return best if top[-1] else best[:1]


def _score(sentences: list[Sentence]) -> tuple[int, int, int]:
    """How many there are, how many have a tree, and how many a frame."""
    trees = sum(sentence.heads is not None for sentence in sentences)
    return len(sentences), trees, sum(bool(sentence.frames) for sentence in sentences)


def _read_fitting(lines: list[str], layout: Layout) -> list[Sentence]:
    """The sentences that can be read in this layout. The lines may end within a record of several."""
    lines = [line for line in lines if stated_sentences([line]) == 1 and not is_record_comment(line)]
    reader = RowReader(Source("", ["\n".join(lines)]), layout)
    sentences = []
    with on_error(None):
        for block in reader.blocks():
            try:
                sentence, table = reader.decode(block)
            except DataError:
                continue
            columns = zip(layout.meanings, table.columns, strict=False)
            if all(all(map(_CELLS[meaning], cells)) for meaning, cells in columns if meaning in _CELLS):
                sentences.append(sentence)
    return sentences


def _is_head(cell: str) -> bool:
    return cell == BLANK or cell.isdecimal()


def _first_place(source: Source) -> str:
    return f"{source.name}:{next((number for number, line in source.preview().lines() if line.strip()), 1)}"
