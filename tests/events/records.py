"""Labelled records from a short notation, with frames and entities and no tree."""

import re
from itertools import pairwise

from synie.data.raw_text import with_words
from synie.data.records import from_record, to_record

_PHRASE = re.compile(r"\[(\S+) ([^\]]+)\]")
_NAME = re.compile(r"\{(\w+) ([^}]+)\}")


def labelled(*sentences, **fields):
    """Each sentence is one frame, as in `[ARG0 {PER Ada}] [sell.01 sold] [ARG1 it] .`"""
    words, frames, entities, bounds = [], [], [], [0]

    def add(text):
        for number, part in enumerate(parts := _NAME.split(text)):
            found = with_words(from_record({"text": part})).words if number % 3 != 1 else []
            if number % 3 == 2:
                entities.append(
                    {"type": parts[number - 1], "start": len(words), "end": len(words) + len(found)}
                )
            words.extend(found)

    for sentence in sentences:
        frames.append(frame := {"arguments": []})
        parts = _PHRASE.split(sentence)
        for before, label, text in zip(parts[::3], parts[1::3], parts[2::3], strict=False):
            add(before)
            start = len(words)
            add(text)
            role, _, score = label.partition("=")
            if role.startswith("ARG"):
                frame["arguments"].append(
                    {"role": role, "start": start, "end": len(words), "score": float(score or 1)}
                )
            else:
                frame |= {"predicate": start, "sense": label}
        add(parts[-1])
        bounds.append(len(words))
    text = " ".join(_NAME.sub(r"\2", _PHRASE.sub(r"\2", sentence)) for sentence in sentences)
    layers = {"frames": frames, "entities": entities, "sentences": [*map(list, pairwise(bounds))]}
    return to_record(from_record({"text": text, "words": words} | layers | fields))
