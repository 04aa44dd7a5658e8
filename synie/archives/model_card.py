"""The README of a model on the Hugging Face Hub."""

from collections.abc import Mapping
from typing import Any

from synie import __version__
from synie.archives.archive import Archive
from synie.archives.plug_ins import as_flags, plug_ins
from synie.archives.privacy import is_public
from synie.data.layers import FRAMES
from synie.inference.tree_supply import plural
from synie.models.blueprint import Blueprint


def model_card(name: str, archive: Archive, results: Mapping[str, Any] | None) -> str:
    """`results` is the run's `metrics.json`, if it is at hand."""
    reader, trees, config = archive.predictor.reader, archive.predictor.trees, archive.config
    base = config["transformer"]
    is_inherited = config.get("init_from") and config.get("init_parts") != "labels"
    corpus = config.get("data", {}).get("corpus")
    purpose = ", ".join(layer.purpose for layer in reader.layers)
    modules = plug_ins(Blueprint.of(config))
    lines = [
        "---",
        "library_name: synie",
        *([f"language: {config['language']!r}"] if config.get("language") else []),
        *([f"base_model: {base}"] if is_public(base) and not is_inherited else []),
        f"tags: [{', '.join(layer.purpose.replace(' ', '-') for layer in reader.layers)}]",
        "---",
        f"\n# {name}\n",
        f"A model for {purpose}, for synie {__version__} or later. It was trained on "
        + (f"the corpus `{corpus}`" if corpus else "its author's own data")
        + ", whose terms may apply to it.",
        f"\n    synie predict OWNER/{name} input.jsonl{as_flags(modules)}\n",
    ]
    if modules:
        names = " and ".join(f"`{module}`" for module in modules)
        lines.append(f"It needs the plug-in {names}, whose code is not in the archive.\n")
    if corpus in ("sample", "sample_pairs"):
        lines.append("That sample is small and model-labelled, so this model is not fit for use.\n")
    if read := reader.parsed_layer:
        supply = (
            "It holds a parser for input without one."
            if trees.bundled
            else f"Give `{read.name}`, or `--parser`."
        )
        kind = "dependency tree" if reader.reads_trees else "semantic graph"
        lines.append(
            f"It reads a {kind}, and was trained on {plural(read)} from `{trees.trained_on}`. {supply}\n"
        )
    splits = [name for name in results or () if name.startswith(("dev", "test"))]
    if results and (splits := [split for split in splits if results["metric"] in results[split]]):
        metric = results["metric"] + (f" of {reader.layers[0].purpose}" if reader.layers[1:] else "")
        lines += [f"| Split | {metric} |", "|---|---|"]
        lines += [f"| {split} | {100 * results[split][results['metric']]:.2f} |" for split in splits]
        what = "predicates" if reader.layers[0] is FRAMES else results[splits[0]].get("given")
        given = f" with the {what} given" if what else ""
        with_trees = (
            f", on {plural(read)} from `{results['trees']['test']}`" if read and results.get("trees") else ""
        )
        lines.append(f"\nThese are the scores of one training run{given}{with_trees}.\n")
    if labels := reader.main_labels.names:
        lines.append(
            f"Labels of `{reader.layer}`: " + ", ".join(f"`{label}`" for label in sorted(map(str, labels)))
        )
    return "\n".join(lines) + "\n"
