"""What a study found, and what it cannot show, in plain words."""

from collections.abc import Iterator, Sequence

from synie.data.layers import GRAPH
from synie.inference.archive import stored_parts
from synie.studies.grid import FAILURE, Study
from synie.studies.results import Group, Row
from synie.studies.statistics import FEWEST_SEEDS, Difference
from synie.training.plan import Plan
from synie.training.tree_sources import is_keyword, trains_a_parser


def conclude(groups: Sequence[Group]) -> Iterator[str]:
    """The verdict on each group, and for a single group with a difference in it, each condition's figures."""
    if not groups:
        yield "This study describes its corpora, and trains nothing."
    for group in groups:
        yield f"{group.name}: {verdict(group)}" if group.name else verdict(group)
    if len(groups) == 1 and any(_sign(row.against_baseline) for row in groups[0].finished):
        for row in groups[0].finished:
            if row.condition.role == "structure" and row.against_baseline and row.against_baseline.interval:
                yield _finding(row, groups[0])


def verdict(group: Group) -> str:
    compared = [row for row in group.finished if row.against_baseline is not None]
    # A group of controls alone asks whether they help.
    candidates = [row for row in compared if row.condition.role == "structure"] or compared
    if not candidates:
        return "Nothing to conclude: this needs finished cells of a baseline and of another condition."
    tested = [row for row in candidates if row.against_baseline and row.against_baseline.interval]
    if not tested:
        return f"Too few seeds to conclude anything: a comparison needs {FEWEST_SEEDS} on each side."
    better = [row for row in tested if _sign(row.against_baseline) > 0]
    worse = [row for row in tested if _sign(row.against_baseline) < 0]
    beyond_control = [row for row in better if _sign(row.against_control) > 0]
    if beyond_control:
        found = f"Structure helps, beyond what a trivial graph gives: {_names(beyond_control)}."
    elif any(row.against_control for row in better):
        found = (
            f"Better than the baseline, but not detectably better than the best control: {_names(better)}."
        )
    elif better:
        found = f"Better than the baseline: {_names(better)}. No control says whether structure is the cause."
    elif not worse:
        found = "No detectable difference from the baseline. The intervals show how large one could still be."
    else:
        found = "No condition is detectably better than the baseline."
    return found + (f" Worse than the baseline: {_names(worse)}." if worse else "")


def caveats(study: Study, groups: Sequence[Group]) -> Iterator[str]:
    plans = [cell.plan for cell in study.cells]
    if any(plan.is_sample for plan in plans):
        yield (
            "This ran on the bundled sample, which is small and model-labelled, so it says nothing about the "
            "method. Give real data with --var corpus=NAME or --var data_dir=DIR."
        )
    for row in (row for group in groups for row in group.every_setting):
        failed = [cell for cell in row.cells if cell.state == "failed"]
        if failed:
            cause = (failed[0].folder / FAILURE).read_text(encoding="utf-8").partition("\n")[0]
            others = f" and {len(failed) - 1} more" if failed[1:] else ""
            yield f"Failed: {failed[0].title}{others}: {cause}"
    if idle := [row for group in groups for row in group.finished if min(row.scores()) == 0]:
        yield (
            f"With some seed, these conditions scored 0 and so learnt nothing: {_names(idle)}. Their "
            "comparisons mean nothing. A small corpus needs longer training, as with --set trainer.epochs=20."
        )
    if waiting := sum(cell.state == "to do" for cell in study.cells):
        yield (
            f"{waiting} of {len(study.cells)} cells have not finished, and are left out. A cell is one "
            "condition with one seed."
        )
    if any(len(group.controls) > 1 and not group.controls[0].scores("dev") for group in groups):
        yield "The data has no dev split, so the best control was chosen on test, which favours that control."
    if study.options.paired:
        yield "Differences are paired by seed."
    sources = {cell.plan.trees.train for cell in study.cells if cell.plan.blueprint.parsed_layer is GRAPH}
    if parsers := sorted(source for source in sources if not is_keyword(source)):
        yield f"The semantic graphs come from the parser {' and '.join(parsers)}."
    if any(_parser_has_other_encoder(cell.plan) for cell in study.cells if cell.seed == study.cells[0].seed):
        yield (
            "Some trees or graphs come from a parser with another encoder than the model's. If it is the "
            "larger, their gain may be that encoder's knowledge, and not their structure."
        )
    yield from study.options.notes or ()


def setting(study: Study) -> str:
    """What the findings are about, for a reader who has the report and not the command."""
    plans = [cell.plan for cell in study.cells]
    facts = {
        "Task": [plan.blueprint.main_layer.purpose for plan in plans],
        "Data": [" in ".join(filter(None, (plan.data.corpus, plan.data.dir))) for plan in plans],
        "Transformer": [plan.experiment.transformer for plan in plans],
        "Epochs": [str(plan.experiment.trainer.build().epochs) for plan in plans],
    }
    return " ".join(f"{name}: {', '.join(dict.fromkeys(values))}." for name, values in facts.items())


def _parser_has_other_encoder(plan: Plan) -> bool:
    for source in (plan.trees.train, plan.trees.test):
        if trains_a_parser(source) and plan.trees.parser is not None:
            if plan.trees.parser.config["transformer"] != plan.experiment.transformer:
                return True
        elif not is_keyword(source) and _transformer_of(source) != plan.experiment.transformer:
            return True
    return False


def _transformer_of(parser: str) -> str | None:
    return None if parser.partition(":")[0] in ("stanza", "spacy") else stored_parts(parser)[0]["transformer"]


def _finding(row: Row, group: Group) -> str:
    parts = [_against(row.against_baseline, "the baseline")]
    if row.against_control is not None and group.control is not None:
        parts.append(_against(row.against_control, f"the best control, {group.control.name}"))
    return f"{row.name}: {'; '.join(parts)}."


def _against(item: Difference | None, other: str) -> str:
    if item is None or item.interval is None:
        return f"too few seeds to compare with {other}"
    if not item.is_detected:
        return f"no detectable difference from {other}"
    return f"{abs(100 * item.estimate):.1f} points {'above' if item.estimate > 0 else 'below'} {other}"


def _sign(item: Difference | None) -> float:
    return item.estimate if item is not None and item.is_detected else 0


def _names(rows: Sequence[Row]) -> str:
    return "; ".join(row.name for row in rows)
