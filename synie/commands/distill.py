"""`synie distill`"""

import argparse
import logging
import shutil
from pathlib import Path
from typing import Any

from synie.commands import streams
from synie.commands.configs import variables_and_settings
from synie.commands.file_options import add_file_options
from synie.commands.options import MODELS, add_reading_options, add_run_options, include_plug_ins
from synie.data.files import display_name
from synie.errors import ConfigError

logger = logging.getLogger(__name__)

_STUDENT = "google/bert_uncased_L-2_H-128_A-2"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("teacher", metavar="TEACHER", help=MODELS)
    parser.add_argument(
        "input", metavar="TEXT", help="unlabelled text, in any form that `synie predict` reads"
    )
    design = parser.add_mutually_exclusive_group()
    design.add_argument(
        "--gold",
        metavar="DATA",
        help="labelled data to learn from too, and to score on: ewt, or a folder of splits",
    )
    design.add_argument("--config", help="the student's own config, with its labelled data")
    parser.add_argument("--var", action="append", default=[], metavar="NAME=VALUE", help="for --config")
    parser.add_argument("--student", metavar="NAME", help=f"its transformer (default: {_STUDENT})")
    parser.add_argument(
        "--student-layers",
        type=int,
        metavar="N",
        help="how many of its layers to keep (default: all)",
    )
    parser.add_argument("--quantize", action=argparse.BooleanOptionalAction, help="run the teacher in int8")
    parser.add_argument(
        "--cache", metavar="DIR", help="keep the teacher's labels here, for other students too"
    )
    add_run_options(parser, "runs/distilled")
    add_reading_options(parser)
    add_file_options(parser)


def run(options: argparse.Namespace) -> None:
    from synie.allocator import keep_freed_memory
    from synie.commands.train import print_scores
    from synie.inference.processes import refuse_launchers
    from synie.training.plan import Plan
    from synie.training.run import train
    from synie.training.run_folder import RunFolder
    from synie.training.splits import splits_of
    from synie.training.teaching import Teacher

    refuse_launchers("synie distill", "run it as one process")
    include_plug_ins(options)
    folder = RunFolder(options.folder, force=options.force, recover=options.recover)
    labelled = Path(options.folder, "labelled-by-teacher.jsonl")
    config, begun = _config(options, labelled), options.recover and folder.read_json("config.json")
    # A run that release 0.2 began goes on as it was, with no soft targets.
    plan = Plan(begun if begun and "init_from" in config.keys() - begun.keys() else config)
    # Labelling can take hours, so whatever else can fail does so first.
    folder.check_free(plan.config)
    for source in plan.data.sources:
        if source.dir != str(labelled):
            splits_of(source)
    cache = Path(options.cache or Path(options.folder, ".labelled-so-far"))
    if options.recover and labelled.exists():
        logger.info("going on with the labels in %s, without reading the text again", labelled)
    else:
        teacher = Teacher(options.teacher, cache, options.device, bool(options.quantize))
        teacher.label(streams.read_input(options), display_name(options.input), labelled)
        del teacher
    keep_freed_memory()
    results = train(plan, folder)
    if not options.cache:
        shutil.rmtree(cache, ignore_errors=True)
    print_scores(results)
    if not (options.gold or options.config):
        print("\nThese scores count agreement with the teacher, on text that the student did not learn from.")
    print(f"\nThe student, its scores and its predictions are in {options.folder}")


def _config(options: argparse.Namespace, labelled: Path) -> dict[str, Any]:
    from synie.config import load_config
    from synie.config.overrides import apply_settings
    from synie.data.corpora.catalog import CORPORA
    from synie.training.distillation import student_config, taught, teachers_design

    design, (variables, settings) = teachers_design(options.teacher), variables_and_settings(options)
    if options.config:
        config = load_config(options.config, variables)
        config["transformer"] = options.student or config.get("transformer")
    elif variables:
        raise ConfigError("--var sets a variable of the student's --config; name one, or use --set")
    else:
        gold = options.gold and {"corpus" if options.gold in CORPORA else "dir": options.gold}
        config = student_config(design, gold, options.student or _STUDENT)
    layers = [] if options.student_layers is None else [("model.embedder.layers", options.student_layers)]
    return apply_settings(taught(config, options.teacher, labelled), [*layers, *settings])
