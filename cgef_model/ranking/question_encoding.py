"""Encode a new question, and compare it with every past title."""

import numpy as np

from cgef_model.ranking.encoder import Encoder
from cgef_model.ranking.scorer import Asked
from cgef_model.results import Query
from cgef_model.store.history import History
from cgef_model.store.vectors import TitleVectors
from cgef_model.text import prose


def texts_of(title: str, body: str | None) -> list[str]:
    """The title, then the title with the body's words if there are any."""
    words = prose(body or "")
    return [title, f"{title} {words}"] if words else [title]


def encode_question(query: Query, history: History, encoder: Encoder, vectors: TitleVectors, with_body: bool) -> Asked:
    past = history if query.as_of is None or query.as_of > history.end else history.before(query.as_of)
    encoded = encoder.encode(texts_of(query.title, query.body if with_body else None))
    similarity = vectors.project(encoded, len(past.question_ids))
    own = np.flatnonzero(past.question_ids == query.question_id) if query.question_id is not None else []
    return Asked(
        query=query,
        past=past,
        vector=encoded[0],
        similarity=similarity[0],
        body_similarity=similarity[1] if len(encoded) > 1 else None,
        own_row=int(own[0]) if len(own) else None,
    )


def unfamiliar_below(vectors: TitleVectors, questions: int) -> float:
    """The similarity to its nearest other title that all but one in fifty of the site's own titles reach."""
    nearest = []
    for rows in np.array_split(np.unique(np.linspace(0, questions - 1, 500, dtype=int)), 10):
        similarity = vectors.project(vectors.dense(rows))
        similarity[np.arange(len(rows)), rows] = -1
        nearest.append(similarity.max(axis=1))
    return float(np.quantile(np.concatenate(nearest), 0.02))
