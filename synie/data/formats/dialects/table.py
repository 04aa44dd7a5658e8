"""The dialects, and the way from a JSON object to a record.

Each object is matched by itself, since the first of a file may have no annotation to know it by.
"""

from collections.abc import Callable
from functools import lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

from synie.data.files import read_chunks
from synie.data.formats.base import Source
from synie.data.formats.dialects import by_characters, by_words, label_studio, relation_corpora
from synie.data.formats.dialects.classes import has_named_texts, take_class, take_named_fields
from synie.data.formats.dialects.item import Item, Json, lacks
from synie.data.formats.dialects.unread import unread_annotation
from synie.data.raw_text import with_words
from synie.data.records import from_record
from synie.data.sentence import Sentence


class Dialect(NamedTuple):
    description: str
    matches: Callable[[Json], bool]
    convert: Callable[[Item], None]


def _label_studio_task(item: Item) -> None:
    """A task without arrows does not show whether relations were annotated. The other tasks do."""
    label_studio.read_task(item)
    if not item.is_own and not lacks(item.rest, "entities") and _has_arrows(item.source):
        item.rest.setdefault("relations", [])


@lru_cache(maxsize=1)
def _has_arrows(source: Source) -> bool:
    """A pipe cannot be read twice, so it is taken to have some, as brat's files are."""
    if source.path is None or not source.path.is_file():
        return True
    chunks = chain([""], read_chunks(source.path, source.hints.encoding))
    return any('"from_id"' in earlier[-8:] + chunk for earlier, chunk in pairwise(chunks))


# The first dialect that matches a record is taken. synie's own records match none.
DIALECTS = (
    Dialect("as Prodigy's answers", by_characters.is_rejected, by_characters.rejected),
    Dialect("as Label Studio's tasks", label_studio.is_task, _label_studio_task),
    Dialect("as AllenNLP's verbs", by_words.is_allennlp, by_words.allennlp),
    Dialect("as DyGIE's documents", relation_corpora.is_dygie, relation_corpora.dygie),
    Dialect("as CrossRE's sentences", relation_corpora.is_crossre, relation_corpora.crossre),
    Dialect("as DocRED's documents", relation_corpora.is_docred, relation_corpora.docred),
    Dialect("as KnowledgeNet's passages", relation_corpora.is_knowledgenet, relation_corpora.knowledgenet),
    Dialect("as OpenNRE's or FewRel's pairs", by_words.is_opennre, by_words.opennre),
    Dialect("as SpERT's sentences", by_words.is_spert, by_words.spert),
    Dialect("as spaCy 2's training data", by_words.is_spacy_training, by_words.spacy_training),
    Dialect("as spaCy's or Prodigy's tokens", by_characters.has_tokens, by_characters.tokens),
    Dialect("as lists of words and tags", by_words.is_tagged, by_words.tagged),
    Dialect("as texts with spans of characters", by_characters.has_spans, by_characters.spans),
)


def is_known(fields: Json) -> bool:
    is_own = not fields.keys().isdisjoint(("words", "text", "sentence"))
    return is_own or has_named_texts(fields) or any(dialect.matches(fields) for dialect in DIALECTS)


def read_item(item: Item) -> Sentence | None:
    """None for an example that its annotator threw out."""
    take_named_fields(item)
    dialect = next((dialect for dialect in DIALECTS if dialect.matches(item.rest)), None)
    if dialect is not None:
        dialect.convert(item)
        if item.is_left_out:
            return None
        item.source.report.chose(dialect.description)
    if item.is_own:
        return from_record(item.rest, item.place)
    take_class(item)
    record = from_record(item.rest, item.place)
    # `synie events` reads no annotation that is not its own, so it has no use for these warnings.
    for problem in () if item.source.hints.whole_documents else unread_annotation(record):
        item.warn(problem)
    # A text in which the annotator marked nothing gets words, as the others have.
    return with_words(record) if dialect is not None and record.entities == [] else record
