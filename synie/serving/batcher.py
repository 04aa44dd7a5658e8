"""Runs the records of concurrent requests through the model together."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from more_itertools import constrained_batches

from synie.data.sentence import Sentence
from synie.errors import DataError
from synie.inference.predictor import Predictor

Outcome = list[Sentence] | Exception
_LULL_SECONDS = 0.002
_CHARACTERS_A_TURN = 10_000


class _AbandonedError(Exception):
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
        """A long list takes turns with other requests. Cancelling this drops its work."""
        if self._waiting.full():
            raise asyncio.QueueFull
        labelled = []
        for turn in constrained_batches(records, _CHARACTERS_A_TURN, get_len=_characters, strict=False):
            request = _Request([*turn], asyncio.get_running_loop().create_future())
            await self._waiting.put(request)
            outcome = await request.answer
            if isinstance(outcome, Exception):
                raise outcome
            labelled += outcome
        return labelled

    async def work(self) -> None:
        """Runs until it is cancelled."""
        with ThreadPoolExecutor(1) as thread:
            while True:
                requests = await self._gathered()
                outcomes = await asyncio.get_running_loop().run_in_executor(thread, self._outcomes, requests)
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

    def _outcomes(self, requests: list[_Request]) -> list[Outcome]:
        groups = [[] if request.answer.cancelled() else request.records for request in requests]

        def stop_if_abandoned() -> None:
            if any(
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
