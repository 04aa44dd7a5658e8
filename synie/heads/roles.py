"""Predicates and their roles, from one pass over the sentence."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch import Tensor

from synie.config.registry import PositiveCount, Rate
from synie.data.layers import FRAMES
from synie.data.sentence import Sentence
from synie.decoding.roles import RoleDecoder, role_inputs, role_tags
from synie.heads.decoded import DecodedHead
from synie.heads.head import Head, HeadContext
from synie.heads.tree import ARCS, DEPRELS
from synie.inputs.pieces import WINDOW_WORDS
from synie.inputs.vocabulary import Names
from synie.modules.backbone import States
from synie.modules.crf import Crf
from synie.modules.layers import linear
from synie.modules.role_scorer import RoleScorer
from synie.readers.batches import pad


@Head.register("roles")
class RoleHead(DecodedHead):
    """Finds the predicates, unless the record names them, and tags the arguments of each with a CRF.

    reads_tree: use the tree probabilities of an earlier head, if there is one
    unique_core_roles: give no frame two of the same numbered argument, such as ARG1
    """

    layer = FRAMES
    outputs = ("emissions",)

    def __init__(
        self,
        context: HeadContext,
        *,
        width: PositiveCount = 128,
        dropout: Rate = 0.1,
        reads_tree: bool = True,
        unique_core_roles: bool = True,
    ) -> None:
        super().__init__(context)
        self.decoder = decoder = RoleDecoder(self.layer, context.labels.names, unique_core_roles)
        self.tags = decoder.tags
        deprels = context.offered.get(DEPRELS) if reads_tree else None
        self.reads_tree = deprels is not None
        self.detector = linear(context.width, 1)
        self.scorer = RoleScorer(context.width, width, len(self.tags), deprels, dropout)
        self.crf = Crf(self.tags)

    @classmethod
    def targets(cls, record: Sentence, labels: Names, left_out: Counter[str]) -> dict[int, np.ndarray]:
        """Each predicate's tags."""
        labels.add("V")
        predicates = (frame.predicate for frame in record.frames or ())
        return dict(zip(predicates, role_tags(record, labels, left_out), strict=True))

    def forward(self, words: Tensor, mask: Tensor, rows: Tensor, predicates: Tensor, *tree: Tensor) -> Tensor:
        """(predicates, words, tags)"""
        emissions = self.scorer(words, mask, rows, predicates, *tree)
        return fix_predicates(emissions, predicates, self.tags.index("B-V"))

    def loss(self, states: States, targets: Sequence[dict[int, np.ndarray]]) -> Tensor:
        asked = [(row, predicate) for row, frames in enumerate(targets) for predicate in frames]
        logits = self.detector(states.words)[..., 0]
        total = detection_loss(logits, states, asked, [True] * len(targets))
        if not asked:
            return total
        tree = [states.offered[name] for name in (ARCS, DEPRELS) if self.reads_tree]
        inputs, starts = role_inputs(asked, states.words, states.mask, tree)
        words, mask, rows, *rest = (torch.as_tensor(array, device=logits.device) for array in inputs)
        emissions, mask = self(words, mask, rows, *rest), mask[rows]
        tags = [
            targets[row][word][start:][:WINDOW_WORDS]
            for (row, word), start in zip(asked, starts, strict=True)
        ]
        padded = pad(tags, length=mask.shape[1]).to(mask.device)
        return total - self.crf.log_likelihood(emissions, padded, mask).sum()

    def scores(self, states: States) -> dict[str, Tensor]:
        tree = {name: states.offered[name] for name in (ARCS, DEPRELS) if self.reads_tree}
        return {"predicates": self.detector(states.words)[..., 0], "words": states.words, **tree}

    def constants(self) -> dict[str, Tensor]:
        return {"transitions": self.crf.transitions}

    def example(self, scores: Mapping[str, Tensor], mask: Tensor) -> dict[str, Tensor]:
        return predicate_example(scores, mask)


def fix_predicates(emissions: Tensor, predicates: Tensor, predicate_tag: int) -> Tensor:
    """The emissions, with this tag allowed on each row's predicate alone, and nothing else there."""
    words, tags = (torch.arange(emissions.shape[axis], device=emissions.device) for axis in (1, 2))
    return emissions.masked_fill(
        (words == predicates[:, None])[..., None] != (tags == predicate_tag), -torch.inf
    )


def detection_loss(
    logits: Tensor, states: States, predicates: list[tuple[int, int]], is_complete: list[bool]
) -> Tensor:
    """In a row that is not complete, only its predicates count."""
    is_predicate = torch.zeros((mask := states.mask).shape)
    is_predicate[[row for row, _ in predicates], [word for _, word in predicates]] = 1
    is_known = is_predicate.maximum(torch.tensor(is_complete)[:, None]).to(mask.device) * mask
    return states.soft.binary_cross_entropy(
        "predicates", logits.float(), is_predicate.to(mask.device), is_known
    )


def predicate_example(scores: Mapping[str, Tensor], mask: Tensor) -> dict[str, Tensor]:
    rows, predicates = mask.nonzero().T.contiguous()
    tree = {name: scores[name] for name in (ARCS, DEPRELS) if name in scores}
    return {"words": scores["words"], "mask": mask, "rows": rows, "predicates": predicates, **tree}
