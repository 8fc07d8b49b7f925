"""What a trainer is given, and what it hands back."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from cgef_model.progress import Progress
from cgef_model.ranking.encoder import Encoder
from cgef_model.store.facts import Facts
from cgef_model.store.history import History
from cgef_model.store.model_card import Epoch, HeldOut
from cgef_model.store.vectors import TitleVectors


@dataclass(frozen=True)
class Job:
    facts: Facts
    history: History
    vectors: TitleVectors  # one per question of `history`
    encoder: Encoder
    scratch: Path  # an empty folder, removed afterwards
    progress: Progress


@dataclass(frozen=True)
class Fitted:
    arrays: dict[str, NDArray[Any]]
    curve: tuple[Epoch, ...]
    held_out: HeldOut | None
    numbers: dict[str, float] = field(default_factory=dict)
    encoder: Path | None = None  # an exported encoder that replaces the job's
