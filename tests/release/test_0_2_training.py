import shutil

import pytest

from tests.release.pinned import FOLDER_0_2, assert_ends_as_pinned, assert_predicts_as_pinned, pins

LOSSES, STOPPED = pins("losses", FOLDER_0_2), pins("stopped", FOLDER_0_2)


@pytest.mark.parametrize("name", LOSSES)
def test_a_runs_stored_config_gives_the_same_first_losses(cli, tmp_path, name):
    outcome = cli(*LOSSES[name]["command"], "-s", tmp_path)
    assert outcome.status == 0, outcome.err
    assert_ends_as_pinned(tmp_path, LOSSES[name])


@pytest.mark.parametrize("name", STOPPED)
def test_a_stopped_run_goes_on_to_the_same_end(cli, tmp_path, name):
    pin, run = STOPPED[name], shutil.copytree(f"stopped/{name}", tmp_path / "run")
    outcome = cli(*pin["command"], "-s", run, "--recover")
    assert outcome.status == 0 and f"after step {pin['step']}" in outcome.err, outcome.err
    assert_ends_as_pinned(run, pin)
    assert_predicts_as_pinned((run / "predictions" / "dev.jsonl").read_text("utf-8"), pin)
