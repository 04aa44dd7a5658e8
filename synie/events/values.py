"""An event's date and its sum of money, from the entities in its arguments or else from their words."""

import unicodedata
from collections.abc import Iterable

from synie.data.sentence import Span
from synie.data.values import date_of
from synie.events.clauses import Argument
from synie.events.document import Document

# After these, a date is not when the event happened.
_BOUNDS = {"before", "after", "until", "till", "by", "prior to", "ahead of", "following", "than"}


def date_in(times: Iterable[Argument], document: Document, is_future: bool) -> str | None:
    """The most exact of them."""
    dates = (
        _date(time, document, is_future)
        for time in times
        if not time.is_clause and time.preposition not in _BOUNDS
    )
    return max((date for date in dates if date and date[:4].isdecimal()), key=len, default=None)


def _date(time: Argument, document: Document, is_future: bool) -> str | None:
    if (entity := document.entities.get(time.head)) and entity.label == "DATE":
        return entity.extra.get("value")
    from synie.data.dates import date_value  # This takes a tenth of a second.

    words = document.text.of(Span(time.start, time.parts[0].end))
    return date_value(words, date_of(document.record), is_future)


def money_in(arguments: Iterable[Argument], document: Document) -> tuple[int | float | None, str | None]:
    """The first sum that belongs to no clause within the arguments."""
    for argument in arguments:
        for word in range(argument.start, argument.parts[0].end):
            entity = document.entities.get(word)
            is_sign = unicodedata.category(document.words[word][-1:] or " ") == "Sc"
            if not (is_sign or (entity and entity.label == "MONEY")) or not _belongs(
                word, argument, document
            ):
                continue
            if entity and entity.label == "MONEY":
                return entity.extra.get("value"), entity.extra.get("currency")
            if document.word(word - 1) == "(":  # It converts a sum that has no sign.
                break
            from synie.data.amounts import currency_of, number_of

            words = document.text.of(Span(word, min(word + 3, argument.parts[0].end)))
            if (amount := number_of(words, is_money=True)) is not None:
                return amount, currency_of(words)
    return None, None


def _belongs(word: int, argument: Argument, document: Document) -> bool:
    while argument.covers(word):
        if document.tags[word].startswith("V") and document.children(word, "nsubj", "mark"):
            return False
        word = document.parents[word]
    return True
