import json

import pytest

from synie.data.layers import LAYERS, SpanLayer
from synie.errors import DataError

TEXT = "Ada left Leeds."
WORDS = ["Ada", "left", "Leeds", "."]
ADA, LEEDS = {"type": "PER", "start": 0, "end": 1}, {"type": "LOC", "start": 2, "end": 3}
LEFT = {"subject": ADA, "object": LEEDS, "label": "left"}
TRIPLES = [[0, 3, "PER"], [9, 14, "LOC"]]
SPANS = [{"start": start, "end": end, "label": label} for start, end, label in TRIPLES]
TOKENS = [{"start": start, "end": end} for start, end in [(0, 3), (4, 8), (9, 14), (14, 15)]]
RESULTS = [
    {"id": label, "type": "labels", "value": {"start": start, "end": end, "labels": [label]}}
    for start, end, label in TRIPLES
]
BILOU = ["U-PER", "O", "U-LOC", "O"]


@pytest.fixture
def read(saved, records):
    return lambda *items, **hints: records(saved("".join(json.dumps(item) + "\n" for item in items)), **hints)


@pytest.mark.parametrize(
    "item",
    [
        {"tokens": WORDS, "tags": BILOU},
        {"text": WORDS, "labels": BILOU},
        {"tokens": WORDS, "ner_tags": ["PER", "O", "LOC", "O"]},
        {
            "text": TEXT,
            "entities": [{"type": label, "start_char": a, "end_char": b} for a, b, label in TRIPLES],
        },
        {"text": TEXT, "entities": TRIPLES},
        {"text": TEXT, "entities": SPANS},
        {"text": TEXT, "labels": [[0, 4, "PER"], [8, 14, "LOC"]]},
        {"data": TEXT, "label": TRIPLES},
        {"text": TEXT, "spans": SPANS, "answer": "accept"},
        {"text": TEXT, "label": [result["value"] for result in RESULTS]},
        {
            "text": TEXT,
            "annotations": [
                {"label": 4, "label_name": c, "start_offset": a, "end_offset": b} for a, b, c in TRIPLES
            ],
        },
        {"data": {"ner": TEXT}, "completions": [{"was_cancelled": True, "result": []}, {"result": RESULTS}]},
        [TEXT, {"entities": TRIPLES}],
        {"classes": ["PER", "LOC"], "annotations": [[TEXT, {"entities": TRIPLES}]]},
        {
            "paragraphs": [
                {
                    "sentences": [
                        {"tokens": [{"orth": a, "ner": b} for a, b in zip(WORDS, BILOU, strict=True)]}
                    ]
                }
            ]
        },
    ],
)
def test_entities(read, warnings, item):
    [record] = read(item)
    assert (record["words"], record["entities"], warnings()) == (WORDS, [ADA, LEEDS], [])


@pytest.mark.parametrize(
    "item",
    [
        {
            "text": TEXT,
            "tokens": TOKENS,
            "spans": SPANS,
            "relations": [{"head_span": SPANS[0], "child_span": SPANS[1], "label": "left"}],
        },
        {
            "text": TEXT,
            "h": {"pos": [0, 3], "type": "PER"},
            "t": {"pos": [9, 14], "type": "LOC"},
            "relation": "left",
        },
        {
            "data": {"text": TEXT},
            "annotations": [
                {
                    "result": [
                        *RESULTS,
                        {
                            "type": "relation",
                            "from_id": "LOC",
                            "to_id": "PER",
                            "direction": "left",
                            "labels": ["left"],
                        },
                    ]
                }
            ],
        },
    ],
)
def test_relations(read, item):
    assert read(item)[0]["relations"] == [LEFT]


@pytest.mark.parametrize(
    ("item", "hints", "more"),
    [
        (
            {"premise": TEXT, "hypothesis": "B", "label": 1, "idx": 3},
            {},
            {"pair": {"text": "B"}, "label": 1, "id": 3},
        ),
        ({"premise": TEXT, "hypothesis": "B", "label": -1}, {}, {"pair": {"text": "B"}}),
        (
            {"question": TEXT, "sentence": "B", "label": 1},
            {"labels": "no,yes"},
            {"pair": {"text": "B"}, "label": "yes"},
        ),
        ({"sentence1": TEXT, "sentence2": "B", "gold_label": "x"}, {}, {"pair": {"text": "B"}, "label": "x"}),
        ({"body": TEXT, "stars": 4}, {"text_column": "body", "label_column": "stars"}, {"label": 4}),
        ({"text": TEXT, "label": ["good"]}, {}, {"label": "good"}),
        ({"text": TEXT, "cats": {"good": 1.0, "bad": 0.0}}, {}, {"label": "good"}),
        (
            {
                "data": {"text": TEXT},
                "annotations": [{"result": [{"type": "choices", "value": {"choices": ["good"]}}]}],
            },
            {},
            {"label": "good"},
        ),
    ],
)
def test_classes(read, item, hints, more):
    assert read(item, **hints) == [{"text": TEXT, **more}]


def test_what_spacy_writes_is_read_as_spacy_holds_it(read):
    spacy = pytest.importorskip("spacy")
    words, heads = ["🙂", "Ada", "left", ".", "\n", "Go"], [2, 2, 2, 2, 3, 5]
    deps, tags = ["dep", "nsubj", "ROOT", "punct", "dep", "ROOT"], ["O", "B-PER", "O", "O", "O", "O"]
    doc = spacy.tokens.Doc(spacy.vocab.Vocab(), words, heads=heads, deps=deps, ents=tags)
    [record] = read(doc.to_json())
    assert (record["words"], record["heads"], record["deprels"]) == (words, [3, 3, 0, 3, 4, 0], deps)
    assert record["entities"] == [{"type": "PER", "start": 1, "end": 2}]
    assert record["sentences"] == [{"start": each.start, "end": each.end} for each in doc.sents]


def test_integer_tags_need_labels(read):
    item = {"tokens": WORDS, "ner_tags": [1, 0, 2, 0]}
    assert read(item, labels="O,B-PER,B-LOC")[0]["entities"] == [ADA, LEEDS]
    assert read(item | {"fine": BILOU}, label_column="fine")[0]["entities"] == [ADA, LEEDS]
    with pytest.raises(DataError, match=r"input:1: ner_tags\[0\]: the tag 1 is a number.* --labels O,B-PER"):
        read(item)


def test_an_edge_inside_a_word_splits_it(read, warnings):
    [record] = read({"text": "The Leedsbound train", "label": [[4, 9, "LOC"]]})
    assert (record["words"], record["entities"]) == (
        ["The", "Leeds", "bound", "train"],
        [LEEDS | {"start": 1, "end": 2}],
    )
    assert "inside a word" in warnings()[0]


def test_a_long_text_is_divided_into_sentences_but_not_inside_a_span(read):
    [record] = read({"text": "We saw Go. Now. It was long.", "label": [[7, 15, "FILM"]]})
    assert record["sentences"] == [{"start": 0, "end": 6}, {"start": 6, "end": 10}]


@pytest.mark.parametrize(("start", "warned"), [(3, True), (5, False)])
def test_an_emoji_may_count_as_one_character_or_two(read, warnings, start, warned):
    [record] = read({"text": "🙂🙂 Leeds is near", "label": [[start, start + 5, "LOC"]]})
    assert (record["entities"], bool(warnings())) == ([LEEDS], warned)


def test_a_verb_without_its_tag_is_found_by_its_word(read):
    [record] = read({"words": WORDS, "verbs": [{"verb": "left", "tags": ["O"] * 4}]})
    assert record["frames"] == [{"predicate": 1, "arguments": []}]


def test_prodigys_rejected_answers_are_left_out(read, warnings):
    items = [{"text": TEXT, "tokens": TOKENS, "answer": answer} for answer in ("reject", "accept", "reject")]
    assert [record["entities"] for record in read(*items)] == [[]]
    assert warnings()[0].endswith('"answer" is "reject" is left out (2 times, of which this is the first)')


@pytest.mark.parametrize(
    "field",
    [
        {"triple_list": [["Ada", "left", "Leeds"]]},
        {"found": SPANS},
        {"mine": ["B-PER", "O"]},
        {"labels": ["good", "short"]},
        {"sentiment": "good"},
    ],
)
def test_annotation_that_is_not_read_gets_a_warning(read, warnings, field):
    assert read({"text": TEXT, **field}) == [{"text": TEXT, **field}]
    assert f'input:1: "{next(iter(field))}" looks like' in warnings()[0]


def test_a_registered_layer_gets_none(read, warnings, monkeypatch):
    monkeypatch.setitem(LAYERS, "amounts", SpanLayer("amounts"))
    read({"words": WORDS, "amounts": [ADA]})
    assert not warnings()


def test_other_fields_get_none(read, warnings):
    item = {"text": TEXT, "tokens": WORDS, "meta": {"url": "x"}, "events": [[], []], "vector": [[1, 2]]}
    assert (read(item), warnings()) == ([item], [])


@pytest.mark.parametrize(
    ("item", "message"),
    [
        (
            {"text": TEXT, "entities": [ADA]},
            '"entities" counts words, but the record has "text" and no "words"',
        ),
        ({"text": TEXT, "frames": [{"predicate": 1}]}, '"frames" counts words'),
        ({"words": WORDS, "entities": [{"type": "X", "start_char": 0, "end_char": 3}]}, 'has no "text"'),
        ({"text": TEXT, "label": [[9, 99, "LOC"]]}, "characters 9 to 99 .* 15-character text"),
        ({"text": TEXT, "label": [[3, 4, "LOC"]]}, "characters 3 to 4 hold no word"),
        ({"text": TEXT, "spans": [SPANS[0] | {"text": "Ben"}]}, "characters 0 to 3 are 'Ada', and not 'Ben'"),
        ({"text": TEXT, "entities": SPANS, "relations": [{"from_id": 8, "to_id": 9}]}, "names the entity 8"),
        ({"text": TEXT, "label": ["good", "short"]}, "expected one class"),
        (
            {
                "text": TEXT,
                "words": WORDS,
                "pos": WORDS,
                "entities": [{"type": "X", "start_char": 0, "end_char": 2}],
            },
            "inside 'Ada', which cannot be split since \"pos\" counts words",
        ),
    ],
)
def test_mistakes_are_named(read, item, message):
    with pytest.raises(DataError, match=f"input:1: .*{message}"):
        read(item)


def test_a_choice_about_one_span_is_not_the_records_class(read, caplog):
    choice = {"id": "PER", "type": "choices", "value": {"choices": ["absent"]}}
    [record] = read({"data": {"text": TEXT}, "annotations": [{"result": [*RESULTS, choice]}]})
    assert "label" not in record and len(record["entities"]) == 2 and "belongs to one span" in caplog.text


def test_a_prodigy_relation_without_its_spans_says_what_is_missing(read):
    with pytest.raises(DataError, match="head_span"):
        read({"text": TEXT, "spans": SPANS, "relations": [{"head": 0, "child": 2, "label": "left"}]})
