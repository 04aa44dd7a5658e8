"""Runs the records of concurrent requests through the model together."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from synie.data.sentence import Sentence
from synie.errors import DataError
from synie.inference.predictor import Predictor

Outcome = list[Sentence] | Exception
_LULL_SECONDS = 0.002


class QueueFullError(Exception):
    pass


@dataclass
class _Request:
    records: list[Sentence]
    answer: asyncio.Future[Outcome]


class Batcher:
    """One thread runs the model. What arrives while it works, or just after, makes the next batch."""

    def __init__(self, predictor: Predictor, batch_size: int, most_waiting: int) -> None:
        self._predictor = predictor
        self._batch_size = batch_size
        self._waiting: asyncio.Queue[_Request] = asyncio.Queue(most_waiting)

    async def label(self, records: list[Sentence]) -> list[Sentence]:
        request = _Request(records, asyncio.get_running_loop().create_future())
        try:
            self._waiting.put_nowait(request)
        except asyncio.QueueFull:
            raise QueueFullError from None
        outcome = await request.answer
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    async def work(self) -> None:
        """Runs until it is cancelled."""
        with ThreadPoolExecutor(1) as thread:
            while True:
                requests = await self._gathered()
                groups = [request.records for request in requests]
                outcomes = await asyncio.get_running_loop().run_in_executor(thread, self._outcomes, groups)
                for request, outcome in zip(requests, outcomes, strict=True):
                    if not request.answer.cancelled():
                        request.answer.set_result(outcome)

    async def _gathered(self) -> list[_Request]:
        """Wait for a lull. Requests that are read while the model runs take Python's lock from it."""
        requests = [await self._waiting.get()]
        while True:
            await asyncio.sleep(_LULL_SECONDS)
            arrived = [self._waiting.get_nowait() for _ in range(self._waiting.qsize())]
            requests += arrived
            if not arrived or len(requests) >= self._batch_size:
                return requests

    def _outcomes(self, groups: list[list[Sentence]]) -> list[Outcome]:
        try:
            records = [record for group in groups for record in group]
            results = iter(list(self._predictor.attempt(records, batch_size=self._batch_size)))
        except Exception as error:
            # This names no record, so each request gets a turn alone, and only the one at fault fails.
            return [error] if len(groups) == 1 else [self._outcomes([group])[0] for group in groups]
        return [_first_error_or_all([next(results) for _ in group]) for group in groups]


def _first_error_or_all(results: list[Sentence | DataError]) -> Outcome:
    errors = [result for result in results if isinstance(result, DataError)]
    return errors[0] if errors else [result for result in results if isinstance(result, Sentence)]
