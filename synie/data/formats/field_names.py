"""Which column of a table, or field of a JSON object, holds the text, the label and the id."""

from collections.abc import Sequence
from dataclasses import dataclass

from synie.data.formats.hints import Hints
from synie.data.formats.table_cells import as_text
from synie.errors import DataError, suggest

# Names as `name_key` gives them. Of several that a file has, the first listed is taken.
_PAIRS = (
    *((f"{stem}1", f"{stem}2") for stem in ("sentence", "text", "question", "sent")),
    *((f"{stem}a", f"{stem}b") for stem in ("sentence", "text")),
    ("premise", "hypothesis"),
    ("question", "sentence"),
    ("question", "passage"),
    ("text", "pair"),
    ("text", "textpair"),
    ("1string", "2string"),
)
_TEXTS = ("text", "sentence", "review", "tweet", "comment", "message", "utterance", "question", "content")
_CLASSES = ("goldlabel", "label", "labels", "class", "category", "target", "sentiment", "intent")
_GLUE_CLASSES = ("isduplicate", "quality")
_SCORES = ("score", "similarity", "similarityscore", "relatednessscore")
_TEXT_CHOICES = (*_PAIRS, *zip(_TEXTS))
_IDS = ("id", "idx", "index")
_PLAIN_NAMES = ("text", "sentence")
_WORDS_OF_PROSE = 3
_FLAG = "--text-column (in Python, text_column=)"

LABELS = (*_CLASSES, *_GLUE_CLASSES, *_SCORES)


def name_key(name: str) -> str:
    """A name without case, spaces and punctuation, so that `SST-2` is `sst2`."""
    return "".join(filter(str.isalnum, name.lower()))


def text_keys(keys: Sequence[str]) -> Sequence[str]:
    return next(filter(set(keys).issuperset, _TEXT_CHOICES), ())


@dataclass(frozen=True)
class TableColumns:
    """Positions in `names`. There are two `texts` for a pair."""

    names: Sequence[str]
    texts: list[int]
    label: int | None
    id: int | None

    @classmethod
    def of(
        cls, names: Sequence[str], hints: Hints, place: str, rows: Sequence[Sequence[object]] = ()
    ) -> "TableColumns":
        """The first `rows` show which column holds prose."""
        keys = list(map(name_key, names))

        def position(name: str, flag: str = "") -> int:
            if names.count(name) == 1 and flag:
                return names.index(name)
            key = name_key(name)
            if keys.count(key) > 1:
                raise DataError(
                    f"{place}: two columns are named {names[keys.index(key)]!r}; rename one of them"
                )
            if key not in keys:
                raise DataError(f"{place}: {flag} {name}: there is no such column; {suggest(name, names)}")
            return keys.index(key)

        if (wanted := hints.text_column) is not None:
            parts = [wanted] if wanted in names else wanted.split(",", 1)
            texts = [position(name, "--text-column") for name in parts]
        else:
            texts = list(map(position, text_keys(keys)))
            if len(texts) == 1 or (texts and hints.single_text):
                named = [keys.index(key) for key in _TEXTS if key in keys] + texts
                texts = [_choose_text(names, [*dict.fromkeys(named)], rows, place)]
        if not texts:
            raise DataError(
                f"{place}: no column of {', '.join(map(repr, names))} is known to hold the text; name it "
                f"with {_FLAG}, or give its number if the file has no header"
            )
        others = [key for index, key in enumerate(keys) if index not in texts]
        if hints.label_column is None:
            label = next((position(key) for key in LABELS if key in others and not hints.keeps_columns), None)
        elif hints.may_lack_labels and name_key(hints.label_column) not in keys:
            label = None
        else:
            label = position(hints.label_column, "--label-column")
        identifier = next((position(key) for key in _IDS if key in others), None)
        return cls(names, texts, label, None if identifier == label else identifier)

    @property
    def is_score(self) -> bool:
        return self.label is not None and name_key(self.names[self.label]) in _SCORES

    def describe(self, hints: Hints) -> str:
        """The choice, and any other column that could have been chosen."""
        names = self.names
        unused = [name for index, name in enumerate(names) if index not in (*self.texts, self.label)]

        texts = " and ".join(repr(names[index]) for index in self.texts)
        label = "no label" if self.label is None else f"the label from {names[self.label]!r}"
        rivals = " or ".join(repr(name) for name in unused if name_key(name) in LABELS)
        if rivals and hints.label_column is None and not hints.keeps_columns:
            label += f" (not {rivals}, which --label-column would choose)"
        return f"with the text from {texts} and {label}"


def _choose_text(names: Sequence[str], named: list[int], rows: Sequence[Sequence[object]], place: str) -> int:
    """One of the `named` columns. Unless it is plainly called text, no other column may be as likely."""
    lengths = [_mean_words([row[at] for row in rows if at < len(row)]) for at in range(len(names))]
    if name_key(names[named[0]]) in _PLAIN_NAMES and (lengths[named[0]] or not rows):
        return named[0]
    longest = max(range(len(names)), key=lambda at: (lengths[at], at in named))
    rivals = [at for at in dict.fromkeys([*named, longest]) if lengths[at] >= _WORDS_OF_PROSE]
    rivals = rivals or [at for at in named if lengths[at] or not rows] or named[:1]
    if len(rivals) > 1 or rivals[0] not in named:
        choices = " or ".join(repr(names[at]) for at in dict.fromkeys([*named, *rivals]))
        raise DataError(f"{place}: the text could be in {choices}; name its column with {_FLAG}")
    return rivals[0]


def _mean_words(cells: Sequence[object]) -> float:
    texts = [as_text(cell)[:1000].split() for cell in cells if isinstance(cell, str | bytes) and cell]
    return sum(any(map(str.isalpha, word)) for words in texts for word in words) / max(len(texts), 1)
