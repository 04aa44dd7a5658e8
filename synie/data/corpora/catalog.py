"""The corpora that synie knows by name."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from synie.data.corpora import ewt, semeval
from synie.data.corpora.split import Split
from synie.errors import ConfigError, suggest

_SAMPLES = Path(__file__).parent.parent / "sample"


@dataclass(frozen=True)
class Corpus:
    """A named corpus. One with neither `bundled` nor `download` must be supplied by its user."""

    summary: str
    files: str
    """What a folder with the corpus holds, worded to follow "a folder with"."""
    find: Callable[[Path], dict[str, Split]] | None = None
    """The splits of the corpus in its native layout under a folder, or {} if it is not there."""
    download: Callable[[Path], None] | None = None
    bundled: Path | None = None


CORPORA: dict[str, Corpus] = {
    "sample": Corpus(
        "bundled model-labelled sentences with trees, frames, entities and relations",
        "train, dev and test files",
        bundled=_SAMPLES / "sentences",
    ),
    "sample_pairs": Corpus(
        "bundled model-labelled sentence pairs", "train, dev and test files", bundled=_SAMPLES / "pairs"
    ),
    "ewt": Corpus(
        "English Web Treebank: gold trees, PropBank frames and Universal NER entities (open)",
        "UD's en_ewt-ud-train.conllu, PropBank's *.gold_skel files and Universal NER's *.iob2 files",
        ewt.find,
    ),
    "semeval": Corpus(
        "SemEval-2010 task 8 relations (open)", "TRAIN_FILE.TXT and TEST_FILE_FULL.TXT", semeval.find
    ),
}


def look_up(name: str) -> Corpus:
    if name not in CORPORA:
        raise ConfigError(f"unknown corpus {name!r}; {suggest(name, CORPORA)}")
    return CORPORA[name]
