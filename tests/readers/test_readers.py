import numpy as np
import pytest
import transformers
from tokenizers import Tokenizer

from synie.data.records import from_record
from synie.errors import ConfigError, DataError
from synie.modules.pretrained import Pretrained
from tests.building import ADA, build

GNN = {"type": "syntax_gnn"}


def spelt(reader, ids):
    backend, added = Tokenizer.from_str(reader.tokenizer.definition), reader.vocabulary.added_pieces.names
    return [backend.id_to_token(piece) or added[piece - reader.tokenizer.size] for piece in ids]


def links(pieces):
    return sorted((source, target) for source, target, _ in pieces.edges.T.tolist() if source < target)


def tag_names(reader, instance):
    return [reader.tags[tag] for tag in instance.tags]


def span(start, end, **label):
    return {"start": start, "end": end, **label}


def test_the_wordpiece_graph_joins_first_pieces_and_stars_the_rest(tiny):
    record = {"words": ["qzx", "the", "\u200b", "zq"], "heads": [2, 0, 4, 2], "entities": []}
    reader, [instance], _ = build(tiny(), [record], reader="ner", encoder=GNN)
    assert spelt(reader, instance.pieces.ids) == [
        "[CLS]",
        "q",
        "##z",
        "##x",
        "the",
        "[UNK]",
        "z",
        "##q",
        "[SEP]",
    ]
    assert links(instance.pieces) == [(1, 2), (1, 3), (1, 4), (4, 6), (5, 6), (6, 7)]
    assert instance.pieces.edges.shape[1] == 12


def test_a_semantic_graph_is_lifted_through_its_anchors(tiny):
    nodes = [{"start_char": 0, "end_char": 3}, {"start_char": 5, "end_char": 9}, {}]
    edges = [{"source": 1, "target": 0, "label": "ARG1"}, {"source": 2, "target": 0, "label": "x"}]
    record = {"text": "the  a to", "words": ["the", "a", "to"], "graph": {"nodes": nodes, "edges": edges}}
    reader = {"type": "ner", "graph": "semantic"}
    _, [instance], _ = build(tiny(), [record | {"entities": []}], reader=reader, encoder=GNN)
    assert links(instance.pieces) == [(1, 2)]


def test_special_pieces_in_the_text_are_plain_text(tiny):
    tokenizer = Pretrained.from_name(str(tiny())).tokenizer
    assert tokenizer.last_id not in tokenizer.words(["[SEP]"])[0]
    assert tokenizer.text("a [SEP] b").ids.count(tokenizer.last_id) == 1


@pytest.mark.parametrize(
    "name",
    [
        "bert-base-cased",
        "roberta-base",
        "xlm-roberta-base",
        "distilbert-base-uncased",
        "answerdotai/ModernBERT-base",
        "sentence-transformers/all-MiniLM-L6-v2",
    ],
)
def test_real_tokenizers_split_words_as_they_split_running_text(name):
    try:
        tokenizer = Pretrained.from_name(name).tokenizer
    except ConfigError:
        pytest.skip(f"{name} cannot be downloaded")
    words = ["Zoë", "unhesitatingly", "resold", "10,000", "engines"] * 60
    expected = transformers.AutoTokenizer.from_pretrained(name)(" " + " ".join(words), verbose=False)[
        "input_ids"
    ]
    pieces = [piece for word in tokenizer.words(words) for piece in word]
    assert [tokenizer.first_id, *pieces, tokenizer.last_id] == expected
    assert tokenizer.text(" " + " ".join(words)).ids == expected
    assert all(tokenizer.words(["", " ", "\u00ad", "\u200b"]))


def test_frames_become_tags_with_the_predicate_reserved(tiny):
    arguments = [span(0, 1, role="A0"), span(3, 5, role="A1"), span(4, 5, role="A2"), span(1, 3, role="AM")]
    frame = {"predicate": 2, "predicate_spans": [span(2, 3), span(5, 6)], "arguments": arguments}
    reader, [roles, predicates], _ = build(tiny(), [ADA | {"frames": [frame]}])
    assert tag_names(reader, roles) == ["B-A0", "O", "B-V", "B-A1", "I-A1", "B-C-V", "O", "O"]
    assert reader.left_out == {"spans that overlap another": 2}
    assert predicates.detects and predicates.tags.tolist() == [0, 0, 1, 0, 0, 0, 0, 0]


def test_without_detection_a_sentence_with_no_predicate_is_all_o(tiny):
    records = [ADA, ADA | {"frames": []}, ADA | {"frames": None}]
    reader, instances, model = build(tiny(), records, reader={"type": "srl", "detect_predicates": False})
    assert [instance.detects for instance in instances] == [False, False]
    assert tag_names(reader, instances[1]) == ["O"] * 8
    assert reader.left_out == {'records with no "frames"': 1} and model.detector is None
    with pytest.raises(DataError, match="name the predicates"):
        reader.encode(from_record({"words": ["Go"]}))


def test_a_predicate_at_word_zero_is_marked(tiny):
    reader, instances, _ = build(
        tiny(), [{"words": ["zq", "the"], "frames": [{"predicate": 0, "arguments": []}]}]
    )
    assert reader.collate(instances).pieces.predicate.int().tolist() == [[0, 1, 1, 0, 0], [0] * 5]


@pytest.mark.parametrize(
    ("reader", "change", "message"),
    [
        ("srl", {"words": ["[WORD]"] * 8}, "Skeleton and props files"),
        ("srl", {"frames": [{"predicate": 1}]}, 'no "arguments"'),
        ("re", {"relations": [{"subject": span(0, 1), "object": span(1, 2)}]}, 'no "label"'),
        ({"type": "classification", "metric": "regression"}, {}, "'yes' is not a number"),
        ("classification", {"label": 0.5}, "metric=regression"),
    ],
)
def test_data_that_cannot_be_learnt_from_is_refused(tiny, reader, change, message):
    with pytest.raises(DataError, match=message):
        build(tiny(), [ADA | change], reader=reader)


RELATION = {
    "words": ["zq", "a", "the", "of", "to", "in"],
    "heads": [0, 4, 2, 1, 4, 5],
    "relations": [{"subject": span(1, 3, type="PER"), "object": span(4, 5), "label": "r"}],
}


def relation(tiny, record=RELATION, **options):
    reader, [instance], _ = build(tiny(), [record], reader={"type": "re", **options}, encoder=GNN)
    return reader, instance


def test_masking_hides_each_entity_word(tiny):
    reader, instance = relation(tiny, entities="mask")
    assert spelt(reader, instance.pieces.ids)[3:-1] == ["SUBJ-PER", "SUBJ-PER", "of", "OBJ-ENTITY", "in"]


def test_markers_keep_the_words_and_pool_with_them(tiny):
    reader, instance = relation(tiny)
    pieces = np.array(spelt(reader, instance.pieces.ids))
    batch = reader.collate([instance])
    assert pieces[batch.subject[0].numpy()].tolist() == ["<SUBJ>", "a", "the", "</SUBJ>"]
    assert pieces[batch.object[0].numpy()].tolist() == ["<OBJ>", "to", "</OBJ>"]
    assert pieces[instance.pieces.firsts].tolist() == ["z", "a", "the", "of", "to", "in"]


def test_pruned_words_keep_their_pieces_but_no_edge(tiny):
    subtree = [(3, 4), (3, 5), (5, 6), (6, 7)]
    assert links(relation(tiny, entities="plain")[1].pieces) == subtree
    assert links(relation(tiny, entities="plain", prune=0)[1].pieces) == subtree[:-1]
    assert links(relation(tiny, entities="plain", prune="none")[1].pieces) == [(1, 2), (1, 5), *subtree]


@pytest.mark.parametrize("graph", ["sequential", "balanced", "random_tree", "complete"])
def test_pruning_a_control_does_not_read_the_tree(tiny, graph):
    with_tree, without = (
        relation(tiny, RELATION | change, graph=graph, prune=1)[1] for change in ({}, {"heads": None})
    )
    assert np.array_equal(with_tree.pieces.edges, without.pieces.edges)


def test_unseen_entity_types_and_edge_labels_warn_once(tiny, caplog):
    reader, _, _ = build(tiny(), reader={"type": "re", "entities": "mask"}, encoder={"type": "rgcn"})
    for _ in range(2):
        reader.encode(from_record(RELATION, "new.jsonl:4"))
    assert caplog.text.count("new.jsonl:4: training had no OBJ-ENTITY") == 1
    assert caplog.text.count("no edge labelled 'unlabelled'") == 1


@pytest.mark.parametrize("family", ["bert", "roberta"])
def test_nodes_own_the_pieces_that_overlap_them_in_their_own_sentence(tiny, family):
    record = {"text": "the  zqx.", "pair": {"words": ["é", "the"]}, "label": 1}
    options = {"type": "classification", "graph": "sequential"}
    reader, [instance], _ = build(
        tiny(family), [record], reader=options, encoder={"type": "rgcn"}, graph_dim=4
    )
    encoding = reader.tokenizer.text("the  zqx.", "é the")
    for side, anchors in enumerate([[(0, 3), (5, 8), (8, 9)], [(0, 1), (2, 5)]]):
        for (start, end), (first, last) in zip(anchors, instance.graphs[side].spans, strict=True):
            pieces = enumerate(zip(encoding.offsets, encoding.sequence_ids, strict=True))
            expected = [
                at for at, ((low, high), owner) in pieces if owner == side and low < end and start < high
            ]
            assert list(range(first, last)) == expected != []
    assert reader.collate([instance]).pieces.segments[0].int().tolist() == encoding.type_ids


def test_pairs_and_single_sentences_do_not_mix(tiny):
    with pytest.raises(DataError, match='has a "pair", but this model is for single sentences'):
        build(tiny(), [ADA, ADA | {"pair": {"text": "Hm."}}], reader="classification")
