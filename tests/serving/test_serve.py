import asyncio
import json
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

import synie
from synie.data.records import from_record
from synie.errors import DataError
from synie.serving.app import make_app
from synie.serving.batcher import Batcher
from tests.building import ADA, approximately, read_jsonl
from tests.processes import started


@pytest.fixture(scope="module")
def url(trained):
    flags = ("--port", "0", "--max-body", "50000", "--allow-host=NLP.example.org")
    with started("-m", "synie", "serve", trained("srl_late_indomain"), *flags) as server:
        yield next(line.split()[-1] for line in server.stderr if line.startswith("serving on"))


@pytest.fixture
def client(url):
    with httpx.Client(base_url=url, trust_env=False, timeout=120) as client:
        yield client


def test_it_answers_as_predict_does_whatever_its_neighbours_send(cli, client, trained, sample):
    records = read_jsonl((sample / "test.jsonl").read_text("utf-8"))
    expected = approximately(
        read_jsonl(cli("predict", trained("srl_late_indomain"), sample / "test.jsonl").out)
    )
    assert client.post("/predict", json=records).json() == expected
    mixed = [body for record in records for body in (record, {"words": ["a"] * 5001})]
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda body: client.post("/predict", json=body), mixed))
    assert [answer.json() for answer in answers[::2]] == expected
    assert {answer.status_code for answer in answers[1::2]} == {422}


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b'{"text": ', 422, "not valid JSON"),
        (b'{"text": "Go."}\n{"text": "Go."}', 422, "give a single JSON object or array"),
        (b'"Ada"', 422, "expected a JSON object"),
        (b'{"text": "\xff"}', 422, "not UTF-8"),
        (b'{"text": "\\ud83d"}', 422, "surrogate"),
        (b"[" * 2000 + b"]" * 2000, 422, "nests "),
        (json.dumps([ADA, ADA | {"heads": [1]}]).encode(), 422, "record 2: 1 heads for 8 words"),
        (b" " * 50001, 413, "--max-body"),
    ],
    ids=range(8),
)
def test_bad_requests_get_their_cause(client, body, status, cause):
    answer = client.post("/predict", content=iter([body]))
    assert answer.status_code == status and cause in answer.json()["detail"]


def test_it_listens_on_loopback_and_describes_itself(client, url):
    assert url.startswith("http://127.0.0.1:")
    assert client.get("/health").json() == {"status": "ok", "predicts": "frames"}
    paths = client.get("/openapi.json").json()["paths"]
    assert (
        set(paths) == {"/predict", "/events", "/health"}
        and client.get("/docs", follow_redirects=True).text == client.get("/").text
    )
    example = paths["/predict"]["post"]["requestBody"]["content"]["application/json"]["example"]
    assert client.post("/predict", json=example).json()["words"][0] == "Ada"
    assert client.post("/predict", json=[]).json() == []


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:9", "Origin": "http://localhost:9"}, 200),
        ({"Host": "[::1]:9", "Origin": "http://[::1]:9"}, 200),
        ({"Host": "nlp.example.org", "Origin": "https://nlp.example.org"}, 200),
        ({"Origin": "https://nlp.example.org:8443"}, 200),
        ({"Host": "other.example:9", "Origin": "http://other.example:9"}, 400),
        ({"Host": "localhost.other.example"}, 400),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:9"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_only_its_own_names_and_pages_are_answered(client, headers, status):
    answers = [client.post(route, json={"text": "Go."}, headers=headers) for route in ("/predict", "/draw")]
    assert {answer.status_code for answer in [*answers, client.get("/", headers=headers)]} == {status}


def test_options_that_would_have_no_effect_are_refused(cli, client):
    answer = client.post("/predict?min_score=0.9", json={"text": "Go."})
    assert answer.status_code == 422 and "?min_score=0.9" in answer.json()["detail"]
    assert "give one name alone" in cli("serve", "--allow-host", "https://nlp.example.org").err


def test_waiting_requests_run_together_and_a_crash_fails_only_its_own(trained):
    predictor, sizes = synie.load(trained("ner_baseline")), []
    label = predictor.reader.label

    def watched(encoded, run):
        sizes.append(len(encoded))
        if any(record.words == ["crash"] for record, _ in encoded):
            raise ZeroDivisionError
        return label(encoded, run)

    predictor.reader.label = watched

    async def scenario():
        batcher = Batcher(predictor, 64, 10)
        asked = [
            asyncio.create_task(batcher.label([from_record({"words": words})]))
            for words in (["a"], ["crash"], ["b"] * 5001, ["c"])
        ]
        worker = asyncio.create_task(batcher.work())
        outcomes = await asyncio.gather(*asked, return_exceptions=True)
        worker.cancel()
        return outcomes

    assert [type(outcome) for outcome in asyncio.run(scenario())] == [
        list,
        ZeroDivisionError,
        DataError,
        list,
    ]
    assert max(sizes) == 3


def test_a_full_queue_gets_503(trained):
    """The app's worker is never started, so the first request waits for good."""
    app = make_app(synie.load(trained("ner_baseline")), batch_size=8, most_waiting=1, most_bytes=1000)

    async def scenario():
        async with httpx.AsyncClient(
            transport=httpx.ASGITransport(app), base_url="http://127.0.0.1"
        ) as client:
            requests = [asyncio.create_task(client.post("/predict", json={"text": "Hi"})) for _ in range(2)]
            return await next(asyncio.as_completed(requests))

    answer = asyncio.run(scenario())
    assert (answer.status_code, answer.headers["Retry-After"]) == (503, "1")
