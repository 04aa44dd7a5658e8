"""The predicate-argument skeleton of a DM graph (Yu et al. 2022)."""

SKELETON_LABELS = frozenset({"ARG1", "ARG2", "ARG3", "ARG4", "BV", "compound"})
"""The skeleton keeps the edges with these labels, and the nodes that they touch."""
