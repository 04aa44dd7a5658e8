"""The CRF on a batch of 32 × 40 words: against pytorch-crf on the CPU, and its two back ends on a GPU."""

import torch
import torchcrf

from benchmarks.speed.timing import best_seconds
from synie.allocator import keep_freed_memory
from synie.decoding.bio import best_tags, forbidden_tags
from synie.modules.crf import Crf
from synie.readers.batches import as_array

_SHAPE = (32, 40)


def _tags(labels: int) -> list[str]:
    return ["O", *(f"{prefix}-{label}" for label in range(labels) for prefix in "BI")]


def _decode(crf: Crf, tags: list[str], emissions: torch.Tensor, mask: torch.Tensor) -> list[list[int]]:
    if crf.scans(*mask.shape, mask.device):
        return crf.scan(emissions, mask).tolist()
    return best_tags(*map(as_array, (emissions, crf.transitions, mask)), forbidden_tags(tags)).tolist()


def report() -> None:
    keep_freed_memory()
    ours, theirs = Crf(_tags(64)), torchcrf.CRF(129, batch_first=True)
    emissions = torch.randn(*_SHAPE, 129, requires_grad=True)
    tags, mask = torch.randint(129, _SHAPE), torch.ones(_SHAPE, dtype=torch.bool)
    works = {
        "loss with gradient": (
            lambda: ours.log_likelihood(emissions, tags, mask).sum().backward(),
            lambda: theirs(emissions, tags, mask).backward(),
        ),
        "Viterbi": (
            lambda: _decode(ours, _tags(64), emissions, mask),
            torch.inference_mode()(lambda: theirs.decode(emissions, mask)),
        ),
    }
    print(f"{'CRF with 129 tags, ms':24}{'synie':>8}{'pytorch-crf':>13}{'times faster':>14}")
    for name, pair in works.items():
        own, peer = (1000 * best_seconds(work, 20) for work in pair)
        print(f"{name:24}{own:8.1f}{peer:13.1f}{peer / own:14.1f}")


def report_gpu() -> None:
    if not torch.cuda.is_available():
        print("Viterbi on a GPU: skipped, since there is no CUDA")
        return
    for labels in (4, 18, 64):
        for viterbi in ("sequential", "torch_struct"):
            print(f"Viterbi on a GPU, {2 * labels + 1} tags, {viterbi}: {_on_gpu(labels, viterbi)}")


def _on_gpu(labels: int, viterbi: str) -> str:
    crf = Crf(_tags(labels), viterbi=viterbi).cuda()
    emissions = torch.randn(*_SHAPE, 2 * labels + 1, device="cuda")
    mask = torch.ones(_SHAPE, dtype=torch.bool, device="cuda")
    torch.cuda.reset_peak_memory_stats()
    seconds = best_seconds(lambda: _decode(crf, _tags(labels), emissions, mask), 10)
    return f"{1000 * seconds:.1f} ms, {torch.cuda.max_memory_allocated() / 1e6:.0f} MB"
