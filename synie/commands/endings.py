"""The ending of an output file's name decides its format."""

from collections.abc import Sequence
from pathlib import Path

from synie.data import paths
from synie.data.formats import FORMATS
from synie.data.formats.sheets import table_library
from synie.errors import ConfigError, suggest
from synie.jobs.progress import is_stored

_JSON_LINES = ("synie", "jsonl", "allennlp", "sachan", "doccano")
_WORD_ROWS = ("conllu", "up", "bio", "conll2005", "conll2012", "props")
# The formats that a file of each ending may hold. Those after a None need a flag.
_ENDINGS: dict[str, Sequence[str | None]] = {
    ".jsonl": _JSON_LINES,
    ".ndjson": _JSON_LINES,
    ".json": ("json", *_JSON_LINES, "tacred", "label-studio"),
    ".csv": ["csv"],
    ".tsv": ("tsv", None, *_WORD_ROWS),
    ".parquet": ["parquet"],
    ".pq": ["parquet"],
    ".xlsx": ["xlsx"],
    ".graphml": ["graphml"],
    ".conllu": ("conllu", None, "up"),
    ".conll": ("conllu", None, *_WORD_ROWS),
    **dict.fromkeys((".html", ".htm"), ("html",)),
    **dict.fromkeys(
        (".xls", ".xlsm", ".xlsb", ".ods", ".numbers", ".doc", ".docx", ".odt", ".pdf", ".md"), ()
    ),
    **dict.fromkeys((".zip", ".tar", ".tgz", ".bz2", ".xz", ".zst", ".7z", ".png", ".svg"), ()),
    **dict.fromkeys((".arrow", ".feather", ".pkl", ".db", ".sqlite", ".xml", ".yaml", ".spacy", ".ann"), ()),
    **dict.fromkeys((".mrp", ".sdp"), ()),
}
_LIBRARIES = {"parquet": "pyarrow.parquet", "xlsx": "xlsxwriter"}


def output_format(
    path: str | None, asked: str | None, choices: Sequence[str], default: str | None = None
) -> str:
    """One of the command's `choices`: what a flag `asked` for, the ending's, `default`, or the first."""
    if asked is not None and asked not in choices:
        raise ConfigError(f"this command cannot write the format {asked!r}; {suggest(asked, choices)}")
    endings = {suffix: [format.name] for format in FORMATS.values() for suffix in format.suffixes} | _ENDINGS
    ending, format = paths.ending(Path(path or "")), asked or default or choices[0]
    if ending in endings:
        fitting = [format for format in endings[ending] if format is None or format in choices]
        if asked is not None and asked not in fitting:
            raise ConfigError(f"{path}: a {ending} file cannot hold the format {asked}; change the name")
        if asked is None and not (fitting and fitting[0]):
            known = (ending for ending, formats in endings.items() if {*formats[:2]} & {*choices})
            raise ConfigError(
                f"{path}: {ending} names no format that this command writes; end the name in "
                f"{', '.join(known)}"
            )
        format = asked or str(fitting[0])
    if format in _LIBRARIES:
        table_library(_LIBRARIES[format])
        if not is_stored(path) or str(path).lower().endswith(".gz"):
            raise ConfigError(f"{format} cannot go to a pipe or into a .gz file; pass -o FILE.{format}")
    return format
