"""A job labels an input of any size, and writes the results in order to a file or a pipe."""

import io
import logging
import select
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager, nullcontext, suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from synie.data.files import STANDARD_STREAM, atomic_output, display_name
from synie.data.formats import Hints
from synie.data.recovery import with_errors_in_place
from synie.data.sentence import Sentence
from synie.errors import ConfigError, DataError, SynieError
from synie.inference.groups import gather
from synie.inference.processes import Processes
from synie.jobs.inputs import read_inputs
from synie.jobs.migration import as_in_version_1
from synie.jobs.outputs import Output, TableOutput
from synie.jobs.progress import Item, JobFiles, Progress, Writer, is_stored
from synie.jobs.workers import Labeller, Work, in_order, quietly

logger = logging.getLogger(__name__)

_CHARACTERS_HELD = 1 << 23


def more_is_waiting(source: str) -> bool:
    """A program that writes one line and waits for its answer must get it."""
    try:
        return source != STANDARD_STREAM or bool(select.select([sys.stdin], [], [], 0)[0])
    except (OSError, ValueError):
        # Windows cannot poll a pipe.
        return sys.stdin.closed or not sys.stdin.isatty()


@dataclass(frozen=True, kw_only=True)
class Job:
    """`settings` are all that decides the output besides the input, by the names that a user knows."""

    work: Work
    source: str
    more_sources: Sequence[str] = ()
    format: str | None
    hints: Hints
    target: str | None
    settings: Mapping[str, Any]
    keeps_errors: bool = False
    resume: bool = False

    def run(self, processes: Processes) -> None:
        files = JobFiles(self.target) if self.target and is_stored(self.target) else None
        with ExitStack() as stack:
            progress = Progress()
            if files and processes.is_main:
                progress = stack.enter_context(files.claim(self.settings, resume=self.resume))
            progress = processes.gather(progress)[0]
            if self._can_be_read_again and not (Path(self.source).is_dir() or self.work.is_labelled):
                # A mistake in the input is told before the wait for the model.
                with quietly():
                    next(self._read(replace(self.hints, keeps_columns=True), progress.version), None)
            self._label(Labeller(self.work, stack, processes), files, progress)
        if self.keeps_errors:
            logger.info("%s of %s records had an error", f"{progress.failed:,}", f"{progress.records:,}")

    @property
    def _can_be_read_again(self) -> bool:
        return all(map(is_stored, (self.source, *self.more_sources)))

    def _read(self, hints: Hints, version: int) -> Iterator[Item]:
        records = read_inputs([self.source, *self.more_sources], self.format, hints)
        if version == 1:
            records = (as_in_version_1(record, self.source) for record in records)
        return with_errors_in_place(records) if self.keeps_errors else records

    def _label(self, labeller: Labeller, files: JobFiles | None, progress: Progress) -> None:
        def is_waiting() -> bool:
            # A file is always cut into the same groups of records, so that a job can resume between two.
            return files is not None or output.waits or more_is_waiting(self.source)

        output, processes = labeller.output, labeller.processes
        hints = self.hints
        if labeller.predictor and progress.version > 1:
            hints = labeller.predictor.hints(hints)
        if progress.version < 3 and isinstance(output, TableOutput):
            output.leave_out_values()
        read = partial(self._read, hints, progress.version)
        # Where nothing comes out until the end, the bar has to move more often.
        scale = processes.count / (4 if output.waits else 1)
        groups: Iterator[list[Item]] = filter(None, gather(read(), is_waiting, scale))
        first = next(groups, [])
        groups = chain([first], groups)
        if isinstance(output, TableOutput) and files is None and self._can_be_read_again:
            with quietly():
                header = output.start(_sound_records(read()), is_final=True)
        else:
            header = output.start(_sound_records(next(gather(first), [])), is_final=files is None)
        if any(map(labeller.needs_model, first)):
            labeller.model()
        if files and progress.records:
            items = chain.from_iterable(groups)
            self._skip(items, output, files, progress)
            groups = gather(items, scale=scale)
        writer = self._writer(output, files, progress) if processes.is_main else nullcontext((len, _nothing))
        with (
            writer as (write, note),
            closing(in_order(labeller, groups, progress.records, is_waiting)) as done,
            self._bar(labeller, read, progress) as advance,
        ):
            if not progress.records:
                write(header)
            for count, (group, outcomes) in enumerate(done):
                # A group is noted only once another follows, since a bad record may have cut the last short.
                if count and group:
                    note()
                _write_all(self._texts(output, group, outcomes, progress), write)
                progress.add(group)
                advance(_words(group))
        output.log_summary()

    @contextmanager
    def _bar(
        self, labeller: Labeller, read: Callable[[], Iterable[Item]], progress: Progress
    ) -> Iterator[Callable[[int], object]]:
        """For a terminal that shows nothing else meanwhile. What it gives counts the words that are done."""
        waits, predictor = labeller.output.waits, labeller.predictor
        if not (predictor and sys.stderr.isatty() and labeller.processes.is_main and (waits or self.target)):
            yield lambda words: None
            return
        from tqdm import tqdm

        total = None
        if waits and self._can_be_read_again:
            with quietly():
                total = _words(islice(_sound_records(read()), progress.records, None))
        bar = tqdm(
            desc="labelling",
            total=total,
            unit=" words",
            unit_scale=True,
            leave=False,
            miniters=0,
            smoothing=0,
        )
        with bar, predictor.checking(lambda: bar.update(0)):
            yield bar.update

    def _skip(self, items: Iterator[Item], output: Output, files: JobFiles, progress: Progress) -> None:
        seen = Progress()
        for item in islice(items, progress.records):
            seen.add([item])
            if isinstance(item, Sentence):
                output.see(item)
        if seen.digest != progress.digest:
            raise ConfigError(
                f"{display_name(self.source)}: its first {progress.records:,} records are not those that the "
                f"stopped job had; {files.start_again}"
            )
        if progress.version == 1 and isinstance(output, TableOutput) and (late := output.late_columns()):
            logger.warning("warning: the stopped job's rows lack %s; for that, run it anew", ", ".join(late))

    def _texts(
        self, output: Output, group: list[Item], outcomes: list[Any], progress: Progress
    ) -> Iterator[str]:
        for number, (given, outcome) in enumerate(zip(group, outcomes, strict=True), progress.records + 1):
            if isinstance(given, Sentence):
                output.see(given)
            if isinstance(given, Sentence) and not isinstance(outcome, DataError):
                yield from output.texts(given, outcome, number)
            elif self.keeps_errors:
                progress.failed += 1
                yield output.error_text(outcome)
            else:
                raise outcome

    @contextmanager
    def _writer(self, output: Output, files: JobFiles | None, progress: Progress) -> Iterator[Writer]:
        if files:
            with files.writer(progress, output.complete) as writer:
                yield writer
        elif output.waits:
            with TemporaryDirectory() as folder:
                with Path(folder, "rows").open("w", encoding="utf-8") as file:
                    yield file.write, _nothing
                output.complete(Path(folder, "rows"), Path(self.target or STANDARD_STREAM))
        else:
            with atomic_output(self.target) as stream:
                yield lambda text: print(text, end="", file=stream, flush=True), _nothing


def _write_all(texts: Iterable[str], write: Callable[[str], object]) -> None:
    """At once if they are few. Those before an error are written too."""
    held = io.StringIO()
    try:
        for text in texts:
            held.write(text)
            if held.tell() > _CHARACTERS_HELD:
                full, held = held, io.StringIO()
                write(full.getvalue())
    finally:
        write(held.getvalue())


def _words(items: Iterable[Item]) -> int:
    return sum(len(item.words or (item.text or "").split()) for item in items if isinstance(item, Sentence))


def _nothing() -> None:
    pass


def _sound_records(items: Iterable[Item]) -> Iterator[Sentence]:
    """Those up to a fault, which the job reports when it gets there."""
    with suppress(SynieError):
        yield from (item for item in items if isinstance(item, Sentence))
