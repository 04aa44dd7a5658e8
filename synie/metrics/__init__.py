"""Scorers, as plain functions over records. Every score runs from 0 to 1, and a correlation from -1 to 1.

A scorer counts in each sentence, and makes its figures from the sum of those counts alone. So any resample
of the sentences can be scored by adding up `count_sentences` and calling the task's `figures`.
"""

from synie.metrics.counts import Counts
from synie.metrics.scoring import count_sentences, score
from synie.metrics.tasks import TASKS, Task

__all__ = ["TASKS", "Counts", "Task", "count_sentences", "score"]
