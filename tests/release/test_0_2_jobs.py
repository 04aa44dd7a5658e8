import shutil
from pathlib import Path

import pandas as pd
import pytest

from tests.release.pinned import (
    FOLDER_0_2,
    assert_agrees_in_int8,
    close_to,
    pinned_part,
    pins,
    records_in,
    table,
)

JOBS = pins("jobs", FOLDER_0_2)


def rows_in(path):
    if path.suffix == ".parquet":
        return pd.read_parquet(path).to_dict("records")
    text = path.read_bytes().decode("utf-8-sig")
    return table(text) if path.suffix == ".csv" else records_in(text)


@pytest.mark.parametrize("name", JOBS)
def test_a_stopped_job_keeps_what_it_wrote_and_ends_the_same(cli, tmp_path, name):
    output = tmp_path / name
    for ending in ("partial", "progress"):
        shutil.copy(f"jobs/stopped/{name}.{ending}", tmp_path)
    # A job that started again would lose this mark in the first record's text.
    partial = tmp_path / f"{name}.partial"
    partial.write_bytes(partial.read_bytes().replace(b"A spokeswoman", b"A SPOKESWOMAN", 1))

    outcome = cli(*JOBS[name], "--output-file", output, "--resume", "--device=cpu")
    assert outcome.status == 0, outcome.err
    assert list(tmp_path.iterdir()) == [output]
    found, pinned = rows_in(output), rows_in(Path("jobs/finished", name))
    [column] = (key for key, value in found[0].items() if "SPOKESWOMAN" in str(value))
    found[0][column] = found[0][column].replace("SPOKESWOMAN", "spokeswoman")
    if name == "lines.jsonl":
        assert_agrees_in_int8(found, pinned)
    else:
        assert pinned_part(found, pinned) == close_to(pinned)
    if "--on-error=keep" in JOBS[name]:
        assert "1 of 10 records" in outcome.err
