"""The output file of a long job, which can go on after a kill or a full disk.

Output grows in FILE.partial. After each group of records, FILE.progress notes how many records and bytes are
done. A job that resumes starts at the same group, so it has the same batches and writes the same bytes.
"""

import gzip
import hashlib
import json
import logging
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from synie.data.files import STANDARD_STREAM, partial_name
from synie.data.records import json_pieces, to_record
from synie.data.sections import may_be_long
from synie.data.sentence import Sentence
from synie.errors import ConfigError, DataError

logger = logging.getLogger(__name__)

Item = Sentence | DataError
Writer = tuple[Callable[[str], object], Callable[[], None]]
"""A function that writes, and one that notes the progress."""


def is_stored(path: str | None) -> bool:
    """Whether it is no pipe or device, but something that can be read again."""
    if path is None or path == STANDARD_STREAM:
        return False
    return Path(path).is_file() or Path(path).is_dir() or not Path(path).exists()


@dataclass
class Progress:
    """`settings` are all that decides the output, and `digest` sums up the input records that are done.

    A note with no `version` is of version 1, which read tables otherwise. Before version 3, the table of
    entities had no values.
    """

    settings: Mapping[str, Any] = field(default_factory=dict)
    version: int = 3
    records: int = 0
    failed: int = 0
    size: int = 0
    digest: str = ""

    def add(self, items: Iterable[Item]) -> None:
        for item in items:
            digest = hashlib.sha256(self.digest.encode())
            if isinstance(item, Sentence):
                is_long = may_be_long(item)
                for piece in json_pieces(item, json.dumps) if is_long else [json.dumps(to_record(item))]:
                    digest.update(piece.encode())
            self.digest = digest.hexdigest()
            self.records += 1


class JobFiles:
    """The files of the job that writes `path`."""

    def __init__(self, path: str | Path) -> None:
        self.path, real = Path(path), Path(os.path.realpath(path))
        self.partial, self._journal = Path(partial_name(real)), Path(f"{real}.progress")
        self._lock = real.with_name(f".{real.name}.lock")
        self.start_again = f"remove {self.partial} to start again"

    @contextmanager
    def claim(self, settings: Mapping[str, Any], *, resume: bool) -> Iterator[Progress]:
        """Keep other jobs out. The system frees the lock when its holder dies, so a kill blocks nothing."""
        if self.path.is_dir():
            raise ConfigError(f"{self.path} is a folder; name a file to write")
        try:
            lock = FileLock(self._lock).acquire(blocking=False)
        except Timeout:
            raise ConfigError(
                f"another job is writing {self.path}; wait for it, or choose another file"
            ) from None
        except OSError as error:
            raise ConfigError(f"cannot write {self.path}: {error.strerror}; choose another place") from None
        try:
            with lock:
                yield self._progress(settings, resume)
        finally:
            with suppress(OSError):
                self._lock.unlink()

    def _progress(self, settings: Mapping[str, Any], resume: bool) -> Progress:
        is_stopped = self._journal.exists() and self.partial.exists()
        notes = self._journal.read_text("utf-8", "replace") if is_stopped else ""
        # A line that was cut off is left out.
        lines = [line for line in notes.split("\n") if line.endswith('"}') and '"digest"' in line]
        if not lines:
            if resume:
                logger.info("%s: there is no stopped job, so this starts from the first record", self.path)
            return Progress(settings)
        if not resume:
            raise ConfigError(
                f"{self.partial} holds the work of a stopped job; repeat its command with --resume to go on, "
                f"or {self.start_again}"
            )
        try:
            progress = Progress(**{"version": 1} | json.loads(lines[-1]))
        except (TypeError, ValueError):
            raise ConfigError(f"{self._journal}: it is damaged; {self.start_again}") from None
        # A flag that was not given is null, false or absent.
        given = {name: value for name, value in progress.settings.items() if value}
        if changed := [name for name, value in settings.items() if given.get(name) != (value or None)]:
            raise ConfigError(
                f"{self.partial} was begun with another {', '.join(changed)}; undo that, or "
                f"{self.start_again}"
            )
        if self.partial.stat().st_size < progress.size:
            raise ConfigError(f"{self.partial}: it is shorter than the job left it; {self.start_again}")
        logger.info("going on after record %s", f"{progress.records:,}")
        return progress

    @contextmanager
    def writer(self, progress: Progress, complete: Callable[[Path, Path], None]) -> Iterator[Writer]:
        """At the end, `complete` makes the output from the partial file."""
        try:
            self.partial.touch()
            if self.path.exists():
                self.partial.chmod(self.path.stat().st_mode | 0o600)
            with self.partial.open("rb+") as file, self._journal.open("a" if progress.size else "w") as notes:
                file.truncate(progress.size)
                file.seek(progress.size)
                # This ends any line that was cut off.
                print(file=notes)

                def write(text: str) -> None:
                    # A gzip file may hold several members, so each group can be one.
                    content = text.encode()
                    is_gzip = self.path.suffix.lower() == ".gz"
                    file.write(gzip.compress(content, 6, mtime=0) if is_gzip else content)
                    file.flush()

                def note() -> None:
                    os.fsync(file.fileno())
                    progress.size = file.tell()
                    print(json.dumps(asdict(progress)), file=notes, flush=True)

                yield write, note
                os.fsync(file.fileno())
            complete(self.partial, self.path)
        except BaseException as error:
            self._leave(progress)
            if isinstance(error, OSError) and error.filename in (None, str(self.partial)):
                raise ConfigError(
                    f"cannot write {self.path}: {error.strerror or error}; make room, or choose another place"
                ) from error
            raise
        self.partial.unlink(missing_ok=True)
        self._journal.unlink()

    def _leave(self, progress: Progress) -> None:
        if self.partial.exists() and self.partial.stat().st_size:
            logger.warning("what was finished is in %s", partial_name(self.path))
        else:
            self.partial.unlink(missing_ok=True)
        if progress.size:
            logger.warning("to go on from there, repeat the command with --resume")
        else:
            self._journal.unlink(missing_ok=True)
