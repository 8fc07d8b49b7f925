"""Settings of the paper's model. docs/paper.md says where a default differs from the paper's, and why."""

from dataclasses import dataclass

from cgef_model.errors import InputError
from cgef_model.settings.base import Settings, setting


@dataclass(frozen=True)
class PaperSettings(Settings):
    model = "paper"

    dimensions: int = setting(100, "Width d of the expert, question and tag vectors", 2, 1024)
    hidden: int = setting(384, "Width inside the graph attention layers", 2, 2048)
    layers: int = setting(3, "Graph attention layers", 1, 4)
    attention: bool = setting(True, "Learn attention; without it a node weighs its neighbours equally")

    behaviour_task: bool = setting(True, "Contrast each expert with itself on a graph with edges dropped")
    interest_task: bool = setting(True, "Contrast each expert with itself on a graph with titles replaced by tags")
    edge_drop: float = setting(0.25, "Share ρ of the edges that the behaviour task drops", 0, 1)
    tag_replace: float = setting(0.3, "Share λ of the titles that the interest task replaces", 0, 1)
    temperature: float = setting(0.1, "Temperature τ of both contrastive tasks", 0.001, 100)
    contrastive_weight: float = setting(0.1, "Weight α of the contrastive tasks in the loss", 0, 100)
    contrastive_experts: int = setting(512, "Most experts contrasted with each other in a step", 2, 16_384)

    negatives: int = setting(2048, "Most experts sampled, on average, to score a step's labels against", 1, 16_384)
    batch_size: int = setting(0, "Questions in a step; 0 takes an eighth of the training questions", 0, 1_000_000)
    learning_rate: float = setting(0.08, "Adam's rate for the expert and tag vectors", 1e-8, 1)
    attention_rate: float = setting(0.01, "Adam's rate for the attention vectors", 1e-8, 1)
    layer_rate: float = setting(0.0002, "Adam's rate for the title and graph layers' weights", 1e-8, 1)
    weight_decay: float = setting(2.5, "L2 pull of the expert vectors to their start, against the summed loss", 0, 1e6)
    dropout: float = setting(0.3, "Dropout on a training question's vector", 0, 0.95)
    popularity_discount: float = setting(0.4, "Share of an expert's log count of accepted answers left unserved", 0, 1)
    start_gain: float = setting(8.0, "Weight of title similarity along the walks before training", 0, 100)
    held_out: float = setting(0.1, "Share of the questions, the newest, that decide when to stop", 0.01, 0.5)

    word_vectors: bool = setting(False, "Encode a title as the mean of its word vectors, without the transformer")
    fine_tune: bool = setting(False, "Update the title encoder while training, and export the tuned one")
    encoder_rate: float = setting(2e-5, "Adam's rate for the title encoder when fine-tuning", 1e-8, 1)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.hidden < self.dimensions:
            raise InputError(f"The setting hidden must be at least dimensions ({self.dimensions}), not {self.hidden}.")
