"""GLUE's TSV files. They quote nothing, so a CSV reader would merge rows, and CoLA's have no header."""

import re
from collections.abc import Iterator
from itertools import chain

from synie.data.formats.base import Format, Source
from synie.data.formats.columns import first_line
from synie.data.formats.field_names import name_key
from synie.data.formats.json_values import starts_as_json
from synie.data.formats.tables import HINTS, read_table
from synie.data.sentence import Sentence

_MNLI = (
    "index promptid pairid genre sentence1binaryparse sentence2binaryparse sentence1parse sentence2parse "
    "sentence1 sentence2"
)
_STSB = "index genre filename year oldindex source1 source2 sentence1 sentence2"
_HEADERS = {
    "sentence label": "sst2",
    "quality 1id 2id 1string 2string": "mrpc",
    f"{_STSB} score": "stsb",
    "id qid1 qid2 question1 question2 isduplicate": "qqp",
    f"{_MNLI} label1 goldlabel": "mnli",
    f"{_MNLI} label1 label2 label3 label4 label5 goldlabel": "mnli",
    "index question sentence label": "qnli",
    "index sentence1 sentence2 label": "rte",
}
_UNLABELLED_HEADERS = {
    "index sentence",
    "index 1id 2id 1string 2string",
    _STSB,
    "id question1 question2",
    _MNLI,
    "index question sentence",
    "index sentence1 sentence2",
}
_COLA_COLUMNS = ["source", "label", "judgement", "sentence"]
_COLA_ROW = re.compile(r"[^\t]+\t[01]\t[*?#% ]*\t[^\t]+\t*")


def labelled_task(source: Source) -> str | None:
    """The task whose train and dev files are laid out like this one."""
    line = first_line(source)
    return "cola" if _COLA_ROW.fullmatch(line) else _HEADERS.get(_header(line))


def _header(line: str) -> str:
    # A file that quotes its header was saved by another program, and is an ordinary table.
    return "" if '"' in line else " ".join(map(name_key, line.rstrip().split("\t")))


def _read(source: Source) -> Iterator[Sentence]:
    header = [(0, _COLA_COLUMNS)] if _COLA_ROW.fullmatch(first_line(source)) else []
    rows = ((number, line.split("\t")) for number, line in source.lines() if line.strip())
    return read_table(source, chain(header, rows))


def _detect(source: Source) -> bool:
    if starts_as_json(source):
        return False
    # SST-2's header is also the likeliest one for a table of one's own, and both readers agree on SST-2.
    task = labelled_task(source)
    return task not in (None, "sst2") or _header(first_line(source)) in _UNLABELLED_HEADERS


FORMAT = Format("glue", "the TSV files of the GLUE tasks", _read, detect=_detect, hints=HINTS)
