"""What a report tells a reader who has nothing else: the design, the terms, the command and the files."""

import re
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

from synie import __version__
from synie.inference.locating import READY_MODELS
from synie.inference.tree_supply import OWN_TREES
from synie.studies.report.document import Block, Command, Heading, Paragraph, Plot, Table, Terms
from synie.studies.results import Group
from synie.training.tree_sources import JACKKNIFE

# Each term, the pattern that shows that a report uses it, and its meaning.
_TERMS = (
    ("Cell", r"\bcells?\b", "One condition trained with one seed. It has a folder of its own under cells/."),
    (
        "Seed",
        r"\bseeds?\b",
        "The number that fixes a training's random choices. Other seeds give other scores.",
    ),
    (
        "Dev and test",
        r"\b(dev|test)\b",
        "Two parts of the data that no model is trained on. Choices are made on dev, and the test part is "
        "scored last.",
    ),
    (
        "Semantic role labelling",
        "role labelling",
        "Finding who did what to whom. For each predicate, such as a verb, the model marks its arguments and "
        "their roles. ARG0 is usually the doer, ARG1 the thing affected, and ARGM- a circumstance such as "
        "the time (TMP) or the place (LOC). The predicates are given to the model here.",
    ),
    (
        "F1",
        r"\bF1\b",
        "A score from 0 to 100 that combines precision, the share of the predictions that are right, and "
        "recall, the share of the right answers that are found. Macro-F1 averages it over the labels.",
    ),
    (
        "Matthews, Pearson",
        "Matthews|Pearson",
        "Correlations with the right answers: 100 is perfect, 0 is chance.",
    ),
    ("Transformer", "transformer", "The pretrained language model that each condition starts from."),
    ("Epoch", r"\bepochs\b", "One pass of training over the data."),
    (
        "Added parameters",
        "added parameters",
        "The number of weights that a model has beside its transformer's.",
    ),
    (
        "Tree",
        r"\btrees?\b",
        "A dependency tree, which joins each word of a sentence to the word that governs it.",
    ),
    ("Gold", r"\bgold\b", "The data's own annotation, which is taken to be right."),
    (
        "Parsed trees",
        r"\bparse[dr]\b",
        "Trees that a program predicted, as they would be in real use. An in-domain parser is trained on "
        "this data's gold trees.",
    ),
    (
        "Jackknifed",
        "jackknif",
        "The training data is cut into parts, and each is parsed by a parser trained on the others. The "
        "model then learns from trees that are about as faulty as those that it is tested on.",
    ),
    (
        "UAS",
        r"\bUAS\b",
        "Unlabelled attachment score: the percentage of words that a tree gives the right head.",
    ),
    ("Corrupted trees", "corrupted", "Gold trees in which the given share of the words has a wrong head."),
    (
        "Late Fusion, Joint Fusion",
        "(late|joint) fusion",
        "Two ways to give a transformer a graph (Sachan et al. 2021): graph layers on top of it, or graph "
        "layers that feed its attention. A condition with a graph uses Late Fusion for tagging and "
        "relations, unless its name says otherwise.",
    ),
    ("Sequential graph", "sequential", "It joins each word to the next, so it holds no syntax."),
    ("Balanced tree", "balanced", "It halves the sentence again and again, so it holds no syntax."),
    ("Complete graph", "complete graph", "It joins each word to every other, so it holds no syntax."),
    (
        "Semantic graph",
        "semantic graph|skeleton",
        "It joins words by meaning. Its skeleton keeps only the main edges.",
    ),
    (
        "Soft tree",
        "soft tree",
        "The model learns to parse, and labels roles from its own tree probabilities.",
    ),
    (
        "Auxiliary loss",
        "auxiliary loss",
        "The model learns to parse, but labels roles without reading its trees.",
    ),
    ("Latent tree", "latent tree", "The model of Soft tree, which is never shown a tree to learn from."),
    ("Trivial trees", "trivial trees", "The model of Soft tree, which learns trees that hold no syntax."),
    (
        "Holm's correction",
        "Holm",
        "Among many comparisons, some look real by chance. This raises the bar for each, so that the chance "
        "of any false finding stays at about 5%.",
    ),
    (
        "Train / test trees",
        "Train / test trees",
        "Where a cell's trees came from, in training and in testing. A parser is named by the start of its "
        "checksum, so equal names mean the same parser.",
    ),
)
_FILES = {
    "results.csv": "Each condition's unrounded figures, with p-values.",
    "cells.csv": "Each cell's scores.",
    "results.tex": "The tables for LaTeX, which need the booktabs package.",
    "report.html, report.md, plots/": "This report as one page and as Markdown, and each plot as SVG.",
    "cells/": "Each cell's config, scores and predictions.",
}


def design(groups: Sequence[Group]) -> Iterator[Paragraph]:
    roles = {row.condition.role for group in groups for row in group.rows}
    if roles:
        yield Paragraph(
            "Each condition is one way to build the model, and is trained once with each seed."
            + " The baseline is the one that the others are compared with." * ("baseline" in roles)
            + " The section Terms, near the end, explains the conditions and the scores."
        )
    for row in groups[0].finished[:1] if groups else ():
        yield Paragraph(
            f"The first condition learns from {row.metrics[0]['training']['instances']:,} examples, and is "
            f"scored on {len(row.scored):,} {row.split} records."
        )
    if "control" in roles:
        yield Paragraph(
            "A condition may beat the baseline merely because it has more layers or more training. A control "
            "has those too, but none of the real structure. So only a gain over the best control shows that "
            "the structure itself helps. The best control is the one with the highest score on the dev split."
        )


def tree_source(asked: str, name: str) -> str:
    """A source of trees in plain words. The config `asked` for it, and `metrics.json` has its `name`."""
    if asked == JACKKNIFE:
        return "jackknifed"
    if asked in READY_MODELS:
        return asked
    if parser := re.fullmatch(r"(synie|stanza|spacy):(.*:)?([0-9a-f]+)", name):
        return f"{parser[1]} parser {parser[3][:6]}"
    return "gold" if name == OWN_TREES else name


def glossary(blocks: Sequence[Block]) -> Iterator[Block]:
    """The terms that these blocks use."""
    text = " ".join(part for block in blocks for part in _texts(block))
    used = {term: meaning for term, pattern, meaning in _TERMS if re.search(pattern, text, re.IGNORECASE)}
    if used:
        yield from (Heading("Terms"), Terms(used))


def provenance(folder: Path, command: str | None) -> Iterator[Block]:
    yield Heading("The command, and the other files")
    if command is not None:
        yield Paragraph(
            f"synie {__version__} wrote this report. This command runs the study, or finishes it, from the "
            "directory where it was first given:"
        )
        yield Command(command)
        yield Paragraph("This one writes the report again, and trains nothing:")
        yield Command(f"synie study {shlex.quote(str(folder))} --report-only")
    yield Paragraph(f"The folder {folder} holds these files.")
    yield Terms(_FILES)


def _texts(block: Block) -> list[str]:
    if isinstance(block, Table):
        shown = block.without_empty_columns()
        return [shown.caption, *shown.header, *(cell for row in shown.rows for cell in row)]
    if isinstance(block, Plot):
        return [block.caption]
    return [] if isinstance(block, Terms) else [block.text]
