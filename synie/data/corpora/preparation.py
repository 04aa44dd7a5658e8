"""Writing a corpus as JSON lines, one file per split."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path

from synie.data import formats
from synie.data.corpora.split import Split
from synie.data.files import atomic_output, refuse_overwriting, write_file
from synie.data.sentence import Sentence

logger = logging.getLogger(__name__)

_NOTES_FILE = "alignment.tsv"
_NOTES_HEADER = ("split", "sent_id", "problem", "detail")


def write_splits(splits: dict[str, Split], out: Path) -> None:
    """Write `<split>.jsonl` files, and the splits' notes if there are any.

    No file appears until all are written, and train comes last, so a folder with train.jsonl is complete.
    """
    targets = {name: out / f"{name}.jsonl" for name in sorted(splits, key=lambda name: name != "train")}
    for target in targets.values():
        refuse_overwriting(target, *(split.path for split in splits.values() if split.path.is_file()))
    with ExitStack() as unfinished:
        for name, target in targets.items():
            counts: Counter[str] = Counter()
            stream = unfinished.enter_context(atomic_output(target))
            formats.write(_counted(splits[name].read(), counts), stream)
            logger.info(f"{name}: " + ", ".join(f"{count:,} {what}" for what, count in counts.items()))
        _write_notes(splits, out / _NOTES_FILE)


def _counted(sentences: Iterable[Sentence], counts: Counter[str]) -> Iterator[Sentence]:
    counts["records"] = 0
    for sentence in sentences:
        counts["records"] += 1
        layers = {"frames": sentence.frames, "entities": sentence.entities, "relations": sentence.relations}
        counts.update({layer: len(items) for layer, items in layers.items() if items is not None})
        counts.update({"edges": len(sentence.graph.edges)} if sentence.graph else {})
        yield sentence


def _write_notes(splits: dict[str, Split], path: Path) -> None:
    rows = [
        (name, note.sentence, note.problem, note.detail)
        for name, split in splits.items()
        for note in split.notes
    ]
    if rows:
        write_file(path, "".join("\t".join(row) + "\n" for row in [_NOTES_HEADER, *rows]))
        logger.info(f"{path} lists each sentence that was not aligned or was adjusted")
    elif path.is_file() and path.read_bytes().startswith("\t".join(_NOTES_HEADER).encode()):
        path.unlink()
