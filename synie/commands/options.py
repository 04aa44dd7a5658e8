"""Flags that several commands share."""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING

import synie
from synie.archives.location import DEFAULT_MODEL

if TYPE_CHECKING:
    from synie.inference.predictor import Predictor

MODELS = "the ready model en, en-fast or en-dm, a run folder, its model.tar.gz, or a Hugging Face Hub name"
PARSERS = "en, en-dm, a synie parser's run folder or archive, stanza, stanza:LANG, stanza:DIR or spacy:NAME"


def add_include_package(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--include-package",
        action="append",
        default=[],
        metavar="MODULE",
        help="import a module of your own registered parts (repeatable)",
    )


def add_output(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o", "--output-file", metavar="FILE", help="default: standard output; its ending decides its format"
    )


def add_model(parser: argparse.ArgumentParser, *, required: bool = True, as_flag: bool = False) -> None:
    if as_flag:
        parser.add_argument("--model", default=DEFAULT_MODEL, help=f"{MODELS} (default: en)")
    elif required:
        parser.add_argument("model", metavar="MODEL", help=MODELS)
    else:
        parser.add_argument(
            "model", metavar="MODEL", nargs="?", default=DEFAULT_MODEL, help=f"{MODELS} (default: en)"
        )
    add_base(parser)


def add_base(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--base", metavar="DIR", help="for en or another model of adapters, a folder with its transformer"
    )


def add_run_options(parser: argparse.ArgumentParser, folder: str) -> None:
    """For a command that makes its own config and trains it."""
    parser.add_argument(
        "-s", "--serialization-dir", dest="folder", metavar="DIR", default=folder, help=f"default: {folder}"
    )
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="KEY.PATH=VALUE",
        help="set a key, such as trainer.epochs=10",
    )
    earlier = parser.add_mutually_exclusive_group()
    earlier.add_argument("--recover", action="store_true", help="go on with the stopped run in DIR")
    earlier.add_argument("--force", action="store_true", help="replace the run in DIR")


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--from", dest="format", metavar="FORMAT", help="the input's format (default: detected)"
    )
    parser.add_argument("--device", help="cpu, cuda, cuda:1... (default: cuda if there is one)")
    add_include_package(parser)


def add_model_options(
    parser: argparse.ArgumentParser, *, required: bool = True, as_flag: bool = False
) -> None:
    add_model(parser, required=required, as_flag=as_flag)
    parser.add_argument(
        "--batch-size", type=int, default=64, metavar="N", help="rows per batch (default: 64)"
    )
    parser.add_argument(
        "--parser", metavar="P", help=f"replace the input's trees or graphs: bundled, {PARSERS}"
    )
    parser.add_argument(
        "--quantize",
        action=argparse.BooleanOptionalAction,
        help="run the transformer in int8, on the CPU (default: only for a distilled model)",
    )
    parser.add_argument(
        "--layers", metavar="A,B", help="fill in only these, such as frames or entities,heads"
    )
    parser.add_argument(
        "--mixed-precision", choices=["no", "bf16", "fp16"], default="no", help="for a GPU (default: no)"
    )
    add_reading_options(parser)


def load_model(options: argparse.Namespace) -> Predictor:
    include_plug_ins(options)
    return synie.load(
        options.model,
        parser=options.parser,
        device=options.device,
        quantize=options.quantize,
        mixed_precision=options.mixed_precision,
        base=options.base,
        layers=options.layers,
    )


def include_plug_ins(options: argparse.Namespace) -> None:
    """This imports torch only if there is a plug-in to load."""
    if options.include_package:
        from synie.config.registry import include_packages

        include_packages(options.include_package)
