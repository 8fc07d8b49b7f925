"""Settings of the full model."""

from dataclasses import dataclass

from cgef_model.settings.base import Settings, setting


@dataclass(frozen=True)
class FullSettings(Settings):
    model = "full"

    graph: bool = setting(True, "Use the graph part")
    topic: bool = setting(True, "Use the topic part")
    availability: bool = setting(True, "Use the availability part")
