"""One string for each word: parts of speech and lemmas."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

from synie.data.fields import Fields, as_strings
from synie.data.layers.layer import Layer, Placed
from synie.data.layers.scorer import Counts, Need, Scorer, accuracy_figures
from synie.data.sentence import Sentence
from synie.errors import DataError


class TagLayer(Layer):
    rank = 3
    value_type = [str]  # noqa: RUF012

    def labels(self, record: Sentence) -> Iterable[str]:
        return self.get(record) or ()

    def from_json(self, fields: Fields, record: Sentence) -> list[str] | None:
        return take_tags(fields, self.name, len(record.words))

    def scorers(self) -> dict[str, Scorer]:
        def count(gold: Sentence, predicted: Sentence) -> Counts:
            tags = zip(self.get(gold), self.get(predicted), strict=True)
            return Counter(("word", expected == given) for expected, given in tags)

        return {self.task: Scorer("accuracy", Need(f'"{self.name}"', self.is_in), count, accuracy_figures)}

    def extents(self, record: Sentence) -> Iterable[Sequence[int]]:
        return ()

    def share_out(self, record: Sentence, parts: list[Sentence], bounds: Sequence[int]) -> list[Sentence]:
        tags = self.get(record)
        return [*map(self.put, parts, (tags[start:end] for start, end in pairwise(bounds)))]

    def join(self, record: Sentence, parts: Placed) -> Sentence:
        return self.put(record, [tag for _, part in parts for tag in self.get(part)])


def take_tags(fields: Fields, key: str, length: int) -> list[str] | None:
    values = fields.take(key, as_strings)
    if values is not None and len(values) != length:
        raise DataError(f"{fields.place}: {len(values)} {key} for {length} words; give one per word")
    return values
