"""Text in, labels out: several sentences in one record, pipes, and AllenNLP's and spaCy's shapes."""

import io
import json
import sys

import pytest
import spacy

import synie
from synie.data.records import from_record
from synie.inference.allennlp_format import to_allennlp
from tests.building import ADA, approximately, read_jsonl

FIRST, SECOND = "🙂 Zoe\u0308  didn't sell it.", "The army's engineer met Ada in Leeds."
TEXT = f"{FIRST}\n {SECOND}"


def shifted(value, words, characters):
    if isinstance(value, list):
        return [shifted(item, words, characters) for item in value]
    if not isinstance(value, dict):
        return value
    steps = dict.fromkeys(("start", "end", "predicate"), words) | dict.fromkeys(
        ("start_char", "end_char"), characters
    )
    return {
        key: item + steps[key] if key in steps else shifted(item, words, characters)
        for key, item in value.items()
    }


@pytest.fixture(scope="module")
def labeller(trained):
    """It takes every word for a predicate, so that there is always something to compare."""

    def load(config="srl_baseline"):
        predictor = synie.load(trained(config))
        if getattr(predictor.model, "detector", None) is not None:
            predictor.model.detector.bias.data.fill_(100)
        return predictor

    return load


@pytest.mark.parametrize(
    ("config", "layer"),
    [("srl_baseline", "frames"), ("srl_late_indomain", "frames"), ("ner_baseline", "entities")],
)
def test_several_sentences_give_one_record_labelled_sentence_by_sentence(labeller, config, layer):
    whole, first, second = labeller(config).predict({"sentence": text} for text in (TEXT, FIRST, SECOND))
    words = len(first["words"])
    assert whole["sentences"] == [{"start": 0, "end": words}, {"start": words, "end": len(whole["words"])}]
    assert first[layer] and second[layer]
    assert whole[layer] == approximately(first[layer] + shifted(second[layer], words, TEXT.index(SECOND)))
    spans = whole.get("entities") or [span for frame in whole["frames"] for span in frame["arguments"]]
    for span in spans:
        assert TEXT[span["start_char"] : span["end_char"]] == span["text"]
        assert "".join(span["text"].split()) == "".join(whole["words"][span["start"] : span["end"]])


def test_given_frames_keep_their_order_across_sentences(labeller):
    record = {"words": ["We", "left", "It", "rained"], "sentences": [[0, 2], [2, 4]]}
    frames = labeller().predict(record | {"frames": [{"predicate": 3, "n": 1}, {"predicate": 1}]})["frames"]
    assert [(frame["predicate"], frame.get("n")) for frame in frames] == [(3, 1), (1, None)]


def test_relations_are_sought_within_sentences_but_given_ones_may_cross(trained):
    def pair(subject, object_):
        return {
            "subject": {"start": subject, "end": subject + 1},
            "object": {"start": object_, "end": object_ + 1},
        }

    def starts(record):
        return [(found["subject"]["start"], found["object"]["start"]) for found in record["relations"]]

    entities = [{"type": "X", "start": start, "end": start + 1} for start in (0, 1, 2, 5)]
    record = {"words": list("abcdef"), "sentences": [[0, 2], [2, 4], [4, 6]], "entities": entities}
    predictor = synie.load(trained("re_baseline"))
    assert starts(predictor.predict(record)) == [(0, 1), (1, 0)]
    given = [(5, 4), (1, 2), (5, 4), (1, 0), (4, 5)]
    assert starts(predictor.predict(record | {"relations": [pair(*ends) for ends in given]})) == given


def test_ner_pipes_into_relation_extraction(cli, trained, few_records, tmp_path, monkeypatch):
    texts = [record["text"] for record in read_jsonl((few_records() / "train.jsonl").read_text("utf-8"))]
    (tmp_path / "in.txt").write_text("\n\n".join(texts), encoding="utf-8")
    tagger = trained("ner_baseline", "trainer.epochs=40", "trainer.learning_rate=0.01")
    entities = cli("predict", tagger, tmp_path / "in.txt").out
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(entities.encode())))
    records = read_jsonl(cli("predict", trained("re_baseline")).out)
    assert [record["text"] for record in records] == texts
    found = [len(record["entities"]) for record in records]
    assert max(found) > 1 and [len(record["relations"]) for record in records] == [n * (n - 1) for n in found]


@pytest.mark.parametrize("text", ["", "  \n "])
def test_blank_text_gives_a_record_with_nothing_in_it(labeller, text):
    assert labeller("srl_late_indomain").predict(text)["frames"] == []


def test_the_allennlp_shape():
    arguments = [{"role": "ARG0", "start": 0, "end": 1}, {"role": "ARG1", "start": 3, "end": 5}]
    [verb] = to_allennlp(from_record(ADA | {"frames": [{"predicate": 2, "arguments": arguments}]}))["verbs"]
    assert verb == {
        "verb": "sold",
        "description": "[ARG0: Ada] quietly [V: sold] [ARG1: the engine] to Brunel .",
        "tags": ["B-ARG0", "O", "B-V", "B-ARG1", "I-ARG1", "O", "O", "O"],
    }


def test_predict_writes_the_other_formats(cli, trained, tmp_path):
    (tmp_path / "in.jsonl").write_text(json.dumps(ADA))
    arguments = (tmp_path / "in.jsonl", "--output-format")
    run = trained("srl_baseline")
    expected = synie.load(run).predict(ADA, output_format="allennlp")
    assert read_jsonl(cli("predict", run, *arguments, "allennlp").out) == [expected]
    assert "3\tsold\t" in cli("predict", run, *arguments, "conllu").out
    assert "holds frames" in cli("predict", trained("ner_baseline"), *arguments, "allennlp").err


@pytest.mark.parametrize("splits_sentences", [False, True])
def test_the_spacy_component_puts_frames_on_the_doc(trained, splits_sentences):
    nlp = spacy.blank("en")
    if splits_sentences:
        nlp.add_pipe("sentencizer")
    component = nlp.add_pipe("synie", config={"model": str(trained("srl_baseline"))})
    component._predictor.model.detector.bias.data.fill_(100)
    doc, empty = nlp.pipe([f" {TEXT}", ""])
    assert empty._.frames == []
    assert [frame["predicate"] for frame in doc._.frames] == [token.i for token in doc if not token.is_space]
    arguments = [(frame["predicate"], span) for frame in doc._.frames for span in frame["arguments"]]
    assert all(doc[span["start"] : span["end"]].text == span["text"] for _, span in arguments) and arguments
    if splits_sentences:
        assert all(doc[span["start"]].sent == doc[predicate].sent for predicate, span in arguments)
