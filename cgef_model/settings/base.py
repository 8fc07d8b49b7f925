"""What every model's settings share: declared limits, validation, and the common fields."""

import math
from dataclasses import dataclass, field, fields
from typing import Any, ClassVar

from cgef_model.errors import InputError


def setting(default: Any, help: str, low: float = -math.inf, high: float = math.inf) -> Any:
    """Declare a setting, with inclusive limits for a number."""
    return field(default=default, metadata={"help": help, "low": low, "high": high})


@dataclass(frozen=True)
class Settings:
    model: ClassVar[str]

    seed: int = setting(0, "Seed of every random choice", 0, 2**32 - 1)
    encoder: str = setting("", "Hugging Face name or folder of the title encoder; empty picks one for the site")
    since: int = setting(0, "Train on questions asked from this Unix time on; 0 takes all that fit the machine", 0)
    epochs: int = setting(40, "Most passes over the training questions", 1, 10_000)
    patience: int = setting(5, "Stop after this many epochs without a better held-out result", 1, 10_000)

    def __post_init__(self) -> None:
        for each in fields(self):
            value, kind = getattr(self, each.name), type(each.default)
            if type(value) is not kind and not (kind is float and type(value) is int):
                raise InputError(f"The setting {each.name} must be {KINDS[kind]}, not {value!r}.")
            low, high = each.metadata["low"], each.metadata["high"]
            if kind in (int, float) and not low <= value <= high:
                raise InputError(f"The setting {each.name} must be between {low} and {high}, not {value}.")


KINDS: dict[type, str] = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}
