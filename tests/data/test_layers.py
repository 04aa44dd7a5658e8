"""Cutting a record into sentences and joining the answers, for layers that synie has no model of."""

from dataclasses import replace

import pyarrow
import pytest

from synie.data.by_sentence import by_sentence
from synie.data.fields import as_integers
from synie.data.layers import ENTITIES, FRAMES, LAYERS, Layer
from synie.data.layers.scorer import Need, Scorer, count_items, match_figures
from synie.data.layers.table import TableKind
from synie.data.records import from_record, to_record
from synie.data.segments import cut, join_records, split_record
from synie.data.sentence import Span
from synie.metrics import TASKS, score
from synie.tables.arrow import with_layers
from synie.tables.table import table_kinds
from tests.building import ADA

TWO = from_record({"words": ["Go", ".", "Stay", "here", "."], "sentences": [[0, 2], [2, 5]]})


def test_tags_are_joined_across_sentences():
    parts = [replace(part, pos=[word.upper() for word in part.words]) for part in split_record(TWO, "pos")]
    assert len(parts) == 2 and join_records(TWO, parts, "pos").pos == ["GO", ".", "STAY", "HERE", "."]


def test_an_unknown_layer_is_never_cut_and_never_lost():
    [whole] = split_record(TWO, "parse")
    joined = join_records(TWO, [replace(whole, parse="(S)")], "parse")
    assert (joined.parse, joined.relations, joined.sentences) == ("(S)", None, TWO.sentences)


def test_clearing_a_layer_leaves_the_others():
    record = from_record(ADA)
    present = [layer for layer in LAYERS.values() if layer.is_in(record)]
    assert len(present) == 5
    for layer in present:
        assert [other for other in present if not other.is_in(layer.clear(record))] == [layer]


class Groups(Layer):
    """Lists of words that mean the same thing. This class is all that it takes to add the layer."""

    spans_document = True
    value_type = [[int]]  # noqa: RUF012

    def from_json(self, fields, record):
        return fields.each(self.name, lambda words, place: {*as_integers(words, place)})

    def to_json(self, value):
        return [*map(sorted, value)]

    def tables(self, roles, describe):
        def rows(record):
            return ({"first": record.words[min(chain)]} for chain in self.get(record))

        return {self.name: TableKind({"first": str}, rows)}

    def scorers(self):
        count = count_items(lambda record: [("chain", frozenset(chain)) for chain in self.get(record)])
        return {self.name: Scorer("f1", Need('"groups"', self.is_in), count, match_figures)}


@pytest.fixture
def groups():
    yield Groups("groups").register()
    del LAYERS["groups"], TASKS["groups"]


STORY = {
    "words": ["Ada", "met", "Ben", ".", "She", "left", "."],
    "sentences": [[0, 4], [4, 7]],
    "entities": [{"type": "PER", "start": 0, "end": 1}, {"type": "PER", "start": 2, "end": 3}],
    "frames": [
        {"predicate": 5, "sense": "leave.11", "arguments": [{"role": "ARG0", "start": 4, "end": 5}]},
        {"predicate": 1, "sense": "meet.03", "arguments": []},
    ],
    "groups": [[0, 4], [2]],
}


def test_a_layer_of_the_document_stays_on_it_and_blocks_no_cut(groups):
    story = from_record(STORY)
    parts = split_record(story, "groups", "pos")
    assert [(len(part.words), groups.get(part)) for part in parts] == [(4, None), (3, None)]
    joined = join_records(story, [replace(part, pos=part.words) for part in parts], "groups", "pos")
    assert (joined.pos, groups.get(joined)) == (story.words, [{0, 4}, {2}])
    assert [(len(part.entities), groups.get(part)) for part in by_sentence([story])] == [(2, None), (0, None)]


def test_a_new_layer_brings_its_json_arrow_type_table_and_scorer(groups):
    story = from_record(STORY)
    found = groups.put(story, [{4, 0}])
    assert to_record(found)["groups"] == [[0, 4]]
    batch = with_layers(pyarrow.table({"id": [1]}), [{}], [groups], [])
    assert batch.schema.field("groups").type == pyarrow.list_(pyarrow.list_(pyarrow.int64()))
    assert [*table_kinds([groups], ())["groups"].rows(story)] == [{"first": "Ada"}, {"first": "Ben"}]
    figures = score("groups", [story], [found])
    assert (figures["precision"], figures["recall"]) == (1, 0.5)


def test_senses_are_cut_and_joined_with_their_frames():
    story = from_record(STORY)
    parts = split_record(story, "senses")
    assert [to_record(part)["frames"] for part in parts] == [
        [{"predicate": 1, "sense": "meet.03"}],
        [{"predicate": 1, "sense": "leave.11"}],
    ]
    assert [frame.predicate for frame in join_records(story, parts, "senses").frames] == [5, 1]


def test_relations_that_cross_sentences_block_the_cut_or_are_left_out():
    pairs = [
        {"subject": {"start": subject, "end": subject + 1}, "object": {"start": 2, "end": 3}, "label": "met"}
        for subject in (0, 4)
    ]
    story = from_record(STORY | {"relations": pairs})
    assert cut(story) == [story]
    first, second = cut(story, blocking=[FRAMES, ENTITIES])
    assert (first.relations, second.relations) == (story.relations[:1], [])
    assert second.frames[0].arguments == [Span(0, 1, "ARG0")]
