"""Folders of prose, and tables in Parquet and Excel."""

import datetime
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from synie.data import formats
from synie.data.formats import Hints, Source
from synie.data.offsets import record_offsets, spelled
from synie.data.recovery import with_errors_in_place
from synie.errors import DataError

MARKDOWN = """\
---
title: Not prose
---
# The café's *engine*

Ada **sold** the [old
engine](http://example.org/sold "sold") to R&amp;D. Ben ran `make all` twice.
![a picture](p.png) See <http://example.org>

```python
print("no prose")
```

- first item
- second \\* item
  goes on

> Quoted lines
> are joined.

| Who | What |
|---|---|
| Cy | left |
"""
PLAIN = """\
Minutes of the board
The board met on Monday in Leeds and heard a long report from
Ada Moss, who sold the engine in 1843 for a price of about
- as she put it - nothing. Nobody objected.

Actions
-------
* Buy coal
* Hire a driver who knows the northern line and can start in
  March
1. Pay Ben
"""


def sentences(record):
    offsets = record_offsets(record)
    return [spelled(record, offsets, span.start, span.end) for span in record.sentences]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        (
            "a.MD",
            MARKDOWN,
            "The café's engine|Ada sold the old engine to R&D.|Ben ran make all twice.|"
            "See http://example.org|first item|second * item goes on|"
            "Quoted lines are joined.|Who|What|Cy|left",
        ),
        (
            "a.txt",
            PLAIN,
            "Minutes of the board|The board met on Monday in Leeds and heard a long report from Ada Moss, "
            "who "
            "sold the engine in 1843 for a price of about - as she put it - nothing.|Nobody "
            "objected.|Actions|"
            "Buy coal|Hire a driver who knows the northern line and can start in March|Pay Ben",
        ),
    ],
)
def test_a_document_is_its_prose_with_offsets_into_the_file(tmp_path, name, text, expected, line_end):
    text = text.replace("\n", line_end)
    (tmp_path / name).write_bytes(text.encode("utf-8-sig"))
    [record] = formats.read(tmp_path / name, "document")
    assert (record.id, record.text, sentences(record)) == (name, text, expected.split("|"))
    written = [text[start:end] for start, end in record_offsets(record)]
    assert [word.replace("&amp;", "&") for word in written] == record.words


@given(st.text("ab .\n\r*_#>-`[]()|<&;é😀\\1~!/p", max_size=60), st.sampled_from(["a.md", "a.txt"]))
def test_any_text_gives_words_in_order(text, name):
    for record in formats.FORMATS["document"].read(Source(name, [text])):
        offsets = record_offsets(record)
        assert offsets == sorted(offsets) and len(offsets) == len(record.words) == record.sentences[-1].end
        assert all(
            word[0] in text[start:end] for word, (start, end) in zip(record.words, offsets, strict=True)
        )


def test_a_folder_gives_a_record_for_each_document_and_names_what_it_leaves(tmp_path, caplog):
    files = {
        "README.md": "Read *me*.",
        "b/c.txt": "Ada\nleft.",
        "b/d.txt": "Ben came.",
        "e.txt": " ",
        ".f.txt": "No.",
    }
    files |= {"list.csv": "text,label\nHi,x\n", "g.txt": "Caf\udce9."}
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(text.encode("utf-8", "surrogateescape"))
    *records, error = with_errors_in_place(formats.read(tmp_path, fallback="text"))
    assert [record.id for record in records] == ["README.md", "b/c.txt", "b/d.txt"]
    assert "g.txt:1: byte 0xe9" in str(error)
    assert (
        "list.csv: these are no documents" in caplog.text
        and "e.txt: this document holds no prose" in caplog.text
    )


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", b"One.\nCaf\xe9.\nThree.\n"),
        ("a.jsonl", b'{"text": "One."}\n{"text": "Caf\xe9."}\n{"text": "Three."}\n'),
        ("a.csv", b'id,text\n1,One.\n2,"Two\ncaf\xe9s"\n3,Three.\n'),
    ],
)
def test_a_line_of_bad_bytes_is_one_bad_record(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    first, error, last = with_errors_in_place(formats.read(tmp_path / name, fallback="text"))
    assert (first.text, last.text) == ("One.", "Three.") and "byte 0xe9" in str(error)
    with pytest.raises(DataError, match="--encoding"):
        list(formats.read(tmp_path / name, fallback="text"))


def test_parquet_columns_keep_their_values(tmp_path):
    columns = {"body": ["Ada left.", None], "year": [1843, None], "day": [datetime.date(1843, 7, 1), None]}
    pq.write_table(pa.table(columns | {"id": ["a", "b"]}), tmp_path / "a.parquet")
    first, second = formats.read(tmp_path / "a.parquet", hints=Hints(text_column="body"))
    assert (first.id, first.text, first.extra) == (
        "a",
        "Ada left.",
        {"columns": {"year": 1843, "day": "1843-07-01"}},
    )
    assert (second.id, second.text) == ("b", "")
    (tmp_path / "a.parquet").write_text("text\nAda")
    with pytest.raises(DataError, match="no Parquet file"):
        list(formats.read(tmp_path / "a.parquet"))


def test_a_workbook_may_have_a_title_and_other_sheets(tmp_path):
    def sheet(name, *rows):
        def cell(value):
            kind = (
                'office:value-type="string"'
                if isinstance(value, str)
                else f'office:value-type="float" office:value="{value}"'
            )
            return f"<table:table-cell {kind}><text:p>{value}</text:p></table:table-cell>"

        lines = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
        return f'<table:table table:name="{name}">{lines}</table:table>'

    with zipfile.ZipFile(tmp_path / "a.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest/>")
        tables = sheet("About", ["Notes"]) + sheet("Data", ["Report"], ["Year", "Body"], [1843, "Ada left."])
        book.writestr("content.xml", f"<office:spreadsheet>{tables}</office:spreadsheet>")
    [record] = formats.read(tmp_path / "a.ods", hints=Hints(text_column="body"))
    assert (record.text, record.extra) == ("Ada left.", {"columns": {"Year": 1843}})
