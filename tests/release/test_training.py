import shutil

import pytest

from tests.release.pinned import assert_ends_as_pinned, assert_predicts_as_pinned, pins

LOSSES, STOPPED = pins("losses"), pins("stopped")


@pytest.mark.parametrize("name", LOSSES)
def test_the_first_losses_are_the_same(cli, tmp_path, name):
    pin = LOSSES[name]
    outcome = cli(*pin["command"], "-s", tmp_path)
    assert outcome.status == 0, outcome.err
    assert_ends_as_pinned(tmp_path, pin)
    if name.startswith("user_"):
        flags = ("--include-package=user_parts", "--device=cpu")
        assert_predicts_as_pinned(cli("predict", tmp_path, "data/sentences/test.jsonl", *flags).out, pin)


@pytest.mark.parametrize("name", STOPPED)
def test_a_stopped_run_goes_on_to_the_same_end(cli, tmp_path, name):
    pin, run = STOPPED[name], shutil.copytree(f"stopped/{name}", tmp_path / "run")
    outcome = cli(*pin["command"], "-s", run, "--recover")
    assert outcome.status == 0 and f"after step {pin['step']}" in outcome.err, outcome.err
    assert_ends_as_pinned(run, pin)
    assert_predicts_as_pinned((run / "predictions" / "test.jsonl").read_text(encoding="utf-8"), pin)
