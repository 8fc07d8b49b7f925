"""Update the title encoder during training, without running it over every title in every step."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

if TYPE_CHECKING:
    from cgef_model.training.export import TitleModel

_TITLES_AT_ONCE = 32


class Tuner:
    """Keeps every title's vector in `vectors`, which the loss reads and in whose `grad` its gradients gather.

    Once an epoch, each title passes all that it has gathered, as a question to predict and as a node of the graph,
    back through the encoder. Memory is that of a few titles, however large the step.
    """

    def __init__(self, model: "TitleModel", tokenizer: Any, titles: list[str], vectors: Tensor, rate: float) -> None:
        """`vectors` is the model's [titles, width] so far, on the device to train on."""
        from cgef_model.training.export import MAX_TOKENS

        # Without its dropout, the encoder gives the backward pass the same vectors that the loss read.
        self.model, self.tokenizer = model.to(vectors.device).eval(), tokenizer
        self.vectors = vectors.clone().requires_grad_()
        encoded = tokenizer(titles, truncation=True, max_length=min(MAX_TOKENS, tokenizer.model_max_length))
        self._tokens = [torch.tensor(ids) for ids in encoded["input_ids"]]
        self._optimiser = torch.optim.Adam(self.model.parameters(), rate, fused=True)

    @torch.no_grad()
    def refresh(self, rows: Tensor | None = None) -> None:
        """Encode these titles again, or all."""
        for some, vectors in self._encode(list(range(len(self._tokens))) if rows is None else rows.tolist()):
            self.vectors[some] = vectors

    def learn(self, rows: Tensor) -> None:
        """One step of the encoder, along the gradients that these titles have gathered."""
        gathered = self.vectors.grad
        assert gathered is not None, "the loss has read the vectors"
        self._optimiser.zero_grad()
        for some, vectors in self._encode(rows.tolist()):
            vectors.backward(gathered[some])
        self._optimiser.step()
        gathered[rows] = 0

    def _encode(self, rows: list[int]) -> Iterator[tuple[list[int], Tensor]]:
        """Titles of like length share a batch, so that little of it is padding."""
        rows = sorted(rows, key=lambda row: len(self._tokens[row]))
        for start in range(0, len(rows), _TITLES_AT_ONCE):
            some = rows[start : start + _TITLES_AT_ONCE]
            tokens = pad_sequence([self._tokens[row] for row in some], True, -1).to(self.vectors.device)
            padded = tokens.masked_fill(tokens < 0, self.tokenizer.pad_token_id or 0)
            yield some, functional.normalize(self.model(padded, (tokens >= 0).long()), dim=1)
