"""`synie data split`."""

import argparse
import logging
from itertools import compress
from pathlib import Path

from synie.commands.file_options import add_file_options, read_file
from synie.data import formats
from synie.data.files import display_name
from synie.data.partition import divide
from synie.errors import ConfigError

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("input", metavar="INPUT", help="a labelled file or folder, or - for standard input")
    parser.add_argument(
        "-o", "--out", metavar="DIR", type=Path, required=True, help="the folder for the splits"
    )
    parser.add_argument("--from", dest="format", metavar="FORMAT", help="detected unless given")
    for name in ("dev", "test"):
        parser.add_argument(
            f"--{name}", type=float, default=0.1, metavar="SHARE", help="default: 0.1; 0 for none"
        )
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="default: 0")
    add_file_options(parser)


def run(options: argparse.Namespace) -> None:
    shares = {"dev": options.dev, "test": options.test}
    if not (min(shares.values()) >= 0 and sum(shares.values()) < 1):
        raise ConfigError(
            f"--dev {options.dev} --test {options.test}: give shares of 0 or more that add up to less than 1"
        )
    paths = {name: options.out / f"{name}.jsonl" for name in ("train", *shares)}
    for path in filter(Path.exists, paths.values()):
        raise ConfigError(f"{path} exists; remove it, or choose another folder")
    records = list(read_file(options, options.input, options.format))
    splits = divide(records, shares, options.seed, display_name(options.input))
    for name in (name for name in paths if name in splits):
        formats.save(compress(records, (split == name for split in splits)), paths[name])
        logger.info("%s: %s record(s)", paths[name], f"{splits.count(name):,}")
