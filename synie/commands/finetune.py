"""`synie finetune`"""

import argparse
from pathlib import Path
from typing import Any

from synie.commands.file_options import add_file_options
from synie.commands.options import MODELS, add_include_package, add_run_options, include_plug_ins
from synie.data.formats.hints import FOR_FORMATS

_USUAL_DEV = 0.2
_NOISE = 0.02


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
    from synie.inference.processes import refuse_launchers
    from synie.training.finetune import gentle_config
    from synie.training.options import FileOptions
    from synie.training.plan import Plan
    from synie.training.run import train
    from synie.training.run_folder import RunFolder
    from synie.training.splits import splits_of

    refuse_launchers("synie finetune", "use `synie train` with init_from")
    include_plug_ins(options)
    hints = {name: getattr(options, name) for name in (*FOR_FORMATS, "encoding", "format")}
    data: dict[str, Any] = {"dir": options.data} | {name: value for name, value in hints.items() if value}
    if options.dev is not None or "dev" not in splits_of(FileOptions(**data)):
        data["dev"] = _USUAL_DEV if options.dev is None else options.dev
    config = apply_settings(gentle_config(options.model, data), map(parse_setting, options.set))
    folder = Path(options.folder)
    keep_freed_memory()
    results = train(Plan(config), RunFolder(folder, force=options.force, recover=options.recover))
    _print_changes(results.get("changes", []))
    print(f"\nThe model, its scores and its predictions are in {folder}")


def _print_changes(changes: list[dict[str, Any]]) -> None:
    if not changes:
        print("There are no labelled dev or test records, so there are no scores.")
        return
    print(f"{'':<32}{'before':>8}{'after':>8}")
    for row in changes:
        name = f"{row['split']} {row['name']}" + ("" if row["is_gold"] else " *")
        print(f"{name:<32}{100 * row['before']:>8.2f}{100 * row['after']:>8.2f}")
    if not all(row["is_gold"] for row in changes):
        print("\n* Your data does not mark these, so this is agreement with the old model, and not accuracy.")
    if lower := [
        f"{row['split']} {row['name']}"
        for row in changes
        if row["is_gold"] and row["after"] < row["before"] - _NOISE
    ]:
        print(
            f"\nThe new model scores lower on {', '.join(lower)}. Label more records, or keep the old model."
        )
