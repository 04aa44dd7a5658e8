"""Until the studies take their steps from `Run`."""

from typing import Any

from synie.training.run import Run


class Trained(Run):
    def __init__(self, data: Any, learner: Any, history: Any) -> None:
        self.data, self.learner, self.history = data, learner, history
