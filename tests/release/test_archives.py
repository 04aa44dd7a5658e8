import json

import pytest

import synie
from tests.release.pinned import close_to, pinned_part, pins, records_in, warnings_in

ARCHIVES = pins("archives")


@pytest.mark.parametrize("name", ARCHIVES)
def test_an_archive_predicts_the_same(cli, tmp_path, caplog, name):
    pin, path = ARCHIVES[name], tmp_path / "input.jsonl"
    path.write_text("".join(json.dumps(record) + "\n" for record in pin["input"]), encoding="utf-8")
    outcome = cli("predict", pin["archive"], path, "--device=cpu", *pin["flags"])
    assert outcome.status == 0, outcome.err
    assert pinned_part(records_in(outcome.out), pin["output"]) == close_to(pin["output"])

    caplog.clear()
    model = synie.load(pin["archive"], parser=pin["parser"], device="cpu")
    assert warnings_in(caplog) == []
    assert pinned_part([*map(model.predict, pin["input"])], pin["output"]) == close_to(pin["output"])
