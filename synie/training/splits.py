"""The records that a run trains and scores on."""

import hashlib
import json
import logging
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import pairwise

import numpy as np

from synie.data.by_sentence import by_sentence
from synie.data.corpora import Split, find_splits
from synie.data.formats import FORMATS, Hints
from synie.data.layers import LAYERS, layer_named
from synie.data.partition import divide
from synie.data.raw_text import with_words
from synie.data.records import to_record
from synie.data.sentence import Sentence, sentence_bounds
from synie.data.word_graphs import with_arcs, word_arcs
from synie.errors import ConfigError, suggest
from synie.training.options import FileOptions

logger = logging.getLogger(__name__)

OVERLAPPING = "records of extra data that have a sentence of dev or test"
_SHORT_SENTENCE = 20


def splits_of(options: FileOptions, *, prepare: bool = True) -> dict[str, Split]:
    """With `prepare`, an open corpus that is not there yet is downloaded; without, it has no splits."""
    if options.format is not None and options.format not in FORMATS:
        raise ConfigError(
            f"data.format: unknown format {options.format!r}; {suggest(options.format, FORMATS)}"
        )
    splits = find_splits(
        options.corpus, options.dir, format=options.format, prepare=prepare, hints=Hints.of(options)
    )
    if options.dev and splits:
        splits = _with_dev(splits, options.dev)
    if options.by_sentence:
        splits = {name: replace(split, load=partial(_by_sentence, split)) for name, split in splits.items()}
    if options.genre is None:
        return splits
    of_genre = partial(_by_genre, genre=options.genre, is_kept=True)
    return {name: replace(split, load=partial(of_genre, split)) for name, split in splits.items()}


def _with_dev(splits: dict[str, Split], share: float) -> dict[str, Split]:
    """The division does not depend on the run's seed, so that all runs are scored on the same records."""
    whole = splits["train"]
    if "dev" in splits:
        raise ConfigError(
            f"data.dev: the data has a dev split of its own, {splits['dev'].path}; leave the key out"
        )
    chosen = cache(lambda: divide(whole.read(), {"dev": share}, 0, str(whole.path)))

    def part(name: str) -> Iterator[Sentence]:
        return (record for assigned, record in zip(chosen(), whole.read(), strict=True) if assigned == name)

    return splits | {name: replace(whole, load=partial(part, name)) for name in ("train", "dev")}


def _by_sentence(split: Split) -> Iterator[Sentence]:
    return by_sentence(split.read())


def few_shot(
    given: Iterable[Sentence], records: Iterable[Sentence], layer: str, fraction: float, seed: int
) -> Iterator[Sentence]:
    """A seeded share of the records that have the layer. With one seed, a smaller share lies within a larger.

    `records` are the `given` ones again, perhaps with other trees.
    """
    labelled = [index for index, record in enumerate(given) if layer_named(layer).is_in(record)]
    size = max(1, round(fraction * len(labelled)))
    chosen = set(np.random.default_rng(seed).permutation(labelled)[:size].tolist())
    logger.info("training on %s of %s records", f"{len(chosen):,}", f"{len(labelled):,}")
    return (record for index, record in enumerate(records) if index in chosen)


def only_layers(records: Iterable[Sentence], names: list[str] | None) -> Iterable[Sentence]:
    for layer in LAYERS.values():
        if names is not None and layer.name not in names:
            records = map(layer.clear, records)
    return records


def recased(records: Iterable[Sentence], case: str | None) -> Iterable[Sentence]:
    """Copies with their words in lower, upper or title case, which teach a model not to rely on case."""
    if case is None:
        return records
    change = getattr(str, "capitalize" if case == "title" else case)

    def copy(record: Sentence) -> Sentence:
        pair = None if record.pair is None else copy(record.pair)
        changed = replace(record, words=[*map(change, record.words)], text=None, graph=None, pair=pair)
        return changed if record.graph is None else with_arcs(changed, filter(None, word_arcs(record)))

    return map(copy, map(with_words, records))


def without_genre(split: Split, genre: str | None) -> Iterator[Sentence]:
    return split.read() if genre is None else _by_genre(split, genre, is_kept=False)


def _by_genre(split: Split, genre: str, is_kept: bool) -> Iterator[Sentence]:
    genres = set()
    for record in split.read():
        genres.add(str(record.extra.get("genre")))
        if (record.extra.get("genre") == genre) == is_kept:
            yield record
    if genre not in genres:
        key, way_out = "data.genre" if is_kept else "data.held_out_genre", suggest(genre, genres - {"None"})
        raise ConfigError(f'{key}: no record of {split.path} has "genre": {genre!r}; {way_out}')


def sentence_keys(record: Sentence) -> list[str]:
    """Each sentence's letters and digits, which no tokeniser or change of case alters."""
    sides = [with_words(side) for side in (record, record.pair) if side and not side.is_skeleton]
    words = (side.words[start:end] for side in sides for start, end in pairwise(sentence_bounds(side)))
    return [key for part in words if (key := "".join(filter(str.isalnum, "".join(part))).casefold())]


def without_overlap(
    records: Iterable[Sentence], held_out: Container[str], left_out: Counter[str]
) -> Iterator[Sentence]:
    """`held_out` has `sentence_keys`. A document is not lost for a sentence as short as `Thank you`."""
    for record in records:
        keys = sentence_keys(record)
        if any(key in held_out and (len(keys) == 1 or len(key) > _SHORT_SENTENCE) for key in keys):
            left_out[OVERLAPPING] += 1
        else:
            yield record


def digested(records: Iterable[Sentence], name: str, digests: dict[str, str]) -> Iterator[Sentence]:
    """The records. Once they have all passed, `digests[name]` sums up their content."""
    digest, count = hashlib.sha256(), 0
    for record in records:
        digest.update(json.dumps(to_record(record)).encode())
        count += 1
        yield record
    digests[name] = f"{count} records with digest {digest.hexdigest()[:16]}"
