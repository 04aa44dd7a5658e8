"""Flags that several commands share."""

import argparse


def add_include_package(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--include-package",
        action="append",
        default=[],
        metavar="MODULE",
        help="import a module of your own registered parts (repeatable)",
    )


def add_model_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a run folder, or its model.tar.gz")
    parser.add_argument(
        "--batch-size", type=int, default=64, metavar="N", help="rows per batch (default: 64)"
    )
    parser.add_argument("--device", help="cpu, cuda, cuda:1... (default: cuda if there is one)")
    parser.add_argument(
        "--from", dest="format", metavar="FORMAT", help="the input's format (default: detected)"
    )
    add_include_package(parser)
