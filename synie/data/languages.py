"""The language of some records, and raw text in any language but English to words and sentences."""

import re
from collections.abc import Callable, Container, Iterable
from functools import cache
from importlib.util import find_spec
from itertools import islice, pairwise
from typing import Any

from synie.data.sentence import Frame, Sentence, Span, replace
from synie.errors import ConfigError, first_line

ENGLISH = "en"
_RECORDS_READ, _FEWEST_CHARACTERS = 500, 500
_BLANK_LINE = re.compile(r"\n\s*\n")


def detect_language(records: Iterable[Sentence]) -> str | None:
    """An ISO 639-1 code, unless there is too little text to tell."""
    import py3langid

    text = " ".join(
        (record.text or " ".join(record.words))[:500] for record in islice(records, _RECORDS_READ)
    )
    if len(text) < _FEWEST_CHARACTERS:
        return None
    return next(code for code, _ in py3langid.rank(text.lower()) if len(code) == 2)


def with_words_in(language: str, record: Sentence) -> Sentence:
    """As `with_words`, by spaCy's rules for the language. English is left to synie's own."""
    if language == ENGLISH or not record.is_raw_text:
        return record
    words: list[str] = []
    starts, is_start = [], True
    for token in _splitter(language)(record.text):
        is_start |= bool(token.is_sent_start or _BLANK_LINE.search(token.text))
        if not token.is_space:
            starts += [len(words)] * is_start
            words.append(token.text)
            is_start = False
    sentences = [Span(start, end) for start, end in pairwise([*starts, len(words)])]
    return replace(record, words=words, sentences=sentences if sentences[1:] else None)


def only_senses(known: Container[str], record: Sentence) -> Sentence:
    """The record without its other senses. A decoder guesses those by rules that suit English alone."""

    def checked(frame: Frame) -> Frame:
        if frame.sense is None or frame.sense in known:
            return frame
        return replace(
            frame, sense=None, extra={key: value for key, value in frame.extra.items() if key != "lemma"}
        )

    return replace(record, frames=record.frames and [*map(checked, record.frames)])


@cache
def _splitter(language: str) -> Callable[[Any], Any]:
    try:
        import spacy

        has_rules = find_spec(f"spacy.lang.{language}") is not None
        pipeline = spacy.blank(language if has_rules else "xx")
    except ImportError as error:
        raise ConfigError(
            f"this model's language is {language!r}, whose raw text needs spaCy ({first_line(error)}); "
            'install synie\'s extra `spacy`, or give each record its "words"'
        ) from error
    sentencizer = pipeline.add_pipe("sentencizer")
    return lambda text: sentencizer(pipeline.tokenizer(text))
