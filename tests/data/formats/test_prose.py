"""What is read with no flags: wrapped text, Markdown, and folders that hold more than documents."""

import csv
import io
import itertools
import json
import os
import shutil
import sys
import textwrap

import pytest

from synie.data import formats
from synie.data.formats import Source
from synie.data.offsets import record_offsets, spelled

PARAGRAPHS = [
    "The shareholders who met in Leeds on Monday were told by Mr. Smith that the U.S. Treasury did not "
    "approve the merger. Ada Moss, who chairs the board, said that Acme Holdings would never sell its "
    "engines to the Bank of England, and that nobody had asked it to.",
    "Ben came late. He had missed the train from York, which left at 9 a.m. on the dot, and so he did not "
    "hear the report of Dr. Byrne on the state of the roads.",
]


@pytest.fixture(scope="module")
def cases(fixtures):
    return fixtures / "cases/defaults"


def texts(path):
    return [record.text for record in formats.read(path, fallback="prose")]


def ids(path):
    return [record.id for record in formats.read(path, fallback="prose")]


def sentences(path):
    [record] = formats.read(path, "document")
    return [spelled(record, record_offsets(record), span.start, span.end) for span in record.sentences]


@pytest.mark.parametrize("name", ["wrapped.txt", "wrapped_capital.txt"])
def test_a_wrapped_sentence_is_one_record_from_a_file_and_a_pipe(cases, monkeypatch, name):
    text = (cases / name).read_text()
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    assert texts(cases / name) == texts("-") == [" ".join(text.split())]
    assert [record.text for record in formats.read(cases / name, "text")] == text.splitlines()


@pytest.mark.parametrize("margin", ["", "    ", "> "])
@pytest.mark.parametrize("case", [str, str.upper, str.lower])
@pytest.mark.parametrize("width", [40, 60, 72, 100])
def test_wrapped_paragraphs_come_back(saved, width, case, margin):
    paragraphs = [*map(case, PARAGRAPHS)]
    wrapped = "\n\n".join(textwrap.indent(textwrap.fill(text, width), margin) for text in paragraphs)
    assert texts(saved(wrapped, "a.txt")) == paragraphs


@pytest.mark.parametrize(
    "text",
    [
        "The board did not\napprove the merger.",
        "The board never\napproved it",
        "The shareholders who met on Monday heard Ada\nMoss say that she would never sell Acme\nHoldings.",
        'The porter ran after the train and cried "Stop!"\nuntil the driver heard him.',
        "The company said that it would not sell to the U.S.\nTreasury before the end of the year.",
    ],
)
def test_one_sentence_is_read_across_its_lines(saved, text):
    assert texts(saved(text, "a.txt")) == [text.replace("\n", " ")]


@pytest.mark.parametrize(
    "text",
    [
        "The board met on Monday in Leeds to hear Ada.\nNobody objected.\nBen left!\nWhy?",
        "the board met on monday in leeds to hear ada\nnobody objected",
        "Council approves new budget for schools\nPolice arrest man after Leeds robbery\nRail strike goes on",
        "just landed in leeds lol\nOMG this soup is so good #lunch\nwho wants to see a film tonight\nNot me",
        "Minutes of the board\nAda sold the engine to the bank on Monday.",
        "- Buy coal for the engine and the\n- Hire a driver\n1. Pay Ben",
        "\n".join(f"Ada sold engine no.{number} to the bank in Leeds" for number in range(450)),
    ],
)
def test_a_text_on_each_line_stays_a_record(saved, text):
    assert texts(saved(text, "a.txt")) == text.splitlines()


def test_a_greeting_and_a_signature_do_not_hide_the_wraps(saved):
    body = "The board that met in Leeds on Monday would hardly\napprove the merger."
    lines = ["Hi Sam", body, "Regards", "Ada Moss", "Acme"]
    assert texts(saved("\n".join(lines), "a.txt")) == [line.replace("\n", " ") for line in lines]


def test_a_program_that_waits_gets_each_finished_line(monkeypatch):
    reading, writing = os.pipe()
    # Reading too far then ends the input, where it would hang the test.
    os.set_blocking(reading, False)
    with os.fdopen(reading) as stdin, os.fdopen(writing, "wb", buffering=0) as pipe:
        monkeypatch.setattr(sys, "stdin", stdin)
        records = formats.read("-", fallback="prose")
        for line in ("Ada sold the engine.", "Did Ben buy it?", 'He said "no."'):
            pipe.write(f"{line}\n".encode())
            assert next(records).text == line


@pytest.mark.parametrize("line", ["and so the long day went on and on and\n", "Prices rise in Leeds\n"])
def test_endless_input_gives_records_of_bounded_size(line):
    records = formats.FORMATS["prose"].read(Source("endless", itertools.repeat(line)))
    assert all(len(record.text) <= 200 * len(line) for record in itertools.islice(records, 5))


def test_a_long_paragraph_is_cut_between_sentences(saved):
    text = " ".join(f"On day {7**day % 10 ** (day % 9)} the board did not approve it." for day in range(900))
    found = texts(saved(textwrap.fill(text, 72), "a.txt"))
    assert " ".join(found) == text and len(found) > 1 and all(part.endswith(" it.") for part in found)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("html_silent.md", "Ada left.|Ben approved the payment.|Note: the bank froze the account."),
        ("rule_first.md", "Ada sold the engine.|Ben bought it.|Carol left."),
        (
            "inline.md",
            "Incident|The billing-service deleted customers.db on Monday.|Ada wrote to ben@example.com about "
            "it.|The auditor found the error.|Ben approved the payment.|Ada rejected the plan.",
        ),
    ],
)
def test_markdown_cases(cases, name, expected):
    assert sentences(cases / name) == expected.split("|")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("---\ntitle: Ada left.\ntags:\n  - a\n---\nBen came.", "Ben came."),
        ('+++\ntitle = "Ada left"\n[extra]\n+++\nBen came.', "Ben came."),
        ("---\nNote: Ada left.\n---\nBen came.", "Note: Ada left.|Ben came."),
        ("Cy ran.\n\n---\nstatus: Ada left\n\n---\nBen came.", "Cy ran.|status: Ada left|Ben came."),
        ("Ada <del>sold</del> <S>lent</S> ~gave~ ~~*hid* `it`~~ kept it.", "Ada kept it."),
        ('Ada <span style="text-decoration: line-through"><span>a</span> sold</span> left.', "Ada left."),
        ("<del>\n\nAda *sold* it.\n\n</del>\n\nBen came.", "Ben came."),
        ("It took ~5 days, or ~6. The <s> tag ends here.", "It took ~5 days, or ~6.|The tag ends here."),
        (
            "<ul><li>R&amp;D grew<li>Ada did not\n<b\nid=a>leave</b><br>early</ul>",
            "R&D grew|Ada did not leave early",
        ),
        ("> <p>Ada did not\n> leave.</p>", "Ada did not leave."),
        ("<!-- Ada\n\nleft -->\n<script>a<b</script>\n<pre>x</pre>\n<p><![x]>Ben &c came", "Ben &c came"),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_markdown_is_read_as_it_is_shown(saved, text, expected, line_end):
    assert sentences(saved(text.replace("\n", line_end), "a.md")) == expected.split("|")


@pytest.mark.parametrize(
    ("name", "stray"),
    [
        ("folder_with_json", "about.json"),
        ("folder_with_csv", "index.csv"),
        ("folder_with_old_output", "found"),
    ],
)
def test_every_document_is_read_and_the_stray_file_is_named(cases, warnings, name, stray):
    assert ids(cases / name) == sorted(path.name for path in (cases / name).glob("*.txt"))
    assert [stray in warning for warning in warnings()] == [True]


def test_a_note_beside_a_corpus_hides_neither(saved, tmp_path):
    saved(
        '{"id": 1, "text": "Ada left."}\n{"id": 2, "text": "Ben came."}\n{"id": 3, "text": "Hi."}', "a.jsonl"
    )
    saved("About the corpus.", "README.md")
    assert ids(tmp_path) == [1, 2, 3]
    saved("A note.", "note.txt")
    saved('{"theme": "dark"}', "settings.json")
    assert ids(tmp_path) == ["README.md", "note.txt", 1, 2, 3]


def test_a_folder_of_nothing_but_predictions_is_the_next_models_input(cases, saved, tmp_path):
    shutil.copy(cases / "folder_with_old_output/found.jsonl", tmp_path)
    saved('{"id": "f", "text": "Oh.", "words": ["Oh", "."], "frames": []}', "more.jsonl")
    assert ids(tmp_path) == ["a.txt", "b.txt", "c.txt", "d.txt", "f"]


def test_files_that_were_asked_for_are_no_earlier_output(cases, saved, tmp_path):
    found = formats.read(cases / "folder_with_old_output", "jsonl", fallback="prose")
    assert [bool(record.frames) for record in found] == [True] * 4
    saved("Ada left.", "a.txt")
    saved("T1\tPER 0 3\tAda\n", "a.ann")
    assert [len(record.entities) for record in formats.read(tmp_path, fallback="prose")] == [1]


def test_no_earlier_output_is_labelled_again(cli, saved):
    text = "Ada sold the engine and bought a ship. Ben said that he left."
    source = saved(text, "folder/in.txt")
    for output, *flags in (
        ("out.jsonl",),
        ("out.conllu", "--output-format", "conllu"),
        ("out.csv",),
        ("out.xlsx",),
        ("out.tsv", "--table", "words"),
        ("out.parquet", "--table", "arguments"),
    ):
        assert (
            cli("predict", "en-fast", source, "--output-file", source.with_name(output), *flags).status == 0
        )
    for left in ("more.jsonl.partial", "more.jsonl.progress", "more.jsonl.lock"):
        saved('{"text": "No."}\n' * 3, f"folder/{left}")
    assert texts(source.parent) == [text]
    source.unlink()
    saved(json.dumps({"text": text}), "folder/in.jsonl")
    assert [record.place for record in formats.read(source.parent, fallback="prose")] == [
        f"{source.with_suffix('.jsonl')}:1"
    ]


def test_the_first_command_reads_a_wrapped_negation(cli, cases):
    outcome = cli("predict", "en-fast", cases / "wrapped.txt", "--table", "frames")
    negated = {row["lemma"]: row["negated"] for row in csv.DictReader(io.StringIO(outcome.out))}
    assert (negated["approve"], negated["sell"]) == ("True", "False")
