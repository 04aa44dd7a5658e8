import json

import pytest

import synie
from synie.archives.archive import stored_parts
from synie.data import formats
from synie.data.languages import detect_language, only_senses, with_words_in
from synie.data.records import from_record
from tests.building import read_jsonl

TEXT = "Die Sitzung am 3. Mai hat z.B. lange gedauert. Wir gingen nach Hause.\n\nEin Titel\n\nDas war alles."
WORDS = ["Der", "Lehrer", "hat", "gestern", "mit", "den", "Kindern", "über", "das", "Buch", "gesprochen", "."]


@pytest.fixture(scope="module")
def german(tmp_path_factory, trained):
    data = tmp_path_factory.mktemp("german")
    frame = {"predicate": 10, "sense": "sprechen.01", "arguments": [{"role": "ARG0", "start": 0, "end": 2}]}
    (data / "train.jsonl").write_text(f"{json.dumps({'words': WORDS, 'frames': [frame]})}\n" * 12)
    return trained("srl_one_pass", data=data)


def test_the_language_is_detected_and_stored_unless_it_is_english(german, trained, sample, cli, tmp_path):
    assert detect_language(map(from_record, read_jsonl((sample / "dev.jsonl").read_text("utf-8")))) == "en"
    assert (
        stored_parts(german)[0]["language"] == "de"
        and "language" not in stored_parts(trained("ner_baseline"))[0]
    )
    cli("export", german, tmp_path / "shared")
    assert "language: 'de'" in (tmp_path / "shared/README.md").read_text()


def test_text_is_cut_by_its_languages_rules():
    record = with_words_in("de", from_record({"text": TEXT}))
    assert record.words[3:7] == ["3.", "Mai", "hat", "z.B."]
    assert [record.words[span.start] for span in record.sentences] == ["Die", "Wir", "Ein", "Das"]
    assert with_words_in("qq", from_record({"text": " Ab cd."})).words == ["Ab", "cd", "."]


def test_guessed_senses_are_left_out():
    frames = [
        {"predicate": 0, "sense": "a.01", "lemma": "a"},
        {"predicate": 1, "sense": "b.01", "lemma": "b"},
    ]
    found = only_senses({"a.01"}, from_record({"words": WORDS, "frames": frames})).frames
    assert [(frame.sense, frame.extra) for frame in found] == [("a.01", {"lemma": "a"}), (None, {})]


def test_a_german_model_cuts_by_its_rules_and_invents_no_sense(german, sample):
    for quantize in (False, True, True):  # The last is from the cache.
        model = synie.load(german, quantize=quantize)
        assert "z.B." in model.predict(TEXT)["words"] and model.language == "de"
    frames = [{"predicate": 0}, {"predicate": 1}]
    found = model.predict({"words": ["gedauert", "gesprochen"], "frames": frames})["frames"]
    assert [frame.get("sense") for frame in found] == [None, "sprechen.01"]
    assert model.evaluate(formats.read(sample / "dev.jsonl")) == model.evaluate(sample / "dev.jsonl")


def test_a_model_that_learnt_whole_compounds_gets_them(trained, tmp_path):
    record = {"words": ["BMP-6", "binds", "IL-2", "."], "tags": ["B-GENE", "O", "B-GENE", "O"]}
    for split in ("train", "dev"):
        (tmp_path / f"{split}.jsonl").write_text(f"{json.dumps(record)}\n" * 4)
    model = synie.load(trained("ner_baseline", data=tmp_path))
    text = "BMP-6 binds a well-to-do cell - or not. It is&nbsp;IL-2."
    words = ["BMP-6", "binds", "a", "well-to-do", "cell", "-", "or", "not", ".", "It", "is", "IL-2", "."]
    (tmp_path / "a.md").write_text(text)
    for found in (model.predict(text), *model.pipe(tmp_path / "a.md")):
        assert (found["words"], found["sentences"][1]) == (words, {"start": 9, "end": 13})
        assert text[slice(*found["word_offsets"][11])] == "IL-2"
    assert model.predict({"text": "IL-2", "words": ["IL", "-", "2"]})["words"] == ["IL", "-", "2"]
    assert synie.load(trained("ner_baseline")).predict("IL-2")["words"] == ["IL", "-", "2"]
