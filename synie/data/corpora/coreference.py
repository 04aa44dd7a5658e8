"""The two corpora with coreference: GUM, in OntoNotes' scheme, and LitBank. A record is a document."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

from synie.data.chain_columns import entity_brackets, join_sentences, read_chains, word_cells
from synie.data.corpora.download import Repository
from synie.data.corpora.search import find_named
from synie.data.corpora.split import Split
from synie.data.files import write_bytes
from synie.data.layers import CHAINS
from synie.data.paths import walk
from synie.data.sentence import Sentence

_GUM = Repository("gum", "amir-zeldes/gum", "72ce5ac14978")
_GUM_SHA256 = "3be91026eee41b2851ecf09ae34b94ced8113ecbc0649fe03faae0e1888063fe"
# The genres that allow commercial use, without one transcript whose terms are unclear.
_OPEN_DOCUMENT = re.compile(
    r"GUM_(academic|bio|conversation|court(?!_insanity)|interview|news|speech|textbook|vlog|voyage)_\w+\.conllu"
)
_LITBANK = Repository("litbank", "dbamman/litbank", "3e50db0ffc03")
_LITBANK_SHA256 = "0377fbb23e6af2d6b76336970257317534ef17d1409318e550e92f1131ffcecf"


def download_gum(folder: Path) -> None:
    _download(_GUM, rf"splits\.md|coref/ontogum/conllu/{_OPEN_DOCUMENT.pattern}", _GUM_SHA256, folder)


def download_litbank(folder: Path) -> None:
    _download(_LITBANK, r"coref/conll/\w+_brat\.conll", _LITBANK_SHA256, folder)


def _download(repository: Repository, wanted: str, sha256: str, folder: Path) -> None:
    for path, content in repository.fetch_archive(partial(re.fullmatch, wanted), sha256).items():
        write_bytes(folder / PurePosixPath(path), content)


def find_gum(folder: Path) -> dict[str, Split]:
    return {name: Split(paths[0], partial(_read_gum, paths)) for name, paths in gum_files(folder).items()}


def gum_files(folder: Path) -> dict[str, list[Path]]:
    """The documents of each split."""
    files = list(walk(folder))
    documents = [path for path in files if _OPEN_DOCUMENT.fullmatch(path.name) and "ontogum" in path.parts]
    listing = find_named(files, "splits.md")
    sections = listing.read_text(encoding="utf-8").split("\n## ") if listing else []
    listed = {section.split()[0]: section.split() for section in sections}
    found = {name: [path for path in documents if path.stem in listed[name]] for name in listed}
    return {name: paths for name, paths in found.items() if paths} if found.get("train") else {}


def gum_sentences(path: Path) -> Iterator[Sentence]:
    """A document's sentences. Each has its `comments`, and its words' `misc`, in `extra`."""
    for block in path.read_text(encoding="utf-8").strip().split("\n\n"):
        comments = dict(re.findall(r"^# (newpar$|.+?(?= = ))(?: = )?(.*)", block, re.MULTILINE))
        rows = [line.split("\t") for line in block.split("\n") if re.match(r"\d+\t", line)]
        _, words, lemmas, _, tags, _, heads, deprels, _, misc = map(list, zip(*rows, strict=True))
        sentence = Sentence(
            words, comments["sent_id"], comments["text"], tags, lemmas, [*map(int, heads)], deprels
        )
        sentence.extra = {"comments": comments, "misc": misc}
        yield sentence


def _read_gum(paths: list[Path]) -> Iterator[Sentence]:
    for path in paths:
        parts = list(gum_sentences(path))
        comments = [part.extra["comments"] for part in parts]
        misc = [cell for part in parts for cell in part.extra["misc"]]
        document = join_sentences(parts, path.stem)
        gaps = ("\n\n" if "newpar" in comment else " " for comment in comments)
        document.text = "".join(f"{gap}{part.text}" for gap, part in zip(gaps, parts, strict=True)).lstrip()
        document.extra = {
            "genre": comments[0]["meta::genre"],
            "date": comments[0]["meta::dateCreated"],
            "dates": sorted(_dates(misc), key=lambda date: date["start"]),
            "chains": _chains(map(entity_brackets, misc), path),
        }
        if any(speakers := [comment.get("speaker") for comment in comments]):
            document.extra["speakers"] = speakers
        yield document


def _dates(misc: list[str]) -> Iterator[dict[str, Any]]:
    """A period, or a date between two bounds, is an ISO 8601 interval, in which `..` is an open end."""
    opened = []
    for word, cell in enumerate(misc):
        for closes, attributes in re.findall(r"<(/?)date\b([^>]*)>", cell):
            if not closes:
                opened.append((word, dict(re.findall(r'(\w+):::"([^"]*)"', attributes))))
            elif opened:
                start, given = opened.pop()
                first, last = (
                    given.get("from", given.get("notBefore")),
                    given.get("to", given.get("notAfter")),
                )
                if "when" in given or first or last:
                    value = given.get("when") or f"{first or '..'}/{last or '..'}"
                    yield {"start": start, "end": word + 1, "value": value}


def find_litbank(folder: Path) -> dict[str, Split]:
    paths = [path for path in walk(folder) if path.name.endswith("_brat.conll")]
    return {"train": Split(paths[0], partial(_read_litbank, paths))} if paths else {}


def _read_litbank(paths: list[Path]) -> Iterator[Sentence]:
    for path in paths:
        blocks = path.read_text(encoding="utf-8").split("\n\n")
        parts = [[line.split("\t") for line in block.split("\n") if "\t" in line] for block in blocks]
        sentences = [Sentence([row[3] for row in rows]) for rows in parts if rows]
        document = join_sentences(sentences, path.stem.removesuffix("_brat"))
        document.extra = {
            "genre": "fiction",
            "judged": {"chains": ["PER", "FAC", "GPE", "LOC", "ORG", "VEH"]},
            "chains": _chains((row[-1] for rows in parts for row in rows), path),
        }
        yield document


def _chains(brackets: Iterable[str], path: Path) -> list[dict[str, Any]]:
    return CHAINS.to_json(read_chains(word_cells(brackets), str(path)))
