import shutil

import pytest

from synie.data.corpora import find_splits
from synie.data.records import to_record
from synie.data.sentence import Span
from synie.errors import DataError


@pytest.fixture
def source(fixtures, tmp_path):
    return shutil.copytree(fixtures / "corpora/ewt", tmp_path / "source")


def train(source):
    return list(find_splits("ewt", source)["train"].read())


def test_the_layers_join_into_one_record(source):
    assert to_record(train(source)[0]) == {
        "id": "reviews-1-0001",
        "text": "Mara picked up soup (again)",
        "words": ["Mara", "picked", "up", "soup", "(", "again", ")"],
        "pos": ["NNP", "VBD", "RP", "NN", "-LRB-", "RB", "-RRB-"],
        "lemmas": ["mara", "picked", "up", "soup", "(", "again", ")"],
        "heads": [2, 0, 2, 2, 6, 2, 6],
        "deprels": ["nsubj", "root", "compound:prt", "obj", "punct", "advmod", "punct"],
        "parse": "(TOP (S (NP (NNP Mara)) (VP (VBD picked) (PRT (RP up)) (NP (NN soup)) (-LRB- -LRB-) "
        "(ADVP (RB again)) (-RRB- -RRB-))))",
        "frames": [
            {
                "predicate": 1,
                "sense": "pick_up.04",
                "predicate_spans": [{"start": 1, "end": 3}],
                "arguments": [
                    {"role": "ARG0", "start": 0, "end": 1},
                    {"role": "ARG1", "start": 3, "end": 4},
                    {"role": "ARGM-TMP", "start": 5, "end": 6},
                ],
            }
        ],
        "entities": [{"type": "PER", "start": 0, "end": 1}],
        "genre": "reviews",
    }


def test_a_layer_that_cannot_be_aligned_is_absent(source):
    _, retokenised, first_half, second_half, after_the_split = train(source)
    assert (retokenised.frames, retokenised.entities) == (None, [Span(0, 1, "PER")])
    assert first_half.frames is first_half.entities is second_half.frames is second_half.entities is None
    assert after_the_split.frames[0].sense == "visit.01"
    assert after_the_split.entities == [Span(1, 2, "LOC")]


def test_the_released_train_file_wins_over_a_draft_below_it(source):
    rows = [
        "# sent_id = email-memo_01-0003",
        "1\tVisit\tO\t-\t-",
        "2\tOslo\tB-ORG\t-\tada",
        "3\tsoon\tO\t-\t-",
    ]
    (source / "UNER_English-EWT/en_ewt-ud-train.iob2").write_text("\n".join(rows))
    assert train(source)[-1].entities == [Span(1, 2, "ORG")]


def test_two_entities_in_one_word_are_not_merged(source):
    draft = source / "UNER_English-EWT/draft/en_ewt-ud-train.iob2"
    draft.write_text(draft.read_text().replace("@\tO", "@\tB-ORG"))
    assert train(source)[1].entities is None


def test_a_missing_source_is_reported(source, caplog):
    shutil.rmtree(source / "UNER_English-EWT")
    assert all(sentence.entities is None for sentence in train(source))
    assert "holds no en_ewt-ud-train.iob2" in caplog.text


def test_two_copies_of_a_source_are_refused(source):
    shutil.copytree(source / "propbank-release", source / "another-release")
    with pytest.raises(DataError, match="2 places could hold the frames of"):
        train(source)


def test_the_real_corpus_has_the_known_counts(real_data):
    source = real_data("ud_english_ewt", "propbank_ewt", "uner_english_ewt")
    counts = {}
    for name, split in find_splits("ewt", source).items():
        sentences = list(split.read())
        aligned = [sentence.frames for sentence in sentences if sentence.frames is not None]
        entities = sum(len(sentence.entities or ()) for sentence in sentences)
        counts[name] = len(sentences), len(aligned), sum(map(len, aligned)), entities
        reported = {note.sentence for note in split.notes if note.problem.startswith("no frames")}
        assert reported == {sentence.id for sentence in sentences if sentence.frames is None}
    assert counts == {
        "train": (12_544, 12_525, 40_427, 7_005),
        "dev": (2_001, 1_968, 4_963, 966),
        "test": (2_077, 2_058, 4_795, 1_088),
    }
