"""A teacher's pass over plain text. Each group of records is kept on disk as soon as it is labelled."""

import hashlib
import json
import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from torch import nn
from tqdm import tqdm

from synie import __version__
from synie.archives.archive import load_archive
from synie.archives.location import archive_digest, find_archive
from synie.data import formats
from synie.data.by_sentence import by_sentence
from synie.data.files import atomic_output
from synie.data.records import to_record
from synie.data.sentence import Sentence, replace
from synie.errors import DataError
from synie.inference.groups import gather
from synie.inference.predictor import Predictor
from synie.models.multi_head import MultiHeadModel
from synie.modules.soft_targets import SOFT_TARGETS, Recorder
from synie.readers.layered import LayeredBatch
from synie.runtimes.torch import TorchRuntime

logger = logging.getLogger(__name__)


@dataclass
class Teacher:
    """It is loaded only for records that the folder `cache` lacks."""

    model: str
    cache: Path
    device: str | None = None
    quantize: bool = False

    def label(self, records: Iterable[Sentence], source: str, path: Path) -> None:
        logger.info("the teacher labels %s into %s", source, path)
        settings, parts = [archive_digest(find_archive(self.model)), self.quantize, __version__], []
        for group in gather(tqdm(records, "labelling", unit=" records", disable=None)):
            digest = hashlib.sha256(json.dumps([settings, *map(to_record, group)]).encode()).hexdigest()
            parts.append(self.cache / f"{digest[:32]}.jsonl")
            if not parts[-1].exists():
                formats.save(self._predictor.stream(self._questions(group)), parts[-1])
        if not parts:
            raise DataError(f"{source}: it has no text to learn from; give some thousands of sentences")
        with atomic_output(path) as stream:
            stream.writelines(part.read_text("utf-8") for part in parts)

    @cached_property
    def _predictor(self) -> Predictor:
        predictor = load_archive(self.model, device="cpu" if self.quantize else self.device).predictor
        model, reader = predictor.model, predictor.reader
        if self.quantize:
            model.embedder.quantize()
        if isinstance(model, MultiHeadModel):
            reader.keep_only(layer.name for layer in reader.layers if not layer.spans_document)
            predictor.runtime = TorchRuntime(_Doubting(model), reader)  # type: ignore[arg-type]
        return predictor

    def _questions(self, records: list[Sentence]) -> Iterator[Sentence]:
        """Single sentences, without the layers that they have only in part."""
        reader = self._predictor.reader
        for record in (
            by_sentence(map(self._predictor._cut_text, records)) if reader.labels_words else records
        ):
            for layer in reader.layers:
                record = record if layer.judged(record) is None else layer.clear(record)
            stale = ("judged", SOFT_TARGETS)
            yield replace(
                record, extra={key: value for key, value in record.extra.items() if key not in stale}
            )


class _Doubting(nn.Module):
    """A model that also notes in each record what else it thought likely."""

    def __init__(self, model: MultiHeadModel) -> None:
        super().__init__()
        self.model, self._labels = model, deepcopy({name: head.labels for name, head in model.heads.items()})

    def decode(self, batch: LayeredBatch) -> Sequence[Sentence]:
        states = self.model.backbone(batch)
        records = self.model.label(states, batch)
        tables: list[Any] = [{} for _ in records]
        states.soft = Recorder(tables)
        for name, head in self.model.heads.items():
            if head.has_soft_targets and head.writes:
                head.loss(states, [head.targets(record, self._labels[name], Counter()) for record in records])
        pairs = zip(records, tables, strict=True)
        return [replace(record, extra=record.extra | {SOFT_TARGETS: table}) for record, table in pairs]
