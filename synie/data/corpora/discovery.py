"""From a corpus's name, a folder or both to its splits."""

from pathlib import Path

from synie.data.cache import cache_folder, make_once
from synie.data.corpora import folders
from synie.data.corpora.catalog import Corpus, look_up
from synie.data.corpora.graphs import with_graphs
from synie.data.corpora.preparation import write_splits
from synie.data.corpora.search import pick_only
from synie.data.corpora.split import Split
from synie.data.formats.field_names import name_key
from synie.data.formats.hints import NO_HINTS, Hints
from synie.data.paths import entries
from synie.errors import ConfigError, DataError


def find_splits(
    corpus: str | None,
    data_dir: str | Path | None,
    *,
    format: str | None = None,
    prepare: bool = True,
    hints: Hints = NO_HINTS,
) -> dict[str, Split]:
    """The splits of a corpus by name: "train", and any of "dev", "test" and extras such as "test_brown".

    With no `corpus`, `data_dir` is the user's own, and may be one file. With no `data_dir`, an open corpus
    comes from the cache and is prepared there first if need be; `prepare=False` returns {} in that case.
    `format` and `hints` overrule detection in a folder of train, dev and test files.

    Examples:
        >>> from synie.data.corpora import find_splits
        >>> splits = find_splits("sample", None)  # or find_splits(None, "my_corpus")
        >>> sum(1 for record in splits["train"].read())
        160
    """
    if data_dir and not corpus and _is_one_split(path := Path(data_dir).expanduser()):
        return {"train": Split.of_file(path, format, hints)}
    if data_dir:
        return _find_in_folder(corpus, Path(data_dir).expanduser(), format, hints)
    if not corpus:
        raise ConfigError("no data was named; pass --var corpus=NAME, --var data_dir=DIR or both")
    known = look_up(corpus)
    if known.bundled:
        return _find_in_folder(corpus, known.bundled)
    cached = _cached_folder(corpus)
    if not (cached / "train.jsonl").is_file():
        if known.download is None:
            raise _not_downloadable(corpus, known, "--var data_dir=DIR")
        if not prepare:
            return {}
        make_once(cached / "train.jsonl", lambda: prepare_corpus(corpus))
    return _find_in_folder(None, cached)


def prepare_corpus(corpus: str, source: str | Path | None = None, out: str | Path | None = None) -> Path:
    """Write a corpus as JSON lines into `out`, by default where `find_splits` looks, and return that folder.

    Without `source` an open corpus is downloaded.
    """
    known = look_up(corpus)
    folder = Path(source).expanduser() if source else known.bundled
    if folder is None:
        if known.download is None:
            raise _not_downloadable(corpus, known, "--source DIR")
        folder = cache_folder() / "downloads" / corpus
        known.download(folder)
    target = Path(out).expanduser() if out else _cached_folder(corpus)
    splits = _find_in_folder(corpus, folder)
    write_splits(splits, target)
    if not out:
        # A split left by another source would pass for part of this one.
        for path in target.glob("*.jsonl"):
            if path.stem not in splits:
                path.unlink()
    return target


def _cached_folder(corpus: str) -> Path:
    return cache_folder() / "corpora" / corpus


def _is_one_split(path: Path) -> bool:
    """A file, or a folder of brat's files, in which none is named for a split."""
    return path.is_file() or (path / "annotation.conf").is_file()


def _find_in_folder(
    corpus: str | None, folder: Path, format: str | None = None, hints: Hints = NO_HINTS
) -> dict[str, Split]:
    wanted = look_up(corpus).files if corpus else "files named like train.jsonl, dev.conllu or test.tsv"
    if not folder.is_dir():
        state = "is not a folder" if folder.exists() else "does not exist"
        raise DataError(f"{folder} {state}; give a folder with {wanted}")
    splits = (
        _find_in_corpus(corpus, folder, format, hints)
        if corpus
        else folders.find(folder, format, hints=hints)
    )
    if not splits:
        raise DataError(f"{folder}: there is no train split here; give a folder with {wanted}")
    return {name: with_graphs(name, split) for name, split in splits.items()}


def _find_in_corpus(corpus: str, folder: Path, format: str | None, hints: Hints) -> dict[str, Split]:
    known = look_up(corpus)
    may_be_native = not format and hints == NO_HINTS and not (folder / "train.jsonl").is_file()
    if may_be_native and known.find and (splits := known.find(folder)):
        return known.select(splits)
    # Only a subfolder with the corpus's name counts. Any other would hold a different corpus.
    homes = [path for path in entries(folder) if path.is_dir() and name_key(path.name) == name_key(corpus)]
    return known.select(folders.find(pick_only(homes, corpus) or folder, format, descend=False, hints=hints))


def _not_downloadable(name: str, corpus: Corpus, option: str) -> ConfigError:
    return ConfigError(
        f"{name} has its own licence terms, so synie does not download it; pass {option}, a folder with "
        f"{corpus.files}"
    )
