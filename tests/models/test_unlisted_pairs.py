"""Every relation model learns that the pairs which a corpus leaves out are unrelated."""

import math

import pytest
import torch

from synie.data.records import from_record
from synie.decoding.relations import possible_labels
from synie.heads.relations import partial_cross_entropy
from synie.inference.evaluation import evaluate
from synie.inference.predictor import Predictor
from synie.inputs.vocabulary import Names
from tests.building import build

ADA, BANK, BEN, OSLO = ({"start": word, "end": word + 1} for word in (0, 2, 4, 6))
DOCUMENT = {
    "words": ["Ada", "leads", "Norvik", "not", "Ben", "In", "Oslo"],
    "sentences": [[0, 5], [5, 7]],
    "entities": [span | {"type": kind} for span, kind in zip((ADA, BANK, BEN, OSLO), "POPL", strict=True)],
    "relations": [
        {"label": "leads", "subject": ADA, "object": BANK},
        {"label": "leads", "subject": ADA, "object": OSLO},
    ],
}
MODELS = {
    "re": {"reader": {"type": "re", "entities": "mask"}},
    "relations": {"reader": "layers", "type": "multi_head", "heads": ["relations"]},
    "extractor": {"reader": "layers", "type": "multi_head", "heads": ["relation_extractor"]},
}


@pytest.mark.parametrize("name", MODELS)
def test_it_finds_only_the_related_pair_and_misses_the_one_across_sentences(tiny, name):
    reader, instances, model = build(tiny(), [DOCUMENT], **MODELS[name])
    assert reader.left_out == {"relations that cross sentences": 1}
    assert len(instances) == (6 if name == "re" else 2) and reader.main_labels.names[0] == "leads"
    optimizer, batch = torch.optim.Adam(model.parameters(), 3e-3), reader.collate(instances)
    for _ in range(80):
        optimizer.zero_grad()
        model(batch).backward()
        optimizer.step()
    predictor = Predictor(reader, model)
    scores, [found] = evaluate(predictor, [from_record(DOCUMENT)])
    assert [scores[key] for key in ("correct", "excess", "missed", "given")] == [1, 0, 1, "entities"]
    assert reader.task == "relations" and not scores["unseen_in_training"]
    assert len(found.relations) == len(predictor.predict(DOCUMENT)["relations"]) == 1
    if name != "extractor":
        [answer] = predictor.predict(DOCUMENT | {"relations": [{"subject": BEN, "object": BANK}]})[
            "relations"
        ]
        assert answer["label"] == "no_relation"


def test_named_pairs_are_all_that_is_learnt_even_across_sentences(tiny):
    named = DOCUMENT | {"relations": [DOCUMENT["relations"][1] | {"label": "no_relation"}]}
    reader, instances, _ = build(tiny(), [named], reader="re")
    assert (len(instances), reader.task, reader.left_out) == (1, "tacred", {})
    assert len(build(tiny(), [DOCUMENT], reader={"type": "re", "metric": "tacred"})[1]) == 2


def test_a_model_that_never_saw_an_unrelated_pair_is_still_asked_about_them_all(tiny):
    reader, _, model = build(tiny(), [DOCUMENT | {"entities": None}], reader="re")
    scores, _ = evaluate(Predictor(reader, model), [from_record(DOCUMENT)])
    assert [scores[key] for key in ("correct", "excess", "missed")] == [1, 5, 1]


def test_a_tagger_learns_a_document_by_sentence(tiny):
    _, instances, _ = build(tiny(), [DOCUMENT | {"label": "news"}], reader="ner")
    assert [len(instance.record.words) for instance in instances] == [5, 2]


def test_an_unlisted_pair_may_have_any_label_that_was_not_judged():
    possible = possible_labels([0, 2, 2], [["a"], ["a"], None], Names(["a", "b", "<unlisted>"]))
    assert possible.tolist() == [[True, False, False], [False, True, True], [False, False, True]]
    losses = partial_cross_entropy(torch.zeros(3, 3), torch.from_numpy(possible))
    assert losses.tolist() == pytest.approx([math.log(3), math.log(3 / 2), math.log(3)])


@pytest.mark.parametrize(("copies", "given"), [(1, "pairs"), (15, "entities")])
def test_a_few_related_pairs_may_be_a_sample_of_named_ones(tiny, copies, given):
    named = DOCUMENT | {"relations": [DOCUMENT["relations"][0] | {"label": "no_relation"}]}
    reader, _, model = build(tiny(), [named], reader="re")
    assert evaluate(Predictor(reader, model), [from_record(DOCUMENT)] * copies)[0]["given"] == given
