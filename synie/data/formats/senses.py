"""A frame's sense, `sell.01`, to and from the CoNLL columns that hold its lemma and its number apart."""

from synie.data.formats.columns import to_label
from synie.data.sentence import Sentence

BLANK = "-"
_NO_LEMMA = "_"


def read_sense(lemma: str, cell: str) -> str | None:
    if cell == BLANK:
        return None
    return cell if "." in cell or lemma == BLANK else f"{lemma}.{cell}"


def write_sense(lemma: str, sense: str | None) -> str:
    """The number alone if the lemma column supplies the rest, else the whole sense."""
    if sense is None:
        return BLANK
    sense = to_label(sense)
    number = sense.rpartition(".")[2]
    return number if number and read_sense(lemma, number) == sense else sense


def read_lemmas(cells: list[str]) -> list[str] | None:
    return None if set(cells) == {BLANK} else [_NO_LEMMA if cell == BLANK else cell for cell in cells]


def write_lemmas(sentence: Sentence) -> list[str]:
    """The record's lemmas, or if it has none, those in its senses."""
    if sentence.lemmas is not None:
        return [BLANK if lemma == _NO_LEMMA else to_label(lemma) for lemma in sentence.lemmas]
    cells = [BLANK] * len(sentence.words)
    for frame in sentence.frames or ():
        if lemma := (frame.sense or "").rpartition(".")[0]:
            cells[frame.predicate] = to_label(lemma)
    return cells
