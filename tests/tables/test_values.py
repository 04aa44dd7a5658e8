"""The values of dates and amounts reach Arrow and the table of entities."""

import pyarrow

from synie.data.layers import ENTITIES
from synie.data.records import from_record
from synie.jobs.outputs import TableOutput
from synie.tables.arrow import with_layers
from synie.tables.table import Table, table_kinds

PAID = {
    "words": ["$5", "today"],
    "entities": [
        {"type": "MONEY", "start": 0, "end": 1, "value": 5, "currency": "USD"},
        {"type": "DATE", "start": 1, "end": 2, "value": "2024-05-15"},
    ],
}


def table_of(*types):
    return Table(table_kinds([ENTITIES], [], entity_types=types)["entities"], [], lambda record: record)


def test_arrow_has_values_as_text():
    [spans] = with_layers(pyarrow.table({"text": ["$5 today"]}), [PAID], [ENTITIES], [])[
        "entities"
    ].to_pylist()
    assert [(span["value"], span["currency"]) for span in spans] == [("5", "USD"), ("2024-05-15", None)]


def test_only_a_model_of_dates_or_amounts_gets_the_columns():
    rows = table_of("PER", "DATE").model_rows(from_record(PAID))
    assert [(row["value"], row["currency"]) for row in rows] == [(5, "USD"), ("2024-05-15", None)]
    assert "value" not in table_of("PER").columns


def test_a_job_of_an_earlier_release_goes_on_without_them():
    record, output = from_record(PAID), TableOutput(table_of("DATE"), "csv", {})
    rendered = output.render(record, 1)
    output.leave_out_values()
    output.start([], is_final=False)
    assert "".join(output.texts(record, rendered, 1)).splitlines()[0] == "1,$5 today,$5,MONEY,,,"
