"""Who says each mention: the subject of `said` beside a quotation, or the name before a transcript's turn."""

import re
from dataclasses import dataclass

from synie.data.sentence import Sentence
from synie.decoding.mentions import PERSON, Mention

_SAYING = re.compile(
    "say|said|tell|told|ask|add(?!ress)|writ|wrote|repl[iy]|answer|cried|explain|stat(?!ion)|declar|comment|"
    "remark|announc|continu|recall|insist|argu|warn|note|admit|respond|shout|whisper|exclaim|testif|tweet|"
    "claim|promis|conclud|observ|quot"
)
_MARKS = {"“": True, "``": True, "”": False, "''": False}
_LONGEST_QUOTATION, _LONGEST_LABEL = 10, 6


@dataclass(slots=True)
class Speech:
    """What one sentence shows.

    marks: the word of each quotation mark, and whether that opens a quotation
    sayers: the subjects of its verbs of saying, and any phrase after `according to`
    has_label: whether it starts with capitalised words and a colon, and `label` is any person among them
    """

    marks: list[tuple[int, bool]]
    sayers: list[Mention]
    has_label: bool
    label: Mention | None

    @classmethod
    def of(cls, sentence: Sentence, mentions: list[Mention]) -> "Speech":
        words, marks = [word.lower() for word in sentence.words], list[tuple[int, bool]]()
        for number, (word, tag) in enumerate(zip(words, sentence.pos or (), strict=True)):
            if word in _MARKS or tag in _MARKS or word == '"':
                unclosed = bool(marks and marks[-1][1])
                opens = number == 0 or (number < len(words) - 1 and not unclosed and tag != "''")
                marks.append((number, _MARKS.get(word, opens if word == '"' else tag == "``")))
        sayers = [
            mention
            for mention in mentions
            if (mention.deprel.startswith("nsubj") and _SAYING.match(words[mention.governor]))
            or words[max(0, mention.start - 2) : mention.start] == ["according", "to"]
        ]
        colon = words.index(":") if ":" in words[:_LONGEST_LABEL] else -1
        has_label = colon > 0 and all(word[:1].isupper() for word in sentence.words[:colon])
        people = (mention for mention in mentions if mention.type == PERSON and mention.head < colon)
        return cls(marks, sayers, has_label, next(people, None) if has_label else None)


class Turns:
    """Goes through a document's sentences in order, and sets each mention's `turn` and `speaker`."""

    def __init__(self) -> None:
        self.count = self._opened = 0
        self.labelled: tuple[int, Mention | None] = 0, None
        self._quoted: list[Mention] | None = None
        self._speaker: Mention | None = None
        self._last: Mention | None = None

    def read(self, number: int, speech: Speech, mentions: list[Mention]) -> None:
        if speech.has_label or number - self._opened > _LONGEST_QUOTATION:
            self._quoted = None
        if speech.has_label:
            self.count += 1
            self.labelled = self.count, speech.label
        quotations = [] if self._quoted is None else [self._quoted]
        inside, outside = self._speaker if quotations else None, []
        items: list[tuple[int, bool | Mention]] = [*speech.marks, *((item.head, item) for item in mentions)]
        for _, item in sorted(items, key=lambda pair: pair[0]):
            if item is True:
                self._quoted, self._opened, self.count = [], number, self.count + 1
                quotations.append(self._quoted)
            elif item is False:
                self._quoted = None
            elif self._quoted is not None:
                item.turn, item.is_quoted = self.count, True
                self._quoted.append(item)
            elif item is not speech.label:
                item.turn, item.speaker = self.labelled
                outside.append(item)
        sayer = next((item for item in speech.sayers if any(item is other for other in outside)), None)
        # A quotation that stands alone goes on from one whose sentence named its speaker.
        self._speaker = sayer or inside or (None if outside else self._last)
        self._last = sayer
        for mention in (mention for quoted in quotations for mention in quoted):
            mention.speaker = self._speaker
