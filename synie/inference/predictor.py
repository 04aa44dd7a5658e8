"""Records in, labelled records out."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from typing import Any, Literal, TypeVar, overload

import torch

from synie.data.raw_text import with_words
from synie.data.records import from_record, to_record
from synie.data.segments import join_records, split_record
from synie.data.sentence import Sentence
from synie.errors import ConfigError, DataError, suggest
from synie.inference.allennlp_format import to_allennlp
from synie.inference.batching import batches
from synie.inference.processes import ALONE
from synie.inference.streaming import gather
from synie.inference.surface import with_span_text
from synie.inference.tree_supply import TreeSupply
from synie.models import Model
from synie.modules.memory import explaining_out_of_memory, without_garbage_collection, without_kernel_cache
from synie.readers import DatasetReader
from synie.readers.reader import Instance

DEFAULT_BATCH_SIZE = 64
_RECORDS_BETWEEN_COLLECTIONS = 4096
_OUTPUT_FORMATS = {"synie": to_record, "allennlp": to_allennlp}

T = TypeVar("T")
Record = Mapping[str, Any]
OutputFormat = Literal["synie", "allennlp"]


class Predictor:
    """A trained model. `synie.load` gives one."""

    def __init__(self, reader: DatasetReader, model: Model, trees: TreeSupply | None = None) -> None:
        self.reader = reader
        self.model = model
        self.trees = trees or TreeSupply()
        self.processes = ALONE
        self.half_precision: torch.dtype | None = None

    @overload
    def predict(
        self, records: Record | str | list[str], *, batch_size: int = ..., output_format: OutputFormat = ...
    ) -> dict[str, Any]: ...

    @overload
    def predict(
        self, records: Iterable[Record], *, batch_size: int = ..., output_format: OutputFormat = ...
    ) -> list[dict[str, Any]]: ...

    def predict(
        self, records: Any, *, batch_size: int = DEFAULT_BATCH_SIZE, output_format: OutputFormat = "synie"
    ) -> Any:
        """Label one record, text or list of words, and return one record; or many records, and return a list.

        Records are the JSON objects that `synie predict` reads and writes. The input is not changed.
        """
        convert = self.converter(output_format)
        if isinstance(records, str):
            records = {"text": records}
        elif isinstance(records, list | tuple) and records and all(isinstance(word, str) for word in records):
            records = {"words": records}
        if isinstance(records, Mapping) or not isinstance(records, Iterable):
            return convert(next(self.stream([from_record(records)], batch_size=batch_size)))
        sentences = (from_record(record, f"record {number}") for number, record in enumerate(records, 1))
        labelled: list[dict[str, Any]] = []
        while True:
            with without_garbage_collection():
                some = islice(sentences, _RECORDS_BETWEEN_COLLECTIONS)
                more = [convert(sentence) for sentence in self.stream(some, batch_size=batch_size)]
            if not more:
                return labelled
            labelled += more

    def converter(self, output_format: str) -> Callable[[Sentence], dict[str, Any]]:
        if output_format not in _OUTPUT_FORMATS:
            raise ConfigError(
                f"unknown output format {output_format!r}; {suggest(output_format, _OUTPUT_FORMATS)}"
            )
        if output_format == "allennlp" and self.reader.layer != "frames":
            raise ConfigError(
                f"the allennlp format holds frames, but this model gives {self.reader.layer}; use synie"
            )
        return _OUTPUT_FORMATS[output_format]

    def stream(
        self,
        sentences: Iterable[Sentence],
        *,
        batch_size: int = DEFAULT_BATCH_SIZE,
        more_is_waiting: Callable[[], bool] = lambda: True,
    ) -> Iterator[Sentence]:
        """Label records in order and in bounded memory. Those before a bad one come out before its error."""
        for outcome in self.attempt(sentences, batch_size=batch_size, more_is_waiting=more_is_waiting):
            if isinstance(outcome, DataError):
                raise outcome
            yield outcome

    def attempt(
        self,
        records: Iterable[Sentence | DataError],
        *,
        batch_size: int = DEFAULT_BATCH_SIZE,
        more_is_waiting: Callable[[], bool] = lambda: True,
    ) -> Iterator[Sentence | DataError]:
        """Like `stream`, but a bad record's error takes its place, and the others go on."""
        if batch_size < 1:
            raise ConfigError(f"the batch size is {batch_size}; give 1 or more")
        for group in gather(records, more_is_waiting, self.processes.count):
            yield from self.processes.share(partial(self._label, batch_size=batch_size), group)

    def _label(self, group: Sequence[Sentence | DataError], batch_size: int) -> list[Sentence | DataError]:
        reader = self.reader
        encoded = [_attempted(partial(encode_record, reader), record) for record in self._with_trees(group)]
        parts = [part for item in encoded if not isinstance(item, DataError) for part in item[1]]
        labelled = iter(reader.label(parts, partial(self._run, batch_size=batch_size)))

        def whole(record: Sentence, own: list[Any]) -> Sentence:
            joined = join_records(record, [next(labelled) for _ in own], reader.layer)
            return with_span_text(joined, reader.layer, reader.warn_once)

        return [item if isinstance(item, DataError) else whole(*item) for item in encoded]

    def _with_trees(self, group: Sequence[Sentence | DataError]) -> list[Sentence | DataError]:
        try:
            records = [record for record in group if isinstance(record, Sentence)]
            supplied = iter(self.trees.supply(records, self.reader.reads_trees))
        except DataError as error:
            # A parser refuses a whole batch, so find the record that it minds.
            return [error] if len(group) == 1 else [self._with_trees([record])[0] for record in group]
        return [next(supplied) if isinstance(record, Sentence) else record for record in group]

    def _run(self, instances: Sequence[Instance], batch_size: int) -> list[Any]:
        device = next(self.model.parameters()).device
        outputs: list[Any] = [None] * len(instances)
        self.model.eval()
        with (
            torch.inference_mode(),
            torch.autocast(device.type, self.half_precision, enabled=self.half_precision is not None),
            without_kernel_cache(device.type == "cpu" and self.half_precision is None),
            explaining_out_of_memory("while predicting", f"lower --batch-size from {batch_size}"),
        ):
            for rows in batches(list(map(len, instances)), batch_size, on_cpu=device.type == "cpu"):
                batch = self.reader.collate([instances[row] for row in rows]).to(device)
                for row, output in zip(rows, self.model.decode(batch), strict=True):
                    outputs[row] = output
        return outputs


def encode_record(reader: DatasetReader, record: Sentence) -> tuple[Sentence, list[Any]]:
    """A model of words learnt from single sentences, so it gets a record's sentences one by one."""
    parts = [record]
    if reader.labels_words:
        record = with_words(record)
        parts = split_record(record, reader.layer)
    for part in parts:
        reader.check(part)
    return record, [reader.encode(part) for part in parts]


def _attempted(step: Callable[[Sentence], T], record: Sentence | DataError) -> T | DataError:
    try:
        return record if isinstance(record, DataError) else step(record)
    except DataError as error:
        return error
