"""What columns mean, judged by their names where they have any, and otherwise by what is in them."""

import re
from collections.abc import Sequence

from synie.data.formats.field_names import name_key, text_keys
from synie.data.formats.hints import Hints
from synie.data.formats.tags import is_tag
from synie.data.formats.word_rows import contents
from synie.data.formats.word_rows.layout import UNIVERSAL_NER, UNREAD, Layout
from synie.data.formats.word_rows.sample import Sample, samples

_NAMES = {
    "word": "word|words|token|tokens|form",
    "sentence": "sent(ence)?(id|idx|index|no|nr|num|number)?",
    "lemma": "lemma",
    "upos": "upos(tag)?",
    "pos": "x?pos(tags?)?",
    **{name: name for name in ("feats", "head", "deprel", "deps", "misc")},
}
_NAMES_OF_TAGS = re.compile("(ner?|bio|iob2?|entity)(tags?|labels?)?|tags?|labels?")


def named_meanings(names: Sequence[str]) -> list[str]:
    """What the names in a header settle. Which column holds the tags is left to the cells."""
    meanings: list[str] = []
    for name in names:
        known = (meaning for meaning, pattern in _NAMES.items() if re.fullmatch(pattern, name_key(name)))
        meaning = "n" if name.upper() == "ID" and "FORM" in map(str.upper, names) else next(known, UNREAD)
        meanings.append(UNREAD if meaning in meanings else meaning)
    return meanings


def guess_layouts(lines: list[str], hints: Hints, stated_names: Sequence[str] = ()) -> list[Layout]:
    """The layouts that fit equally well, one for each column that could hold the tags."""
    for sample in samples(lines):
        names = stated_names or sample.names
        is_usable = sample.is_regular and len(names) in (0, len(sample.columns))
        if is_usable and (layouts := _layouts(sample, names, hints)):
            return layouts
    return [Layout(tuple(named_meanings(stated_names)))] if stated_names else []


def _layouts(sample: Sample, names: Sequence[str], hints: Hints) -> list[Layout]:
    columns = sample.columns
    known = named_meanings(names) or [UNREAD] * len(columns)
    keys = list(map(name_key, names))
    if _is_table_of_texts(sample, keys):
        return []
    is_annotated = "word" in known and not {"pos", "upos", "head", "lemma"}.isdisjoint(known)
    if "word" not in known and "text" in keys:
        known[keys.index("text")] = "word"
    for index in _unread(known[:-1]):
        if "n" not in known and contents.counts_words(columns[index], sample.positions):
            known[index] = "n"

    choices = []
    for tag in _tag_columns(sample, known, keys, hints):
        meanings = [*known[:tag], "tag", *known[tag + 1 :]]
        if not names:
            _place_words(sample, meanings)
        if "sentence" in meanings and "n" in meanings:
            # The numbers may run on through the file, and are not needed to find the sentences.
            meanings[meanings.index("n")] = UNREAD
        if "word" in meanings and _has_words(sample, meanings):
            is_universal_ner = not names and tuple(meanings[:3]) == UNIVERSAL_NER.meanings[:3]
            choices.append(UNIVERSAL_NER.meanings if is_universal_ner else tuple(meanings))
    if is_annotated and not choices:
        choices.append(tuple(known))
    return [Layout(meanings, sample.separator, sample.header) for meanings in choices]


def _tag_columns(sample: Sample, meanings: list[str], keys: list[str], hints: Hints) -> list[int]:
    columns, free = sample.columns, _unread(meanings)
    last = len(columns) - 1
    named = [index for index in free if keys and _NAMES_OF_TAGS.fullmatch(keys[index])]
    # Universal NER has its tags straight after the word, and CoNLL-2003 last.
    expected = named or [*([2] if meanings[0] == "n" else []), last]

    tagged = [index for index in free if contents.holds_tags(columns[index], is_expected=index in expected)]
    tagged = tagged or [
        index for index in free if contents.holds_bare_types(columns[index], is_expected=index in expected)
    ]
    if not tagged and (named or hints.labels):
        return [index for index in named or free if all(map(str.isdecimal, columns[index]))][-1:]
    if last in tagged and not keys:
        tagged = [index for index in tagged if index > 0]

    best = [index for index in named if index in tagged]
    best = best or [index for index in tagged if contents.has_entities(columns[index])]
    usual = [index for index in expected if index in (best or tagged)]
    if not best:
        return usual[:1] or tagged[:1]
    # With two columns of tags and nothing else, neither is the usual one.
    return best if keys or not usual or best[:2] == [1, 2] else usual[:1]


def _place_words(sample: Sample, meanings: list[str]) -> None:
    """Mark the columns of words, lemmas, parts of speech and sentence names, in a file with no header."""
    columns, free = sample.columns, _unread(meanings)
    worded = [index for index in free if not contents.holds_numbers(columns[index])]
    groups = [index for index in free if contents.names_groups(columns[index])]
    candidates = [index for index in worded if index not in groups] or worded or free
    if not candidates:
        return
    word = candidates[0]
    meanings[word] = "word"
    has_blank_lines = sample.positions.count(0) > 1
    if not has_blank_lines and (before := [index for index in groups if index < word]):
        meanings[before[-1]] = "sentence"
    for index in range(word + 1, meanings.index("tag")):
        if index not in worded or contents.holds_tags(columns[index], is_expected=True):
            return
        if index > word + 1 or not contents.holds_lemmas(columns[index], columns[word]):
            meanings[index] = "pos"
            return
        meanings[index] = "lemma"


def _is_table_of_texts(sample: Sample, keys: list[str]) -> bool:
    """Such a table may well have a column named word, a class named O, or classes that are numbers."""
    texts = [sample.columns[keys.index(key)] for key in text_keys(keys)]
    if not texts or any(map(contents.holds_typed_tags, sample.columns)):
        return False
    return "word" not in named_meanings(keys) or contents.holds_texts(texts[0], least_words=3)


def _has_words(sample: Sample, meanings: list[str]) -> bool:
    """Only between tabs, and beside unmistakable tags, can most words hold a space."""
    words, tags = (sample.columns[meanings.index(meaning)] for meaning in ("word", "tag"))
    is_plainly_tagged = not sample.header and not sample.separator and all(map(is_tag, tags))
    return is_plainly_tagged or not contents.holds_texts(words)


def _unread(meanings: list[str]) -> list[int]:
    return [index for index, meaning in enumerate(meanings) if meaning == UNREAD]
