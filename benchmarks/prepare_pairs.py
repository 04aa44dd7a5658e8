"""Peak memory of turning a QQP-sized corpus with semantic graphs into training instances.

    python -m benchmarks.prepare_pairs [--pairs 360000] [--transformer roberta-base]

It generates GLUE's TSV and an MRP file of graphs, reads them as `glue_semantic` does, and pads one epoch's
first batches. The peak includes torch and the tokenizer, but no model.
"""

import argparse
import json
import random
import resource
import string
import sys
import tempfile
import time
from pathlib import Path

from synie.config import load_config
from synie.inputs.vocabulary import Vocabulary
from synie.modules.pretrained import Pretrained
from synie.training.plan import Plan
from synie.training.schedule import epoch_batches
from synie.training.splits import splits_of

LABELS = [f"label{number}" for number in range(59)]


def generate(folder: Path, pairs: int) -> None:
    """Questions of 4 to 20 words, with a node for four words in five and an edge for each node but one."""
    generator = random.Random(0)
    lexicon = [
        "".join(generator.choices(string.ascii_lowercase, k=generator.randint(2, 5))) for _ in range(20_000)
    ]
    with (folder / "train.tsv").open("w") as table, (folder / "train.dm.mrp").open("w") as graphs:
        print("id\tqid1\tqid2\tquestion1\tquestion2\tis_duplicate", file=table)
        for pair in range(pairs):
            texts = []
            for number in (2 * pair, 2 * pair + 1):
                words = generator.choices(lexicon, k=generator.randint(4, 20))
                texts.append(" ".join(words))
                graph = {"id": number, "framework": "dm", "input": texts[-1]} | random_graph(words, generator)
                print(json.dumps(graph), file=graphs)
            print(pair, 2 * pair, 2 * pair + 1, *texts, pair % 2, sep="\t", file=table)


def random_graph(words: list[str], generator: random.Random) -> dict[str, list[dict[str, object]]]:
    nodes: list[dict[str, object]] = []
    start = 0
    for word in words:
        if generator.random() < 0.8:
            nodes.append(
                {"id": len(nodes), "label": word, "anchors": [{"from": start, "to": start + len(word)}]}
            )
        start += len(word) + 1
    edges: list[dict[str, object]] = [
        {"source": generator.randrange(node), "target": node, "label": generator.choice(LABELS)}
        for node in range(1, len(nodes))
    ]
    return {"nodes": nodes, "edges": edges}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--pairs", type=int, default=360_000)
    parser.add_argument("--transformer", default="roberta-base")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        generate(Path(folder), options.pairs)
        size = sum(path.stat().st_size for path in Path(folder).iterdir())
        plan = Plan(load_config("glue_semantic", {"corpus": "qqp", "data_dir": folder}))
        reader = plan.blueprint.build_reader(Pretrained.from_name(options.transformer), Vocabulary())
        started = time.process_time()
        instances = reader.training_set(splits_of(plan.data)["train"].read()).instances
        lengths = [len(instance) for instance in instances]
        for rows in epoch_batches(lengths, 32, seed=0, epoch=1)[:100]:
            reader.collate([instances[row] for row in rows])
        seconds = time.process_time() - started
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(
        f"{len(instances):,} pairs, {sum(lengths):,} pieces, {size / 1e6:,.0f} MB of input: "
        f"{seconds:,.0f} CPU seconds, peak {peak / 1e9:.2f} GB"
    )


if __name__ == "__main__":
    main()
