"""Settings of the paper's model."""

from dataclasses import dataclass

from cgef_model.settings.base import Settings, setting


@dataclass(frozen=True)
class PaperSettings(Settings):
    model = "paper"

    layers: int = setting(3, "Graph attention layers", 1, 4)
