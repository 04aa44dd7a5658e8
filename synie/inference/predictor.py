"""Records in, labelled records out."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, overload

import torch

from synie.data.records import from_record, to_record
from synie.data.sentence import Sentence
from synie.errors import ConfigError, SynieError
from synie.inference.surface import with_span_text
from synie.models import Model
from synie.readers import DatasetReader
from synie.readers.reader import Instance

DEFAULT_BATCH_SIZE = 64
_BATCH_PIECES = 4096
_WINDOW_RECORDS = 1024
_WINDOW_WORDS = 32768

Record = Mapping[str, Any]


class Predictor:
    """A trained model. `synie.load` gives one."""

    def __init__(self, reader: DatasetReader, model: Model) -> None:
        self.reader = reader
        self.model = model

    @overload
    def predict(self, records: Record | str, *, batch_size: int = ...) -> dict[str, Any]: ...

    @overload
    def predict(self, records: Iterable[Record], *, batch_size: int = ...) -> list[dict[str, Any]]: ...

    def predict(self, records: Any, *, batch_size: int = DEFAULT_BATCH_SIZE) -> Any:
        """Label one record, text or list of words, and return one record; or many records, and return a list.

        Records are the JSON objects that `synie predict` reads and writes. The input is not changed.
        """
        if isinstance(records, str):
            records = {"text": records}
        elif isinstance(records, list | tuple) and records and all(isinstance(word, str) for word in records):
            records = {"words": records}
        if isinstance(records, Mapping) or not isinstance(records, Iterable):
            return to_record(next(self.stream([from_record(records)], batch_size=batch_size)))
        sentences = (from_record(record, f"record {number}") for number, record in enumerate(records, 1))
        return [to_record(sentence) for sentence in self.stream(sentences, batch_size=batch_size)]

    def stream(
        self,
        sentences: Iterable[Sentence],
        *,
        batch_size: int = DEFAULT_BATCH_SIZE,
        input_is_waiting: Callable[[], bool] = lambda: True,
    ) -> Iterator[Sentence]:
        """Label sentences in order and in bounded memory. All those before a bad one come out before its error.

        Sentences are gathered so that they can be batched by length, but only while `input_is_waiting`.
        """
        if batch_size < 1:
            raise ConfigError(f"the batch size is {batch_size}; give 1 or more")
        window: list[Any] = []
        words = 0
        try:
            for sentence in sentences:
                window.append(self.reader.encode(sentence))
                words += len(sentence.words) or len(sentence.text or "") // 5
                if (
                    len(window) >= max(_WINDOW_RECORDS, batch_size)
                    or words >= _WINDOW_WORDS
                    or not input_is_waiting()
                ):
                    full, window, words = window, [], 0
                    yield from self._label(full, batch_size)
        except SynieError:
            yield from self._label(window, batch_size)
            raise
        yield from self._label(window, batch_size)

    def _label(self, window: list[Any], batch_size: int) -> list[Sentence]:
        labelled = self.reader.label(window, partial(self._run, batch_size=batch_size))
        return [with_span_text(sentence, self.reader.layer, self.reader.warn_once) for sentence in labelled]

    def _run(self, instances: Sequence[Instance], batch_size: int) -> list[Any]:
        device = next(self.model.parameters()).device
        outputs: list[Any] = [None] * len(instances)
        self.model.eval()
        with torch.inference_mode():
            for rows in _batches([len(instance) for instance in instances], batch_size):
                batch = self.reader.collate([instances[row] for row in rows]).to(device)
                for row, output in zip(rows, self.model.decode(batch), strict=True):
                    outputs[row] = output
        return outputs


def _batches(lengths: Sequence[int], batch_size: int) -> Iterator[list[int]]:
    """Row numbers, grouped by length. Long rows go in smaller batches, which bounds the memory."""
    rows: list[int] = []
    for row in sorted(range(len(lengths)), key=lengths.__getitem__):
        if rows and (len(rows) == batch_size or (len(rows) + 1) * lengths[row] > _BATCH_PIECES):
            yield rows
            rows = []
        rows.append(row)
    if rows:
        yield rows
