"""How the signals combine: score = availability + Σ gate × channel.

A small network reads a person's availability signals, and gives their availability and a gate, never negative, for
each channel. So a close answer can only help, and how much it helps can depend on who gave it and how stale the data
is. The same lines run on NumPy arrays to serve and on torch tensors to train.
"""

from collections.abc import Mapping
from typing import Any

WEIGHTS = ("hidden", "hidden_bias", "direct", "output", "output_bias")


def combine(weights: Mapping[str, Any], table: Any, keep: Any = 1) -> tuple[Any, Any, Any]:
    """From [signals, people]: availability [people], and the gates and terms, each [channels, people].

    `keep` is training's dropout mask on the hidden units.
    """
    count = weights["hidden"].shape[1]
    availability, gates = gate(weights, table[:count], keep)
    return availability, gates, gates * table[count:]


def gate(weights: Mapping[str, Any], table: Any, keep: Any = 1) -> tuple[Any, Any]:
    """Availability and the gates, from the availability signals alone."""
    hidden = (weights["hidden"] @ table + weights["hidden_bias"]).clip(min=0) * keep
    output = weights["output"] @ hidden + weights["output_bias"]
    gates = (output[1:] + (output[1:] ** 2 + 0.01) ** 0.5) / 2  # a smooth max(0, x)
    return output[0] + weights["direct"] @ table, gates
