"""`synie list`"""

import argparse
import inspect
import json

from synie.archives.location import READY_MODELS
from synie.commands.options import add_include_package, include_plug_ins
from synie.data.corpora import CORPORA
from synie.data.formats import FORMATS
from synie.metrics import TASKS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_include_package(parser)


def run(options: argparse.Namespace) -> None:
    from synie.config.jsonnet import bundled_folder
    from synie.config.registry import registered
    from synie.graphs import GraphBuilder
    from synie.heads import Head
    from synie.models import Model
    from synie.modules import Seq2SeqEncoder, TokenEmbedder
    from synie.readers import DatasetReader
    from synie.training.options import DataOptions, TrainerOptions, TreeOptions

    include_plug_ins(options)
    ready = (f"  {name}: {summary}" for name, summary in READY_MODELS.items())
    print("Ready models (synie predict, --parser)", *ready, "", sep="\n")
    registries = {
        "dataset_reader": DatasetReader,
        "dataset_reader.graph": GraphBuilder,
        "model": Model,
        "model.heads.N": Head,
        "model.embedder": TokenEmbedder,
        "model.encoder": Seq2SeqEncoder,
    }
    for key, base in registries.items():
        print(f"{key}.type ({base.__name__})")
        for name, cls in registered(base).items():
            print(f"  {name}{_summary(cls)}")
            _print_options(cls)
        print()
    for key, group in {"data": DataOptions, "trees": TreeOptions, "trainer": TrainerOptions}.items():
        print(key)
        _print_options(group)
        print()

    for title, entries in (
        ("Formats (data.format, --from, --to)", FORMATS),
        ("Corpora (--var corpus=)", CORPORA),
    ):
        print(title, *(f"  {name}: {entry.summary}" for name, entry in entries.items()), "", sep="\n")
    print("Scorers (synie score)", "  " + ", ".join(TASKS), "", sep="\n")
    for title, subfolder in (("Configs (synie train)", ""), ("Studies (synie study)", "studies")):
        names = sorted(path.stem for path in (bundled_folder() / subfolder).glob("*.jsonnet"))
        print(title, *(f"  {name}" for name in names), "", sep="\n")


def _summary(cls: type) -> str:
    if cls.__module__.startswith("allennlp_light"):
        return ": from allennlp-light"
    return f": {inspect.cleandoc(cls.__doc__).splitlines()[0]}" if cls.__doc__ else ""


def _print_options(cls: type) -> None:
    from synie.config.registry import INFERRED, options_of
    from synie.config.validation import describe

    for name, option in options_of(cls).items():
        if name in INFERRED:
            default = "inferred"
        elif option.required:
            default = "required"
        else:
            default = f"default {json.dumps(option.default, default=repr)}"
        print(f"      {name} ({default}): {describe(option.annotation)}")
