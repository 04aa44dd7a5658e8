"""`synie data check`: a corpus's sizes, labels and problems. The exit status is 2 if any is an error."""

import argparse
import json
import logging
from dataclasses import asdict
from pathlib import Path

from synie.commands.file_options import add_file_options
from synie.data import formats
from synie.data.checking import check_splits
from synie.data.checking.text_report import render
from synie.data.corpora import CORPORA, Split, find_splits, folders
from synie.data.files import display_name

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", help="a file, a folder of splits, or - for stdin")
    parser.add_argument(
        "--from",
        dest="format",
        metavar="FORMAT",
        help=f"overrule the detected format: {', '.join(formats.FORMATS)}",
    )
    parser.add_argument(
        "--corpus",
        metavar="CORPUS",
        help=f"read the folder as training would read this corpus: {', '.join(CORPORA)}",
    )
    parser.add_argument("--json", action="store_true", help="print the report as JSON")
    add_file_options(parser)


def run(options: argparse.Namespace) -> int:
    report = check_splits(
        _splits(Path(options.data), options.corpus, options.format, formats.Hints.of(options))
    )
    print(json.dumps(asdict(report), indent=2, ensure_ascii=False) if options.json else render(report))
    errors = [problem for problem in report.problems if problem.severity == "error"]
    if errors:
        logger.error("synie: error: the data has %d error(s). The first: %s", len(errors), errors[0].message)
    return 2 if errors else 0


def _splits(path: Path, corpus: str | None, format: str | None, hints: formats.Hints) -> dict[str, Split]:
    """A file, or a folder without a train split, is checked as one set of records."""
    if corpus or (path.is_dir() and folders.find(path, format)):
        return find_splits(corpus, path, format=format, hints=hints)
    return {display_name(path): Split.of_file(path, format, hints)}
