"""The English Web Treebank: UD's trees joined with PropBank's frames and Universal NER's entities.

The three were annotated on slightly different editions of the text. Every UD sentence is kept, and a layer
that cannot be carried over to its words is left absent, with a note.
"""

import logging
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby, pairwise
from pathlib import Path

from synie.data import formats
from synie.data.corpora.alignment import is_shifted, move_spans, pair_by_length
from synie.data.corpora.search import find_named, pick_only
from synie.data.corpora.split import Note, Split
from synie.data.formats.treebank import join_parse, phrases_and_tags
from synie.data.paths import plain_name, walk
from synie.data.sentence import Sentence
from synie.errors import DataError

logger = logging.getLogger(__name__)

_SKELETON_SUFFIX = ".xml.gold_skel"
_ENTITY_TYPES = ("PER", "ORG", "LOC")


def find(folder: Path) -> dict[str, Split]:
    """The splits whose UD file lies anywhere under the folder."""
    files = list(walk(folder))
    treebanks = {name: find_named(files, f"en_ewt-ud-{name}.conllu") for name in ("train", "dev", "test")}
    if treebanks["train"] is None:
        return {}
    skeletons = _skeletons_by_document(files)
    if not skeletons:
        logger.warning(f"{folder} holds none of PropBank's *{_SKELETON_SUFFIX} files, so ewt has no frames")
    splits = {}
    for name, treebank in treebanks.items():
        if treebank is None:
            continue
        entities = find_named(files, f"en_ewt-ud-{name}.iob2")
        if entities is None:
            logger.warning(f"{folder} holds no en_ewt-ud-{name}.iob2, so ewt's {name} split has no entities")
        notes: list[Note] = []
        splits[name] = Split(treebank, partial(_join, treebank, skeletons, entities, notes), notes)
    return splits


def _skeletons_by_document(files: list[Path]) -> dict[str, Path]:
    """`<genre>/00/<name>.xml.gold_skel` is UD's document `<genre>-<name>`."""
    skeletons: dict[str, Path] = {}
    for path in files:
        if plain_name(path).endswith(_SKELETON_SUFFIX):
            genre = path.absolute().parent.parent.name
            document = f"{genre}-{path.name.partition(_SKELETON_SUFFIX)[0]}"
            if document in skeletons:
                pick_only([skeletons[document], path], f"the frames of {document}")
            skeletons[document] = path
    return skeletons


def _join(
    treebank: Path, skeletons: dict[str, Path], entities: Path | None, notes: list[Note]
) -> Iterator[Sentence]:
    notes.clear()
    tagged = None if entities is None else _tagged_by_document(entities)
    for document, group in groupby(formats.read(treebank, "conllu"), _document):
        sentences = list(group)
        if skeletons:
            notes.extend(_add_frames(sentences, skeletons.get(document)))
        for sentence in sentences:
            if tagged is not None:
                notes.extend(_add_entities(sentence, tagged.get(document, [])))
            yield replace(sentence, extra={"genre": document.partition("-")[0]})
    for problem, count in sorted(Counter(note.problem for note in notes).items()):
        logger.warning(f"{treebank.name}: {count:,} × {problem}")


def _document(sentence: Sentence) -> str:
    document, _, number = str(sentence.id).rpartition("-")
    if not document or not number.isdigit():
        raise DataError(
            f"{sentence.place}: sent_id {sentence.id!r} is not of the form GENRE-DOCUMENT-NUMBER, which the "
            "layers of ewt are joined by; use the file as it was released"
        )
    return document


def _add_frames(sentences: list[Sentence], path: Path | None) -> Iterator[Note]:
    if path is None:
        for sentence in sentences:
            yield Note(str(sentence.id), "no frames: PropBank lacks the document", "")
        return
    skeletons = list(formats.read(path, "conll2012"))
    partners = pair_by_length(
        [len(sentence.words) for sentence in sentences], [len(skeleton.words) for skeleton in skeletons]
    )
    for sentence, partner in zip(sentences, partners, strict=True):
        if partner is None:
            yield Note(str(sentence.id), "no frames: PropBank divides the sentences differently", path.name)
            continue
        skeleton = skeletons[partner]
        place = Path(skeleton.place).name
        if len(skeleton.words) != len(sentence.words):
            detail = f"{len(skeleton.words)} words at {place}, {len(sentence.words)} in UD"
            yield Note(str(sentence.id), "no frames: PropBank has another number of words", detail)
        elif is_shifted(skeleton.pos or [], sentence.pos or []):
            yield Note(str(sentence.id), "no frames: PropBank's words are shifted", place)
        else:
            sentence.frames = skeleton.frames
            phrases, tags = phrases_and_tags(skeleton)
            if phrases and tags:
                sentence.parse = join_parse(phrases, sentence.words, tags)
    for index, skeleton in enumerate(skeletons):
        if index not in partners:
            detail = f"{len(skeleton.words)} words, {len(skeleton.frames or [])} frames"
            yield Note(Path(skeleton.place).name, "unused: a PropBank sentence that UD lacks", detail)


def _tagged_by_document(path: Path) -> dict[str, list[Sentence]]:
    documents: dict[str, list[Sentence]] = {}
    for sentence in formats.read(path, "bio"):
        documents.setdefault(_document(sentence), []).append(sentence)
    return documents


def _add_entities(sentence: Sentence, candidates: list[Sentence]) -> Iterator[Note]:
    """Join by spelling as well as by id, since a sentence split later shifts the ids after it."""
    name = str(sentence.id)
    alike = [other for other in candidates if "".join(other.words) == "".join(sentence.words)]
    if not alike:
        yield Note(name, "no entities: Universal NER lacks the sentence", "")
        return
    tagged = next((other for other in alike if other.id == sentence.id), alike[0])
    spans = []
    for span in tagged.entities or []:
        if span.label in _ENTITY_TYPES:
            spans.append(span)
        else:
            detail = f"{span.label}: {' '.join(tagged.words[span.start : span.end])}"
            yield Note(name, "span left out: a type that only Universal NER's draft has", detail)
    moved = move_spans(spans, tagged.words, sentence.words)
    if any(first.end > second.start for first, second in pairwise(moved)):
        yield Note(name, "no entities: two of them share one of UD's words", Path(tagged.place).name)
        return
    for old, new in zip(spans, moved, strict=True):
        before, after = tagged.words[old.start : old.end], sentence.words[new.start : new.end]
        if "".join(before) != "".join(after):
            yield Note(name, "entity widened to UD's word", f"{' '.join(before)} -> {' '.join(after)}")
    sentence.entities = moved
