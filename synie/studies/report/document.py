"""What a report is made of. All of it is plain text, which each output format escapes."""

import re
import zlib
from dataclasses import dataclass


@dataclass
class Heading:
    text: str


@dataclass
class Paragraph:
    text: str


@dataclass
class Table:
    caption: str
    header: list[str]
    rows: list[list[str]]

    def without_empty_columns(self) -> "Table":
        kept = [index for index in range(len(self.header)) if any(row[index] for row in self.rows)]
        return Table(
            self.caption,
            [self.header[index] for index in kept],
            [[row[index] for index in kept] for row in self.rows],
        )


@dataclass
class Plot:
    caption: str
    svg: str

    @property
    def file_name(self) -> str:
        """Its place in the study's folder. The digest parts captions that differ in other characters."""
        words = "-".join(re.findall("[a-z0-9]+", self.caption.lower()))[:60]
        return f"plots/{words}-{zlib.crc32(self.caption.encode()):08x}.svg"


Block = Heading | Paragraph | Table | Plot
