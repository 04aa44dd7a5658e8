"""Workbooks and Parquet files, written by the libraries that users write them with."""

import datetime
import json
import pickle
from decimal import Decimal

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from synie.data.formats.sheets import column_types
from synie.data.formats.table_cells import native
from synie.errors import DataError


@pytest.fixture
def workbook(tmp_path):
    def save(*sheets, merged=()):
        book = openpyxl.Workbook()
        for number, rows in enumerate(sheets):
            sheet = book.create_sheet(f"S{number}")
            for row in rows:
                sheet.append(row)
        for cells in merged:
            sheet.merge_cells(cells)
        book.save(tmp_path / "a.xlsx")
        return tmp_path / "a.xlsx"

    return save


def test_every_visible_sheet_is_read_and_no_hidden_one(defaults, records):
    assert records(defaults / "sheets.xlsx") == [
        {"id": "1", "text": "Ada sold the engine.", "columns": {"sheet": "Jan"}},
        {"id": "2", "text": "Ben bought the mill.", "columns": {"sheet": "Feb"}},
    ]
    assert records(defaults / "hidden_sheet.xlsx") == [{"id": "2", "text": "Ben bought the mill."}]


def test_a_sheet_without_the_texts_column_is_passed_over(workbook, records, caplog):
    path = workbook([["year", "kind"], [1843, "Comment"]], [["Review"], ["id", "text"], [1, "Ada left."]])
    assert records(path) == [{"id": "1", "text": "Ada left."}]
    assert "[S0]: this sheet is not read, since none of 'year', 'kind' names" in caplog.text


@pytest.mark.parametrize("column", [None, "text", "3"])
def test_an_empty_first_column_is_counted_and_not_kept(workbook, records, column):
    path = workbook([[], [None, "Report"], [None, "year", "text"], [None, 1843, "Ada left."]])
    found = records(path, text_column=column, keeps_columns=True)
    assert found == [{"text": "Ada left.", "columns": {"year": 1843}}]


def test_a_merged_cell_belongs_to_each_of_its_rows(workbook, records):
    rows = [
        ["Minutes"],
        ["firm", "text", "years"],
        [None, None, "from", "to"],
        ["Hale", "Ada left.", 1, 2],
        [None, "Ben came.", 3, 4],
        [],
        [None, "Cy sat.", 5, 6],
    ]
    path = workbook(rows, merged=["A1:D1", "A2:A3", "B2:B3", "C2:D2", "A4:A6", "B5:B6"])
    assert records(path, keeps_columns=True) == [
        {"text": "Ada left.", "columns": {"firm": "Hale", "from": 1, "to": 2}},
        {"text": "Ben came.", "columns": {"firm": "Hale", "from": 3, "to": 4}},
        {"text": "Cy sat.", "columns": {"firm": None, "from": 5, "to": 6}},
    ]


def test_a_workbooks_cells_keep_their_types(workbook, records):
    cells = {
        "n": 0,
        "x": 4.5,
        "ok": False,
        "zip": "01234",
        "phone": "+44 20",
        "day": datetime.date(2020, 1, 2),
    }
    cells["at"] = datetime.datetime.fromisoformat("2020-01-02T03:04")
    [record] = records(workbook([["text", *cells], ["Ada left.", *cells.values()]]))
    assert repr(native(record["columns"])) == repr(cells)


def test_parquets_cells_keep_their_types_and_are_json(defaults, records, tmp_path):
    found = pickle.loads(pickle.dumps(records(defaults / "typed.parquet", keeps_columns=True)))
    table = pq.read_table(defaults / "typed.parquet")
    assert [
        {"id": native(row["id"]), "text": row["text"], **native(row["columns"])} for row in found
    ] == table.to_pylist()
    assert json.loads(json.dumps(found[0]["columns"])) == {
        "when": "2020-01-02T03:04:00",
        "price": "1.10",
        "topics": ["a", "b"],
        "meta": {"a": 1},
        "blob": "AGE=",
    }
    assert column_types(defaults / "typed.parquet")["price"] == pa.decimal128(3, 2)
    nested = {"sales": [{"price": Decimal("1.10"), "rate": float("inf")}]}
    pq.write_table(pa.Table.from_pylist([{"text": b"Ada left."} | nested]), tmp_path / "a.parquet")
    assert native(records(tmp_path / "a.parquet")) == [{"text": "Ada left.", "columns": nested}]


def test_annotation_in_parquet_is_read(records, tmp_path):
    entities = [{"type": "PER", "start": 0, "end": 1}]
    record = {"text": "Ada left", "words": ["Ada", "left"], "entities": entities}
    pq.write_table(pa.Table.from_pylist([record]), tmp_path / "a.parquet")
    assert records(tmp_path / "a.parquet") == [record]
    pq.write_table(pa.table({"tokens": [["Ada", "left"]], "ner_tags": [[1, 0]]}), tmp_path / "a.parquet")
    assert records(tmp_path / "a.parquet", labels="O,B-PER")[0]["entities"] == entities


def test_a_huge_cell_is_refused(records, tmp_path, monkeypatch):
    monkeypatch.setenv("SYNIE_MAX_RECORD_CHARACTERS", "100")
    pq.write_table(pa.table({"text": ["word " * 30]}), tmp_path / "a.parquet")
    with pytest.raises(DataError, match=r"a\.parquet:1: this row has over 100 characters"):
        records(tmp_path / "a.parquet")
