"""The description of a site's model. Replacing this one file is what switches to a new model."""

import json
import zlib
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from cgef_model.errors import StoreError
from cgef_model.store.site import Site

FORMAT = 1


@dataclass(frozen=True)
class Epoch:
    loss: float
    held_out_mrr: float


@dataclass(frozen=True)
class HeldOut:
    """Results on the newest questions, before the model had learned from them, ranking everyone."""

    questions: int
    mrr: float
    hit_at_5: float
    best_list: str
    best_list_mrr: float
    best_list_hit_at_5: float


@dataclass(frozen=True)
class ModelCard:
    model: str
    settings: dict[str, Any]  # with the encoder and the start of the training window filled in
    trained_at: int
    data_until: int
    questions: int
    answers: int
    curve: tuple[Epoch, ...]
    held_out: HeldOut | None
    numbers: dict[str, float]  # scalars that the scorer needs
    folder: str  # under the site's models/
    arrays: Sequence[str] = ()  # the names of its .npy files
    arrays_checksum: int = 0
    narrowed: bool = False  # cgef chose the training window, since the whole site was too large


def card_text(card: ModelCard) -> str:
    described = asdict(card)
    return json.dumps({"format": FORMAT, "checksum": _checksum(described)} | described, indent=1)


def _checksum(described: dict[str, Any]) -> int:
    return zlib.crc32(json.dumps(described, sort_keys=True).encode())


def read_card(site: Site) -> ModelCard | None:
    """The current model's card, or None before training."""
    try:
        card = json.loads((site.folder / "model.json").read_bytes())
        if card.pop("format") > FORMAT:
            raise StoreError(
                f"The model of {site.name} was made by a newer cgef. "
                f"Upgrade cgef, or replace it: cgef train --site {site.name}"
            )
        if card.pop("checksum") != _checksum(card):
            raise ValueError("model.json fails its checksum")
        curve = tuple(Epoch(**epoch) for epoch in card["curve"])
        return ModelCard(**card | {"curve": curve, "held_out": card["held_out"] and HeldOut(**card["held_out"])})
    except FileNotFoundError:
        return None
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise damaged_model(site, error) from error


def damaged_model(site: Site, cause: Exception) -> StoreError:
    return StoreError(f"The model of {site.name} is damaged ({cause}). Make a new one: cgef train --site {site.name}")
