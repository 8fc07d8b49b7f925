"""The paper's two contrastive tasks: their altered views of the graph, and their loss.

Random choices come from torch's global generator, which the trainer seeds.
"""

import torch
from torch import Tensor
from torch.nn import functional


def drop_edges(kept: Tensor, ratio: float) -> Tensor:
    """The behaviour view: the flags [edges], with each cleared at this ratio."""
    return kept & (torch.rand(len(kept), device=kept.device) >= ratio)


def replace_with_tags(titles: Tensor, tags: Tensor, tagged_rows: Tensor, tag_rows: Tensor, ratio: float) -> Tensor:
    """The interest view: at this ratio, a question's vector becomes the element-wise maximum of its tags'.

    `titles` is [questions, d] and `tags` is [tags, d]. The rows pair questions, ascending, with tags.
    A question without tags keeps its title.
    """
    chosen = (torch.rand(len(titles), device=titles.device) < ratio)[tagged_rows]
    if not chosen.any():
        return titles
    questions, counts = tagged_rows[chosen].unique_consecutive(return_counts=True)
    maxima = functional.embedding_bag(tag_rows[chosen], tags, counts.cumsum(0) - counts, mode="max")
    return titles.index_copy(0, questions, maxima)


def sample_experts(user_rows: Tensor, users: int, most: int) -> Tensor:
    """Up to `most` distinct rows among those with an edge in `user_rows`, each as likely as another."""
    present = user_rows.bincount(minlength=users).nonzero()[:, 0]
    return present[torch.randperm(len(present), device=present.device)[:most]]


def info_nce(original: Tensor, altered: Tensor, temperature: float) -> Tensor:
    """mean_i −log softmax_j(cos(original_i, altered_j) / τ)_i, over two [experts, d] views of the same experts."""
    logits = (functional.normalize(original, dim=1) / temperature) @ functional.normalize(altered, dim=1).T
    return functional.cross_entropy(logits, torch.arange(len(logits), device=logits.device))
