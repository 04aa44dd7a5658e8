import json

import pytest

from synie.errors import DataError

WORDS = ["Ada", "Byrne", "founded", "Norvik", "."]
ADA, NORVIK = {"type": "PER", "start": 0, "end": 2}, {"type": "ORG", "start": 3, "end": 4}


def facts(record):
    return [
        (pair["label"], pair["subject"]["start"], pair["object"]["start"]) for pair in record["relations"]
    ]


@pytest.mark.parametrize(
    "example",
    [
        {
            "tokens": WORDS,
            "tags": ["B-PER", "L-PER", "O", "U-ORG", "O"],
            "relations": [{"head": 1, "tail": 0, "type": "founder"}],
        },
        {
            "doc_key": "a",
            "sentence": WORDS,
            "ner": [[0, 1, "PER"], [3, 3, "ORG"]],
            "relations": [[3, 3, 0, 1, "founder", "", False, False]],
        },
    ],
    ids=["CoNLL04", "CrossRE"],
)
def test_sentences_with_entities_and_relations(example, records, saved, warnings):
    blank = example | {"relations": []} | ({"ner": []} if "ner" in example else {"tags": ["O"] * 5})
    full, empty = records(saved(json.dumps([example, blank])))
    assert (full["words"], full["entities"], facts(full)) == (WORDS, [ADA, NORVIK], [("founder", 3, 0)])
    assert empty["entities"] == empty["relations"] == [] and not warnings()


def docred(**changes):
    def named(sentence, start, end, kind):
        return {"sent_id": sentence, "pos": [start, end], "type": kind}

    entities = [
        [named(0, 0, 1, "ORG"), named(1, 3, 4, "ORG")],
        [named(0, 3, 4, "LOC")],
        [named(1, 0, 2, "PER")],
    ]
    labels = [{"h": 0, "t": 1, "r": "seat"}, {"h": 0, "t": 2, "r": "founder"}, {"h": 2, "t": 1, "r": "home"}]
    document = {"title": "Norvik", "sents": [["Norvik", "is", "in", "Oslo"], WORDS], "vertexSet": entities}
    return json.dumps([document | {"labels": labels} | changes])


def test_a_fact_of_docred_joins_the_mentions_that_share_a_sentence(records, saved, cli):
    [record] = records(saved(docred()))
    assert [(span["start"], span["cluster"]) for span in record["entities"]] == [
        (0, 0),
        (3, 1),
        (4, 2),
        (7, 0),
    ]
    assert facts(record) == [("seat", 0, 3), ("founder", 7, 4), ("home", 4, 3)]
    [figures] = json.loads(cli("data", "check", saved(docred()), "--json").out)["splits"].values()
    assert (figures["pairs"], figures["relations_across_sentences"]) == ("related", 1)
    assert "relations" not in records(saved(docred(labels=None)))[0]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"labels": [{"h": 0, "t": 3, "r": "seat"}]}, "there is no entity 3"),
        ({"vertexSet": [[{"sent_id": 2, "pos": [0, 1], "type": "ORG"}]]}, "there is no sentence 2"),
        ({"vertexSet": [[{"sent_id": 0, "pos": [3, 5], "type": "ORG"}]]}, "does not fit this 4-word"),
        ({"vertexSet": [[]]}, "a mention"),
    ],
)
def test_bad_docred_is_refused(changes, message, records, saved):
    with pytest.raises(DataError, match=message):
        records(saved(docred(**changes)))


def test_knowledgenet_keeps_what_was_judged(records, saved):
    passage = {"text": "Ada Byrne founded Norvik.", "judged": ["FOUNDED_BY"], "facts": []}
    fact = {"relation": "FOUNDED_BY", "subject": [18, 24], "object": [0, 9]}
    empty, full = records(saved(json.dumps([passage, passage | {"facts": [fact]}])))
    assert (empty["words"], empty["relations"], empty["judged"]) == (WORDS, [], ["FOUNDED_BY"])
    assert facts(full) == [("FOUNDED_BY", 3, 0)] and len(full["entities"]) == 2


def test_a_label_studio_task_without_arrows_is_unrelated_if_another_has_some(records, saved):
    spans = [
        {"id": name, "type": "labels", "value": {"start": start, "end": end, "labels": ["X"]}}
        for name, start, end in (("a", 0, 3), ("b", 8, 11))
    ]
    arrow = {"type": "relation", "from_id": "a", "to_id": "b", "labels": ["met"]}
    plain, linked, undone = (
        {"data": {"text": "Ada met Ben"}, "annotations": annotations}
        for annotations in ([{"result": spans}], [{"result": [*spans, arrow]}], [])
    )
    first, second, third = records(saved(json.dumps([plain, linked, undone])))
    assert (facts(first), facts(second), third.get("relations")) == ([], [("met", 0, 2)], None)
    assert "relations" not in records(saved(json.dumps([plain])))[0]
