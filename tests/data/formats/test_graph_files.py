"""MRP, SDP and SIFT's pickles. The fixtures hold the same four graphs in each."""

import json
import shutil

import pytest

from synie.data import formats
from synie.data.formats import sift
from synie.data.formats.graph_files import attach_graphs
from synie.data.records import from_record, to_record
from synie.data.sentence import Sentence
from synie.errors import DataError

TEXTS = ["The kettle whistled.", "Zoë heard a kettle.", "Hello!", "Our ferry didn't leave the harbour."]
FILES = ["pairs.mrp", "pairs.sdp", "protocol2.dm.rdf", "protocol3.dm.rdf", "protocol4.dm.rdf"]


@pytest.fixture
def graphs(fixtures):
    return fixtures / "graphs"


def attached(texts, path):
    sentences = (Sentence(text=text, place=f"data:{line}") for line, text in enumerate(texts, 1))
    return list(attach_graphs(sentences, path))


def triples(sentence):
    covered = [sentence.text[slice(*node.anchor)] for node in sentence.graph.nodes]
    return {(covered[edge.source], edge.label, covered[edge.target]) for edge in sentence.graph.edges}


def mrp(*items):
    return "".join(json.dumps({"framework": "dm", "input": "Rain fell"} | item) + "\n" for item in items)


@pytest.mark.parametrize("name", FILES)
def test_a_pair_takes_two_graphs(cli, graphs, name):
    outcome = cli("data", "convert", graphs / "pairs.tsv", "--graphs", graphs / name)
    first, second = (from_record(json.loads(line)) for line in outcome.out.splitlines())
    assert triples(first) == {("The", "BV", "kettle"), ("whistled", "ARG1", "kettle")}
    assert triples(first.pair) == {
        ("heard", "ARG1", "Zoë"),
        ("heard", "ARG2", "kettle"),
        ("a", "BV", "kettle"),
    }
    assert (second.label, triples(second)) == ("not_entailment", set())
    assert triples(second.pair) > {("n't", "neg", "leave"), ("leave", "ARG2", "harbour")}


@pytest.mark.parametrize("name", FILES)
def test_graphs_are_never_shifted(graphs, name):
    with pytest.raises(DataError, match=r"1 graph.* left after the last of the 3 sentences"):
        attached(TEXTS[:3], graphs / name)
    with pytest.raises(DataError, match="the graphs end after 4, but data:5 has 'More'"):
        attached([*TEXTS, "More"], graphs / name)
    with pytest.raises(DataError, match=r"this graph .* but data:2 has 'Hello!'"):
        attached([TEXTS[0], TEXTS[2], TEXTS[1], TEXTS[3]], graphs / name)


def test_anchors_follow_other_spacing_and_records_with_words_alone(graphs):
    sentences = [Sentence(text="  The  kettle whistled ."), *(Sentence(text.split()) for text in TEXTS[1:])]
    first, second, *_ = attach_graphs(sentences, graphs / "pairs.mrp")
    assert [node.anchor for node in first.graph.nodes] == [(2, 5), (7, 13), (14, 22)]
    assert from_record(to_record(second)).graph.nodes[0].anchor == (0, 3)


def test_a_gap_in_the_ids_or_a_blank_sentence_is_an_empty_graph(saved, caplog):
    path = saved(mrp({"id": "0", "nodes": [{"id": 0}]}, {"id": "2", "nodes": [{"id": 0}]}))
    sentences = attached(["Rain fell", "Unparsed", "Rain fell", ""], path)
    assert [len(sentence.graph.nodes) for sentence in sentences] == [1, 0, 1, 0]
    assert "skips 2 sentence(s)" in caplog.text


def test_ids_that_are_not_positions_excuse_nothing(saved):
    with pytest.raises(DataError, match="is of 'Rain fell', but data:1 has 'Snow fell'"):
        attached(["Snow fell", "Rain fell"], saved(mrp({"id": "20001001"})))


def test_mrp_keeps_isolated_nodes_and_merges_anchors(saved, records, caplog):
    pieces = [{"from": 5, "to": 9}, {"from": 0, "to": 2}]
    nodes = [{"id": 7, "anchors": pieces}, {"id": 3}, {"id": 4}]
    edges = [{"source": 4, "target": 7, "label": "ARG1"}, {"source": -1, "target": 3, "label": "BV"}]
    assert records(saved(mrp({"nodes": nodes, "edges": edges})))[0]["graph"] == {
        "framework": "dm",
        "nodes": [{"id": 7, "start_char": 0, "end_char": 9, "anchors": pieces}, {"id": 3}, {"id": 4}],
        "edges": [{"source": 2, "target": 0, "label": "ARG1"}],
    }
    assert "left out 1 edges" in caplog.text


def test_the_framework_is_the_named_one_else_dm_else_the_only_one(saved, records):
    def frameworks(names, file):
        path = saved(mrp(*({"framework": name} for name in names)), file)
        return [record["graph"]["framework"] for record in records(path)]

    assert frameworks(["psd", "dm"], "all.mrp") == ["dm"]
    assert frameworks(["psd", "dm"], "all.psd.mrp") == ["psd"]
    assert frameworks(["eds"], "all.mrp") == ["eds"]
    with pytest.raises(DataError, match="no dm graphs here, only eds, psd"):
        frameworks(["psd", "eds"], "all.mrp")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (mrp({"nodes": [{"id": 0}, {"id": 0}]}), "two nodes have the id 0"),
        (mrp({"edges": [{"source": 0, "target": 1, "label": "BV"}]}), "no node has the id 0"),
        (mrp({"nodes": [{"id": 0, "anchors": [{"from": 0, "to": 99}]}]}), "do not fit the 9-character text"),
        (mrp({"input": None}), '"input" is missing'),
        ("#SDP 2015\n1\tRain\train\tNN\t+\t+\t_\n", ":2: 1 words have pred \\+, but 0 columns follow"),
        ("#SDP 2015\n2\tRain\train\tNN\t+\t-\t_\n", ":2: expected word 1"),
    ],
)
def test_broken_graphs_are_refused(saved, records, text, message):
    with pytest.raises(DataError, match=message):
        records(saved(text))


def test_sdp_has_a_node_for_every_word(graphs):
    sentence = next(formats.read(graphs / "pairs.sdp"))
    assert (sentence.id, sentence.pos) == ("20001000", ["DT", "NN", "VBD", "."])
    assert (len(sentence.graph.nodes), sentence.graph.extra) == (4, {"tops": [2]})


def test_sift_needs_its_metadata(graphs, tmp_path):
    with pytest.raises(DataError, match=r"protocol3\.dm\.metadata, which is missing"):
        attached(TEXTS, shutil.copy(graphs / "protocol3.dm.rdf", tmp_path))


def test_pairs_withdrawn_from_qqp_are_skipped_only_in_its_release(graphs, monkeypatch):
    path = graphs / "protocol3.dm.rdf"
    kept = Sentence(text=TEXTS[2], pair=Sentence(text=TEXTS[3]))
    monkeypatch.setattr(sift, "_QQP_WITHDRAWN", (0,))
    with pytest.raises(DataError):
        list(attach_graphs([kept], path))
    monkeypatch.setattr(sift, "_QQP_TRAIN_GRAPHS", 4)
    [only] = attach_graphs([kept], path)
    assert ("Our", "poss", "ferry") in triples(only.pair)


def test_the_real_dm_graphs(real_data):
    path = real_data("mrp_little_prince") / "mtool/data/score/lpps.mrp"
    sentences = list(formats.read(path))
    edges = [edge for sentence in sentences for edge in sentence.graph.edges]
    assert (len(sentences), sum(len(each.graph.nodes) for each in sentences), len(edges)) == (100, 932, 850)
    assert len({edge.label for edge in edges}) == 22
    spaced = attached([sentence.text.replace(" ", "  ") for sentence in sentences], path)
    assert list(map(triples, spaced)) == list(map(triples, sentences))
