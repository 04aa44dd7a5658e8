"""Ctrl-C and SIGTERM, as one exception that can be put off until it is safe to stop."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType


class Interrupted(KeyboardInterrupt):
    def __init__(self, number: int, message: str = "interrupted") -> None:
        super().__init__(message)
        self.number = number


@contextmanager
def on_stop_signals(react: Callable[[int], None]) -> Iterator[None]:
    """Within the block, `react` gets the signal's number. Only the main thread can have handlers."""

    def handle(number: int, _: FrameType | None) -> None:
        react(number)

    numbers = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    previous = {number: signal.signal(number, handle) for number in numbers}
    try:
        yield
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)


def interrupt(number: int) -> None:
    raise Interrupted(number)


@contextmanager
def deferred_stop(*, enabled: bool = True) -> Iterator[list[int]]:
    """The first signal is only added to the list, for the block to act on. A second one interrupts it."""
    received: list[int] = []
    with on_stop_signals(
        lambda number: interrupt(number) if received or not enabled else received.append(number)
    ):
        yield received
