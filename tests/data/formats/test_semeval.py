import re

import pytest

from synie.data import formats
from synie.data.sentence import Relation, Span
from synie.errors import DataError


def test_words_and_spans(samples):
    first, second = formats.read(samples / "semeval.txt")
    assert " ".join(first.words) == "The well - worn kettle was n't in Ada 's tin box ."
    assert first.relations == [Relation(Span(4, 5), Span(10, 12), "Content-Container(e1,e2)")]
    assert (first.id, first.extra) == ("1", {"comment": 'It says "in".'})
    assert " ".join(second.words) == 'A storm caused the " great " delay s .'
    assert second.relations == [Relation(Span(7, 8), Span(1, 2), "Cause-Effect(e2,e1)")]


def test_every_byte_survives(samples, written):
    assert written(formats.read(samples / "semeval.txt"), "semeval") == (samples / "semeval.txt").read_text()


def test_items_without_labels(saved):
    sentences = formats.read(saved('1\t"<e1>a</e1> <e2>b</e2>"\n2\t"<e1>c</e1> <e2>d</e2>"\n'))
    assert [(each.text, each.relations[0].label) for each in sentences] == [("a b", None), ("c d", None)]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("</e1>s", "s", ":5: a sentence needs each of"),
        ("storm", " ", ":5: no word stands between <e2> and </e2>"),
        ("Comment:\n", "Other\n", ":7: expected an id .* found 'Other'"),
    ],
)
def test_mistakes_are_located(samples, saved, records, old, new, message):
    with pytest.raises(DataError, match=message):
        records(saved((samples / "semeval.txt").read_text().replace(old, new)))


def test_every_released_entity_is_exact(real_data):
    path = next(real_data("semeval2010_task8").rglob("TEST_FILE_FULL.TXT"))
    items = [line for line in path.read_text().splitlines() if line[:1].isdigit()]
    for sentence, item in zip(formats.read(path), items, strict=True):
        (relation,) = sentence.relations
        for name, span in (("e1", relation.subject), ("e2", relation.object)):
            marked = re.search(f"<{name}>(.*)</{name}>", item)[1]
            assert "".join(sentence.words[span.start : span.end]) == marked.replace(" ", "")
