"""Validated hyperparameters, stored with each model."""

from contextlib import suppress
from dataclasses import fields
from typing import Any

from cgef_model.errors import InputError
from cgef_model.settings.base import Settings
from cgef_model.settings.full import FullSettings
from cgef_model.settings.paper import PaperSettings

__all__ = ["MODELS", "FullSettings", "PaperSettings", "Settings", "make_settings"]

MODELS: dict[str, type[Settings]] = {"full": FullSettings, "paper": PaperSettings}
_FLAGS = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}


def make_settings(model: str = "full", /, **values: Any) -> Settings:
    """Settings for a model by name. Values may be text, as typed after `--set name=`."""
    if model not in MODELS:
        raise InputError(f"There is no model called {model!r}. Choose {' or '.join(MODELS)}.")
    kinds: dict[str, Any] = {each.name: type(each.default) for each in fields(MODELS[model])}
    for name, value in values.items():
        if name not in kinds:
            raise InputError(f"The {model} model has no setting {name!r}. It has: {', '.join(kinds)}.")
        if isinstance(value, str):
            with suppress(ValueError, KeyError):  # validation words the complaint
                values[name] = _FLAGS[value.lower()] if kinds[name] is bool else kinds[name](value)
    return MODELS[model](**values)
