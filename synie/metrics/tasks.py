"""Every task that can be scored: what it reads from a record, how it counts, and its headline figure."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from synie.data.sentence import Sentence
from synie.metrics.attachment import attachment_figures, count_arcs
from synie.metrics.classes import class_figures, count_label, paraphrase_figures
from synie.metrics.counts import Counts, Figures, labelled_match_figures, match_figures
from synie.metrics.regression import count_value, regression_figures
from synie.metrics.relations import count_relations, semeval_figures, tacred_figures
from synie.metrics.spans import count_arguments, count_entities, count_predicates


@dataclass(frozen=True)
class Layer:
    """One kind of annotation.

    A predicted record may leave out a layer that `can_be_empty`: it has then found nothing. A layer that is
    not `on_words` does not mind how the text was split into words.
    """

    name: str
    is_in: Callable[[Sentence], bool]
    can_be_empty: bool = False
    on_words: bool = True


@dataclass(frozen=True)
class Task:
    """`count` compares a gold and a predicted record, and `figures` takes the sum of such counts.

    `main` is the key of the headline figure, for which higher is better.
    """

    main: str
    layer: Layer
    count: Callable[[Sentence, Sentence], Counts]
    figures: Callable[[Counts], Figures]


def _has_arguments(sentence: Sentence) -> bool:
    return sentence.frames is not None and all(frame.arguments is not None for frame in sentence.frames)


def _has_relations(sentence: Sentence) -> bool:
    return sentence.relations is not None and all(pair.label is not None for pair in sentence.relations)


_ARGUMENTS = Layer('"frames" with "arguments"', _has_arguments, can_be_empty=True)
_PREDICATES = Layer('"frames"', lambda sentence: sentence.frames is not None, can_be_empty=True)
_ENTITIES = Layer('"entities"', lambda sentence: sentence.entities is not None, can_be_empty=True)
_RELATIONS = Layer('"relations" with a "label"', _has_relations)
_HEADS = Layer('"heads"', lambda sentence: sentence.heads is not None)
_LABEL = Layer('a "label"', lambda sentence: sentence.label is not None, on_words=False)

_CLASSES = Task("accuracy", _LABEL, count_label, class_figures)
_PARAPHRASES = replace(_CLASSES, figures=paraphrase_figures)
_REGRESSION = Task("pearson", _LABEL, count_value, regression_figures)

TASKS = {
    "srl": Task("f1", _ARGUMENTS, count_arguments, labelled_match_figures),
    "predicates": Task("f1", _PREDICATES, count_predicates, match_figures),
    "ner": Task("f1", _ENTITIES, count_entities, labelled_match_figures),
    "tacred": Task("f1", _RELATIONS, count_relations, tacred_figures),
    "semeval": Task("macro_f1", _RELATIONS, count_relations, semeval_figures),
    "parse": Task("uas", _HEADS, count_arcs, attachment_figures),
    "accuracy": _CLASSES,
    "regression": _REGRESSION,
    "cola": replace(_CLASSES, main="matthews"),
    "sst2": _CLASSES,
    "mrpc": _PARAPHRASES,
    "stsb": _REGRESSION,
    "qqp": _PARAPHRASES,
    "mnli": _CLASSES,
    "qnli": _CLASSES,
    "rte": _CLASSES,
}
