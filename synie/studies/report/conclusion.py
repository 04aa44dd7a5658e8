"""What a study found, and what it cannot show, in plain words."""

from collections.abc import Iterator, Sequence
from math import isclose

from synie.studies.results import Group, Row
from synie.studies.statistics import FEWEST_SEEDS, Difference
from synie.studies.study import FAILURE, Study
from synie.training.splits import OVERLAPPING


def conclude(groups: Sequence[Group]) -> Iterator[str]:
    """The verdict on each group, and for a single group with a difference in it, each condition's figures."""
    if not groups:
        yield "This study describes its corpora, and trains nothing."
    for group in groups:
        yield f"{group.name}: {verdict(group)}" if group.name else verdict(group)
    if len(groups) == 1 and any(_detected(row.against_baseline) for row in _judged(groups[0])):
        yield from (_finding(row, groups[0]) for row in _judged(groups[0]))


def verdict(group: Group) -> str:
    """Only conditions with structure are judged, and no claim rests on a condition that has a flaw."""
    baseline, structures = group.with_role("baseline"), group.with_role("structure")
    if not (baseline and structures):
        return "Nothing to conclude: this needs a baseline and a condition with structure."
    if len(baseline[0].cells) < FEWEST_SEEDS:
        return f"Too few seeds to conclude anything: a comparison needs {FEWEST_SEEDS} on each side."
    judged = _judged(group)
    if not judged:
        unusable = baseline if baseline[0].flaw else structures
        return f"Nothing to conclude, for want of a usable result: {_flaws(unusable)}."
    better = [row for row in judged if _detected(row.against_baseline) > 0]
    worse = [row for row in judged if _detected(row.against_baseline) < 0]
    left_out = [row for row in structures if row not in judged]
    if better:
        found = _cause_of_gain(better, group)
    elif worse:
        found = "No condition with structure is detectably better than the baseline."
    else:
        found = "No detectable difference from the baseline. The intervals show how large one could still be."
    found += f" Worse than the baseline: {_names(worse)}." if worse else ""
    return found + (f" This leaves out: {_flaws(left_out)}." if left_out else "")


def _judged(group: Group) -> list[Row]:
    if group.baseline is None or group.baseline.flaw:
        return []
    return [row for row in group.with_role("structure") if not row.flaw and row.against_baseline]


def _cause_of_gain(better: list[Row], group: Group) -> str:
    gain = f"Better than the baseline: {_names(better)}."
    if flawed := _flawed_controls(group):
        return f"{gain} Whether structure is the cause is open, for want of a control: {_flaws(flawed)}."
    if beyond := [row for row in better if _detected(row.against_control) > 0]:
        return f"Structure helps, beyond what the best control gives: {_names(beyond)}."
    if any(row.against_control for row in better):
        return f"Better than the baseline, but not detectably better than the best control: {_names(better)}."
    return f"{gain} No control says whether structure is the cause."


def _flawed_controls(group: Group) -> list[Row]:
    """Any of them might have been the best."""
    return [row for row in group.with_role("control") if row.flaw]


def caveats(study: Study, groups: Sequence[Group]) -> Iterator[str]:
    setups = [cell.setup for cell in study.cells]
    if any(setup.is_sample for setup in setups):
        yield (
            "This ran on the bundled sample, which is small and model-labelled, so it says nothing about the "
            "method. Give real data with --var corpus=NAME or --var data_dir=DIR."
        )
    for row in (row for group in groups for row in group.every_setting):
        if failed := [cell for cell in row.cells if cell.state == "failed"]:
            cause = (failed[0].folder / FAILURE).read_text(encoding="utf-8").partition("\n")[0]
            others = f" and {len(failed) - 1} more" if failed[1:] else ""
            yield f"Failed: {failed[0].title}{others}: {cause}"
    if idle := [row.title for group in groups for row in group.finished if row.has_collapsed]:
        yield (
            f"With some seed, these conditions scored 0 or gave one answer to nearly everything, and so "
            f"learnt nothing: {'; '.join(idle)}. Their comparisons mean nothing. Train for longer, with "
            "--set trainer.epochs, or try another trainer.learning_rate."
        )
    if waiting := sum(cell.state == "to do" for cell in study.cells):
        yield (
            f"{waiting} of {len(study.cells)} cells have not finished, and are left out. A cell is one "
            "condition with one seed."
        )
    if unlike := [row.title for group in groups for row in group.controls if _is_other_size(row, group)]:
        yield f"These controls differ in size from every condition with structure: {'; '.join(unlike)}."
    if any(row.setup.is_pruned for group in groups for row in group.controls):
        yield (
            "Each graph is pruned by its own shape, so the controls keep other words than a real tree, and "
            "a chain or a complete graph keeps them all. With --set dataset_reader.prune=none, all are alike."
        )
    for row in (row for group in groups for row in group.finished):
        if count := row.metrics[0].get("training", {}).get("left_out", {}).get(OVERLAPPING):
            yield f"{row.title}: training left out {count:,} {OVERLAPPING}."
    if any(len(group.controls) > 1 and not group.controls[0].scores("dev") for group in groups):
        yield "The data has no dev split, so the best control was chosen on test, which favours that control."
    if study.options.paired:
        yield "Differences are paired by seed."
    if parsers := sorted({setup.graph_parser for setup in setups if setup.graph_parser}):
        yield f"The semantic graphs come from the parser {' and '.join(parsers)}."
    if any(setup.parser_has_other_encoder for setup in setups):
        yield (
            "Some trees or graphs come from a parser with another encoder than the model's. If it is the "
            "larger, their gain may be that encoder's knowledge, and not their structure."
        )
    yield from study.options.notes or ()
    facts = {
        "Task": [setup.purpose for setup in setups],
        "Data": [" in ".join(filter(None, (setup.corpus, setup.dir))) for setup in setups],
        "Transformer": [setup.transformer for setup in setups],
        "Epochs": [
            f"{setup.epochs}" + (f" or enough for {setup.min_updates} updates" if setup.min_updates else "")
            for setup in setups
        ],
    }
    if setups:
        yield " ".join(f"{name}: {', '.join(dict.fromkeys(values))}." for name, values in facts.items())


def _is_other_size(control: Row, group: Group) -> bool:
    sizes = {row.added_parameters for row in group.finished if row.condition.role == "structure"}
    return bool(sizes) and not any(isclose(control.added_parameters, size, rel_tol=0.02) for size in sizes)


def _finding(row: Row, group: Group) -> str:
    parts = [_against(row.against_baseline, "the baseline")]
    if row.against_control and group.control and not _flawed_controls(group):
        parts.append(_against(row.against_control, f"the best control, {group.control.name}"))
    return f"{row.name}: {'; '.join(parts)}."


def _against(difference: Difference | None, other: str) -> str:
    if not (gain := _detected(difference)):
        return f"no detectable difference from {other}"
    return f"{abs(100 * gain):.1f} points {'above' if gain > 0 else 'below'} {other}"


def _detected(difference: Difference | None) -> float:
    return difference.estimate if difference is not None and difference.is_detected else 0


def _names(rows: Sequence[Row]) -> str:
    return "; ".join(row.name for row in rows)


def _flaws(rows: Sequence[Row]) -> str:
    return "; ".join(f"{row.name} {row.flaw or 'is scored on other data'}" for row in rows)
