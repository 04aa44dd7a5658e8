"""CoNLL-2005. Every layout ends with the props: the predicates' lemmas, then a bracket column for each."""

from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path

from synie.data.bio import frame_from_spans
from synie.data.formats.base import Format, Source
from synie.data.formats.brackets import (
    is_bracket,
    predicate_brackets,
    read_brackets,
    read_entities,
    write_brackets,
    write_entities,
)
from synie.data.formats.columns import Table, blocks, join_columns, split_cells, to_label
from synie.data.formats.losses import lossy_writer
from synie.data.formats.native import NativeFields, filled
from synie.data.formats.senses import BLANK, read_lemmas, read_sense, write_lemmas, write_sense
from synie.data.formats.treebank import phrases_and_tags, read_parse, read_words, write_words
from synie.data.recovery import skippable
from synie.data.sentence import PLACEHOLDER_WORD, Sentence
from synie.errors import DataError

_NAME = "conll2005"
_WORD, _POS, _PARSE, _ENTITIES, _SENSE = range(5)
# How many columns may stand before the props: none, the word, or the combined file's, with or without senses.
_LEADING_COLUMNS = (0, 1, 4, 5)


def _read(source: Source) -> Iterator[Sentence]:
    words_file = _words_file(source.path)
    if words_file is None:
        for block in blocks(source):
            with skippable():
                yield _decode(Table.from_block(source.name, block, _WORD))
        return
    for rows, block in zip_longest(blocks(source), blocks(Source.open(words_file, source.hints))):
        if rows is None:
            raise DataError(
                f"{words_file}:{block[0][0]}: {source.name} ends before this sentence; is it cut short?"
            )
        if block is None or len(block) != len(rows):
            other = f"{words_file}:{block[0][0]} has {len(block)}" if block else f"{words_file} has ended"
            raise DataError(
                f"{source.name}:{rows[0][0]}: this sentence has {len(rows)} words, but {other}; "
                "check that the two files belong together"
            )
        with skippable():
            yield _decode(
                Table.from_block(source.name, rows, _WORD), [line.strip(" \t") for _, line in block]
            )


def _words_file(props: Path | None) -> Path | None:
    """`words/X.words` for the release's `props/X.props`, or `X.words` in the same folder."""
    if props is None or not (name := props.name.removesuffix(".gz")).endswith(".props"):
        return None
    name = name.removesuffix(".props") + ".words"
    folders = [props.parent]
    if props.resolve().parent.name == "props":
        folders.append(props.resolve().parent.with_name("words"))
    paths = (folder / (name + ending) for folder in folders for ending in ("", ".gz"))
    return next((path for path in paths if path.is_file()), None)


def _decode(table: Table, forms: list[str] | None = None) -> Sentence:
    columns = table.columns
    target = len(columns) - 1
    while target and any(map(is_bracket, columns[target])):
        target -= 1
    if target not in _LEADING_COLUMNS:
        raise DataError(
            f"{table.place()}: {target + 1} columns stand before the brackets; CoNLL-2005 has the "
            "lemma alone, the word and the lemma, or word, POS, parse, entities, sense and lemma"
        )
    if target:
        forms = columns[_WORD]
    words, native = read_words(forms or [PLACEHOLDER_WORD] * len(table.lines))
    sentence = Sentence(words, lemmas=read_lemmas(columns[target]), place=table.place())
    senses = list(columns[_SENSE]) if target > _SENSE else [BLANK] * len(words)
    if target > _ENTITIES:
        sentence.pos = filled({"pos": columns[_POS]}, BLANK).get("pos")
        sentence.parse = read_parse(table, _PARSE, words, columns[_POS])
        sentence.entities = read_entities(table, _ENTITIES)

    predicates = [word for word, lemma in enumerate(columns[target]) if lemma != BLANK]
    frame_columns = range(target + 1, len(columns))
    if len(predicates) != len(frame_columns):
        raise DataError(
            f"{table.place()}: column {target + 1} marks {len(predicates)} predicate(s), but "
            f"{len(frame_columns)} bracket column(s) follow; give each predicate its lemma and a column, "
            f"and other words {BLANK}. A .words file is read through its .props file"
        )
    sentence.frames = []
    for predicate, column in zip(predicates, frame_columns, strict=True):
        frame = frame_from_spans(read_brackets(table, column), predicate)
        frame.sense = read_sense(columns[target][predicate], senses[predicate])
        senses[predicate] = BLANK
        sentence.frames.append(frame)
    if native := native | filled({"senses": senses}, BLANK):
        sentence.extra[_NAME] = native
    return sentence


def _props_columns(sentence: Sentence) -> list[list[str]]:
    length = len(sentence.words)
    lemmas = write_lemmas(sentence)
    targets, roles = [BLANK] * length, []
    for frame in sorted(sentence.frames or (), key=lambda frame: frame.predicate):
        names = (lemmas[frame.predicate], to_label(sentence.words[frame.predicate]), "_")
        targets[frame.predicate] = next(name for name in names if name != BLANK and not is_bracket(name))
        roles.append(write_brackets([*(frame.arguments or ()), *predicate_brackets(frame)], length))
    return [targets, *roles]


def _encode_combined(sentence: Sentence) -> str:
    native = NativeFields(sentence, _NAME)
    length = len(sentence.words)
    props = _props_columns(sentence)
    senses = list(map(to_label, native.column("senses", BLANK)))
    for frame in sentence.frames or ():
        senses[frame.predicate] = write_sense(props[0][frame.predicate], frame.sense)
    phrases, tags = phrases_and_tags(sentence)
    columns = [write_words(sentence.words, native), list(map(to_label, tags or [BLANK] * length))]
    columns += [write_brackets(phrases, length), write_entities(sentence.entities, length), senses]
    return join_columns(columns + props)


def _detect(source: Source) -> bool:
    rows = [split_cells(line, _WORD) for line in source.sample()]
    if any("(V*" in cell for row in rows for cell in row[1:]):
        return True
    # Without a V, a column of dashes is what tells these files from the release's parses and entities.
    # One line such as "John -" is more likely the start of a letter.
    if not any(BLANK in row for row in rows) or list(map(len, rows)) == [2]:
        return False
    return all(row[-1] == BLANK or (len(row) > 1 and is_bracket(row[-1])) for row in rows) and all(
        len(row) - 1 in _LEADING_COLUMNS for row in rows if row[-1] == BLANK
    )


FORMAT = Format(
    _NAME,
    "CoNLL-2005 columns: combined, words and props, or props alone",
    _read,
    lossy_writer(_NAME, _encode_combined, _read),
    _detect,
)
_write_props = lossy_writer("props", lambda sentence: join_columns(_props_columns(sentence)), _read)
PROPS_FORMAT = Format(
    "props", "CoNLL-2005 props without words, for srl-eval.pl", _read, _write_props, None, (".props",)
)
