"""Learn how the parts combine."""

from collections.abc import Sequence
from pathlib import Path
from typing import cast
from zipfile import BadZipFile

import numpy as np
import torch
from torch import Tensor

from cgef_model.errors import InputError
from cgef_model.ranking.full.combiner import WEIGHTS, combine
from cgef_model.settings import FullSettings
from cgef_model.store.history import Floats
from cgef_model.training.full.examples import Examples

PRIOR = Path(__file__).with_name("prior.npz")
Weights = dict[str, Floats]

_BATCH = 128
_DROPOUT = 0.2
_NOISE = 0.3  # of a signal's spread: exact values would tell the few regulars apart, and their luck would be learned
_SITE_RATE = 0.003
_HALF_AT_DAYS = 100  # a site's stale examples all turn on whether the same few people stayed, so each counts less
_MOST_STEPS, _EXAMPLES_PER_STEP = 100, 8


def read_prior(file: Path, names: Sequence[str]) -> Weights:
    try:
        with np.load(file, allow_pickle=False) as saved:
            if saved["signal_names"].tolist() != list(names):
                raise ValueError("it was made for other signals")
            return {name: saved[name] for name in WEIGHTS}
    except (OSError, ValueError, KeyError, TypeError, BadZipFile) as error:
        raise InputError(f"The prior {file} cannot be used: {error}. Leave the setting empty.") from error


def adapt(prior: Weights, examples: Examples, settings: FullSettings) -> Weights:
    """Fit a site's gates, and a linear correction to availability. It has too few regulars to learn more from."""
    fixed = {"hidden": slice(None), "hidden_bias": slice(None), "output": slice(1)} if settings.availability else {}
    steps = min(_MOST_STEPS, len(examples.rows) // _EXAMPLES_PER_STEP + 2)
    emphasis = 1 / (1 + examples.stale_days / _HALF_AT_DAYS)
    return fit_weights(prior, examples, settings.prior_strength, steps, _SITE_RATE, emphasis, fixed)


def fit_weights(
    start: Weights,
    examples: Examples,
    pull: float,
    steps: int,
    rate: float,
    emphasis: Floats,
    fixed: dict[str, slice] | None = None,
) -> Weights:
    """Minimise the softmax loss over who answered, plus `pull` × the squared distance from `start`, per example.

    Examples are drawn in proportion to `emphasis`, and the rows in `fixed` stay as they are.
    The result is the mean of the second half of the steps.
    """
    usable = examples.labels.any(axis=1)
    if not usable.any():
        return start
    odds = torch.tensor(usable * emphasis)
    tables, log_weights, labels = map(torch.from_numpy, (examples.tables, examples.log_weights, examples.labels))
    origin = {name: torch.tensor(start[name]) for name in WEIGHTS}
    weights = {name: each.clone().requires_grad_() for name, each in origin.items()}
    summed = {name: torch.zeros_like(each) for name, each in origin.items()}
    optimiser = torch.optim.Adam(weights.values(), rate, fused=True)
    for step in range(steps):
        batch = torch.multinomial(odds, _BATCH, replacement=True)
        # One mask for all the people of an example: it is their differences that count.
        keep = (torch.rand(len(origin["hidden"]), _BATCH) >= _DROPOUT) / (1 - _DROPOUT)
        scores = _scores(
            weights,
            _blurred(tables[batch].float(), len(origin["direct"])),
            keep.repeat_interleave(tables.shape[2], dim=1),
        )
        losses = -(torch.log_softmax(scores + log_weights[batch], 1) * labels[batch]).sum(1)
        distance = sum((weights[name] - origin[name]).square().sum() for name in WEIGHTS)
        optimiser.zero_grad()
        ((losses / labels[batch].sum(1).clamp(min=2)).mean() + pull * distance / usable.sum()).backward()
        for name, rows in (fixed or {}).items():
            cast(Tensor, weights[name].grad)[rows] = 0
        optimiser.step()
        if step >= steps // 2:
            summed = {name: each + weights[name].detach() for name, each in summed.items()}
    return {name: (each / (steps - steps // 2)).numpy() for name, each in summed.items()}


def scores_of(weights: Weights, examples: Examples) -> Floats:
    """[examples, people]"""
    tensors = {name: torch.tensor(weights[name]) for name in WEIGHTS}
    return torch.cat([_scores(tensors, each.float()) for each in torch.from_numpy(examples.tables).split(256)]).numpy()


def typical_gates(weights: Weights, examples: Examples) -> Floats:
    """[channels]: the mean gates of the people who really answered."""
    answerers = examples.tables.transpose(1, 0, 2)[:, examples.labels > 0].astype(np.float32)
    gates = combine(weights, answerers if answerers.size else examples.tables[0].astype(np.float32))[1]
    return gates.mean(axis=1)


def _blurred(tables: Tensor, count: int) -> Tensor:
    """Add noise, in place, to the first `count` signals. One that is the same for everyone gets none."""
    signals = tables[:, :count]
    signals += _NOISE * signals.std(2, keepdim=True) * torch.randn_like(signals)
    return tables


def _scores(weights: dict[str, Tensor], tables: Tensor, keep: Tensor | int = 1) -> Tensor:
    availability, _, terms = combine(weights, tables.transpose(0, 1).flatten(1), keep)
    return (availability + terms.sum(0)).view(len(tables), -1)
