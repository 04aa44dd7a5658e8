"""What was understood of an input, and what was passed over, told once when it has been read."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator

from synie.data.sentence import Sentence

logger = logging.getLogger(__name__)

_MOST_PROBLEMS = 30


class Report:
    def __init__(self) -> None:
        self._choices: dict[str, None] = {}
        self._counts: Counter[str] = Counter()
        self._problems: Counter[str] = Counter()
        self._first_places: dict[str, str] = {}
        self._left_out: list[str] = []

    def chose(self, choice: str) -> None:
        """Record a decision that the file left open. `choice` completes "read 5 records ..."."""
        self._choices[choice] = None

    def warn(self, place: str, problem: str) -> None:
        """Equal problems are counted, and told with the place of the first."""
        if problem in self._problems or len(self._problems) < _MOST_PROBLEMS:
            self._problems[problem] += 1
            self._first_places.setdefault(problem, place)

    def left_out(self, place: str, problem: str) -> None:
        """Each of these is told with its own place, since the user has to find them all."""
        self._left_out.append(f"{place}: {problem}")

    def on(self, records: Iterable[Sentence], name: str) -> Iterator[Sentence]:
        """The records. The report is logged after the last of them."""
        for record in records:
            self._count(record)
            yield record
        self._log(name)

    def _count(self, record: Sentence) -> None:
        self._counts["record(s)"] += 1
        self._counts["word(s)"] += len(record.words)
        self._counts["frame(s)"] += len(record.frames or ())
        self._counts["entity span(s)"] += len(record.entities or ())
        self._counts["relation(s)"] += len(record.relations or ())
        self._counts["label(s)"] += record.label is not None

    def _log(self, name: str) -> None:
        if self._choices:
            counts = ", ".join(f"{count:,} {what}" for what, count in self._counts.items() if count)
            logger.info("%s: read %s %s", name, counts or "no records", ", and ".join(self._choices))
        for message in self._left_out:
            logger.warning("%s", message)
        for problem, count in self._problems.items():
            times = f" ({count:,} times, of which this is the first)" if count > 1 else ""
            logger.warning("%s: %s%s", self._first_places[problem], problem, times)
