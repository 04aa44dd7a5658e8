"""A stopped job's digest fits only if its records are read as they were. Release 0.2.0 read these."""

import json

from synie.data import formats
from synie.data.records import to_record
from synie.jobs.migration import as_in_version_1


def test_records_are_those_of_the_release(fixtures):
    for name, expected in json.loads((fixtures / "jobs/version_1_records.json").read_text()).items():
        records = formats.read(fixtures / name, hints=formats.Hints(keeps_columns=True))
        found = [to_record(as_in_version_1(record, name)) for record in records]
        assert json.dumps(found) == json.dumps(expected)
