"""`synie train`"""

import argparse
import json
import logging
import os
import shlex
from pathlib import Path
from typing import Any

from synie.commands.configs import add_config_options, output_folder, variables_and_settings

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_config_options(
        parser,
        variables="corpus, data_dir, dev, transformer, seed, scale, or one of the config's own",
        dry_run="check the config and data paths, and print the config",
    )
    parser.add_argument("-o", "--overrides", metavar="JSON", help="an object to merge into the config")
    earlier = parser.add_mutually_exclusive_group()
    earlier.add_argument("--recover", action="store_true", help="go on with the stopped run in DIR")
    earlier.add_argument("--force", action="store_true", help="replace the run in DIR")


def run(options: argparse.Namespace) -> None:
    from synie.allocator import keep_freed_memory
    from synie.config import load_config
    from synie.config.registry import include_packages
    from synie.inference.processes import joined_processes
    from synie.training.plan import Plan
    from synie.training.run import train
    from synie.training.run_folder import RunFolder
    from synie.training.splits import splits_of

    variables, settings = variables_and_settings(options)
    config = load_config(options.config, variables, settings, options.overrides)
    include_packages(options.include_package)
    plan = Plan(config)
    if options.dry_run:
        for source in plan.data.sources:
            for name, split in splits_of(source, prepare=False).items():
                logger.info("%s: %s", name, split.path)
        print(json.dumps(plan.with_defaults(), indent=2, ensure_ascii=False))
        return

    folder = output_folder(options, variables)
    keep_freed_memory()
    with joined_processes(on_cpu=plan.experiment.trainer.build().device == "cpu") as processes:
        results = train(plan, RunFolder(folder, force=options.force, recover=options.recover), processes)
    if not processes.is_main:
        return
    print_scores(results)
    print(f"\nThe model, its scores and its predictions are in {folder}")
    if plan.is_sample:
        _print_next_steps(options.config, folder, splits_of(plan.data)["test"].path, results["task"])


def print_scores(results: dict[str, Any]) -> None:
    from synie.metrics import TASKS

    metric = results["metric"]
    for name, scores in results.items():
        if not name.startswith(("dev", "test")):
            continue
        line = f"{name:<5} {_headline(scores, metric)}"
        if "end_to_end" in scores:
            line += (
                f" with given predicates; finding predicates {100 * scores['predicates']['f1']:.2f}, "
                f"end to end {100 * scores['end_to_end']['f1']:.2f}"
            )
        print(line)
        for task in (
            key
            for key, figures in scores.items()
            if isinstance(figures, dict) and "scored" in figures and key != "labels"
        ):
            print(f"      {task} {_headline(scores[task], TASKS[task].main)}")
        if scores["unseen_in_training"]:
            print(
                f"      missed, since training never showed them: {', '.join(scores['unseen_in_training'])}"
            )


def _headline(figures: dict[str, Any], metric: str) -> str:
    line = f"{metric} {100 * figures[metric]:.2f}"
    if "boundaries" in figures:
        line += f" strict, {100 * figures['boundaries'][metric]:.2f} by boundaries"
    return line + (f" with given {figures['given']}" if "given" in figures else "")


def _print_next_steps(config: str, folder: Path, sample: Path, task: str) -> None:
    program = os.environ.get("SYNIE_PROGRAM") or "synie"
    corpora = {"srl": "ewt", "ner": "ewt", "parse": "ewt", "tacred": "semeval"}
    data = (
        "data_dir=DIR"
        if task == "relations"
        else f"corpus={corpora.get(task, 'cola --var data_dir=GLUE_DIR')}"
    )
    if sample.is_relative_to(Path.cwd()):
        sample = sample.relative_to(Path.cwd())
    print("\nThis was only the bundled sample, which is small and model-labelled. These scores say nothing")
    print("about the method, and the model is not fit for use. Next, predict:")
    print(f"  {program} predict {shlex.quote(str(folder))} {shlex.quote(str(sample))}")
    print("or train on a real corpus:")
    print(f"  {program} train {shlex.quote(config)} --var {data} --var scale=cpu")
