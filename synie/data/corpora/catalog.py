"""The corpora that synie knows by name."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from synie.data.corpora import (
    conll2005,
    coreference,
    ewt,
    glue,
    knowledgenet,
    ontonotes,
    propbank_examples,
    redwoods,
    semeval,
    tacred,
    uds,
    upstream,
)
from synie.data.corpora.english import mixture, teacher
from synie.data.corpora.split import Split
from synie.data.formats.field_names import name_key
from synie.errors import ConfigError, suggest

_SAMPLES = Path(__file__).parent.parent / "sample"
_ONTONOTES_FILES = "train, development and test folders of *gold_conll files, or a file named for each split"
_ENGLISH_FILES = "the files that docs/en-data.md lists"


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
    select: Callable[[dict[str, Split]], dict[str, Split]] = dict
    """Narrows the splits to the part that counts as this corpus, whatever their layout."""


CORPORA: dict[str, Corpus] = {
    "sample": Corpus(
        "bundled model-labelled sentences with trees, frames, entities and relations",
        "train, dev and test files",
        bundled=_SAMPLES / "sentences",
    ),
    "sample_pairs": Corpus(
        "bundled model-labelled sentence pairs", "train, dev and test files", bundled=_SAMPLES / "pairs"
    ),
    "sample_chains": Corpus(
        "bundled model-labelled passages of news, filings and letters, with coreference",
        "train and dev files",
        bundled=_SAMPLES / "chains",
    ),
    "ewt": Corpus(
        "English Web Treebank: gold trees, PropBank frames and Universal NER entities (open)",
        "UD's en_ewt-ud-train.conllu, PropBank's *.gold_skel files and Universal NER's *.iob2 files",
        ewt.find,
        upstream.download_ewt,
    ),
    "semeval": Corpus(
        "SemEval-2010 task 8 relations (open)",
        "TRAIN_FILE.TXT and TEST_FILE_FULL.TXT",
        semeval.find,
        upstream.download_semeval,
    ),
    "redwoods": Corpus(
        "Redwoods: gold English Resource Grammar analyses, converted to DM graphs (open)",
        "the profiles in the English Resource Grammar's tsdb/gold, such as ws201",
        redwoods.find,
        redwoods.download,
    ),
    "gum": Corpus(
        "GUM's open genres: documents with gold trees, dates and coreference (open)",
        "GUM's splits.md and coref/ontogum/conllu",
        coreference.find_gum,
        coreference.download_gum,
    ),
    "litbank": Corpus(
        "LitBank: openings of novels with coreference (open)",
        "LitBank's *_brat.conll files",
        coreference.find_litbank,
        coreference.download_litbank,
    ),
    "uds": Corpus(
        "ewt, with whether each predicate happened (your own copy)",
        "the files of ewt, and UDS's factuality.zip and ud_ids.json",
        uds.find,
    ),
    "propbank_examples": Corpus(
        "the examples of PropBank's rolesets, with one predicate labelled in each (your own copy)",
        "PropBank 3.4's frame files, such as sell.xml",
        propbank_examples.find,
    ),
    "knowledgenet": Corpus("KnowledgeNet relations (your own copy)", "passages.jsonl", knowledgenet.find),
    "english": Corpus(
        "the training mixture of en, as one folder for each source (to prepare only)",
        _ENGLISH_FILES,
        mixture.find,
    ),
    "english_texts": Corpus(
        "the texts that en's teacher of entities labels (to prepare only)", _ENGLISH_FILES, teacher.find_texts
    ),
    "conll2005": Corpus(
        "CoNLL-2005 frames, with the WSJ and Brown test sets (licensed)",
        "the release's train, devel, test.wsj and test.brown folders, or a file named for each split",
        conll2005.find,
    ),
    "conll2012": Corpus("OntoNotes 5.0 frames (licensed)", _ONTONOTES_FILES, ontonotes.find),
    "ontonotes": Corpus(
        "OntoNotes 5.0 entities, without the pt section (licensed)",
        _ONTONOTES_FILES,
        ontonotes.find,
        select=ontonotes.without_pivot_text,
    ),
    "tacred": Corpus(
        "TACRED relations, with the TACRED Revisited patches if present (licensed)",
        "train.json, dev.json and test.json, and dev_patch.json and test_patch.json for the revised labels",
        tacred.find,
    ),
    **{
        name: Corpus(
            f"GLUE {task.folder}: {task.summary} (your own copy)",
            f"the train.tsv of GLUE's {task.folder}, or with a {task.folder} folder",
            partial(glue.find, name),
        )
        for name, task in glue.TASKS.items()
    },
}


def look_up(name: str) -> Corpus:
    if name not in CORPORA:
        raise ConfigError(f"unknown corpus {name!r}; {suggest(name_key(name), CORPORA)}")
    return CORPORA[name]
