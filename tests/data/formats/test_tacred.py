import json

import pytest

from synie.data import formats
from synie.data.formats.tacred import apply_patches
from synie.data.sentence import Relation, Span
from synie.errors import DataError


def test_ends_become_half_open_and_heads_numbers(samples):
    first, second = formats.read(samples / "tacred.json")
    assert first.relations == [Relation(Span(0, 2, "PERSON"), Span(3, 4, "ORGANIZATION"), "per:employee_of")]
    assert second.heads == [2, 0, 2]


def test_writing_gives_back_every_field(samples, written):
    items = json.loads(written(formats.read(samples / "tacred.json"), "tacred"))
    assert items[0] == json.loads((samples / "tacred.json").read_bytes())[0]


def test_each_relation_is_an_item(samples, written, caplog):
    sentence = next(formats.read(samples / "tacred.json"))
    sentence.relations.append(Relation(Span(3, 4), Span(0, 2), "org:members"))
    labels = [item["relation"] for item in json.loads(written([sentence], "tacred"))]
    assert (labels, caplog.records) == (["per:employee_of", "org:members"], [])


def test_a_span_past_the_end_is_explained_in_the_files_own_terms(samples, saved, records):
    text = (samples / "tacred.json").read_text("utf-8").replace('"subj_end": 2', '"subj_end": 3')
    with pytest.raises(DataError, match="input:1: item 2: subj_start 2 and subj_end 3 do not fit"):
        records(saved(text))


def test_patches_relabel_copies(samples, saved):
    originals = list(formats.read(samples / "tacred.json"))
    patched = apply_patches(originals, saved('[{"id": "a2", "relation": "per:city_of_birth"}]'))
    assert [each.relations[0].label for each in patched] == ["per:employee_of", "per:city_of_birth"]
    assert originals[1].relations[0].label == "no_relation"


@pytest.mark.parametrize(
    ("patches", "message"),
    [
        ([{"id": "z", "relation": "x"}], "item 1: no record has the id 'z'"),
        ([{"id": "a1"}], 'item 1: "relation" is missing'),
        ([{"id": "a1", "relation": "x"}, {"id": "a1", "relation": "y"}], "item 2: .* two different labels"),
    ],
)
def test_bad_patches(samples, saved, patches, message):
    with pytest.raises(DataError, match=message):
        list(apply_patches(formats.read(samples / "tacred.json"), saved(json.dumps(patches))))
