"""Where release 0.1.0 had this name."""

from synie.decoding.spanning_tree import best_heads as best_heads
