"""The one-pass labeller against the bare encoder, and role labelling of very long sentences."""

from itertools import cycle, islice
from pathlib import Path

import torch

import synie
from benchmarks.speed.subjects import BASE, SMALL, bare_encoder, built
from benchmarks.speed.timing import best_seconds
from synie.data.sentence import Sentence
from synie.inference.predictor import DEFAULT_BATCH_SIZE
from synie.runtimes.batches import batches
from synie.training.learner import Learner

_WORDS_PER_PREDICATE = 5


def as_if_trained(learner: Learner) -> None:
    """Set biases so that the model finds as many predicates as the data has, and has no cycles to break."""
    model, instances = learner.predictor.model.eval(), learner.data.instances[:64]
    tree, roles = model.heads["tree"], model.heads["roles"]
    with torch.no_grad():
        states = model.backbone(learner.predictor.reader.collate(instances))
        logits = roles.detector(states.words)[..., 0][states.mask]
        roles.detector.bias -= logits.topk(sum(len(row.record.frames) for row in instances)).values[-1]
        tree.arc_query.bias[-tree.max_distance - 1 :][:2] = torch.tensor(
            [5, 10]
        )  # the root, and the next word
        roles.scorer.emissions[1].bias[roles.decoder.once] -= 1


def report(dev: list[Sentence]) -> None:
    learner, encoder = built("srl_one_pass", BASE, dev), bare_encoder(BASE)
    as_if_trained(learner)
    predictor, rows = learner.predictor, learner.data.instances
    numbers = batches(list(map(len, rows)), DEFAULT_BATCH_SIZE, on_cpu=True)
    inputs = [predictor.reader.collate([rows[number] for number in batch]).pieces for batch in numbers]
    records = [{"words": sentence.words} for sentence in dev]

    @torch.inference_mode()
    def bare() -> None:
        for pieces in inputs:
            encoder(input_ids=pieces.ids, attention_mask=pieces.mask)

    found = sum(len(record["frames"]) for record in predictor.predict(records))
    turns = [(best_seconds(bare, 1), best_seconds(lambda: predictor.predict(records), 1)) for _ in range(3)]
    alone, whole = map(min, zip(*turns, strict=True))
    gold = sum(len(sentence.frames) for sentence in dev)
    print(f"{BASE}: {len(dev):,} sentences, {found:,} detected predicates, {gold:,} in the gold data")
    print(f"bare encoder, once a sentence: {len(dev) / alone:.1f} sentences/s")
    print(f"srl_one_pass: {len(dev) / whole:.1f} sentences/s, {whole / alone:.2f} times the encoder's time")


def report_long(dev: list[Sentence], trained: Path | None) -> None:
    models = {name: built(name, SMALL, dev).predictor for name in ("srl_baseline", "srl_fast")}
    if trained:
        models[f"trained: {trained.name}"] = synie.load(trained, device="cpu")
    print(f"{'one sentence, seconds':32}{'490 words':>12}{'4,900':>8}{'ratio':>8}")
    for name, predictor in models.items():
        seconds = []
        for length in (490, 4900):
            words = list(islice(cycle(word for sentence in dev for word in sentence.words), length))
            record = {
                "words": words,
                "frames": [{"predicate": at} for at in range(0, length, _WORDS_PER_PREDICATE)],
            }
            seconds.append(best_seconds(lambda record=record, one=predictor: one.predict(record), 2))
        print(f"{name:32}{seconds[0]:12.2f}{seconds[1]:8.2f}{seconds[1] / seconds[0]:8.1f}", flush=True)
