import pytest
from hypothesis import given
from hypothesis import strategies as st

from synie.data import formats
from synie.data.offsets import word_offsets
from synie.data.raw_text import with_words
from synie.data.sentence import Sentence
from synie.errors import DataError


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("Dr. Moss left at 5 p.m. on Monday.", None),
        ("It rained.  Did it stop? No!", ["It rained .", "Did it stop ?", "No !"]),
        ('🙂 She said "Go." We went.', ['🙂 She said " Go . "', "We went ."]),
        ("A heading\n\nA line that\nwraps.", ["A heading", "A line that wraps ."]),
    ],
)
def test_text_is_split_into_sentences(text, sentences):
    record = with_words(Sentence(text=text))
    assert (
        record.sentences and [" ".join(record.words[s.start : s.end]) for s in record.sentences]
    ) == sentences


@given(st.text() | st.text("Ab .?!\n\"'🙂\u0308"))
def test_sentences_cover_words_that_spell_the_text(text):
    record = with_words(Sentence(text=text))
    assert word_offsets(text, record.words) is not None and "".join(record.words) == "".join(text.split())
    if record.sentences:
        assert [word for s in record.sentences for word in range(s.start, s.end)] == list(
            range(len(record.words))
        )


def test_plain_text_is_a_fallback_and_never_hides_broken_json(tmp_path):
    path = tmp_path / "notes.txt"
    path.write_bytes("[Update] It works.\r\n\r\nSo does Zoë.".encode("utf-16"))
    records = list(formats.read(path, fallback="text"))
    assert [(record.text, record.place[-1]) for record in records] == [
        ("[Update] It works.", "1"),
        ("So does Zoë.", "3"),
    ]
    path.write_text('{"text": "cut')
    with pytest.raises(DataError, match=r"notes\.txt:1"):
        list(formats.read(path, fallback="text"))
