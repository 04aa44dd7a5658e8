"""The CRF against the enumeration of every tag sequence."""

import itertools

import pytest
import torch

from synie.data.bio import tags_to_spans
from synie.decoding.bio import tag_names
from synie.errors import ConfigError
from synie.heads import HeadContext
from synie.heads.spans import SpanHead
from synie.inputs.vocabulary import Names
from synie.modules.crf import Crf
from synie.modules.crf.partition import log_partition
from synie.modules.crf.scan import scan_bytes
from synie.readers.batches import length_mask

TAGS = ["O", "B-AM-TMP", "I-AM-TMP", "B-C-AM-TMP", "I-C-AM-TMP"]
# Emission and transition scales: ordinary, extreme emissions, the edge of the fast path, and past it.
SCALES = [(1, 1), (300, 1), (60, 14.9), (1, 200), (3000, 3000)]
LENGTHS = [[4, 1, 3, 2], [1], [1, 1], [2, 5]]


def case(lengths, scales=(1, 1), padding=2, **options):
    torch.manual_seed(sum(lengths))
    crf = Crf(TAGS, **options)
    crf.transitions.data.uniform_(-scales[1], scales[1])
    words = max(lengths) + padding
    emissions = (scales[0] * torch.randn(len(lengths), words, len(TAGS))).requires_grad_()
    return crf, emissions, torch.arange(words) < torch.tensor(lengths)[:, None]


def decode(emissions, mask, transitions, tags=TAGS, constrained=True, **options):
    """The taggings that the entity head and its decoder give."""
    labels = Names(tag[2:] for tag in tags[1::2])
    head = SpanHead(HeadContext(1, 1, labels, None, None, {}), bio_constraints=constrained, **options)
    head.crf.transitions = transitions
    with torch.inference_mode():
        return head.decoder.taggings(head.for_decoder(head.with_scan(emissions.detach(), mask), mask))


def spans_of(path, tags=TAGS):
    return plain(tags_to_spans([tags[tag] for tag in path]))


def plain(spans):
    return [(span.start, span.end, span.label) for span in spans]


def every_path(emissions, transitions, length):
    paths = torch.tensor(list(itertools.product(range(len(TAGS)), repeat=length)))
    scores = emissions.double()[torch.arange(length), paths].sum(1)
    return paths.tolist(), scores + transitions.double()[paths[:, :-1], paths[:, 1:]].sum(1)


def is_well_formed(path):
    names = [TAGS[tag] for tag in path]
    pairs = zip(["O", *names], names, strict=False)
    return all(not tag.startswith("I-") or before in (tag, "B" + tag[1:]) for before, tag in pairs)


@pytest.mark.parametrize("scales", SCALES)
@pytest.mark.parametrize("lengths", LENGTHS)
@pytest.mark.parametrize("padding", [0, 2])
def test_partition_and_its_gradients_match_enumeration(lengths, scales, padding):
    crf, emissions, mask = case(lengths, scales, padding)
    weights = torch.arange(1.0, len(lengths) + 1)
    rows = zip(emissions, lengths, strict=True)
    expected = torch.stack([every_path(row, crf.transitions, length)[1].logsumexp(0) for row, length in rows])
    found = log_partition(emissions, crf.transitions, mask)
    torch.testing.assert_close(found.double(), expected, rtol=1e-5, atol=1e-4)
    ours, exact = (
        torch.autograd.grad((value * weights).sum(), [emissions, crf.transitions], materialize_grads=True)
        for value in (found, expected)
    )
    torch.testing.assert_close(ours, exact, rtol=1e-3, atol=1e-3)


def test_likelihood_is_the_paths_share():
    crf, emissions, mask = case([3, 1])
    tags = torch.tensor([[1, 2, 0, 4, 4], [3, 1, 1, 1, 1]])
    found = crf.log_likelihood(emissions, tags, mask)
    for row, length in enumerate([3, 1]):
        paths, scores = every_path(emissions[row], crf.transitions, length)
        expected = scores.log_softmax(0)[paths.index(tags[row, :length].tolist())]
        assert found[row].item() == pytest.approx(expected.item(), abs=1e-5)


@pytest.mark.parametrize("scales", SCALES)
@pytest.mark.parametrize("lengths", LENGTHS)
@pytest.mark.parametrize("constrained", [True, False])
@pytest.mark.parametrize(
    "options",
    [
        {"viterbi": "auto"},
        {"viterbi": "torch_struct"},
        {"viterbi": "torch_struct", "viterbi_memory_mb": scan_bytes(7, len(TAGS)) / 2**20},
    ],
    ids=["numpy", "torch_struct", "torch_struct in chunks"],
)
def test_viterbi_matches_enumeration(lengths, scales, constrained, options):
    crf, emissions, mask = case(lengths, scales)
    emissions = emissions.detach()
    emissions[0, 0, 0] = -torch.inf
    found = decode(emissions, mask, crf.transitions, constrained=constrained, **options)
    for row, length in enumerate(lengths):
        paths, scores = every_path(emissions[row], crf.transitions.detach(), length)
        allowed = [
            pair
            for pair in zip(scores.tolist(), paths, strict=True)
            if not constrained or is_well_formed(pair[1])
        ]
        assert plain(found[row].spans) == spans_of(max(allowed)[1])


@pytest.mark.parametrize("spread", [0.1, 1, 10])
def test_pruning_changes_no_path_among_many_tags(spread):
    torch.manual_seed(0)
    tags = tag_names(range(8))
    transitions = torch.nn.Parameter(spread * torch.randn(17, 17))
    emissions, mask = 3 * torch.randn(24, 24, 17), length_mask(list(range(1, 25)))
    ours, theirs = (
        decode(emissions, mask, transitions, tags, viterbi=name) for name in ("auto", "torch_struct")
    )
    assert ours == theirs and any(tagging.spans for tagging in ours)


@pytest.mark.parametrize("viterbi", ["auto", "torch_struct"])
def test_ties_still_give_one_well_formed_path(viterbi):
    crf, emissions, mask = case([5, 2], (0, 0))
    found = decode(emissions + torch.tensor([0, 0, 1, 0, 1]), mask, crf.transitions, viterbi=viterbi)
    assert [[(span.start, span.end) for span in tagging.spans] for tagging in found] == [[(0, 5)], [(0, 2)]]


def test_span_probabilities_match_enumeration():
    crf, emissions, mask = case([5, 2, 4], (2, 1))
    found = decode(emissions, mask, crf.transitions)
    assert sum(len(tagging.spans) for tagging in found) > 3
    for row, tagging in enumerate(found):
        paths, scores = every_path(emissions[row], crf.transitions, int(mask[row].sum()))
        for span, wanted in zip(tagging.spans, plain(tagging.spans), strict=True):
            has_span = [TAGS[path[span.start]][0] == "B" and wanted in spans_of(path) for path in paths]
            expected = scores.softmax(0)[torch.tensor(has_span)].sum().item()
            assert span.extra["score"] == pytest.approx(expected, rel=1e-5)


def test_arithmetic_stays_fp32_under_mixed_precision():
    crf, emissions, mask = case([5, 3], (20, 1))
    halved, tags = emissions.bfloat16(), torch.zeros_like(mask, dtype=torch.long)
    expected = crf.log_likelihood(halved.float(), tags, mask)
    with torch.autocast("cpu", dtype=torch.bfloat16):
        found = crf.log_likelihood(halved, tags, mask)
    assert found.dtype == torch.float32 and torch.equal(found, expected)


def test_auto_scans_only_on_cuda_and_only_what_fits():
    crf = Crf(["O", *(f"{prefix}-{label}" for label in range(64) for prefix in "BI")])
    assert crf.scans(1, 40, torch.device("cuda"))
    assert not crf.scans(1, 40, torch.device("cpu"))
    assert not crf.scans(1, 600, torch.device("cuda"))
    assert not crf.scans(64, 40, torch.device("cuda"))


def test_torch_struct_refuses_a_sentence_over_its_budget():
    crf, emissions, mask = case([5])
    with pytest.raises(ConfigError, match=r"model\.viterbi_memory_mb"):
        decode(emissions, mask, crf.transitions, viterbi="torch_struct", viterbi_memory_mb=0.001)
