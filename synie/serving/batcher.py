"""Runs the records of concurrent requests through the model together."""

import asyncio
import threading
from bisect import bisect_left
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from more_itertools import constrained_batches

from synie.allocator import release_freed_memory
from synie.data.sentence import Sentence
from synie.errors import DataError
from synie.inference.predictor import Predictor

Outcome = list[Sentence] | Exception
_LULL_SECONDS = 0.002
_RELEASE_SECONDS = 5
_CHARACTERS_A_TURN = 10_000
_LANE_LIMITS = (_CHARACTERS_A_TURN, 10 * _CHARACTERS_A_TURN)


class _AbandonedError(Exception):
    pass


@dataclass
class _Request:
    records: list[Sentence]
    answer: asyncio.Future[Outcome]


class Batcher:
    """A thread runs the model. What arrives while it works, or just after, makes the next batch.

    A long text stays one record, so it goes to another lane, with its own queue and thread, by its size.
    """

    def __init__(self, predictor: Predictor, batch_size: int, most_waiting: int) -> None:
        self._predictor = predictor
        self._batch_size = batch_size
        self._lanes = [asyncio.Queue[_Request](most_waiting) for _ in range(1 + len(_LANE_LIMITS))]

    async def label(self, records: list[Sentence]) -> list[Sentence]:
        """A long list takes turns with other requests. Cancelling this drops its work."""
        if sum(lane.qsize() for lane in self._lanes) >= self._lanes[0].maxsize:
            raise asyncio.QueueFull
        labelled = []
        for turn in constrained_batches(records, _CHARACTERS_A_TURN, get_len=_characters, strict=False):
            request = _Request([*turn], asyncio.get_running_loop().create_future())
            await self._lanes[bisect_left(_LANE_LIMITS, sum(map(_characters, turn)))].put(request)
            outcome = await request.answer
            if isinstance(outcome, Exception):
                raise outcome
            labelled += outcome
        return labelled

    async def work(self) -> None:
        """Runs until it is cancelled."""
        async with asyncio.TaskGroup() as tasks:
            for lane in self._lanes:
                tasks.create_task(self._serve(lane))
            while True:
                await asyncio.sleep(_RELEASE_SECONDS)
                release_freed_memory()

    async def _serve(self, lane: asyncio.Queue[_Request]) -> None:
        with ThreadPoolExecutor(1) as thread:
            while True:
                await self._answer(await self._gathered(lane), thread)

    async def _answer(self, requests: list[_Request], thread: ThreadPoolExecutor) -> None:
        outcomes = await asyncio.get_running_loop().run_in_executor(thread, self._outcomes, requests)
        for request, outcome in zip(requests, outcomes, strict=True):
            if not request.answer.cancelled():
                request.answer.set_result(outcome)

    async def _gathered(self, lane: asyncio.Queue[_Request]) -> list[_Request]:
        """Wait for a lull. Requests that are read while the model runs take Python's lock from it."""
        requests = [await lane.get()]
        while lane is self._lanes[0] and len(requests) < self._batch_size:
            await asyncio.sleep(_LULL_SECONDS)
            if lane.empty():
                break
            requests += [lane.get_nowait() for _ in range(lane.qsize())]
        return requests

    def _outcomes(self, requests: list[_Request]) -> list[Outcome]:
        groups = [[] if request.answer.cancelled() else request.records for request in requests]
        thread = threading.current_thread()

        def stop_if_abandoned() -> None:
            if threading.current_thread() is thread and any(
                group and request.answer.cancelled() for group, request in zip(groups, requests, strict=True)
            ):
                raise _AbandonedError

        try:
            with self._predictor.checking(stop_if_abandoned):
                records = [record for group in groups for record in group]
                results = iter(list(self._predictor.attempt(records, batch_size=self._batch_size)))
        except _AbandonedError:
            return self._outcomes(requests)
        except Exception as error:
            # This names no record, so each request gets a turn alone, and only the one at fault fails.
            return [error] if len(requests) == 1 else [self._outcomes([request])[0] for request in requests]
        return [_first_error_or_all([next(results) for _ in group]) for group in groups]


def _characters(record: Sentence) -> int:
    return sum(1 + len(side.text or " ".join(side.words)) for side in (record, record.pair) if side)


def _first_error_or_all(results: list[Sentence | DataError]) -> Outcome:
    errors = [result for result in results if isinstance(result, DataError)]
    return errors[0] if errors else [result for result in results if isinstance(result, Sentence)]
