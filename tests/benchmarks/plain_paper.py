"""The baseline: the paper's model built the plain way, from PyG's default GATConv with the paper's settings."""

import torch
from torch import nn
from torch.nn import functional
from torch_geometric.nn import GATConv

from cgef_model.training.contrastive import drop_edges, info_nce, replace_with_tags

BATCH = 128
NEGATIVES = 19
ALPHA = 0.1  # the paper does not state it


class PlainPaper(nn.Module):
    """Three layers, 100 → 384 → 384 → 100 with ELU between, over the whole graph in each of three views a step."""

    def __init__(self, history, titles):
        super().__init__()
        self.titles, self.users = titles, len(history.user_ids)
        self.user_rows, self.question_rows = torch.tensor(history.user_rows), torch.tensor(history.question_rows)
        self.tag_pairs = torch.tensor(history.tagged_rows), torch.tensor(history.tag_rows)
        self.labelled_edges = torch.tensor(history.accepted).nonzero()[:, 0]
        self.own = nn.Parameter(torch.randn(self.users, 100) * 0.1)
        self.tags = nn.Parameter(torch.randn(len(history.tag_names), 100) * 0.1)
        self.linear = nn.Linear(titles.shape[1], 100)
        self.layers = nn.ModuleList([GATConv(100, 384), GATConv(384, 384), GATConv(384, 100)])
        self.optimiser = torch.optim.Adam(self.parameters(), 0.001, weight_decay=0.0005)

    def forward(self, questions, kept):
        one_way = torch.stack([self.user_rows[kept], self.question_rows[kept] + self.users])
        edges = torch.cat([one_way, one_way.flip(0)], dim=1)
        nodes = self.layers[0](torch.cat([self.own, questions]), edges)
        for layer in self.layers[1:]:
            nodes = layer(functional.dropout(functional.elu(nodes), 0.3, self.training), edges)
        return self.own + nodes[: self.users]

    def steps(self):
        """Run one epoch, yielding after each step."""
        self.train()
        for batch in self.labelled_edges[torch.randperm(len(self.labelled_edges))].split(BATCH):
            rows, labels = self.question_rows[batch], self.user_rows[batch]
            kept = ~torch.isin(self.question_rows, rows)
            questions = self.linear(self.titles)
            experts = self(questions, kept)
            candidates = torch.cat([labels[:, None], torch.randint(self.users, (len(batch), NEGATIVES))], dim=1)
            logits = (experts[candidates] * questions[rows, None]).sum(2)
            loss = functional.cross_entropy(logits, torch.zeros_like(labels))
            behaviour = self(questions, drop_edges(kept, 0.25))
            interest = self(replace_with_tags(questions, self.tags, *self.tag_pairs, 0.3), kept)
            for view in behaviour, interest:
                loss = loss + ALPHA * info_nce(experts[labels.unique()], view[labels.unique()], 0.1)
            self.optimiser.zero_grad()
            loss.backward()
            self.optimiser.step()
            yield

    @torch.no_grad()
    def scores(self, titles):
        """[titles, users]"""
        self.eval()
        everything = torch.ones_like(self.user_rows, dtype=torch.bool)
        return self.linear(titles) @ self(self.linear(self.titles), everything).T
