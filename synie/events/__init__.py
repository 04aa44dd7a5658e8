"""Labelled records as events: who did what, when, where and for how much. No model runs here."""

from synie.events.event import COLUMNS, Event, Phrase
from synie.events.extraction import find_events
from synie.events.names import merge_spellings

__all__ = ["COLUMNS", "Event", "Phrase", "find_events", "merge_spellings"]
