"""The `value` of each date and amount among a record's entities, and the `currency` of money."""

from contextlib import suppress
from datetime import date

from synie.data.sentence import Sentence, Span, replace

_DATES, _AMOUNTS = ("DATE", "TIME"), ("MONEY", "PERCENT", "QUANTITY")
VALUED_TYPES = frozenset(_DATES + _AMOUNTS)
_FUTURE = frozenset(
    {"will", "'ll", "’ll", "wo", "shall", "scheduled", "expected", "planned", "plans", "due", "until"}
)
_REACH = 20
_HISTORY = 400
"""For so many words after a year that is far from the document's, a month with no year has no value."""


def with_values(record: Sentence) -> Sentence:
    """For entities that have their `text`."""
    if not any(span.label in _DATES or span.label in _AMOUNTS for span in record.entities or ()):
        return record
    # Their libraries take a tenth of a second to import, and most models give no such entity.
    from synie.data.amounts import currency_of, number_of
    from synie.data.dates import MONTH, date_value

    today, entities, history_ends = date_of(record), [], 0
    for span in record.entities or ():
        text, found = span.extra["text"], {}
        if span.label in _DATES:
            # In a story about 1832, "30 May" is not this year's.
            anchor = None if span.start < history_ends and MONTH.search(text.lower()) else today
            found["value"] = value = date_value(text, anchor, bool(anchor) and _is_future(span, record))
            if today and value and value[:4].isdecimal():
                history_ends = span.end + _HISTORY if abs(int(value[:4]) - today.year) > 1 else 0
        elif span.label in _AMOUNTS:
            found["value"] = number_of(text, is_money=span.label == "MONEY")  # type: ignore[assignment]
            found["currency"] = currency_of(text) if span.label == "MONEY" else None
        entities.append(
            replace(
                span, extra=span.extra | {key: value for key, value in found.items() if value is not None}
            )
        )
    return replace(record, entities=entities)


def date_of(record: Sentence) -> date | None:
    """The document's own: its field or column `date`, if that is a day."""
    from synie.data.dates import date_value

    columns = record.extra.get("columns")
    for name, value in (record.extra | (columns if isinstance(columns, dict) else {})).items():
        if str(name).lower() == "date" and value:
            for day in (str(value)[:10], date_value(str(value))):
                with suppress(TypeError, ValueError):
                    return date.fromisoformat(day)  # type: ignore[arg-type]
    return None


def _is_future(span: Span, record: Sentence) -> bool:
    """Whether a word such as `will` is nearer than a past verb: before the span, or else after it."""
    for step, start in ((-1, span.start - 1), (1, span.end)):
        for at in range(start, min(max(start + step * _REACH, -1), len(record.words)), step):
            if record.words[at].lower() in _FUTURE:
                return True
            if record.pos and record.pos[at] == "VBD":
                return False
            if record.words[at] in ".!?":
                break
    return False
