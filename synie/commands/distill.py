"""`synie distill`"""

import argparse
import logging
from pathlib import Path

import synie
from synie.commands import streams
from synie.commands.file_options import add_file_options
from synie.commands.options import MODELS, add_reading_options, add_run_options, include_plug_ins
from synie.data.files import display_name

logger = logging.getLogger(__name__)

_STUDENT = "google/bert_uncased_L-2_H-128_A-2"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("teacher", metavar="TEACHER", help=MODELS)
    parser.add_argument(
        "input", metavar="TEXT", help="unlabelled text, in any form that `synie predict` reads"
    )
    parser.add_argument(
        "--gold",
        metavar="DATA",
        help="labelled data to learn from too, and to score on: ewt, or a folder of splits",
    )
    parser.add_argument(
        "--student", metavar="NAME", default=_STUDENT, help=f"its transformer (default: {_STUDENT})"
    )
    parser.add_argument(
        "--student-layers",
        type=int,
        metavar="N",
        help="how many of its layers to keep (default: all)",
    )
    parser.add_argument("--quantize", action=argparse.BooleanOptionalAction, help="run the teacher in int8")
    add_run_options(parser, "runs/distilled")
    add_reading_options(parser)
    add_file_options(parser)


def run(options: argparse.Namespace) -> None:
    from synie.allocator import keep_freed_memory
    from synie.commands.train import print_scores
    from synie.config.overrides import apply_settings, parse_setting
    from synie.data.corpora.catalog import CORPORA
    from synie.inference.processes import refuse_launchers
    from synie.training.distillation import label_text, student_config
    from synie.training.plan import Plan
    from synie.training.run import train
    from synie.training.run_folder import RunFolder
    from synie.training.splits import splits_of

    refuse_launchers("synie distill", "run it as one process")
    include_plug_ins(options)
    folder = RunFolder(options.folder, force=options.force, recover=options.recover)
    labelled = Path(options.folder, "labelled-by-teacher.jsonl")
    gold = options.gold and {"corpus" if options.gold in CORPORA else "dir": options.gold}
    config = student_config(options.teacher, labelled, gold, options.student, options.student_layers)
    plan = Plan(apply_settings(config, map(parse_setting, options.set)))
    # Labelling can take hours, so whatever else can fail does so first.
    folder.check_free(plan.config)
    if gold:
        splits_of(plan.data)
    if options.recover and labelled.exists():
        logger.info("going on with the labels in %s, without reading the text again", labelled)
    else:
        records = streams.read_input(options)
        teacher = synie.load(options.teacher, device=options.device, quantize=options.quantize)
        label_text(teacher, records, display_name(options.input), labelled)
        del teacher
    keep_freed_memory()
    results = train(plan, folder)
    print_scores(results)
    if not gold:
        print("\nThese scores count agreement with the teacher, on text that the student did not learn from.")
    print(f"\nThe student, its scores and its predictions are in {options.folder}")
