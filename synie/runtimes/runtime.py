"""What a predictor asks of whatever runs its model."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import Any, ClassVar

from synie.decoding.decoder import DocumentDecoder, Scores


class Runtime(ABC):
    releases_gil: ClassVar[bool] = False
    """Whether a second thread gains by preparing or finishing other records while it works."""

    @abstractmethod
    def run(self, instances: Sequence[Any], batch_size: int, before_batch: Callable[[], None]) -> list[Any]:
        """The model's output for each of a reader's instances."""

    def stages(self) -> list[tuple[DocumentDecoder, Scores]]:
        """The decoders that label a whole record from their notes, each with what it needs for that."""
        return []

    @abstractmethod
    def tuned(self) -> AbstractContextManager[None]:
        """Speed it up with settings of the whole process. So only the command line asks for this."""
