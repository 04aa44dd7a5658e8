"""The words are clean, the text is the user's, and the offsets lead from the one to the other."""

import csv
import io
import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from synie.data import formats
from synie.data.offsets import record_offsets, spelled
from synie.data.raw_text import with_words
from synie.data.records import to_record
from synie.data.sentence import Sentence

CASES = Path(__file__).parents[2] / "fixtures/cases"
TYPOGRAPHY = [*map(json.loads, (CASES / "prose/sentences.jsonl").read_text("utf-8").splitlines())][21:33]
READINGS = [
    "The bus wasn't late.",
    "The waiter wasn't helpful.",
    "The soup isn't hot.",
    "The board fired the manager.",
    "The ban affects small farms.",
    "The union rejected the plan.",
    "The navy seized the port.|The governor surrendered.",
    "The vaccine prevents measles.|Nurses give two doses.",
    "The firm hired Moreno in May.",
    "The city cut bus fares, officials said.|Drivers rejected the plan.",
    "The captain refused the offer.",
    "Nobody told Edith the news.",
]


def bounds(record):
    return [(span.start, span.end) for span in record.sentences or ()] or [(0, len(record.words))]


def reading(record):
    record = with_words(record)
    return "|".join(spelled(record, record_offsets(record), *span) for span in bounds(record))


@pytest.mark.parametrize(("case", "plain"), list(zip(TYPOGRAPHY, READINGS, strict=True)), ids=READINGS)
def test_typography_gives_the_words_of_the_plain_sentence(case, plain):
    record = with_words(Sentence(text=case["text"]))
    assert record.words == with_words(Sentence(text=plain.replace("|", " "))).words
    assert (record.text, reading(record)) == (case["text"], plain)
    offsets = record_offsets(record)
    written = [record.text[offsets[start][0] : offsets[end - 1][1]] for start, end in bounds(record)]
    assert written == case.get("sentences", written)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('(<a href="x y">Ada</a>) <i>left</i> R&amp;D&nbsp;early.', "(Ada) left R&D early."),
        ("Men fled.[a] Rain fell.[5]: 23 They won.[6]: 4–7[nb 1]", "Men fled.|Rain fell.|They won."),
        ("It says in Smith.[5]: 23 men saw list[i].", "It says in Smith.: 23 men saw list[i]."),
        ("<p>Good food</p><p>Bad wine</p>", "Good food|Bad wine"),
        ("Great hotel<BR>We met the<br/>Queen and<br>left.", "Great hotel|We met the Queen and left."),
        ("It isn&amp;#39;t O´Neill&rsquo;s.", "It isn't O'Neill’s."),
        (
            "Ada,[1][2] a clerk[citation needed], _never\ncame_ home.¹² Ben did.",
            "Ada, a clerk, never came home.|Ben did.",
        ),
        (
            "They ap- proved the ofﬁ-\ncial plan of the well-\nknown firm.",
            "They approved the official plan of the well-known firm.",
        ),
        (
            "The Anglo-\nSaxon and non-\nlinear pre-\nand post-war implemen-\ntors met.",
            "The Anglo-Saxon and non-linear pre- and post-war implementors met.",
        ),
        (
            "It came with-\nout a state-of-\nthe-art re\xad\nport.",
            "It came without a state-of-the-art report.",
        ),
    ],
)
def test_markup_and_broken_words(text, expected):
    assert reading(Sentence(text=text)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Take 5 m² or 10³ km², as E = mc² and a[3] say.",
        "Call snake_case_name, __init__ or _private with 2**3 and `t`.",
        "If a<b and b>c, the <b> tag of AT&T; &notreal; stays.",
        "They’re pre- and post-war, good- looking, and cost 3.5 Euros.",
        "Okafor et al. [12] saw Fig.2 First.",
    ],
)
def test_what_only_looks_like_markup_stays(text):
    record = with_words(Sentence(text=text))
    assert "".join(record.words) == "".join(text.split()) and not record.extra


PIECES = [
    "Ada",
    "ap",
    "proved",
    "-",
    "\n",
    " ",
    ".",
    "<br>",
    "<b>",
    "&amp;",
    "[3]",
    "ﬁ",
    "\xad",
    "_",
    "**",
    "\f",
    "²",
]


@given(st.lists(st.sampled_from(PIECES), max_size=20).map("".join))
def test_each_word_starts_where_its_offsets_say(text):
    record = with_words(Sentence(text=text))
    offsets = record_offsets(record)
    assert offsets == sorted(offsets)
    for word, (start, end) in zip(record.words, offsets, strict=True):
        assert word[0] in text[start:end].replace("ﬁ", "fi")[0:2]


def test_cells_with_markup_read_as_the_plain_sentences():
    assert [*map(reading, formats.read(CASES / "prose/br_reviews.csv"))] == [
        "We enjoyed the meal.|The waiter brought free cake.",
        "The room was cold.|Nobody fixed the heater.",
    ]
    cells = formats.read(CASES / "defaults/markup_in_cells.csv")
    assert [reading(cell).replace("\xa0", " ") for cell in cells] == [
        *["Ada sold the engine in Leeds."] * 5,
        "Ada sold the engine.|Ben bought it.",
        "Ada didn't sell the engine.",
    ]


def test_every_output_keeps_the_text_and_true_offsets(cli, tmp_path):
    text = "<b>The board</b> didn&#39;t sell the ofﬁce.[3]<br />Ben _bought_ it."
    source, labelled = tmp_path / "in.jsonl", tmp_path / "out.jsonl"
    source.write_text(json.dumps({"text": text}))
    table = csv.DictReader(io.StringIO(cli("predict", "en-fast", source, "--table", "frames").out))
    rows = {text[int(row["start_char"]) : int(row["end_char"])]: row for row in table}
    assert [rows["sell"][name] for name in ("sentence", "ARG1", "negated")] == [
        "The board didn't sell the office.",
        "the office",
        "True",
    ]
    assert rows["bought"]["ARG0"] == "Ben" and "word_offsets" not in rows["bought"]
    assert cli("predict", "en-fast", source, "-o", labelled).status == 0
    [record] = formats.read(labelled)
    for format, name in (("conllu", "a.conllu"), ("label-studio", "a.json"), ("brat", "brat")):
        formats.save([record], tmp_path / name, format)
        assert [*map(to_record, formats.read(tmp_path / name))] == [to_record(record)]
    assert "# text = The board didn't sell the office.\n" in (tmp_path / "a.conllu").read_text()
    assert "\tthe ofﬁce\n" in next((tmp_path / "brat").glob("*.ann")).read_text("utf-8")
