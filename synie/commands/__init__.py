"""The command line. Each command is a module with `add_arguments` and `run`, imported only when called."""

import argparse
import importlib
import io
import logging
import os
import sys
from collections.abc import Mapping, Sequence

from synie import __version__
from synie.errors import SynieError, visible
from synie.signals import Interrupted, interrupt, on_stop_signals

_COMMANDS = {
    "events": "find who did what, when and for how much in documents",
    "train": "train a model from a Jsonnet config",
    "finetune": "train a model a little further on your own labelled data",
    "distill": "train a small, fast model on what another says about your text",
    "evaluate": "score a trained model on labelled data",
    "predict": "label records with a trained model",
    "parse": "give records dependency trees or semantic graphs",
    "score": "score a prediction file against a gold file",
    "study": "run conditions over several seeds, and report what differs",
    "compare": "test the difference between two prediction files, or two conditions of a study",
    "view": "draw records, and their errors, as a page or in the terminal",
    "serve": "put a trained model behind HTTP",
    "data": "prepare, convert and check corpora",
    "export": "write a model and its card to a folder, ready for the Hugging Face Hub",
    "list": "show every registered name with its options",
}
# A submodule named `list` would hide the built-in in this file.
_MODULES = {"list": "listing"}


class _VisibleFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return visible(super().format(record))


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    _use_utf8()
    parser = argparse.ArgumentParser(
        prog="synie", description="Information extraction with syntax-augmented transformers."
    )
    parser.add_argument("--version", action="version", version=f"synie {__version__}")
    options = _parse(parser, __name__, _COMMANDS, arguments)
    logger = logging.getLogger("synie")
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_VisibleFormatter())
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    try:
        with on_stop_signals(interrupt):
            status = options.run(options)
        sys.stdout.flush()
        return status or 0
    except BrokenPipeError:
        # A program such as `head` closed the pipe. This keeps Python from complaining again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (SynieError, OSError) as error:
        print(visible(f"synie: error: {error}"), file=sys.stderr)
        return 2
    except MemoryError:
        print("synie: error: out of memory; free some, or split the input", file=sys.stderr)
        return 2
    except Interrupted as interruption:
        print(f"synie: {interruption}", file=sys.stderr)
        return 128 + interruption.number
    finally:
        logger.removeHandler(handler)


def _parse(
    parser: argparse.ArgumentParser, package: str, commands: Mapping[str, str], arguments: list[str]
) -> argparse.Namespace:
    """The command's own parser gets its arguments, since only then may flags stand between the others."""
    choices = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in commands.items():
        choices.add_parser(name, help=summary, description=summary, allow_abbrev=False)
    # This ends the program unless the first argument is a command.
    parser.parse_args(arguments[:1])
    name, *rest = arguments
    command, module = choices.choices[name], importlib.import_module(f"{package}.{_MODULES.get(name, name)}")
    if hasattr(module, "COMMANDS"):
        return _parse(command, module.__name__, module.COMMANDS, rest)
    command.set_defaults(run=module.run)
    module.add_arguments(command)
    # argparse cannot intermix what follows `--`.
    return command.parse_args(rest) if "--" in rest else command.parse_intermixed_args(rest)


def _use_utf8() -> None:
    for stream, errors in ((sys.stdout, "strict"), (sys.stderr, "backslashreplace")):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=errors, newline="\n")
