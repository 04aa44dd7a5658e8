"""KnowledgeNet's passages, each of which is complete only for the relations that it has as `judged`."""

import json
import zlib
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from synie.data.corpora.search import find_named
from synie.data.corpora.split import Split
from synie.data.corpora.token_spans import cover
from synie.data.offsets import word_offsets
from synie.data.paths import walk
from synie.data.raw_text import with_words
from synie.data.sentence import Relation, Sentence

_TEST_FOLD = 4
_DEV_EVERY = 10


def find(folder: Path) -> dict[str, Split]:
    path = find_named(list(walk(folder)), "passages.jsonl")
    return (
        {name: Split(path, partial(_read, path, name)) for name in ("train", "dev", "test")} if path else {}
    )


def _read(path: Path, split: str) -> Iterator[Sentence]:
    for passage in map(json.loads, path.read_bytes().splitlines()):
        is_held_out = zlib.crc32(passage["text"].encode()) % _DEV_EVERY == 0
        if split != ("test" if passage["fold"] == _TEST_FOLD else "dev" if is_held_out else "train"):
            continue
        extra = {"genre": "knowledgenet", "judged": passage["judged"]}
        record = with_words(Sentence(id=passage["id"], text=passage["text"], extra=extra))
        offsets = word_offsets(passage["text"], record.words) or []
        record.relations = []
        for fact in passage["facts"]:
            relation = Relation(
                cover(offsets, *fact["subject"]), cover(offsets, *fact["object"]), fact["relation"]
            )
            if relation not in record.relations:
                record.relations.append(relation)
        yield record
