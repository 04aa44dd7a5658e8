"""MUC, B³ and CEAF-e, as CoNLL-2012's reference scorer defines them (Pradhan et al. 2014)."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence

from synie.data.layers.scorer import Figures, ratio

Chains = Sequence[Sequence[Hashable]]

_METRICS = ("muc", "b_cubed", "ceaf_e")


def count_links(keys: Chains, responses: Chains) -> dict[str, float]:
    """The numerators and denominators of each metric, which add up over documents."""
    chain_of = {mention: number for number, chain in enumerate(keys) for mention in chain}
    shared = Counter(
        (chain_of[mention], number)
        for number, chain in enumerate(responses)
        for mention in chain
        if mention in chain_of
    )
    likeness = {
        (key, response): 2 * size / (len(keys[key]) + len(responses[response]))
        for (key, response), size in shared.items()
    }
    aligned, sums = _best_alignment(likeness, len(keys), len(responses)), dict[str, float]()
    for side, (figure, chains) in enumerate((("recall", keys), ("precision", responses))):
        mentions = sum(map(len, chains))
        parts = (
            (shared.total() - len(shared), mentions - len(chains)),
            (sum(size**2 / len(chains[pair[side]]) for pair, size in shared.items()), mentions),
            (aligned, len(chains)),
        )
        for metric, (part, whole) in zip(_METRICS, parts, strict=True):
            sums |= {f"{metric} {figure}": part, f"{metric} {figure} of": whole}
    return sums


def link_figures(sums: Mapping[str, float]) -> Figures:
    """`f1` is the CoNLL score: the mean of the three."""
    figures = {}
    for metric in _METRICS:
        precision, recall = (
            ratio(sums.get(f"{metric} {figure}", 0), sums.get(f"{metric} {figure} of", 0))
            for figure in ("precision", "recall")
        )
        f1 = ratio(2 * precision * recall, precision + recall)
        figures[metric] = {"precision": precision, "recall": recall, "f1": f1}
    return {"f1": sum(figures[metric]["f1"] for metric in _METRICS) / len(_METRICS), **figures}


def _best_alignment(likeness: dict[tuple[int, int], float], keys: int, responses: int) -> float:
    """The greatest total over pairings of chains. The matrix is sparse, since a novel has thousands."""
    if not likeness:
        return 0.0
    from scipy.sparse import csr_matrix
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    # Each key may take a column of its own instead, which leaves it unpaired.
    costs = {pair: 2 - value for pair, value in likeness.items()} | {
        (key, responses + key): 2 for key in range(keys)
    }
    matrix = csr_matrix(([*costs.values()], tuple(zip(*costs, strict=True))), shape=(keys, responses + keys))
    return sum(
        likeness.get(pair, 0) for pair in zip(*min_weight_full_bipartite_matching(matrix), strict=True)
    )
