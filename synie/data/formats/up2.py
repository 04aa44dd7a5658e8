"""Universal Propositions 2.0: each predicate's row lists its arguments. The words are in the treebank."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from synie.data.formats.base import Format, Source
from synie.data.formats.columns import BLANK, Block, blocks, first_line
from synie.data.formats.comments import read_comments, stated_columns
from synie.data.records import from_record
from synie.data.recovery import skippable
from synie.data.sentence import PLACEHOLDER_WORD, Sentence, replace
from synie.errors import DataError

_NAME = "up2"
_ARGUMENT = re.compile(r"(.+):(\d{1,9})(?:-(\d{1,9}))?")
_OF_THE_TREEBANK = {"FORM": "words", "LEMMA": "lemmas", "XPOS": "pos", "HEAD": "heads", "DEPREL": "deprels"}


def _columns(source: Source) -> list[str]:
    names = stated_columns(first_line(source)) if source.opening(1) == "#" else None
    return [name.replace("UP:PREDS", "UP:PRED") for name in names or ()]


def _detect(source: Source) -> bool:
    return {"ID", "UP:PRED", "UP:ARGHEADS"} <= {*_columns(source)}


def _read(source: Source) -> Iterator[Sentence]:
    names = _columns(source) if _detect(source) else ["ID", "UP:PRED", "UP:ARGHEADS", "UP:ARGSPANS"]
    if "FORM" not in names:
        source.report.chose("as Universal Propositions 2.0, whose words `data convert --trees` takes from UD")
    for block in blocks(source):
        with skippable():
            if not all(line.startswith("#") for _, line in block):
                yield _decode(block, names, source.name)


def _decode(block: Block, names: list[str], name: str) -> Sentence:
    fields, _ = read_comments([line for _, line in block if line.startswith("#")])
    rows: list[dict[str, str]] = []
    frames = []
    for number, line in block:
        cells = line.strip().split("\t") if "\t" in line else line.split()
        # Comments, multiword tokens and empty nodes are no words.
        if not cells[0].isdecimal():
            continue
        if len(cells) != len(names):
            raise DataError(f"{name}:{number}: this line has {len(cells)} columns; give it {' '.join(names)}")
        rows.append(row := dict(zip(names, cells, strict=True)))
        if row["UP:PRED"] != BLANK:
            cell = row["UP:ARGHEADS" if row.get("UP:ARGSPANS", BLANK) == BLANK else "UP:ARGSPANS"]
            arguments = [_argument(part, f"{name}:{number}") for part in cell.split("|") if part != BLANK]
            frames.append({"predicate": len(rows) - 1, "sense": row["UP:PRED"], "arguments": arguments})
    if "FORM" not in names:
        fields |= {"text": None, "words": [PLACEHOLDER_WORD] * len(rows), _NAME: {}}
    for column, field in _OF_THE_TREEBANK.items():
        if column in names and (column == "FORM" or any(row[column] != BLANK for row in rows)):
            fields[field] = [row[column] for row in rows]
    return from_record(fields | {"frames": frames}, f"{name}:{block[0][0]}")


def _argument(cell: str, place: str) -> dict[str, object]:
    if not (found := _ARGUMENT.fullmatch(cell)):
        raise DataError(f"{place}: {cell!r} is no argument; write it as A0:1 or A0:1-3")
    return {"role": found[1], "start": int(found[2]) - 1, "end": int(found[3] or found[2])}


def lacks_words(records: Iterable[Sentence]) -> tuple[bool, Iterator[Sentence]]:
    """Whether they are of this format and wait for their treebank, and the same records."""
    records = iter(records)
    first = next(records, None)
    return first is not None and _NAME in first.extra, chain([first] if first else [], records)


def join_treebank(records: Iterable[Sentence], trees: Iterator[Sentence]) -> Iterator[Sentence]:
    """The treebank's sentence of the same id, with each record's frames. It may have more sentences."""
    for record in records:
        tree = next((tree for tree in trees if record.id in (None, tree.id)), None)
        if tree is None or len(tree.words) != len(record.words):
            found = f"has {len(tree.words)} words, and not {len(record.words)}" if tree else "is missing"
            raise DataError(
                f"{record.place}: in the treebank, the sentence {record.id!r} {found}; give --trees the same "
                "split of the UD release that `source_sent_id` names"
            )
        yield replace(tree, frames=record.frames, place=record.place)


FORMAT = Format(
    _NAME, "Universal Propositions 2.0, which --trees joins to its treebank", _read, detect=_detect
)
