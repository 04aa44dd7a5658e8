"""Clients that stall, leave or ask for a great deal, against a real server on the loopback interface."""

import asyncio
import json
import select
import socket
import threading
import time

import httpx
import pytest

import synie
from synie.data.records import from_record
from synie.serving import app, server
from synie.serving.batcher import Batcher
from tests.building import approximately
from tests.processes import started
from tests.serving.server import served

LONG = json.dumps({"text": "Ada sold the engine. " * 4000}).encode()


def sending(url, body, length=None):
    client = socket.create_connection(("127.0.0.1", httpx.URL(url).port), timeout=60)
    client.sendall(
        b"POST /predict HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n" % (length or len(body))
        + body
    )
    return client


@pytest.fixture
def slow(trained):
    """A model that takes a while over each batch, and counts them. LONG has 500."""
    predictor = synie.load(trained("ner_baseline"))
    predictor.batches, predictor.begun = [], threading.Event()

    def count(*_):
        predictor.batches.append(None)
        predictor.begun.set()
        time.sleep(0.05)

    predictor.model.embedder.register_forward_hook(count)
    return predictor


def test_the_work_of_a_client_that_left_is_dropped_quietly(slow, caplog):
    with served(slow) as url:
        sending(url, b'{"text"', 100).close()
        with sending(url, LONG):
            slow.begun.wait(60)
        assert (
            httpx.post(f"{url}/predict", json={"text": "Hi"}, trust_env=False, timeout=60).status_code == 200
        )
    assert len(slow.batches) < 250 and "Traceback" not in caplog.text


def test_reading_and_working_have_time_limits(slow, monkeypatch):
    monkeypatch.setattr(app, "_READ_SECONDS", 0.5)
    with served(slow, most_seconds=0.5) as url, sending(url, b"{", 100) as stalled:
        assert stalled.recv(100).startswith(b"HTTP/1.1 408")
        answer = httpx.post(f"{url}/predict", content=LONG, trust_env=False, timeout=60)
    assert answer.status_code == 503 and "--max-seconds" in answer.text and len(slow.batches) < 250


def test_a_long_list_lets_others_go_between_its_parts(trained):
    batcher = Batcher(synie.load(trained("ner_baseline")), 64, 10)
    records = [from_record({"id": number, "text": "Ada sold the engine. " * 10}) for number in range(150)]

    async def scenario():
        worker, long = asyncio.create_task(batcher.work()), asyncio.create_task(batcher.label(records))
        await asyncio.sleep(0.01)
        await batcher.label(records[:1])
        assert not long.done()
        assert [record.id for record in await long] == list(range(150))
        worker.cancel()

    asyncio.run(scenario())


def test_small_requests_are_answered_while_one_long_text_is_labelled(slow):
    with served(slow) as url, sending(url, LONG) as long, httpx.Client(trust_env=False, timeout=60) as client:
        slow.begun.wait(60)
        with sending(url, json.dumps({"text": "Ben left. " * 20000}).encode()):
            assert client.post(f"{url}/predict", json={"text": "Hi"}).json()["words"] == ["Hi"]
        assert client.head(f"{url}/health").status_code == 200
        assert len(slow.batches) < 500 and not select.select([long], [], [], 0)[0]


def test_a_client_that_leaves_stops_no_other_long_text(trained):
    model, text = synie.load(trained("ner_baseline")), "Ada sold the engine. " * 600
    with served(model) as url:
        sending(url, json.dumps({"text": 10 * text}).encode()).close()
        answer = httpx.post(f"{url}/predict", json={"text": text}, trust_env=False, timeout=120)
    assert answer.json() == approximately(dict(model.predict(text)))


@pytest.mark.parametrize("before", [b"", b"HEAD /health HTTP/1.1\r\nHost: localhost\r\n\r\n"])
def test_headers_have_a_time_limit(slow, monkeypatch, before):
    monkeypatch.setattr(server, "_HEADER_SECONDS", 1)
    with served(slow) as url, socket.create_connection(("127.0.0.1", httpx.URL(url).port), 20) as client:
        if before:
            client.sendall(before)
            assert client.recv(1000).startswith(b"HTTP/1.1 200")
        client.sendall(b"POST /predict HTTP/1.1\r\nHost: loc")
        assert client.recv(1000) == b""


def test_half_a_body_does_not_block_shutdown(trained):
    with started("-m", "synie", "serve", trained("ner_baseline"), "--port", "0") as process:
        url = next(line.split()[-1] for line in process.stderr if line.startswith("serving on"))
        with sending(url, b"{", 100) as stalled:
            httpx.get(f"{url}/health", trust_env=False, timeout=60)
            process.terminate()
            log = process.finish().err
            assert not stalled.recv(100).startswith(b"HTTP/1.1 408") and "Traceback" not in log
