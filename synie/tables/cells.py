"""A cell as text, for a format that cannot hold its type."""

import json
from typing import Any

from synie.data.formats.table_cells import as_json


def as_text(value: Any) -> str:
    text = (
        json.dumps(as_json(value), ensure_ascii=False) if isinstance(value, list | dict) else as_json(value)
    )
    # Half a surrogate pair, which JSON may hold, has no UTF-8 form.
    return str(text).encode(errors="backslashreplace").decode()
