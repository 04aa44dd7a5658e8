import pytest

from tests.release.pinned import FOLDER_0_2, pinned_part, pins, records_in

TASKS = pins("tasks", FOLDER_0_2)


@pytest.mark.parametrize("path", TASKS)
def test_annotation_tasks_give_the_same_records(cli, path):
    outcome = cli("data", "convert", path)
    assert outcome.status == 0, outcome.err
    assert pinned_part(records_in(outcome.out), TASKS[path]) == TASKS[path]
    assert ('"AGENT"' in outcome.out) == ('"PERSON"' in outcome.out) == ("corrected" in path)
