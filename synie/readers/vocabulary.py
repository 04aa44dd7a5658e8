"""Where release 0.1.0 had these names."""

from synie.encoding.vocabulary import Names as Names
from synie.encoding.vocabulary import Vocabulary as Vocabulary
