"""Times AllenNLP 2.10's `SrlBert`, sorted by length. It runs in AllenNLP's own environment, on Python 3.9."""

import json
import resource
import sys
import time
from pathlib import Path

from allennlp.data import Token, Vocabulary
from allennlp_models.structured_prediction import SrlBert, SrlReader


def main(folder: str, repeats: str) -> None:
    records = json.loads((Path(folder) / "records.json").read_text())
    roles = {span["role"] for record in records for frame in record["frames"] for span in frame["arguments"]}
    vocabulary = Vocabulary()
    tags = ["O", *(f"{prefix}-{role}" for role in sorted(roles | {"V"}) for prefix in "BI")]
    vocabulary.add_tokens_to_namespace(tags, "labels")
    reader, model = SrlReader(bert_model_name=folder), SrlBert(vocabulary, folder).eval()

    def label(records: list) -> float:
        started = time.perf_counter()
        instances = [
            reader.text_to_instance(
                [Token(word) for word in record["words"]],
                [int(index == frame["predicate"]) for index in range(len(record["words"]))],
            )
            for record in records
            for frame in record["frames"]
        ]
        instances.sort(key=lambda instance: len(instance["tokens"]))
        for start in range(0, len(instances), 32):
            model.forward_on_instances(instances[start : start + 32])
        return time.perf_counter() - started

    label(records[:8])
    seconds = min(label(records) for _ in range(int(repeats)))
    print(seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)


if __name__ == "__main__":
    main(*sys.argv[1:])
