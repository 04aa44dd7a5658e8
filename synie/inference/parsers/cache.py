"""Parses on disk, by parser and content. It holds digests and trees, never the text."""

import hashlib
import json
import logging
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from synie.data.cache import cache_folder

logger = logging.getLogger(__name__)

Words = tuple[str, ...]
Tree = tuple[list[int], list[str] | None]
"""Heads and their labels. For a semantic graph, the numbers are each edge's two words in turn."""


class ParseCache:
    """One SQLite file per parser, which several processes can share. If it fails, parsing goes on without."""

    def __init__(self, parser_name: str) -> None:
        self.path = cache_folder() / "parses" / f"{_digest(parser_name).hex()}.sqlite"
        self._works = True

    def look_up(self, sentences: Iterable[Words]) -> dict[Words, Tree]:
        trees = {}
        if self._works:
            with self._tolerating_failure(), self._database() as database:
                for words in sentences:
                    if row := database.execute(
                        "SELECT tree FROM trees WHERE words = ?", [_digest(words)]
                    ).fetchone():
                        heads, deprels = json.loads(row[0])
                        trees[words] = heads, deprels
        return trees

    def store(self, trees: dict[Words, Tree]) -> None:
        if self._works:
            rows = [(_digest(words), json.dumps(tree)) for words, tree in trees.items()]
            with self._tolerating_failure(), self._database() as database:
                database.executemany("INSERT OR REPLACE INTO trees VALUES (?, ?)", rows)

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self.path, timeout=30)) as database, database:
            database.execute(
                "CREATE TABLE IF NOT EXISTS trees (words BLOB PRIMARY KEY, tree TEXT) WITHOUT ROWID"
            )
            yield database

    @contextmanager
    def _tolerating_failure(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            self._works = False
            logger.warning(
                "warning: %s: %s; parses are not cached. SYNIE_CACHE moves the cache", self.path, error
            )


def digest_of_files(paths: Iterable[Path]) -> str:
    """A short name for the files' contents."""
    digest = hashlib.sha256()
    for path in sorted(paths):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:16]


def _digest(value: str | Words) -> bytes:
    return hashlib.blake2b(json.dumps(value).encode(), digest_size=16).digest()
