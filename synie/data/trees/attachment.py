"""Give each record a tree from the source that the user names."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import tee
from pathlib import Path

from synie.data import formats
from synie.data.alignment import check_text, check_words, in_step
from synie.data.files import STANDARD_STREAM
from synie.data.offsets import word_offsets
from synie.data.sentence import Sentence
from synie.data.trees.head_rules import heads_from_parse
from synie.errors import DataError

logger = logging.getLogger(__name__)

HEAD_RULES = "head-rules"


def attach_trees(sentences: Iterable[Sentence], source: str | Path) -> Iterator[Sentence]:
    """Stream copies of the records with `heads` and `deprels` from "head-rules" or a CoNLL-U file.

    A record with a `pair` takes two trees, its own and then the pair's.
    """
    if source not in (HEAD_RULES, STANDARD_STREAM) and not Path(source).exists():
        raise DataError(f"{source}: no such file; trees come from a CoNLL-U file, or from {HEAD_RULES!r}")
    records, copies = tee(sentences)
    parts = (part for record in copies for part in (record, record.pair) if part is not None)
    return _reassemble(records, _by_head_rules(parts) if source == HEAD_RULES else _from_file(parts, source))


def _reassemble(records: Iterator[Sentence], parts: Iterator[Sentence]) -> Iterator[Sentence]:
    # `parts` leads, so that it runs to its end and makes its final checks.
    for part, record in zip(parts, records, strict=True):
        yield part if record.pair is None else replace(part, pair=next(parts))


def _from_file(sentences: Iterable[Sentence], path: str | Path) -> Iterator[Sentence]:
    for sentence, tree in in_step(sentences, formats.read(path, "conllu")):
        if sentence.is_raw_text:
            check_text(sentence, tree)
        else:
            check_words(sentence, tree)
        if tree.words and tree.heads is None:
            raise DataError(f"{tree.place}: this sentence has no tree; fill in its HEAD column")
        if sentence.is_raw_text and word_offsets(sentence.text or "", tree.words) is None:
            # Only the tree's multiword tokens say where such words stand in the text.
            sentence = replace(sentence, extra=tree.extra | sentence.extra)
        yield replace(sentence, words=sentence.words or tree.words, heads=tree.heads, deprels=tree.deprels)


def _by_head_rules(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    converted = skeletons = 0
    kept = []
    for sentence in sentences:
        if sentence.parse is not None:
            converted += 1
            skeletons += sentence.is_skeleton
            yield replace(sentence, heads=heads_from_parse(sentence), deprels=None)
        elif sentence.heads is not None:
            kept.append(sentence.place)
            yield sentence
        else:
            raise _no_parse(sentence.place, "this record has none")
    if kept and not converted:
        raise _no_parse(kept[0], "no record has one")
    if kept:
        logger.warning(
            '%s: %d record(s) like this have no "parse" and keep their own tree', kept[0], len(kept)
        )
    if skeletons:
        logger.warning("%d record(s) are skeletons; without words, head rules make more mistakes", skeletons)


def _no_parse(place: str, problem: str) -> DataError:
    return DataError(
        f'{place}: {HEAD_RULES} needs a constituency "parse", and {problem}; '
        "take the trees from a CoNLL-U file instead"
    )
