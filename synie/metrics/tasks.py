"""Every task that can be scored: what it reads from a record, how it counts, and its headline figure."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from synie.data import layers
from synie.data.sentence import Sentence
from synie.errors import ConfigError, suggest
from synie.metrics.attachment import attachment_figures, count_arcs
from synie.metrics.classes import class_figures, count_label, paraphrase_figures
from synie.metrics.counts import Counts, Figures, labelled_match_figures, match_figures
from synie.metrics.edges import count_edges, edge_figures
from synie.metrics.regression import count_value, regression_figures
from synie.metrics.relations import count_relations, semeval_figures, tacred_figures
from synie.metrics.spans import count_arguments, count_entities, count_predicates
from synie.metrics.words import count_senses, count_tags, word_figures


@dataclass(frozen=True)
class Need:
    """What a scorer needs in a record, and what messages call it.

    A predicted record may leave out what `can_be_empty`: it has then found nothing. What is not `on_words`
    does not mind how the text was split into words.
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
    layer: Need
    count: Callable[[Sentence, Sentence], Counts]
    figures: Callable[[Counts], Figures]


def _has_arguments(sentence: Sentence) -> bool:
    return sentence.frames is not None and all(frame.arguments is not None for frame in sentence.frames)


def _has_relations(sentence: Sentence) -> bool:
    return sentence.relations is not None and all(pair.label is not None for pair in sentence.relations)


def _span_task(layer: layers.SpanLayer) -> Task:
    need = Need(f'"{layer.name}"', layer.is_in, can_be_empty=True)
    return Task("f1", need, partial(count_entities, layer=layer), labelled_match_figures)


def _tag_task(layer: layers.Layer) -> Task:
    return Task(
        "accuracy", Need(f'"{layer.name}"', layer.is_in), partial(count_tags, layer=layer), word_figures
    )


class _Tasks(dict[str, Task]):
    """A span layer that a plug-in registers is scored as entities are."""

    def __missing__(self, name: str) -> Task:
        for layer in layers.LAYERS.values():
            if isinstance(layer, layers.SpanLayer) and layer.task == name:
                return _span_task(layer)
        way_out = f"{suggest(name, self)}. Your own layers load with --include-package"
        raise _UnknownTaskError(f"unknown task {name!r}; {way_out}")


class _UnknownTaskError(ConfigError, KeyError):
    __str__ = ConfigError.__str__


Layer = Need  # Programs written for release 0.1.0 import it by this name.
_ARGUMENTS = Need('"frames" with "arguments"', _has_arguments, can_be_empty=True)
_PREDICATES = Need('"frames"', layers.FRAMES.is_in, can_be_empty=True)
_SENSES = Need('"frames" with a "sense"', layers.SENSES.is_in, can_be_empty=True)
_RELATIONS = Need('"relations" with a "label"', _has_relations)
_HEADS = Need('"heads"', layers.TREE.is_in)
_GRAPH = Need('a "graph"', layers.GRAPH.is_in, on_words=False)
_LABEL = Need('a "label"', layers.LABEL.is_in, on_words=False)

_CLASSES = Task("accuracy", _LABEL, count_label, class_figures)
_PARAPHRASES = replace(_CLASSES, figures=paraphrase_figures)
_REGRESSION = Task("pearson", _LABEL, count_value, regression_figures)

TASKS = _Tasks(
    srl=Task("f1", _ARGUMENTS, count_arguments, labelled_match_figures),
    predicates=Task("f1", _PREDICATES, count_predicates, match_figures),
    senses=Task("accuracy", _SENSES, count_senses, word_figures),
    pos=_tag_task(layers.POS),
    lemmas=_tag_task(layers.LEMMAS),
    ner=_span_task(layers.ENTITIES),
    tacred=Task("f1", _RELATIONS, count_relations, tacred_figures),
    semeval=Task("macro_f1", _RELATIONS, count_relations, semeval_figures),
    parse=Task("uas", _HEADS, count_arcs, attachment_figures),
    graph=Task("f1", _GRAPH, count_edges, edge_figures),
    accuracy=_CLASSES,
    regression=_REGRESSION,
    cola=replace(_CLASSES, main="matthews"),
    sst2=_CLASSES,
    mrpc=_PARAPHRASES,
    stsb=_REGRESSION,
    qqp=_PARAPHRASES,
    mnli=_CLASSES,
    qnli=_CLASSES,
    rte=_CLASSES,
)
"""Every task that can be scored, by its name. `TASKS[name].main` is the key of its headline figure."""
