"""Look up the rows that share a key, such as a question's answers, without a pass over them all."""

import numpy as np

from cgef_model.store.history import Ints


class Groups:
    """`groups[key]` is the positions in `keys` that hold `key`, ascending."""

    def __init__(self, keys: Ints) -> None:
        self._positions = np.argsort(keys, kind="stable")
        self._keys = keys[self._positions]

    def __getitem__(self, key: int) -> Ints:
        start, stop = np.searchsorted(self._keys, [key, key + 1])
        return self._positions[start:stop]

    def pairs(self, keys: Ints) -> tuple[Ints, Ints]:
        """Every match of several keys: its index in `keys`, and its position."""
        starts = np.searchsorted(self._keys, keys)
        sizes = np.searchsorted(self._keys, keys, "right") - starts
        owners = np.repeat(np.arange(len(keys)), sizes)
        return owners, self._positions[np.arange(len(owners)) + (starts + sizes - np.cumsum(sizes))[owners]]
