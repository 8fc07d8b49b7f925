"""Settings of the full model."""

from dataclasses import dataclass

from cgef_model.errors import InputError
from cgef_model.settings.base import Settings, setting


@dataclass(frozen=True)
class FullSettings(Settings):
    model = "full"

    graph: bool = setting(True, "Use the graph part")
    topic: bool = setting(True, "Use the topic part")
    availability: bool = setting(True, "Use the availability part")

    dimensions: int = setting(64, "Width d of the graph's expert, question and tag vectors", 2, 1024)
    layers: int = setting(3, "Graph attention layers", 1, 3)
    snapshots: int = setting(16, "Stretches of history, each predicted from the graph before it", 4, 1000)
    learning_rate: float = setting(0.01, "Adam's rate for the graph", 1e-8, 1)
    weight_decay: float = setting(15.0, "L2 pull of the graph to its start, against the summed loss", 0, 1e6)
    edge_drop: float = setting(0.25, "Share ρ of the edges that the behaviour task drops", 0, 1)
    tag_replace: float = setting(0.3, "Share λ of the titles that the interest task replaces", 0, 1)
    temperature: float = setting(0.1, "Temperature τ of both contrastive tasks", 0.001, 100)
    contrastive_weight: float = setting(0.02, "Weight α of the contrastive tasks in the loss", 0, 100)

    examples: int = setting(3000, "Most examples from which to learn how the parts combine", 100, 1_000_000)
    held_out: float = setting(0.4, "Share of those, the newest, that measure the result", 0.05, 0.9)
    prior: str = setting("", "File of combining weights to start from; empty takes the ones learned across sites")
    prior_strength: float = setting(150.0, "L2 pull of the combining weights to that start", 0, 1e9)

    def __post_init__(self) -> None:
        super().__post_init__()
        if not (self.graph or self.topic or self.availability):
            raise InputError("At least one of the settings graph, topic and availability must be true.")
