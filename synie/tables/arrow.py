"""Labelled records as Arrow columns. Their types are fixed, so a batch with no frames fits all the others."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from synie.data.formats.sheets import table_library
from synie.data.layers import LABEL, SENSES, TREE, Layer, SpanLayer
from synie.errors import ConfigError, DataError, suggest
from synie.tables.table import free_name


def texts_of(batch: Any, column: str) -> tuple[Any, list[Any]]:
    """The batch as an Arrow table, and the values in one of its columns."""
    arrow = table_library("pyarrow")
    try:
        if isinstance(batch, Mapping) and isinstance(batch.get(column), str):
            raise TypeError("this is one row")
        table = arrow.table(dict(batch) if isinstance(batch, Mapping) else batch)
    except (TypeError, ValueError) as error:
        raise DataError(f"expected a batch of columns ({error}); with datasets, pass batched=True") from error
    if column not in table.column_names:
        raise ConfigError(
            f"text_column: the batch has no column {column!r}; {suggest(column, table.column_names)}"
        )
    return table, table[column].to_pylist()


def with_layers(
    table: Any, records: Sequence[Mapping[str, Any]], layers: Iterable[Layer], more: Sequence[str]
) -> Any:
    """An input column that has the name of a new one gets a prefix. `more` names further columns of text."""
    arrow = table_library("pyarrow")
    types = _types(arrow, layers) | dict.fromkeys(more, arrow.string())
    table = table.rename_columns([free_name(name, types, table.column_names) for name in table.column_names])
    for name, kind in types.items():
        values = [record.get(name) for record in records]
        table = table.append_column(name, arrow.array(values, kind))
    return table


def _types(arrow: Any, layers: Iterable[Layer]) -> dict[str, Any]:
    text, whole, fraction = arrow.string(), arrow.int64(), arrow.float64()

    def listed(**fields: Any) -> Any:
        return arrow.list_(arrow.struct(fields.items()))

    ends, characters = {"start": whole, "end": whole}, {"text": text, "start_char": whole, "end_char": whole}
    span, end = (
        ends | characters | {"score": fraction},
        arrow.struct((ends | characters | {"type": text}).items()),
    )
    frame = {
        "predicate": whole,
        "lemma": text,
        "sense": text,
        **characters,
        "predicate_spans": listed(**ends),
    }
    frame |= {"description": text, "predicate_score": fraction, "score": fraction}
    known = {
        "frames": {"frames": listed(**frame, arguments=listed(role=text, **span, description=text))},
        "relations": {"relations": listed(label=text, subject=end, object=end, score=fraction)},
        "graph": {
            "graph": arrow.struct(
                [
                    ("nodes", listed(start_char=whole, end_char=whole)),
                    ("edges", listed(source=whole, target=whole, label=text)),
                ]
            )
        },
        TREE.name: {"heads": arrow.list_(whole), "deprels": arrow.list_(text)},
        # A class may be a name or a number, and every record has one, so Arrow finds its type.
        LABEL.name: {"label": None, "score": fraction},
        SENSES.name: {},
    }
    types: dict[str, Any] = {}
    for layer in layers:
        if layer is not LABEL:
            types |= {"words": arrow.list_(text), "sentences": listed(**ends)}
        plain = listed(type=text, **span) if isinstance(layer, SpanLayer) else arrow.list_(text)
        types |= known.get(layer.name, {layer.name: plain})
    return types
