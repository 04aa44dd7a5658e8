"""Role labelling with given predicates, from records to records."""

import json
import subprocess
import tempfile
from pathlib import Path

import torch
import transformers

import synie
from benchmarks.speed.subjects import bare_encoder, bare_inputs, built
from benchmarks.speed.timing import best_seconds, in_own_process
from synie.data.records import to_record
from synie.data.sentence import Sentence
from synie.inference.predictor import DEFAULT_BATCH_SIZE, Predictor
from synie.runtimes.batches import batches

MODELS = {
    "baseline": ("srl_baseline", False),
    "Late Fusion": ("srl_late_gold", False),
    "Joint Fusion": ("srl_joint_gold", False),
    "fast mode": ("srl_fast", False),
    "fast mode, int8": ("srl_fast", True),
}


def time_synie(
    config: str, quantize: bool, transformer: str, dev: list[Sentence], repeats: int
) -> tuple[float, int]:
    """Seconds, and the multiply-adds per piece in linear layers."""
    predictor = built(config, transformer, dev).predictor
    if quantize:
        predictor.model.embedder.quantize()
    linears = [module for module in predictor.model.modules() if isinstance(module, torch.nn.Linear)]
    return _time_predictor(predictor, dev, repeats), sum(one.weight.numel() for one in linears)


def time_archive(archive: Path, dev: list[Sentence], repeats: int) -> float:
    return _time_predictor(synie.load(archive, device="cpu"), dev, repeats)


def _time_predictor(predictor: Predictor, dev: list[Sentence], repeats: int) -> float:
    records = [to_record(sentence) for sentence in dev]
    predictor.predict(records[:8])
    return best_seconds(lambda: predictor.predict(records), repeats)


def time_bare(transformer: str, dev: list[Sentence], repeats: int) -> float:
    """Its batches are made beforehand, and are as tight as synie's."""
    learner = built("srl_baseline", transformer, dev)
    rows = [row for row in learner.data.instances if row.predicate is not None]
    numbers = batches(list(map(len, rows)), DEFAULT_BATCH_SIZE, on_cpu=True)
    inputs = [bare_inputs(learner, [rows[number] for number in batch]) for batch in numbers]
    del learner
    encoder = bare_encoder(transformer)

    def run() -> None:
        for batch in inputs:
            encoder(**batch)

    with torch.inference_mode():
        encoder(**inputs[0])
        return best_seconds(run, repeats)


def save_for_allennlp(transformer: str, folder: Path) -> None:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    encoder, tokenizer = (
        kind.from_pretrained(transformer) for kind in (transformers.AutoModel, transformers.AutoTokenizer)
    )
    encoder.config.save_pretrained(folder)
    torch.save(encoder.state_dict(), folder / "pytorch_model.bin")
    tokenizer.backend_tokenizer.model.save(str(folder))


def time_allennlp(python: str, transformer: str, dev: list[Sentence], repeats: int) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as temporary:
        # AllenNLP decides from the name whether to lower the case.
        folder = Path(temporary) / Path(transformer).name
        in_own_process(save_for_allennlp, transformer, folder)
        (folder / "records.json").write_text(json.dumps([to_record(sentence) for sentence in dev]))
        command = [
            python,
            "-I",
            "-Wignore",
            Path(__file__).with_name("allennlp_peer.py"),
            folder,
            str(repeats),
        ]
        seconds, kilobytes = subprocess.check_output(command).split()[-2:]
    return float(seconds), int(kilobytes) / 1e3


def report(
    transformer: str, dev: list[Sentence], allennlp: str | None, trained: Path | None, *, repeats: int
) -> None:
    predicates = sum(len(sentence.frames) for sentence in dev)
    print(f"{transformer}: {len(dev):,} sentences, {predicates:,} predicates")
    print(f"{'':32}{'sentences/s':>12}{'× bare':>8}{'× AllenNLP':>12}{'peak MB':>9}  time ÷ scaled baseline")
    peer = time_allennlp(allennlp, transformer, dev, repeats) if allennlp else None
    bare = in_own_process(time_bare, transformer, dev, repeats)

    def show(name: str, seconds: float, memory: float, note: str = "") -> None:
        against_peer = f"{peer[0] / seconds:.2f}" if peer else "not run"
        figures = f"{len(dev) / seconds:12.1f}{bare[0] / seconds:8.2f}{against_peer:>12}{memory:9.0f}"
        print(f"{name:32}{figures}  {note}", flush=True)

    if peer:
        show("AllenNLP, sorted by length", *peer)
    show("bare encoder, once a predicate", *bare)
    if trained:
        show(f"trained: {trained.name}", *in_own_process(time_archive, trained, dev, repeats))
    per_operation = {}
    for name, (config, quantize) in MODELS.items():
        (seconds, work), memory = in_own_process(time_synie, config, quantize, transformer, dev, repeats)
        per_operation[name] = seconds / work
        scaled = f"{per_operation[name] / per_operation['baseline']:.2f}" if "Fusion" in name else ""
        show(name, seconds, memory, scaled)
