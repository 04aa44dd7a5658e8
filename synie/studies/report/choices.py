"""The settings that were chosen on dev, and the comparisons that the study asked for by name."""

from collections.abc import Iterator, Sequence

from synie.studies.report.document import Table
from synie.studies.report.tables import LEGEND, mean_and_spread, with_interval
from synie.studies.results import Group


def choices_and_comparisons(groups: Sequence[Group]) -> Iterator[Table]:
    rows = [row for group in groups for row in group.rows]
    if compared := [
        [row.title, other.title, with_interval(item)] for row in rows for other, item in row.asked
    ]:
        yield Table("Further comparisons", ["Condition", "Against", "Difference"], compared, LEGEND)
    tried = [
        [one.title, one.cells[0].setting, mean_and_spread(one.scores("dev")), "yes" * (one is row)]
        for row in rows
        for one in row.tried
    ]
    if tried:
        yield Table("Settings that were tried on dev", ["Condition", "Setting", "Dev", "Chosen"], tried)
