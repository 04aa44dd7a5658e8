"""The records that a run trains and scores on."""

import hashlib
import json
import logging
from collections.abc import Iterable, Iterator

import numpy as np

from synie.data.corpora import Split, find_splits
from synie.data.formats import FORMATS
from synie.data.records import to_record
from synie.data.sentence import Sentence
from synie.errors import ConfigError, suggest
from synie.training.options import DataOptions

logger = logging.getLogger(__name__)


def splits_of(options: DataOptions, *, prepare: bool = True) -> dict[str, Split]:
    """With `prepare`, an open corpus that is not there yet is downloaded; without, it has no splits."""
    if options.format is not None and options.format not in FORMATS:
        raise ConfigError(
            f"data.format: unknown format {options.format!r}; {suggest(options.format, FORMATS)}"
        )
    return find_splits(options.corpus, options.dir, format=options.format, prepare=prepare)


def few_shot(
    given: Iterable[Sentence], records: Iterable[Sentence], layer: str, fraction: float, seed: int
) -> Iterator[Sentence]:
    """A seeded share of the records that have the layer. With one seed, a smaller share lies within a larger.

    `records` are the `given` ones again, perhaps with other trees.
    """
    labelled = [index for index, record in enumerate(given) if getattr(record, layer) is not None]
    size = max(1, round(fraction * len(labelled)))
    chosen = set(np.random.default_rng(seed).permutation(labelled)[:size].tolist())
    logger.info("training on %s of %s records", f"{len(chosen):,}", f"{len(labelled):,}")
    return (record for index, record in enumerate(records) if index in chosen)


def without_genre(split: Split, genre: str) -> Iterator[Sentence]:
    genres = set()
    for record in split.read():
        genres.add(str(record.extra.get("genre")))
        if record.extra.get("genre") != genre:
            yield record
    if genre not in genres:
        raise ConfigError(
            f'data.held_out_genre: no record of {split.path} has "genre": {genre!r}; '
            f"{suggest(genre, genres - {'None'})}"
        )


def digested(records: Iterable[Sentence], name: str, digests: dict[str, str]) -> Iterator[Sentence]:
    """The records. Once they have all passed, `digests[name]` sums up their content."""
    digest, count = hashlib.sha256(), 0
    for record in records:
        digest.update(json.dumps(to_record(record)).encode())
        count += 1
        yield record
    digests[name] = f"{count} records with digest {digest.hexdigest()[:16]}"
