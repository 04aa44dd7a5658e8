"""The sentences of a file whose layout is known."""

from collections.abc import Iterator
from typing import Any

from synie.data.fields import to_integer
from synie.data.formats.base import Source
from synie.data.formats.columns import BLANK, Block, Table, blocks, check_numbering, position_among_words
from synie.data.formats.comments import (
    is_record_comment,
    read_comments,
    stated_columns,
    stated_sentences,
    with_comment,
)
from synie.data.formats.native import filled
from synie.data.formats.tags import TagReader
from synie.data.formats.word_rows.layout import (
    CONLLU,
    CONLLU_MEANINGS,
    DOCUMENT_START,
    UNIVERSAL_NER,
    UNREAD,
    Layout,
    is_key_and_value,
)
from synie.data.formats.word_rows.roles import read_frames
from synie.data.records import from_record
from synie.data.recovery import skippable
from synie.data.sentence import Sentence
from synie.errors import DataError

_RECORD_FIELDS = {"lemma": "lemmas", "pos": "pos", "head": "heads", "deprel": "deprels"}
_CONLLU_FIELDS = ("upos", "feats", "deps", "misc")


class RowReader:
    def __init__(self, source: Source, layout: Layout) -> None:
        self._source = source
        self._layout = layout
        self._tags = TagReader(source)
        self._sentence_name = ""

    def read(self) -> Iterator[Sentence]:
        for block in self.blocks():
            with skippable():
                yield self.decode(block)[0]

    def blocks(self) -> Iterator[Block]:
        """Each record's lines. Comments that stand alone go with the sentence after them."""
        waiting: Block = []
        missing = 0
        layout = self._layout
        is_table = bool(layout.separator or layout.header or "sentence" in layout.positions)
        for block in blocks(self._source, self._starts_sentence if is_table else None):
            if is_table:
                block = [(number, line) for number, line in block if not self._is_filler(line)]
            waiting += block
            if any(not self._leads_up(line) or self._holds_record(line) for _, line in block):
                missing = (missing or stated_sentences(line for _, line in waiting)) - 1
                if not missing:
                    yield waiting
                    waiting = []
        if missing:
            raise DataError(
                f"{self._source.name}:{waiting[0][0]}: the file ends {missing} sentence(s) before this "
                "record does; is it cut short?"
            )
        if waiting and layout.is_comment(waiting[0][1]):
            self._source.report.warn(
                f"{self._source.name}:{waiting[0][0]}", "no sentence follows this comment, so it is left out"
            )

    def decode(self, block: Block) -> tuple[Sentence, Table]:
        """A sentence, and the table of its words."""
        layout = self._layout
        leading, other_lines, table = self._sort_lines(block)
        columns = dict(zip(layout.meanings, table.columns or [[]] * layout.least_width, strict=False))
        if layout == CONLLU and stated_sentences(leading) > 1:
            _count_through(columns, table)
        if "n" in columns:
            has_tree = any(head != BLANK for head in columns.get("head", ()))
            # Heads refer to these numbers, so a tree allows neither gaps nor a count from 0.
            first = 0 if columns["n"][:1] == ["0"] and not has_tree else 1
            check_numbering(table, columns["n"], first, None if has_tree else self._source.report)
        place = f"{table.name}:{block[0][0]}" if layout.is_like_conllu else table.place()

        record = self._fields(columns, table)
        comments = [line for line in leading if line.startswith("#")]
        stated, kept_comments = read_comments(list(filter(self._is_plain_comment, comments)))
        record |= stated
        native = {
            "conllu": filled(
                {key: _or_blank(columns[key]) for key in _CONLLU_FIELDS if key in columns}, BLANK
            )
            | ({"other_lines": other_lines} if other_lines else {}),
            "bio": self._bio_fields(leading, table),
        }
        format = "conllu" if layout.is_like_conllu else "bio"
        native[format] = kept_comments | native[format]
        record |= {name: fields for name, fields in native.items() if fields}
        for line in filter(self._holds_record, comments):
            record = with_comment(record, line, place)
        sentence = from_record(record, place)
        if "tag" in columns:
            sentence.entities = self._tags.spans(columns["tag"], table.place)
        if "roles" in layout.positions and (frames := read_frames(table, layout, comments)) is not None:
            sentence.frames = frames
        return sentence, table

    def _sort_lines(self, block: Block) -> tuple[list[str], list[str], Table]:
        """The comments and document starts, the multiword tokens and empty nodes, and the words."""
        layout, name = self._layout, self._source.name
        leading, other_lines, numbers = [], [], []
        rows: list[list[str]] = []
        number_column = layout.positions.get("n")
        for number, line in block:
            if self._leads_up(line):
                if rows and not layout.is_comment(line):
                    raise DataError(
                        f"{name}:{number}: {DOCUMENT_START} is inside a sentence; put a blank line above it"
                    )
                if not rows or number_column == 0 or is_key_and_value(line):
                    leading.append(line.lstrip().rstrip(" \t"))
                    continue
            row = self._row(line, f"{name}:{number}")
            if number_column is not None and position_among_words(row[number_column]):
                cells = dict(zip(layout.meanings, row, strict=False))
                other_lines.append("\t".join(cells.get(meaning) or BLANK for meaning in CONLLU_MEANINGS))
            else:
                rows.append(row)
                numbers.append(number)
        return leading, other_lines, Table.from_rows(name, numbers, rows)

    def _row(self, line: str, place: str) -> list[str]:
        layout = self._layout
        row, width = layout.cells(line), layout.least_width
        if len(row) < width or (len(row) > len(layout.meanings) and not layout.is_open):
            name = "CoNLL-U" if layout == CONLLU else ",".join(layout.meanings)
            raise DataError(
                f"{place}: this line has {len(row)} column(s), but {name} has {width}; "
                f"give each word the same columns, separated by tabs if a word holds a space, with {BLANK} "
                "in an empty one. --columns names another layout"
            )
        return [*row[:width], "\t".join(row[width:])] if layout.meanings[-1] == "..." else row

    def _fields(self, columns: dict[str, list[str]], table: Table) -> dict[str, Any]:
        given = {field: _or_blank(columns[key]) for key, field in _RECORD_FIELDS.items() if key in columns}
        record = filled(given, BLANK) | {"words": columns["word"]}
        if "heads" in record:
            record["heads"] = _heads(record["heads"], table)
        if name := next(iter(columns.get("sentence", ())), None):
            record["id"] = name
        return record

    def _bio_fields(self, leading: list[str], table: Table) -> dict[str, Any]:
        meanings = self._layout.meanings
        fields: dict[str, Any] = {}
        if starts := [line for line in leading if not line.startswith("#")]:
            fields["document_starts"] = starts
        if meanings[:3] == UNIVERSAL_NER.meanings[:3]:
            fields["layout"] = "numbered"
        if "roles" not in meanings:
            unread = [
                cells for key, cells in zip(meanings, table.columns, strict=False) if key in (UNREAD, "...")
            ]
            fields |= filled({"other_columns": ["\t".join(row) for row in zip(*unread, strict=True)]}, "")
        return fields

    def _starts_sentence(self, line: str) -> bool:
        """Where there is no blank line: at a row that is empty, a header, or names another sentence."""
        layout = self._layout
        if "sentence" not in layout.positions or self._is_filler(line) or self._leads_up(line):
            return self._is_filler(line)
        name = "".join(layout.cells(line)[layout.positions["sentence"] :][:1])
        previous, self._sentence_name = self._sentence_name, name or self._sentence_name
        return self._sentence_name != previous

    def _is_filler(self, line: str) -> bool:
        layout = self._layout
        if layout.separator is not None and not "".join(layout.cells(line)).strip():
            return True
        return line.strip("\ufeff \t") in layout.header

    def _leads_up(self, line: str) -> bool:
        start = line.lstrip()
        return start.startswith(DOCUMENT_START) or (start.startswith("#") and self._layout.is_comment(line))

    def _holds_record(self, line: str) -> bool:
        return self._layout.is_like_conllu and is_record_comment(line)

    def _is_plain_comment(self, line: str) -> bool:
        """The names of other columns than CoNLL-U's would be untrue in any file that synie writes."""
        return not self._holds_record(line) and (self._layout == CONLLU or stated_columns(line) is None)


def _count_through(columns: dict[str, list[str]], table: Table) -> None:
    """Number the words and heads of several sentences as those of one."""
    start, numbers, heads = 0, columns["n"], columns["head"]
    for word, (number, head) in enumerate(zip(numbers, _heads(heads, table), strict=True)):
        start = word if number == "1" else start
        numbers[word] = str(start + to_integer(number, table.place(word)))
        heads[word] = str(head and head + start)


def _or_blank(cells: list[str]) -> list[str]:
    return [cell or BLANK for cell in cells] if "" in cells else cells


def _heads(cells: list[str], table: Table) -> list[int]:
    try:
        return list(map(int, cells))
    except ValueError:
        return [to_integer(cell, f"{table.place(word)}: head") for word, cell in enumerate(cells)]
