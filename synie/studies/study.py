"""A study as its folder keeps it: all that a report needs, without the study's file or its data.

The fields of these classes, and of the study's options, are the keys of `study.json`, a stored format.
"""

import csv
import io
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter, ValidationError

from synie.data import formats
from synie.data.files import write_file
from synie.data.sentence import Sentence
from synie.errors import DataError
from synie.studies.command import StudyCommand
from synie.studies.options import Condition, StudyOptions

STUDY_FILE, FAILURE = "study.json", "failure.txt"


@dataclass
class Setup:
    """What a report says of a cell's config. `trees` has their sources, in training and in testing."""

    layer: str
    purpose: str
    corpus: str | None
    dir: str | None
    data_digest: str
    is_sample: bool
    held_out_genre: str | None
    transformer: str
    epochs: int
    trees: tuple[str, str]
    graph_parser: str | None
    parser_has_other_encoder: bool
    min_updates: int | None = None
    is_pruned: bool = False


@dataclass
class Cell:
    """One condition with one seed. In a study that tunes, `setting` has the values that it tries."""

    condition: Condition
    setting: str
    seed: int
    setup: Setup
    key: str
    study_folder: Annotated[Path, Field(exclude=True)] = Path()

    @property
    def folder(self) -> Path:
        return self.study_folder / "cells" / self.key

    @property
    def title(self) -> str:
        return f"{self.title_without_seed}, seed {self.seed}"

    @property
    def title_without_seed(self) -> str:
        return ", ".join(filter(None, (self.condition.group, self.name)))

    @property
    def name(self) -> str:
        return ", ".join(filter(None, (self.condition.name, self.setting)))

    @property
    def state(self) -> Literal["done", "failed", "to do"]:
        if (self.folder / "metrics.json").exists():
            return "done"
        return "failed" if (self.folder / FAILURE).exists() else "to do"


@dataclass
class Study:
    """`graphs` has a header, and a row of figures for each of the `graph_corpora`."""

    command: StudyCommand
    options: StudyOptions
    cells: Sequence[Cell]
    graphs: list[list[str]]
    folder: Annotated[Path, Field(exclude=True)] = Path()

    @staticmethod
    def read(folder: Path) -> "Study":
        try:
            study = TypeAdapter(Study).validate_json((folder / STUDY_FILE).read_bytes())
        except ValidationError as error:
            raise DataError(
                f"{folder / STUDY_FILE}: this is not a study ({error.errors()[0]['msg']}); delete the file, "
                "and it will be made again from the study's file and data"
            ) from None
        study.folder = folder
        for cell in study.cells:
            cell.study_folder = folder
        return study

    def save(self) -> None:
        write_file(self.folder / STUDY_FILE, TypeAdapter(Study).dump_json(self, indent=2).decode() + "\n")

    def gold_path(self, data_digest: str, split: str) -> Path:
        return self.folder / "gold" / data_digest / f"{split}.jsonl"

    def read_gold(self, data_digest: str, split: str) -> list[Sentence]:
        return list(formats.read(self.gold_path(data_digest, split)))

    def is_stranger(self) -> bool:
        """Whether the folder has finished cells, and none of them is this study's."""
        has_finished = any(self.folder.glob("cells/*/metrics.json"))
        return has_finished and all(cell.state != "done" for cell in self.cells)

    def would_hide_results(self) -> bool:
        """Whether its report would put unfinished cells in the place of results that the folder has."""
        table = self.folder / "cells.csv"
        # Only the ASCII cells matter, and a spreadsheet may have saved the file in any encoding.
        rows = csv.DictReader(io.StringIO(table.read_text("latin-1")) if table.exists() else ())
        reported = {row.get("Folder") for row in rows if row.get("State") == "done"}
        lost = reported - {cell.key for cell in self.cells if cell.state == "done"}
        return self.is_stranger() or (bool(lost) and any(cell.state == "to do" for cell in self.cells))
