"""What a module may know of the reader when it is built."""

from typing import ClassVar, Protocol

from synie.inputs.vocabulary import Vocabulary


class Inputs(Protocol):
    """The names that need weights, and whether batches mark letter case and a predicate."""

    vocabulary: Vocabulary
    marks_case: bool
    marks_predicates: ClassVar[bool]
