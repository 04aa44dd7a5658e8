import io
import json
import unicodedata

import conllu
import pytest
from udtools import Validator

from synie.data import formats
from synie.data.formats.conllu import write
from synie.data.formats.upos import universal_tag
from synie.data.raw_text import with_words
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
    assert [key for key in rest if rest[key]] == ["frames", "entities", "relations", "source"]
    assert rest["frames"][0]["score"] == 0.5


def faults(path):
    """What UD's own validator finds at level 2."""
    output = io.StringIO()
    state = Validator(lang="en", level=2, output=output).validate_files([str(path)])
    return "" if state.passed() else output.getvalue()


SOLD = Sentence(
    ["Ada", "sold", "it", ".", "Ben", "came"],
    "a b/c.txt",
    "Ada  sold\nit.\n\nBen came\n",
    pos=["NNP", "VBD", "PRP", ".", "NNP", "VBD"],
    heads=[2, 0, 2, 2, 6, 0],
    deprels=["nsubj", "root", "obj", "punct", "nsubj", "root"],
    sentences=[Span(0, 4), Span(4, 6)],
    frames=[Frame(5, [Span(4, 5, "ARG0")])],
)
AWKWARD = [
    SOLD,
    SOLD,
    Sentence(["Go", "stop", "now"], heads=[0, 0, 2], deprels=["root", "root", "advmod"]),
    Sentence(["No", "tree"], 3, entities=[Span(0, 1, "PER")]),
    Sentence(["A", "b", "C"], heads=[0, 3, 1], sentences=[Span(0, 2), Span(2, 3)]),
    with_words(
        Sentence(text=unicodedata.normalize("NFD", "Zoë left.Ben\tcame 😀\u2028so.\r\n\r\n# text = x"))
    ),
    Sentence(["a\n\nb", " ", "e", "\u0301"], text="a\n\nb e\u0301", pos=["N N", "", "X", "_"]),
    Sentence(text="Not split. Into words."),
    Sentence(text=""),
]


def test_any_record_is_valid_and_comes_back(saved, written):
    path = saved(written(AWKWARD, "conllu"))
    assert faults(path) == "" and list(formats.read(path)) == AWKWARD
    assert "missing-sent-id" in faults(saved(path.read_text("utf-8").replace("# sent_id", "# id")))


def test_a_file_written_in_parts_is_valid(saved):
    stream = io.StringIO()
    for number, record in enumerate(AWKWARD, 1):
        write([record], stream, number)
    assert faults(saved(stream.getvalue())) == ""


def test_each_sentence_has_its_own_block(saved, written):
    text = written([SOLD], "conllu")
    first, second = conllu.parse(text)
    assert (first.metadata["text"], second.metadata) == (
        "Ada sold it.",
        {"sent_id": "a_b_c.txt.2", "text": "Ben came"},
    )
    assert [token["misc"] for token in first] == [None, None, {"SpaceAfter": "No"}, None]
    assert [(word["upos"], word["xpos"], word["head"]) for word in second] == [
        ("PROPN", "NNP", 2),
        ("VERB", "VBD", 0),
    ]
    with pytest.raises(DataError, match="ends 1 sentence"):
        list(formats.read(saved(text.split("\n\n")[0])))


def test_a_tree_that_another_tool_fills_in_is_read(saved, written):
    text = written([Sentence(text="Ada left")], "conllu")
    [record] = formats.read(saved(text.replace("0\troot", "2\tnsubj").replace("1\tdep", "0\troot")))
    assert record == Sentence(["Ada", "left"], text="Ada left", heads=[2, 0], deprels=["nsubj", "root"])


def test_a_record_of_several_sentences_in_one_block_is_read(saved):
    rows = "1\tGo\t_\t_\tVB\t_\t0\troot\t_\t_\n2\tSit\t_\t_\tVB\t_\t0\troot\t_\t_\n"
    text = f'# synie = {{"sentences": [[0, 1], [1, 2]]}}\n{rows}\n# synie = {{"text": "", "words": []}}\n\n'
    first, second = formats.read(saved(text))
    assert (first.heads, first.sentences, second) == ([0, 0], [Span(0, 1), Span(1, 2)], Sentence(text=""))


def test_universal_tags_agree_with_the_treebank(real_data):
    sentences = formats.read(next(real_data("ud_english_ewt").rglob("en_ewt-ud-dev.conllu")))
    right = [
        universal_tag(*clues) == upos
        for sentence in sentences
        for upos, *clues in zip(
            sentence.extra["conllu"]["upos"], sentence.pos, sentence.words, sentence.deprels, strict=True
        )
    ]
    assert sum(right) / len(right) > 0.99


def test_a_changed_id_replaces_the_kept_comment(samples, written):
    sentence = next(formats.read(samples / "trees.conllu"))
    sentence.id, sentence.text = "new", None
    lines = written([sentence], "conllu").splitlines()
    assert lines[:3] == ["# newdoc id = harbour", "# sent_id = new", "# text = Ada did n't sell the boat ."]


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
