"""A linear-chain conditional random field (Lafferty et al. 2001) over BIO tags.

Throughout, `emissions` is (batch, words, tags), `transitions[i, j]` scores tag j after tag i, and `mask` is
(batch, words), with each row's real words first and at least one of them.
"""

from synie.modules.crf.crf import Backend, Crf

__all__ = ["Backend", "Crf"]
