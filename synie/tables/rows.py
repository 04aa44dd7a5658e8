"""The tables that a model can give."""

from collections.abc import Iterable

from synie.data.layers import Layer
from synie.data.layers.table import Columns, Row, TableKind
from synie.data.negation import is_auxiliary, modal_of
from synie.data.sentence import Frame, Sentence, changed

__all__ = ["Columns", "Row", "TableKind", "is_auxiliary"]


def table_kinds(
    layers: Iterable[Layer], roles: Iterable[str], *, describe: bool = False
) -> dict[str, TableKind]:
    """The tables that a model of these layers can give, by name. The first is its natural one."""
    ranked = sorted(layers, key=lambda layer: layer.rank)
    return {name: kind for layer in ranked for name, kind in layer.tables(roles, describe).items()}


def with_mood(frame: Frame, record: Sentence) -> Frame:
    negated = any(span.label in ("ARGM-NEG", "AM-NEG") for span in frame.arguments or ())
    return changed(frame, extra=frame.extra | {"negated": negated, "modal": modal_of(frame, record)})
