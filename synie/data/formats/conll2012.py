"""CoNLL-2012 (OntoNotes), and PropBank's release, which has the same layout without four of the columns.

document part index word POS parse lemma roleset [word-sense speaker entities] frames... [coreference]
"""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import TextIO

from synie.data.bio import PREDICATE_ROLES, frame_from_spans, predicate_parts
from synie.data.chain_columns import read_chains, word_cells, write_chains
from synie.data.formats.base import Format, Source
from synie.data.formats.brackets import (
    is_bracket,
    read_brackets,
    read_entities,
    write_brackets,
    write_entities,
)
from synie.data.formats.columns import (
    Block,
    Table,
    blocks,
    check_numbering,
    join_columns,
    split_cells,
    to_label,
)
from synie.data.formats.losses import encode_reporting_losses
from synie.data.formats.native import NativeFields, filled
from synie.data.formats.report import Report
from synie.data.formats.senses import BLANK, read_lemmas, read_sense, write_lemmas, write_sense
from synie.data.formats.treebank import phrases_and_tags, read_parse, read_words, write_words
from synie.data.layers import CHAINS
from synie.data.recovery import skippable
from synie.data.segments import cut, placed
from synie.data.sentence import Frame, Sentence, replace
from synie.errors import DataError

_NAME = "conll2012"
_DOCUMENT, _PART, _INDEX, _WORD, _POS, _PARSE, _LEMMA, _ROLESET, _WORD_SENSE, _SPEAKER, _ENTITIES = range(11)
_PROPBANK_WIDTH, _ONTONOTES_WIDTH = 8, 12
_UNUSED = ["_"] * (_ONTONOTES_WIDTH - _POS)


def _read(source: Source) -> Iterator[Sentence]:
    for block in blocks(source):
        for is_comment, lines in groupby(block, key=lambda line: line[1].lstrip().startswith("#")):
            if not is_comment:
                with skippable():
                    yield _decode_lines(list(lines), source)


def _decode_lines(lines: Block, source: Source) -> Sentence:
    """LitBank has `_` between the word and its coreference, and leaves the last cell empty if it has none."""
    rows = [split_cells(line, _WORD) for _, line in lines]
    if is_litbank := all(row[_POS:_ONTONOTES_WIDTH] == _UNUSED for row in rows):
        blanks = [BLANK] * (_ENTITIES + 1 - _POS)
        rows = [[*row[:_POS], *blanks, "".join(row[_ONTONOTES_WIDTH:]) or BLANK] for row in rows]
    sentence = _decode(Table.from_rows(source.name, [number for number, _ in lines], rows), source.report)
    return replace(sentence, frames=None) if is_litbank else sentence


def _decode(table: Table, report: Report) -> Sentence:
    columns = table.columns
    is_propbank = len(columns) == _PROPBANK_WIDTH or (
        len(columns) > _PROPBANK_WIDTH and is_bracket(columns[_PROPBANK_WIDTH][0])
    )
    if not is_propbank and len(columns) < _ONTONOTES_WIDTH:
        raise DataError(
            f"{table.place()}: this sentence has {len(columns)} columns, but CoNLL-2012 has at least "
            f"{_ONTONOTES_WIDTH}, and PropBank {_PROPBANK_WIDTH} before its brackets; check the format"
        )
    check_numbering(table, columns[_INDEX], 0, report)
    words, forms = read_words(columns[_WORD])
    sentence = Sentence(words, place=table.place(), **filled({"pos": columns[_POS]}, BLANK))
    sentence.parse = read_parse(table, _PARSE, words, columns[_POS])
    sentence.lemmas = read_lemmas(columns[_LEMMA])
    native = {"document": columns[_DOCUMENT][0], "part": columns[_PART][0], **forms}
    if is_propbank:
        native["layout"] = "propbank"
        frame_columns = range(_PROPBANK_WIDTH, len(columns))
    else:
        if any("*" in cell for cell in columns[-1]):
            raise DataError(f"{table.place()}: the last column must be coreference; add a column of {BLANK}")
        kept = {
            "word_senses": columns[_WORD_SENSE],
            "speakers": columns[_SPEAKER],
            "coreference": columns[-1],
        }
        native |= filled(kept, BLANK)
        sentence.entities = read_entities(table, _ENTITIES)
        frame_columns = range(_ENTITIES + 1, len(columns) - 1)
    sentence.frames, unused = _frames(table, frame_columns)
    sentence.extra[_NAME] = native | filled({"rolesets": unused}, BLANK)
    return sentence


def _frames(table: Table, frame_columns: range) -> tuple[list[Frame], list[str]]:
    """The frames, and the column of rolesets with only those left that belong to no frame."""
    rolesets = list(table.columns[_ROLESET])
    marked = [word for word, roleset in enumerate(rolesets) if roleset != BLANK]
    frames: dict[int, Frame] = {}
    for rank, column in enumerate(frame_columns):
        spans = read_brackets(table, column)
        # The roleset may stand on any word of the predicate, and it is all there is to go by without a V.
        own_words = [
            word for span in spans if span.label in PREDICATE_ROLES for word in range(span.start, span.end)
        ]
        if len(marked) == len(frame_columns) and (not own_words or marked[rank] in own_words):
            own_words = [marked[rank]]
        if not spans and not own_words:
            continue
        # PropBank marks a few hyphenated predicates twice, with one V but a roleset on each half.
        candidates = [span.start for span in spans if span.label == "V"][:1] + own_words[:1]
        predicate = next((word for word in candidates if word not in frames), None)
        if candidates and predicate is None:
            raise DataError(f"{table.place(candidates[0])}: two columns have their V here; keep one of them")
        frame = frame_from_spans(spans, predicate, f"{table.place()}: column {column + 1}")
        frames[frame.predicate] = frame
        word = next((word for word in own_words if rolesets[word] != BLANK), None)
        if word is not None:
            frame.sense = read_sense(table.columns[_LEMMA][word], rolesets[word])
            rolesets[word] = BLANK
    return list(frames.values()), rolesets


def _write(sentences: Iterable[Sentence], stream: TextIO) -> None:
    parts = (
        part for number, record in enumerate(sentences, 1) for part in _with_chain_column(record, number)
    )
    encoded = encode_reporting_losses(parts, _NAME, _encode, _read)
    for heading, group in groupby(encoded, key=lambda pair: _heading(pair[0])):
        stream.write(heading)
        stream.writelines(text for _, text in group)
        if heading:
            stream.write("#end document\n")


def _with_chain_column(record: Sentence, number: int) -> Iterator[Sentence]:
    """A record with chains is a document, and gets a block for each sentence."""
    if not (chains := CHAINS.get(record)):
        yield record
        return
    column = ["|".join(cell) or BLANK for cell in write_chains(record)]
    kept = read_chains(word_cells(column), record.place)
    name = str(f"document{number}" if record.id is None else record.id)
    # What the first sentence has here is reported as lost.
    lost = {key: value for key, value in record.extra.items() if key != CHAINS.name}
    if kept != sorted(chains, key=lambda chain: [*CHAINS.words_of(chain)]):
        lost["the chains' names, heads and scores"] = True
    for start, part in placed(cut(record)):
        native = {"document": name, "part": "0"}
        native |= filled({"coreference": column[start : start + len(part.words)]}, BLANK)
        yield replace(part, extra=({} if start else lost) | {_NAME: native})


def _is_propbank(sentence: Sentence, native: NativeFields) -> bool:
    return native.string("layout") == "propbank" and sentence.entities is None


def _document_and_part(native: NativeFields) -> tuple[str, str]:
    document = to_label((native.string("document") or "document").lstrip("#"))
    return document, to_label(native.string("part") or "0")


def _heading(sentence: Sentence) -> str:
    native = NativeFields(sentence, _NAME)
    document, part = _document_and_part(native)
    return "" if _is_propbank(sentence, native) else f"#begin document ({document}); part {part:0>3}\n"


def _encode(sentence: Sentence) -> str:
    native = NativeFields(sentence, _NAME)
    length = len(sentence.words)

    def kept(key: str) -> list[str]:
        return list(map(to_label, native.column(key, BLANK)))

    is_propbank = _is_propbank(sentence, native)
    phrases, tags = phrases_and_tags(sentence)
    lemmas = write_lemmas(sentence)
    rolesets = kept("rolesets")
    frames = sorted(sentence.frames or (), key=lambda frame: frame.predicate)
    for frame in frames:
        if frame.sense is not None:
            lemma = BLANK if is_propbank else lemmas[frame.predicate]
            rolesets[frame.predicate] = write_sense(lemma, frame.sense)
    columns = [[value] * length for value in _document_and_part(native)]
    columns += [list(map(str, range(length))), write_words(sentence.words, native)]
    columns += [list(map(to_label, tags or [BLANK] * length)), write_brackets(phrases, length)]
    columns += [lemmas, rolesets]
    roles = [write_brackets([*(frame.arguments or ()), *predicate_parts(frame)], length) for frame in frames]
    if is_propbank:
        return join_columns(columns + roles)
    # In this column, only an entity of one word is written without a star.
    entities = [
        cell.replace("*)", ")") if cell[0] == "(" else cell
        for cell in write_entities(sentence.entities, length)
    ]
    return join_columns(
        [*columns, kept("word_senses"), kept("speakers"), entities, *roles, kept("coreference")]
    )


def _detect(source: Source) -> bool:
    for line in source.sample():
        if line.lstrip().startswith("#begin document"):
            return True
        if not line.lstrip().startswith("#"):
            row = split_cells(line, _WORD)
            return (
                len(row) >= _PROPBANK_WIDTH
                and row[_PART].isdecimal()
                and row[_INDEX].isdecimal()
                and (is_bracket(row[_PARSE]) or (row[_PARSE] == BLANK and row[_INDEX] == "0"))
            )
    return False


FORMAT = Format(
    _NAME,
    "OntoNotes and PropBank columns: parses, frames, entities and coreference",
    _read,
    _write,
    _detect,
    (".gold_conll", ".gold_skel"),
)
