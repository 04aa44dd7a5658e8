import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from synie.data import formats
from synie.data.recovery import on_error
from synie.errors import DataError

QUOTING = '"Stay here, she said.'
QUOTED = 'She told us to "stay".'


@pytest.mark.parametrize(
    ("task", "labels", "second"),
    [
        ("CoLA", ["1", "0"], None),
        ("SST-2", ["1", "0"], None),
        ("MRPC", ["1", "0"], QUOTED),
        ("STS-B", [4.25, 1.0], QUOTED),
        ("QQP", ["1", "0"], QUOTED),
        ("MNLI", ["entailment", "contradiction"], QUOTED),
        ("QNLI", ["entailment", "not_entailment"], QUOTED),
        ("RTE", ["entailment", "not_entailment"], QUOTED),
    ],
)
def test_glue_files_are_read_with_quoting_off(fixtures, task, labels, second):
    train = list(formats.read(fixtures / "glue" / task / "train.tsv"))
    test = next(formats.read(max((fixtures / "glue" / task).glob("test*.tsv"))))
    assert [sentence.label for sentence in train] == labels
    assert (test.id, test.label) == ("0", None)
    for sentence in (train[0], test):
        assert (sentence.text, sentence.pair and sentence.pair.text, sentence.words) == (QUOTING, second, [])


def test_a_table_keeps_its_other_columns(fixtures, records):
    assert records(fixtures / "tables/reviews.csv")[1] == {
        "id": "2",
        "text": 'The "fresh" soup was cold.',
        "label": "bad",
        "columns": {"shop": "South"},
    }


@pytest.mark.parametrize(
    "text",
    [
        "sentence1,sentence2,score\nA b,C,4.5\n",
        "Score;Text A;Text B\r\n4,5;A b;C\r\n;;\r\n",
        "premise\thypothesis\tsimilarity\nA b\tC\t4,5",
        '"text"\t"pair"\t"score"\n"A b"\t"C"\t4.5\n',
        "sep=|\ntext_1|text_2|score\nA b|C|4.5\n",
        "My export,,\n\nsentence1, sentence2, score,,\nA b, C, 4.5\nsentence1, sentence2, score,,\n",
    ],
)
def test_tables_as_people_save_them(saved, records, text):
    assert records(saved(text)) == [{"text": "A b", "pair": {"text": "C"}, "label": 4.5}]


def test_a_tsv_cell_is_unquoted_only_where_quoting_did_a_job(saved):
    path = saved('text\tlabel\n"Go."\ta\n"Say ""go""."\ta\n"Two\nlines"\ta\n"Go, he said\ta\n')
    assert [each.text for each in formats.read(path)] == ['"Go."', 'Say "go".', "Two\nlines", '"Go, he said']


@given(st.lists(st.text('ab,;"\t\n é', min_size=1).map(lambda text: f"x{text}"), min_size=1))
def test_what_the_csv_module_writes_is_read_back(texts):
    stream = io.StringIO()
    csv.writer(stream, lineterminator="\n").writerows([("text", "label"), *((text, "a") for text in texts)])
    source = formats.Source("table", [stream.getvalue()])
    assert [sentence.text for sentence in formats.FORMATS["table"].read(source)] == texts


@pytest.mark.parametrize(
    "text", ["word,sentence,pos,label\nbank,By the bank,N,1\n", "text,label\nAda,O\nBen,A\nCy,O\n"]
)
def test_a_table_is_not_taken_for_words_and_tags(saved, text):
    assert formats.detect(saved(text)).name == "table"


def test_a_word_is_not_taken_for_a_header(saved):
    assert formats.detect(saved("Target\tB-ORG\nopened\tO\n\n", "train.tsv")).name == "bio"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("body,label\nHi,a\n", ":1: no column of 'body', 'label' is known to hold the text"),
        ("text,Text,label\nHi,Ho,a\n", ":1: two columns are named 'text'"),
        ("text,label\nHi,a\nOne, two,a\n", ":3: this row has 3 cells for the 2 columns"),
        ('text,label\n"Hi,a\nHo,b\n', ":2: this row's quotation marks do not pair up"),
        ('text,label\n"' + "long " * 50_000 + '",a\n"Ho\n', ":3: this row's quotation marks"),
        ("text,score\nHi,nan\n", ":2: the score 'nan' is not a number"),
        ("text\tscore\nHi\t1,234\n", ":2: the score '1,234' is not a number"),
    ],
    ids=lambda value: value[:30],
)
def test_errors_name_the_line(saved, records, text, message):
    with pytest.raises(DataError, match=message):
        records(saved(text))


def test_a_check_goes_on_after_a_bad_row(saved, records):
    errors = []
    with on_error(errors.append):
        assert records(saved("text,score\nHi\nHo,x\nHa,1\n")) == [{"text": "Ha", "label": 1.0}]
    assert len(errors) == 2


REVIEWS = "review,category,sentiment\nWarm bread,food,good\nSlow,staff,bad\n"


def test_the_chosen_columns_are_named_with_their_rivals(saved, records, caplog):
    caplog.set_level("INFO", "synie")
    assert [record["label"] for record in records(saved(REVIEWS))] == ["food", "staff"]
    assert caplog.messages[-1].endswith(
        "input: read 2 record(s), 2 label(s) with the text from 'review' and the label from 'category' "
        "(not 'sentiment', which --label-column would choose)"
    )


@pytest.mark.parametrize(
    ("text", "hints", "first"),
    [
        (REVIEWS, {"label_column": "Sentiment"}, {"label": "good", "columns": {"category": "food"}}),
        ("stars;body\n5;Warm bread\n", {"text_column": "body", "label_column": "stars"}, {"label": "5"}),
        ("a,b\nWarm bread,Soup\n", {"text_column": "a,b"}, {"pair": {"text": "Soup"}}),
        ("good\tWarm bread\nbad\tSlow\n", {"text_column": "2", "label_column": "1"}, {"label": "good"}),
        ("label,text\ngood,Warm bread\n", {"text_column": "2", "label_column": "1"}, {"label": "good"}),
        ("text,label\nWarm bread,1\n", {"labels": "bad,good"}, {"label": "good"}),
    ],
)
def test_hints_choose_the_columns(saved, records, text, hints, first):
    assert records(saved(text), **hints)[0] == {"text": "Warm bread", **first}


def test_a_hint_that_names_no_column_lists_them(saved, records):
    with pytest.raises(DataError, match=r":1: --label-column sentimnet: .* did you mean 'sentiment'"):
        records(saved(REVIEWS), label_column="sentimnet")


def test_a_row_is_a_total_only_if_it_has_no_text(defaults, saved, records, warnings):
    assert [record["text"] for record in records(defaults / "total.csv")] == ["Ada sold it.", "Total"]
    found = records(saved("id,text,score\n1,Total,2\n2,Fine,3\nTotal,,5\n"))
    assert [record["text"] for record in found] == ["Total", "Fine"]
    assert "input:4: this row has totals" in warnings()[0]


@pytest.mark.parametrize(
    ("name", "text"), [("pair.csv", "Ada sold the engine."), ("two.csv", "Ada sold the engine.")]
)
def test_the_column_of_prose_is_the_text(defaults, records, name, text):
    [record] = records(defaults / name, keeps_columns=True, single_text=True)
    assert record["text"] == text and "pair" not in record and len(record["columns"]) == 1


@pytest.mark.parametrize(
    "text",
    [
        "comment,body\nok,Ada sold the engine.\n",
        "message,review\nPlease read this one.,Ada sold the engine.\n",
        "premise,hypothesis\nAda sold the engine.,Ada sold a thing.\n",
        "text,body\n1,Ada sold the engine.\n",
        '{"comment": "ok", "content": "Ada sold the engine."}',
    ],
)
def test_a_doubtful_text_column_must_be_named(saved, records, text):
    with pytest.raises(DataError, match=r":1: the text could be in .* --text-column"):
        records(saved(text, "a.csv"), single_text=True)


def test_cells_for_prediction_are_carried_as_they_are(defaults, records):
    def read(name):
        return records(defaults / name, keeps_columns=True)

    assert [record["id"] for record in read("blank_id.csv")] == ["2", "row 3"]
    assert read("score_col.csv") == [{"id": "1", "text": "Ada sold it.", "columns": {"score": "n/a"}}]
    first = read("excel.csv")[0]
    assert (first["id"], *first["columns"].values()) == ("007", "+44 20 7946 0000", "01234", "-1.5e-3")
    with pytest.raises(DataError, match="--text-column"):
        read("body.csv")


def test_a_null_text_is_an_empty_one(defaults, saved, records):
    assert [record["text"] for record in records(defaults / "null_text.jsonl")] == [
        "Ada left.",
        "",
        "Ben came.",
    ]
    assert records(saved('{"body": null}\n{"body": NaN}'), text_column="body")[1]["text"] == ""
    assert records(saved('{"Review": null}\n{"Review": "Good"}'))[0]["text"] == ""


def test_a_long_cell_is_read_whole(saved, records):
    text = "word, " * 50_000
    assert records(saved(f'text,label\n"{text}",a\n')) == [{"text": text, "label": "a"}]


@pytest.mark.parametrize("label", ["O B-PER O", "\"['O', 'B-PER']\"", '"[{""start"": 0}]"'])
def test_tags_in_the_place_of_a_class_are_refused(saved, records, label):
    path = saved(f"text,labels\nAda left,{label}\n")
    with pytest.raises(DataError, match=r"input:2: the label .* looks like a list or a row of tags"):
        records(path)
    assert len(records(path, label_column="labels")) == 1
