"""Events with PropBank's own names for their participants, such as buyer, seller and price paid."""

from collections.abc import Callable, Iterable

from synie.data.corpora.rolesets import load_rolesets
from synie.data.layers.table import Columns, Row
from synie.data.role_names import ROLE, plain_name
from synie.events.rows import PHRASES


class RoleColumns:
    """All verbs together have thousands of names, so unless it `has_columns`, they stand in `details`."""

    def __init__(self, columns: Columns, *, has_columns: bool) -> None:
        self._columns, self._has_columns, self._rolesets = columns, has_columns, load_rolesets()

    def table(self, rows: Callable[[], Iterable[Row]]) -> tuple[Callable[[], Iterable[Row]], Columns]:
        roles: dict[str, str] = {}
        for row in rows() if self._has_columns else ():
            for phrase in row[PHRASES]:
                if name := self._name(row, phrase):
                    roles.setdefault(name, phrase["role"])
        columns = [*self._columns.items()]
        at = [*self._columns].index("details")
        columns[at:at] = [(name, str) for name in sorted(roles, key=roles.__getitem__)]
        return lambda: map(self._described, rows()), dict(columns)

    def _name(self, row: Row, phrase: Row) -> str | None:
        role = ROLE.fullmatch(phrase["role"] or "")
        if not role or phrase["column"] == "said_by":
            return None
        name = (
            (self._rolesets.get(row["sense"], {}).get("roles", {}).get(role["number"]) or "").lower().strip()
        )
        return f"{name} ({phrase['role']})" if name in self._columns else name

    def _described(self, row: Row) -> Row:
        cells: dict[str, list[str]] = {"details": []}
        for phrase in row[PHRASES]:
            name, text = self._name(row, phrase), phrase["text"]
            if name and self._has_columns:
                cells.setdefault(name, []).append(text.removeprefix(phrase["preposition"]).strip())
            elif phrase["column"] == "details":
                name = name or plain_name(phrase["role"] or "")
                cells["details"].append(f"{name}: {text}" if name else text)
        return row | {name: "; ".join(texts) or None for name, texts in cells.items()}
