"""`synie finetune`"""

import argparse
import logging
from pathlib import Path
from typing import Any

from synie.commands.file_options import add_file_options
from synie.commands.options import MODELS, add_include_package, add_run_options
from synie.data.formats.hints import FOR_FORMATS

logger = logging.getLogger(__name__)

_USUAL_DEV = 0.2


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help=MODELS)
    parser.add_argument("data", metavar="DATA", help="a labelled file, or a folder with train and dev files")
    parser.add_argument(
        "--dev",
        type=float,
        metavar="SHARE",
        help=f"the share to score on, if DATA has no dev file (default: {_USUAL_DEV})",
    )
    parser.add_argument("--from", dest="format", metavar="FORMAT", help="detected unless given")
    add_run_options(parser, "runs/finetuned")
    add_file_options(parser)
    add_include_package(parser)


def run(options: argparse.Namespace) -> None:
    from synie.allocator import keep_freed_memory
    from synie.config.overrides import apply_settings, parse_setting
    from synie.config.registry import include_packages
    from synie.inference.processes import refuse_launchers
    from synie.training.finetune import gentle_config
    from synie.training.options import FileOptions
    from synie.training.plan import Plan
    from synie.training.run import train
    from synie.training.run_folder import RunFolder
    from synie.training.splits import splits_of

    refuse_launchers("synie finetune", "use `synie train` with init_from")
    include_packages(options.include_package)
    hints = {name: getattr(options, name) for name in (*FOR_FORMATS, "encoding", "format")}
    data: dict[str, Any] = {"dir": options.data} | {name: value for name, value in hints.items() if value}
    if options.dev is not None or "dev" not in splits_of(FileOptions(**data)):
        data["dev"] = _USUAL_DEV if options.dev is None else options.dev
    config = apply_settings(gentle_config(options.model, data), map(parse_setting, options.set))
    folder = Path(options.folder)
    keep_freed_memory()
    results = train(
        Plan(config), RunFolder(folder, force=options.force, recover=options.recover), scores_start=True
    )
    _print_scores(results)
    print(f"\nThe model, its scores and its predictions are in {folder}")


def _print_scores(results: dict[str, Any]) -> None:
    from synie.metrics import TASKS

    if not results["before"]:
        print("There are no labelled dev or test records, so there are no scores.")
        return
    print(f"{'':<26}{'before':>8}{'after':>8}")
    for split, before in results["before"].items():
        tasks = {results["task"]: (before, results[split])}
        tasks |= {
            task: (before[task], results[split][task])
            for task in TASKS
            if isinstance(before.get(task), dict) and "scored" in before[task]
        }
        for task, pair in tasks.items():
            metric = TASKS[task].main
            if all(side.get(key) == 0 for side in pair for key in ("correct", "excess", "missed")):
                continue  # There was nothing to find, and nothing was found.
            print(
                f"{f'{split} {task} {metric}':<26}" + "".join(f"{100 * side[metric]:>8.2f}" for side in pair)
            )
    metric = results["metric"]
    checks, best = results["training"]["checks"], results["training"]["best_step"]
    if checks and best != checks[-1]["step"]:
        [epoch] = (check["epoch"] for check in checks if check["step"] == best)
        logger.info(
            "The model is that of epoch %d of %d, since no later one scored higher on dev. Dev can show a "
            "gain only if you corrected its records too.",
            epoch,
            checks[-1]["epoch"],
        )
    if any(results[split][metric] < before[metric] for split, before in results["before"].items()):
        print("\nThe new model scores lower. Label more records, or keep the model that you had.")
