"""The files that Label Studio, doccano and brat import."""

import io
import logging
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, TextIO
from xml.etree import ElementTree

from synie.data.files import atomic_output, write_file
from synie.data.formats.json_values import dump_json
from synie.data.formats.review.task import ARGUMENT, CARRIED, PREDICATE, UNIT, AnnotationTask
from synie.data.formats.standoff import utf16_offsets
from synie.data.sentence import Sentence
from synie.errors import ConfigError, DataError

logger = logging.getLogger(__name__)

BRAT_RECORD = ".synie"
"""The ending of the file that carries the record, beside brat's X.txt and X.ann."""

# brat ends a line wherever `str.splitlines` does.
_WITHIN_A_LINE = re.compile(r"\S(?:[^\n-\r\x1c-\x1e\x85\u2028\u2029]*\S)?")
_USUAL_ROLES = (
    *(f"ARG{number}" for number in range(5)),
    *(
        "ARGM-ADV",
        "ARGM-CAU",
        "ARGM-DIR",
        "ARGM-LOC",
        "ARGM-MNR",
        "ARGM-MOD",
        "ARGM-NEG",
        "ARGM-PRP",
        "ARGM-TMP",
    ),
)


class _Labels:
    """All that the tasks use, and the usual roles, so that an annotator can add what the model missed."""

    def __init__(self) -> None:
        self.spans: set[str] = set()
        self.arrows: set[str] = set()
        self.classes: set[str] = set()

    def seen_in(self, records: Iterable[Sentence]) -> Iterator[AnnotationTask]:
        for task in map(AnnotationTask.of, records):
            self.spans |= {label for _, _, label in task.regions}
            self.arrows |= {label for _, _, label in task.arrows if label}
            if task.record.frames is not None:
                self.spans.add(PREDICATE)
                self.arrows.add(ARGUMENT)
            if isinstance(task.record.label, str):
                self.classes.add(task.record.label)
            yield task
        if not self.spans.isdisjoint(_USUAL_ROLES):
            self.spans.update(_USUAL_ROLES)


def write_doccano(records: Iterable[Sentence], stream: TextIO) -> None:
    for task in map(AnnotationTask.of, records):
        units = utf16_offsets(task.text)
        entities = [
            {"id": number, "label": label, "start_offset": units[start], "end_offset": units[end]}
            for (start, end, label), number in task.regions.items()
        ]
        relations = [
            {"id": number, "from_id": first, "to_id": second, "type": label or ""}
            for number, (first, second, label) in enumerate(task.arrows, 1)
        ]
        line = {"text": task.text, "entities": entities, "relations": relations, CARRIED: task.carried}
        stream.write(dump_json(line | ({UNIT: "utf-16"} if units[-1] > len(task.text) else {})) + "\n")


def write_label_studio(records: Iterable[Sentence], stream: TextIO) -> None:
    logger.info("paste this into the project's labelling interface:\n%s", _label_studio(records, stream))


def save_label_studio(records: Iterable[Sentence], path: Path) -> None:
    beside = path.with_name(f"{Path(path.name.removesuffix('.gz')).stem}.xml")
    if beside == path:
        raise ConfigError(f"{path}: that name is for the labelling config; write the tasks to a .json file")
    with atomic_output(path) as stream, atomic_output(beside) as config:
        config.write(_label_studio(records, stream) + "\n")
    logger.info("paste %s into the project's labelling interface, then import %s", beside, path)


def _label_studio(records: Iterable[Sentence], stream: TextIO) -> str:
    """Write the tasks, and return their labelling config."""
    labels = _Labels()
    stream.write("[")
    for count, task in enumerate(labels.seen_in(records)):
        prediction = {"model_version": "synie", "result": [*_results(task)]}
        item = {"data": {"text": task.text, CARRIED: task.carried}, "predictions": [prediction]}
        stream.write((",\n" if count else "\n") + dump_json(item))
    stream.write("\n]\n")

    view = ElementTree.Element("View")
    for tag, child, names, attributes in (
        ("Relations", "Relation", labels.arrows, {}),
        ("Labels", "Label", labels.spans, {"name": "label", "toName": "text"}),
        ("Choices", "Choice", labels.classes, {"name": "class", "toName": "text"}),
    ):
        if names:
            group = ElementTree.SubElement(view, tag, attributes)
            for name in sorted(names, key=lambda name: (name != PREDICATE, name)):
                ElementTree.SubElement(group, child, value=name)
    ElementTree.SubElement(view, "Text", name="text", value="$text", granularity="word")
    ElementTree.indent(view)
    return ElementTree.tostring(view, encoding="unicode")


def _results(task: AnnotationTask) -> Iterator[dict[str, Any]]:
    for (start, end, label), number in task.regions.items():
        value = {"start": start, "end": end, "text": task.text[start:end], "labels": [label]}
        yield {"id": f"s{number}", "from_name": "label", "to_name": "text", "type": "labels", "value": value}
    for first, second, name in task.arrows:
        ends = {"from_id": f"s{first}", "to_id": f"s{second}", "direction": "right"}
        yield {"type": "relation", **ends, "labels": [name] if name else []}
    if isinstance(task.record.label, str):
        yield {
            "from_name": "class",
            "to_name": "text",
            "type": "choices",
            "value": {"choices": [task.record.label]},
        }


def save_brat(records: Iterable[Sentence], folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise ConfigError(f"{folder} exists and may hold corrections; name a new or empty folder for brat")
    labels = _Labels()
    for number, task in enumerate(labels.seen_in(records), 1):
        # The number keeps the records in order. The id cannot name a place outside the folder.
        name = re.sub(
            r"[^A-Za-z0-9]+", "-", f"{number:06} {'' if task.record.id is None else task.record.id}"
        )
        carried = dump_json({CARRIED: task.carried}) + "\n"
        for ending, content in ((".ann", _annotations(task)), (".txt", task.text), (BRAT_RECORD, carried)):
            write_file(folder / (name[:80].rstrip("-") + ending), content)
    arrows = (f"{to_brat_label(name)}\tArg1:<ENTITY>, Arg2:<ENTITY>" for name in sorted(labels.arrows))
    overlap = "<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>"
    spans = map(to_brat_label, sorted(labels.spans))
    lines = ("[entities]", *spans, "[relations]", *arrows, overlap, "[events]", "[attributes]\n")
    write_file(folder / "annotation.conf", "\n".join(lines))
    names = (name for name in sorted(labels.spans | labels.arrows) if name.isprintable() and "|" not in name)
    shown = (f"{to_brat_label(name)} | {name}" for name in names)
    write_file(folder / "visual.conf", "\n".join(("[labels]", *shown, "[drawing]\n")))


def to_brat_label(label: str) -> str:
    """brat allows only `[a-zA-Z0-9_-]`, so `per:title` becomes `per_x3a_title`."""
    return re.sub(r"[^a-zA-Z0-9_-]|_(?=x[0-9a-f])", lambda found: f"_x{ord(found[0]):x}_", label)


def from_brat_label(label: str) -> str:
    return re.sub(r"_x([0-9a-f]{1,5}|10[0-9a-f]{4})_", lambda found: chr(int(found[1], 16)), label)


def _annotations(task: AnnotationTask) -> str:
    def checked(label: str | None) -> str:
        if not label:
            raise DataError(
                f"{task.record.place}: brat needs a label on each relation; give one, or choose label-studio"
            )
        return to_brat_label(label)

    lines = io.StringIO()
    for (start, end, label), number in task.regions.items():
        # brat takes a span over a line end only as one piece for each line.
        pieces = [*_WITHIN_A_LINE.finditer(task.text, start, end)]
        places = ";".join(f"{piece.start()} {piece.end()}" for piece in pieces)
        print(f"T{number}\t{checked(label)} {places}\t{' '.join(piece[0] for piece in pieces)}", file=lines)
    for number, (first, second, name) in enumerate(task.arrows, 1):
        print(f"R{number}\t{checked(name)} Arg1:T{first} Arg2:T{second}", file=lines)
    return lines.getvalue()
