from collections import Counter

import pytest

from synie.config.validation import checked
from synie.data.heads import check_heads
from synie.data.records import from_record
from synie.errors import DataError
from synie.graphs import GraphBuilder
from tests.building import ADA

TRIVIAL = ["sequential", "balanced", "random_tree", "complete", "no_edges"]
PARSED = {
    "text": "The old cat sat here.",
    "graph": {
        "nodes": [
            {"start_char": start, "end_char": end} for start, end in [(0, 3), (4, 7), (20, 21), (8, 11)]
        ]
        + [{"start_char": 12, "end_char": 15}, {}],
        "edges": [
            {"source": 0, "target": 3, "label": "BV"},
            {"source": 4, "target": 3, "label": "ARG1"},
            {"source": 5, "target": 4, "label": "loc"},
            {"source": 1, "target": 3, "label": "mwe"},
        ],
    },
}


def graph(kind, record, seed=0, **options):
    record = {"words": ["w"] * record} if isinstance(record, int) else record
    return checked(GraphBuilder, {"type": kind, **options}).build().build(from_record(record, "f:3"), seed)


def links(graph):
    directed = set(map(tuple, graph.links.T.tolist()))
    assert directed == {(target, source) for source, target in directed}
    assert len(directed) == graph.links.shape[1]
    return sorted(link for link in directed if link[0] < link[1])


def labelled(graph):
    return {
        (*link, graph.labels[kind]) for link, kind in zip(graph.links.T.tolist(), graph.types, strict=True)
    }


def test_dependency_edges_have_inverses_of_their_own_type():
    record = {"words": ["Ada", "left", "Go"], "heads": [2, 0, 0], "deprels": ["nsubj", "root", "root"]}
    assert labelled(graph("dependency", record)) == {(1, 0, "nsubj"), (0, 1, "nsubj^-1")}


def test_trivial_graphs_have_the_papers_shapes():
    assert links(graph("balanced", 5)) == [(0, 1), (1, 2), (2, 4), (3, 4)]
    assert links(graph("sequential", 4)) == [(0, 1), (1, 2), (2, 3)]
    assert links(graph("complete", 3)) == [(0, 1), (0, 2), (1, 2)]
    assert links(graph("no_edges", 3)) == []


@pytest.mark.parametrize("kind", ["balanced", "random_tree"])
@pytest.mark.parametrize("length", [1, 2, 9, 2000])
def test_trees_are_trees(kind, length):
    tree = graph(kind, length)
    check_heads((tree.parents + 1).tolist(), length, kind)
    assert len(links(tree)) == length - 1


@pytest.mark.parametrize("kind", TRIVIAL)
def test_controls_never_see_the_tree(kind):
    assert labelled(graph(kind, ADA)) == labelled(graph(kind, {"words": ADA["words"]}))
    assert len(graph(kind, 0)) == 0 and len(graph(kind, 1)) == 1


@pytest.mark.parametrize("kind", TRIVIAL[:-1])
def test_randomness_follows_the_seed_and_the_words(kind):
    first = labelled(graph(kind, ADA))
    assert first == labelled(graph(kind, ADA | {"id": "elsewhere"}))
    assert first != labelled(graph(kind, ADA, seed=1))
    assert first != labelled(graph(kind, {"words": ADA["words"][::-1]}))


def test_each_direction_draws_its_type_uniformly_from_118():
    complete = graph("complete", 150)
    counts = Counter(complete.types.tolist())
    assert len(counts) == 118 and min(counts.values()) > 130 and max(counts.values()) < 250
    forward, backward = complete.types.reshape(2, -1)
    assert (forward == backward).mean() < 0.02


def test_semantic_graphs_lose_their_isolated_nodes():
    semantic = graph("semantic", PARSED)
    assert semantic.anchors.tolist() == [[0, 3], [4, 7], [8, 11], [12, 15], [0, 0]]
    assert {(0, 2, "BV"), (2, 3, "ARG1^-1"), (4, 3, "loc")} < labelled(semantic)


def test_the_skeleton_keeps_edges_by_name():
    skeleton = graph("skeleton", PARSED)
    assert skeleton.anchors.tolist() == [[0, 3], [8, 11], [12, 15]]
    assert labelled(skeleton) == {(0, 1, "BV"), (1, 0, "BV^-1"), (2, 1, "ARG1"), (1, 2, "ARG1^-1")}
    assert len(graph("skeleton", PARSED, keep_isolated=True)) == 5


def test_the_options_that_follow_the_authors_code():
    assert (
        graph("sequential", PARSED, nodes="parse").anchors.tolist()
        == graph("semantic", PARSED).anchors.tolist()
    )
    relabelled = graph("semantic", PARSED, random_labels=True)
    assert links(relabelled) == links(graph("semantic", PARSED))
    assert all(label.startswith("random") for *_, label in labelled(relabelled))


@pytest.mark.parametrize(
    ("kind", "field"), [("dependency", "heads"), ("semantic", "graph"), ("skeleton", "graph")]
)
def test_a_missing_parse_is_never_invented(kind, field):
    with pytest.raises(DataError, match=f'f:3: .*no "{field}"'):
        graph(kind, 3)
