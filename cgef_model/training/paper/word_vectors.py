"""The paper's "without BERT" study: a title as the mean of fixed word vectors, blind to order and context."""

from types import SimpleNamespace

from torch import Tensor, nn

from cgef_model.training.export import TitleModel


class _Lookup(nn.Module):
    """Stands where the transformer stood, and returns each token's vector as it is."""

    def __init__(self, table: nn.Module) -> None:
        super().__init__()
        self.table = table

    def forward(self, input_ids: Tensor, attention_mask: Tensor | None) -> SimpleNamespace:
        return SimpleNamespace(last_hidden_state=self.table(input_ids))


def without_context(model: TitleModel) -> TitleModel:
    """Keep only the encoder's pretrained table of word vectors, so that the study needs no second download."""
    return TitleModel(_Lookup(model.transformer.get_input_embeddings()), mean_pooling=True)
