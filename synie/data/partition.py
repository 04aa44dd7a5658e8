"""One labelled file as train, dev and test splits, with each document in only one of them."""

import hashlib
import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from synie.data.by_sentence import DOCUMENT
from synie.data.sentence import Sentence
from synie.errors import DataError

logger = logging.getLogger(__name__)

_NAMES_A_DOCUMENT = re.compile(rf"{DOCUMENT}|doc|doc(?:ument)?[ _-]?(?:id|key|name)", re.IGNORECASE)
_STARTS_A_DOCUMENT = re.compile(r"#\s*newdoc")


def divide(records: Iterable[Sentence], shares: Mapping[str, float], seed: int, name: str) -> list[str]:
    """Each record's split: one of `shares`, or else "train". Those shares are of the records.

    Documents that share a text stay together. Where that would leave a split under half its size, as a
    heading in every document does, the repeated records leave their documents for one split instead.
    """
    pairs = list(_documents(records))
    documents, texts = [document for document, _ in pairs], [text for _, text in pairs]
    wanted = {split: share * len(documents) for split, share in shares.items() if share}
    if len(set(documents)) <= len(wanted):
        raise DataError(
            f"{name}: it has {len(set(documents))} document(s), too few for train and "
            f"{' and '.join(wanted)}; label more, or give each split a file of its own"
        )
    splits = _deal(_link_documents(documents, texts), wanted, seed)
    sizes = wanted | {"train": len(documents) - sum(wanted.values())}
    if any(2 * splits.count(split) < size for split, size in sizes.items()):
        dealt = list(zip(texts, _deal(documents, wanted, seed), strict=True))
        homes = dict(sorted(dealt, key=lambda pair: pair[1] == "train"))
        splits = [homes[text] if text else split for text, split in dealt]
    for split in wanted.keys() - splits:
        logger.warning(
            "warning: %s: every text meant for %s is in another split too, so it has none", name, split
        )
    return splits


def _link_documents(documents: Sequence[str], texts: Sequence[str]) -> list[str]:
    """One name for all the documents that repeated texts join, found by union-find."""
    parents = {document: document for document in documents}

    def root(document: str) -> str:
        while parents[document] != document:
            parents[document] = parents[parents[document]]
            document = parents[document]
        return document

    homes: dict[str, str] = {}
    for document, text in zip(documents, texts, strict=True):
        if text:
            parents[root(document)] = root(homes.setdefault(text, document))
    return list(map(root, documents))


def _deal(documents: Sequence[str], wanted: Mapping[str, float], seed: int) -> list[str]:
    sizes = Counter(documents)
    waiting = sorted(sizes, key=lambda document: hashlib.sha256(f"{seed} {document}".encode()).digest())
    chosen = {}
    for later, (split, size) in enumerate(wanted.items()):
        # A document is taken while that brings the split nearer to its share, and each split gets one.
        taken = 0
        while len(waiting) > len(wanted) - later and (not taken or taken + sizes[waiting[-1]] / 2 <= size):
            taken += sizes[waiting[-1]]
            chosen[waiting.pop()] = split
    return [chosen.get(document, "train") for document in documents]


def _documents(records: Iterable[Sentence]) -> Iterator[tuple[str, str]]:
    """Each record's document, and a digest of its text if it has one. A record of no document is its own."""
    current = None
    for number, record in enumerate(records):
        fields = dict(record.extra)
        # Formats keep their own fields, such as a table's columns, one level down.
        for value in record.extra.values():
            fields |= value if isinstance(value, dict) else {}
        comments = fields.get("comments")
        comments = comments if isinstance(comments, list) else []
        if fields.get("document_starts") or any(_STARTS_A_DOCUMENT.match(str(line)) for line in comments):
            current = f"from record {number}"
        names = (
            str(fields[key])
            for key in filter(_NAMES_A_DOCUMENT.fullmatch, fields)
            if fields[key] not in (None, "")
        )
        text = "".join((record.text or " ".join(record.words)).split())
        digest = hashlib.sha256(text.encode()).hexdigest()[:16]
        yield next(names, current or digest), digest if text and not record.is_skeleton else ""
