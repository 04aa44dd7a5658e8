"""The passages of `fixtures/events/cases.jsonl`, with the ready model."""

import json
from pathlib import Path

import pytest

CASES = (Path(__file__).parents[2] / "fixtures/events/cases.jsonl").read_text(encoding="utf-8").splitlines()
HOLDING = ("who", "what", "said_by")
# The openings of passages that the model gets wrong. At most two may be listed.
MISSED: tuple[str, ...] = ()


def fits(row, wanted):
    """A name's cell must hold the wanted words, and any other must equal them."""
    return all(
        value.lower() in row[name].lower() if value and name in HOLDING else row[name] == value
        for name, value in wanted.items()
    )


@pytest.fixture(scope="module")
def rows(en):
    passages = [
        {key: case[key] for key in ("text", "date") if key in case} for case in map(json.loads, CASES)
    ]
    return en.events(passages).astype(object).fillna("").to_dict("records")


@pytest.mark.parametrize("number", range(len(CASES)))
def test_a_passage_gives_its_rows(rows, number, request):
    case, found = json.loads(CASES[number]), [row for row in rows if row["id"] == number]
    request.applymarker(pytest.mark.xfail(case["text"].startswith(MISSED), reason="a fault of the model"))
    for wanted in case["rows"]:
        assert any(fits(row, wanted) for row in found), found
    assert {row["verb"] for row in found}.isdisjoint(case.get("absent", ()))
