"""One way in which a question can match people. The graph and topic parts are weighted sums of these."""

from dataclasses import dataclass, replace

import numpy as np

from cgef_model.store.history import Floats


@dataclass(frozen=True)
class Channel:
    """`total` is a sum over walks of `hops` hops, each worth its weights times `far` at its far end.

    `value`, which enters the score, may bend that sum; it is then shared among the walks in proportion.
    """

    hops: int
    far: Floats  # [questions] or [users]
    total: Floats  # [users]
    value: Floats  # [users]
    weights: Floats | None = None  # [answers], for a single hop that is not weighted by the graph's attention

    def bend(self, user_row: int) -> np.floating:
        total = self.total[user_row]
        return self.value[user_row] / total if total else np.float32(0)

    def silenced(self) -> "Channel":
        return replace(self, value=np.zeros_like(self.value))
