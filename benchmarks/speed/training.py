"""An update of the baseline, against the bare encoder's forward pass, backward pass and AdamW step."""

import torch

from benchmarks.speed.subjects import BASE, SMALL, bare_encoder, bare_inputs, built
from benchmarks.speed.timing import best_seconds, in_own_process
from synie.allocator import keep_freed_memory
from synie.data.sentence import Sentence
from synie.training.schedule import epoch_batches, make_optimizer
from synie.training.trainer import Trainer

UPDATES = {SMALL: 100, BASE: 8}


def time_updates(transformer: str, dev: list[Sentence]) -> tuple[int, float, float]:
    """The pieces, and the seconds of synie and of the bare encoder, which take turns on each batch."""
    keep_freed_memory()
    learner = built("srl_baseline", transformer, dev, ("trainer.device", "cpu"), ("trainer.batch_size", 32))
    options = learner.recipe.trainer.build()
    model, instances, trainer = learner.predictor.model, learner.data.instances, Trainer(options, 0)
    optimizer = make_optimizer(model, options)
    encoder = bare_encoder(transformer).train()
    bare_optimizer = torch.optim.AdamW(encoder.parameters(), lr=2e-5, fused=True)

    def both(numbers: list[int]) -> tuple[int, float, float]:
        rows = [instances[number] for number in numbers]
        inputs = bare_inputs(learner, rows)

        def bare() -> None:
            encoder(**inputs).last_hidden_state.square().mean().backward()
            bare_optimizer.step()
            bare_optimizer.zero_grad()

        own = best_seconds(lambda: trainer._update(model, optimizer, learner.predictor.reader, rows), 1)
        return sum(map(len, rows)), own, best_seconds(bare, 1)

    batches = epoch_batches(list(map(len, instances)), 32, 0, 1)[: 1 + UPDATES[transformer]]
    _warm_up, *timed = map(both, batches)
    return tuple(map(sum, zip(*timed, strict=True)))


def report(dev: list[Sentence]) -> None:
    print(f"{'training, pieces/s':36}{'synie':>8}{'bare':>8}{'× bare':>8}")
    for transformer in UPDATES:
        (pieces, own, bare), _ = in_own_process(time_updates, transformer, dev)
        print(f"{transformer:36}{pieces / own:8.0f}{pieces / bare:8.0f}{bare / own:8.2f}", flush=True)
