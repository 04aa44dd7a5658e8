"""CoNLL-2008 and CoNLL-2009: dependency trees, with each role on its argument's head word."""

from synie.data.formats.word_rows.detection import tree_format
from synie.data.formats.word_rows.layout import CONLL2008, CONLL2009

FORMAT_2008 = tree_format("conll2008", "CoNLL-2008: trees, with roles on head words", [CONLL2008])
FORMAT_2009 = tree_format("conll2009", "CoNLL-2009: the same, with a parser's columns too", [CONLL2009])
