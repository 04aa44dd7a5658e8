"""What `--quantize` changes in a model's score, speed and labels, and how much the batch then matters.

python -m benchmarks.int8 MODEL DATA
"""

import argparse
import time

import synie
from benchmarks.serve import without_scores
from synie import metrics
from synie.data import formats
from synie.data.records import to_record
from synie.inference.evaluation import evaluate


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("data")
    options = parser.parse_args()
    gold, earlier = list(formats.read(options.data)), None
    for quantize, batch_size in ((False, 64), (True, 64), (True, 8)):
        predictor = synie.load(options.model, quantize=quantize, device="cpu")
        started = time.perf_counter()
        scores, predicted = evaluate(predictor, gold, batch_size=batch_size, brief=True)
        rate = len(predicted) / (time.perf_counter() - started)
        score = 100 * scores[metrics.TASKS[predictor.reader.task].main]
        line = f"{'int8' if quantize else 'fp32'}, batches of {batch_size}: {score:.2f}, {rate:.0f} records/s"
        labels = [without_scores(to_record(record), []) for record in predicted]
        if earlier is not None:
            changed = sum(one != other for one, other in zip(labels, earlier, strict=True))
            line += f"; {changed / len(labels):.1%} of the records differ from the line above"
        print(line, flush=True)
        earlier = labels


if __name__ == "__main__":
    main()
