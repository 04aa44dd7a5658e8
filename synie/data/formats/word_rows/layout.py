"""What each column of a file means, and how a line divides into those columns."""

import re
from dataclasses import dataclass
from functools import cached_property

from synie.data.formats.columns import split_cells, split_tabs
from synie.data.formats.table_cells import split_line
from synie.data.formats.tags import is_tag
from synie.errors import ConfigError, suggest

CONLLU_MEANINGS = ("n", "word", "lemma", "upos", "pos", "feats", "head", "deprel", "deps", "misc")
UNREAD = "_"
DOCUMENT_START = "-DOCSTART-"

_OPEN_ENDS = ("roles", "...")
_MEANINGS = (*CONLLU_MEANINGS, "tag", "sentence", "predicate", "sense", UNREAD, *_OPEN_ENDS)
_OPTIONAL = ("predicate", "sense", *_OPEN_ENDS)
_KEY_AND_VALUE = re.compile(r"\s*#[^\t]* =(?!\S)")


@dataclass(frozen=True)
class Layout:
    """With no `separator`, tabs or spaces divide the cells. `header` has the lines down to their names."""

    meanings: tuple[str, ...]
    separator: str | None = None
    header: tuple[str, ...] = ()

    @classmethod
    def of(cls, columns: str) -> "Layout":
        """The layout that `--columns word,_,tag` names."""
        meanings = tuple(name.strip().lower() for name in columns.split(","))
        for position, meaning in enumerate(meanings, 1):
            if meaning not in _MEANINGS:
                raise ConfigError(
                    f"--columns {columns}: {meaning!r} is unknown; {suggest(meaning, _MEANINGS)}"
                )
            if meaning != UNREAD and meanings.count(meaning) > 1:
                raise ConfigError(f"--columns {columns}: {meaning} is there twice; write _ for one of them")
            if meaning in _OPEN_ENDS and position < len(meanings):
                raise ConfigError(f"--columns {columns}: {meaning} takes all further columns; put it last")
        if "word" not in meanings:
            raise ConfigError(f"--columns {columns}: no column holds the words; name one of them word")
        if ("roles" in meanings) == {"predicate", "sense"}.isdisjoint(meanings):
            raise ConfigError(
                f"--columns {columns}: roles goes with predicate or sense; name both or neither"
            )
        return cls(meanings)

    def __str__(self) -> str:
        return "--columns " + ",".join(self.meanings)

    @cached_property
    def positions(self) -> dict[str, int]:
        return {meaning: position for position, meaning in enumerate(self.meanings)}

    @cached_property
    def is_open(self) -> bool:
        """Whether a row may have any number of further cells."""
        return self.meanings[-1] in _OPEN_ENDS

    @cached_property
    def least_width(self) -> int:
        """A sentence without predicates may leave out the columns for them."""
        return max(count for count, meaning in enumerate(self.meanings, 1) if meaning not in _OPTIONAL)

    @cached_property
    def is_like_conllu(self) -> bool:
        return not {"upos", "feats", "head", "deps", "misc"}.isdisjoint(self.meanings)

    def cells(self, line: str) -> list[str]:
        word = self.positions["word"]
        if self.separator is not None:
            return _with_blanks(split_separated(line, self.separator, len(self.meanings)), word)
        if self.is_like_conllu:
            return split_tabs(line)
        cells = split_cells(line, word)
        if len(cells) == len(self.meanings) and not self.is_open:
            return cells
        # That way of splitting sees no cell that is empty or a space.
        if "\t" not in line:
            has_blank_word = word == 0 and line[0] == " " and len(cells) == len(self.meanings) - 1
            return [" ", *cells] if has_blank_word else cells
        exact = line.split("\t")
        fits = exact[word : word + 1] == [" "] if self.is_open else len(exact) == len(self.meanings)
        return _with_blanks(exact, word) if fits else cells

    def is_comment(self, line: str) -> bool:
        """`#` and `#nlp` can be words too, and then the line has the shape of a row."""
        if not line.lstrip().startswith("#"):
            return False
        if self.meanings[0] == "n" or is_key_and_value(line):
            return True
        cells = self.cells(line)
        if len(cells) == 1:
            return len(self.meanings) > 1
        fills_row = len(cells) == len(self.meanings) and cells[0] == "#"
        is_row = is_tag(cells[-1]) or (fills_row and ("\t" in line or any(map(is_tag, cells))))
        return line.split()[0] == "#" and not is_row


def is_key_and_value(line: str) -> bool:
    return bool(_KEY_AND_VALUE.match(line))


def split_separated(line: str, separator: str, least: int = 0) -> list[str]:
    cells = split_line(line.strip(" "), separator)
    # A spreadsheet adds empty cells at the end.
    while len(cells) > least and not cells[-1].strip():
        cells.pop()
    return [cell.strip(" ") for cell in cells]


def _with_blanks(cells: list[str], word: int) -> list[str]:
    return [cell.strip(" ") or (" " if position == word else "") for position, cell in enumerate(cells)]


CONLLU = Layout(CONLLU_MEANINGS)
CONLLU_WITH_TAGS = Layout((*CONLLU_MEANINGS, "tag"))
UP_ENGLISH = Layout((*CONLLU_MEANINGS, "sense", "roles"))
UP_OTHER = Layout((*CONLLU_MEANINGS[:8], "predicate", "sense", "roles"))
# Its heads count the words as they were split at hyphens, which are in the sixth column.
CONLL2008 = Layout.of("n,_,_,_,_,word,lemma,pos,head,deprel,sense,roles")
CONLL2008_UNSPLIT = Layout.of("n,word,lemma,pos,_,_,_,_,head,deprel,sense,roles")
# Each gold column is followed by a parser's output.
CONLL2009 = Layout.of("n,word,lemma,_,pos,_,feats,_,head,_,deprel,_,predicate,sense,roles")
UNIVERSAL_NER = Layout.of("n,word,tag,...")
