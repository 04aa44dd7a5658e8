import json

import conllu
import pytest

from synie.data import formats
from synie.data.sentence import Frame, Sentence, Span
from synie.errors import DataError


def test_only_whole_numbered_lines_are_words(samples):
    first, second = formats.read(samples / "trees.conllu")
    assert (first.id, first.text) == ("harbour-1", "Ada didn't sell the boat.")
    assert first.words == ["Ada", "did", "n't", "sell", "the", "boat", "."]
    assert first.heads == [4, 4, 4, 0, 6, 4, 4]
    assert (first.pos[0], first.extra["conllu"]["upos"][0], first.lemmas[2]) == ("NNP", "PROPN", "not")
    assert second.words == ["Zoë", "paid", "10 000", ",", "Ben", "#", "2", "_"]


def test_every_byte_survives_jsonl(samples, saved, written):
    records = saved(written(formats.read(samples / "trees.conllu"), "jsonl"))
    assert written(formats.read(records), "conllu") == (samples / "trees.conllu").read_text("utf-8")


def test_the_treebank_survives_and_agrees_with_the_library(real_data, written):
    path = next(real_data("ud_english_ewt").rglob("en_ewt-ud-dev.conllu"))
    sentences, text = list(formats.read(path)), path.read_text("utf-8")
    assert written(sentences, "conllu") == text
    expected = [[token for token in tokens if isinstance(token["id"], int)] for tokens in conllu.parse(text)]
    assert [each.heads for each in sentences] == [[token["head"] for token in each] for each in expected]


def test_other_tools_can_read_predictions(samples, written):
    (tokens,) = conllu.parse(written([next(formats.read(samples / "records.jsonl"))], "conllu"))
    assert [(token["form"], token["head"]) for token in tokens] == [
        ("Ada", 2),
        ("sold", 0),
        ("it", 2),
        (".", 2),
    ]
    rest = json.loads(tokens.metadata["synie"])
    assert list(rest) == ["frames", "entities", "relations", "source"]
    assert rest["frames"][0]["score"] == 0.5


def test_a_changed_id_replaces_the_kept_comment(samples, written):
    sentence = next(formats.read(samples / "trees.conllu"))
    sentence.id, sentence.text = "new", None
    lines = written([sentence], "conllu").splitlines()
    assert lines[:3] == ["# newdoc id = harbour", "# sent_id = new", "# a remark without a key"]


def test_kept_columns_that_no_longer_fit_are_refused(samples, written):
    sentence = next(formats.read(samples / "trees.conllu"))
    sentence.extra["conllu"]["upos"].pop()
    with pytest.raises(DataError, match=r"trees\.conllu:1: conllu: upos: .* each of the 7 words"):
        written([sentence], "conllu")


def test_spaces_may_stand_for_tabs(saved):
    (sentence,) = formats.read(saved("1 Go go VERB VB _ 0 root _ _"))
    assert (sentence.words, sentence.heads) == (["Go"], [0])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\n\n# sent_id = harbour-2", "", ":14: expected word 8, but found '1'.* blank line"),
        ("\t6\tdet", "\t_\tdet", ":10: head: expected a whole number"),
        ("\t6\tdet", "\t66\tdet", ":1: head 66 is outside"),
        ("\t6:det\t_", "", ":10: this line has 8 column"),
    ],
)
def test_mistakes_are_located(samples, saved, records, old, new, message):
    with pytest.raises(DataError, match=message):
        records(saved((samples / "trees.conllu").read_text("utf-8").replace(old, new)))


def test_propositions_have_roles_on_head_words(samples):
    first, without_predicate, not_annotated = formats.read(samples / "propositions.conllu")
    assert first.frames == [
        Frame(1, [Span(0, 1, "ARG0"), Span(3, 4, "ARG1")], "want.01"),
        Frame(3, [Span(0, 1, "ARG0"), Span(5, 6, "ARG1")], "give_up.07", [Span(3, 5)]),
    ]
    assert (without_predicate.frames, not_annotated.frames) == ([], None)


def test_a_span_is_written_to_propositions_as_its_head(saved, written, caplog):
    sentence = Sentence(["The", "boat", "sank"], heads=[2, 3, 0], frames=[Frame(2, [Span(0, 2, "ARG1")])])
    (restored,) = formats.read(saved(written([sentence], "up")))
    assert restored.frames == [Frame(2, [Span(1, 2, "ARG1")])]
    assert "frames.arguments.start: 1 record" in caplog.text


def test_the_released_propositions(real_data):
    sentences = list(formats.read(next(real_data("up1_english_ewt").rglob("en_ewt-up-dev.conllu"))))
    assert (len(sentences), sum(len(each.frames or ()) for each in sentences)) == (2002, 4977)
