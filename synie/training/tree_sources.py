"""The trees that a run trains and tests on: the top-level `trees` of its config.

A model that reads semantic graphs gets those in the same way, by the config's `graph_parser`.
"""

import hashlib
import json
import logging
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from filelock import FileLock

from synie import __version__
from synie.archives.archive import load_trained_parser
from synie.archives.location import DEFAULT_MODEL
from synie.archives.parsers import check_parser, load_parser, parser_layers
from synie.config.overrides import apply_settings
from synie.data.cache import cache_folder
from synie.data.files import write_bytes
from synie.data.layers import GRAPH, TREE, Layer
from synie.data.records import to_record
from synie.data.sentence import Sentence
from synie.data.trees import HEAD_RULES, attach_trees
from synie.data.trees.corruption import corrupt_trees
from synie.errors import ConfigError, DataError, suggest
from synie.inference.parsers.parser import Parser
from synie.inference.parsers.trained import TrainedParser
from synie.inference.processes import ALONE, Processes
from synie.inference.tree_supply import OWN_TREES, plural
from synie.training.options import TreeOptions

logger = logging.getLogger(__name__)

IN_DOMAIN = "in-domain"
JACKKNIFE = "jackknife"
_KEYWORDS = (OWN_TREES, HEAD_RULES, IN_DOMAIN, JACKKNIFE)
GRAPH_PARSER = "en-dm"
_OWN_OR_PARSED = f"{OWN_TREES}, or else {GRAPH_PARSER}"
_CORRUPTED = "corrupted:"
_SHARE = re.compile(r"0(\.\d+)?|1(\.0+)?")

TrainParser = Callable[[Mapping[str, Any], list[Sentence], list[Sentence], Path], None]
"""Trains a parser's config on some train and dev records, into an archive."""


def check_trees(options: TreeOptions) -> None:
    for key, source in (("trees.train", options.train), ("trees.test", options.test)):
        if source.startswith(_CORRUPTED) and not _SHARE.fullmatch(source.removeprefix(_CORRUPTED)):
            raise ConfigError(
                f"{key}: {source!r} needs a share of the heads from 0 to 1, as in {_CORRUPTED}0.2"
            )
        if not is_keyword(source):
            try:
                check_parser(source, key)
            except ConfigError as error:
                raise ConfigError(
                    f"{error}. Or for trees from the data, {suggest(source, _KEYWORDS)}"
                ) from None
    if options.test == JACKKNIFE:
        raise ConfigError(f'trees.test: "{JACKKNIFE}" is for training sets; choose "{IN_DOMAIN}"')


def graph_source(parser: str | None) -> TreeOptions:
    """With no parser named, it depends on the data, and `settled` decides."""
    if parser not in (None, OWN_TREES):
        check_parser(str(parser), "graph_parser")
    return TreeOptions(train=parser or _OWN_OR_PARSED, test=parser or _OWN_OR_PARSED)


def settled(options: TreeOptions, has_graphs: Callable[[], bool]) -> TreeOptions:
    """Data whose train split has no graph gets all of its graphs from the ready parser."""
    if options.train != _OWN_OR_PARSED:
        return options
    return graph_source(OWN_TREES if has_graphs() else GRAPH_PARSER)


def is_keyword(source: str) -> bool:
    """Whether the trees come from the data, and not from a parser that the source names."""
    return source in _KEYWORDS or source.startswith(_CORRUPTED)


def trains_a_parser(source: str) -> bool:
    return source in (IN_DOMAIN, JACKKNIFE)


@dataclass
class TreeSources:
    """`read` gives a split's records as the files have them; a split that is absent has none."""

    options: TreeOptions
    seed: int
    read: Callable[[str], Iterable[Sentence]]
    train_parser: TrainParser
    device: str | None = None
    processes: Processes = ALONE
    layer: Layer = TREE

    def __post_init__(self) -> None:
        self.options = settled(self.options, lambda: any(map(GRAPH.is_in, self.read("train"))))
        self._parser_once = cache(self._load_parser)

    def names(self) -> dict[str, str]:
        """What archives and metrics call the train and test sources."""
        sources = {"train": self.options.train, "test": self.options.test}
        return {
            key: parser.name if (parser := self._parser(source)) else source
            for key, source in sources.items()
        }

    def for_training(self) -> Iterable[Sentence]:
        if self.options.train == JACKKNIFE:
            return self._jackknifed(list(self.read("train")))
        return self.apply(self.read("train"), self.options.train)

    def apply(self, sentences: Iterable[Sentence], source: str) -> Iterable[Sentence]:
        if (parser := self._parser(source)) is not None:
            return parser.stream(sentences)
        if source.startswith(_CORRUPTED):
            return corrupt_trees(sentences, float(source.removeprefix(_CORRUPTED)), self.seed)
        return attach_trees(sentences, source) if source == HEAD_RULES else sentences

    def bundled(self) -> TrainedParser | None:
        parser = self._parser(self.options.test)
        return parser if self.options.bundle and isinstance(parser, TrainedParser) else None

    def _parser(self, source: str) -> Parser | None:
        """Jackknifed trees stand for those of the in-domain parser."""
        return self._parser_once(IN_DOMAIN if source == JACKKNIFE else source)

    def _load_parser(self, source: str) -> Parser | None:
        if source == IN_DOMAIN:
            return self._trained_on(list(self.read("train")))
        if is_keyword(source):
            return None
        if self.layer not in (layers := parser_layers(source)):
            key, ready = ("graph_parser", GRAPH_PARSER) if self.layer is GRAPH else ("trees", DEFAULT_MODEL)
            way_out = f"name a parser of those, such as {ready}"
            if GRAPH in layers:
                way_out += ". The config glue_semantic and the study yu_table1 read semantic graphs"
            raise ConfigError(
                f"{key}: {source} gives {plural(layers[0])}, but this model reads {plural(self.layer)}; "
                + way_out
            )
        return self._named(source)

    def _named(self, source: str) -> Parser:
        if self.layer is GRAPH:
            logger.info("the semantic graphs come from the parser %s, and are cached for later runs", source)
        return load_parser(source, device=self.device, layer=self.layer)

    def _jackknifed(self, sentences: list[Sentence]) -> Iterator[Sentence]:
        """Each record is parsed by a parser that never saw its words. Repeated sentences share a fold."""
        firsts: dict[tuple[str, ...], int] = {}
        folds = [
            firsts.setdefault(tuple(sentence.words), len(firsts)) % self.options.folds
            for sentence in sentences
        ]
        parsed = {}
        for fold in sorted(set(folds)):
            logger.info("jackknife: fold %d of %d", fold + 1, self.options.folds)
            parser = self._trained_on(
                [record for record, number in zip(sentences, folds, strict=True) if number != fold]
            )
            held_out = (record for record, number in zip(sentences, folds, strict=True) if number == fold)
            parsed[fold] = iter(list(parser.stream(held_out)))
        return (next(parsed[fold]) for fold in folds)

    def _trained_on(self, records: list[Sentence]) -> Parser:
        """Kept in the cache by config and trees, so that runs which differ in anything else share it."""
        train, dev = treebank(records, required=True), treebank(self.read("dev"))
        assert self.options.parser is not None
        config = self.options.parser.config
        key = [
            __version__,
            config,
            *([to_record(tree) for tree in split] for split in (train, dev)),
        ]
        digest = hashlib.sha256(json.dumps(key, sort_keys=True).encode()).hexdigest()[:16]
        archive = cache_folder() / "parsers" / f"{digest}.tar.gz"
        archive.parent.mkdir(parents=True, exist_ok=True)
        if self.processes.is_main:
            with FileLock(archive.with_suffix(".lock")):
                if not archive.exists():
                    logger.info("training a parser on %s trees, to be kept as %s", f"{len(train):,}", archive)
                    on_cpu = [("trainer.device", "cpu")] if self.device == "cpu" else []
                    self.train_parser(apply_settings(config, on_cpu), train, dev, archive)
        if self.processes.count > 1:
            # Another machine may have a cache of its own, and must use the very same parser.
            content = self.processes.gather(archive.read_bytes() if self.processes.is_main else b"")[0]
            if not archive.exists() or archive.read_bytes() != content:
                write_bytes(archive, content)
        return load_trained_parser(archive, device=self.device)


def treebank(records: Iterable[Sentence], *, required: bool = False) -> list[Sentence]:
    """Only the words and trees, of those that have one."""
    records = list(records)
    sides = (side for record in records for side in (record, record.pair) if side is not None and side.heads)
    trees = [Sentence(side.words, heads=side.heads, deprels=side.deprels, place=side.place) for side in sides]
    if required and not trees:
        where = records[0].place if records else "train"
        raise DataError(
            f'{where}: an in-domain parser learns from the data\'s "heads", and there are none; add '
            "them (`synie data convert --trees`), or set trees.train and trees.test to another parser"
        )
    return trees
