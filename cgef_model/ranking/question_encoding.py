"""Encode a new question, and compare it with every past title."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from cgef_model.ranking.encoder import Encoder
from cgef_model.ranking.scorer import Asked
from cgef_model.results import Query
from cgef_model.store.history import Floats, History, title_key
from cgef_model.store.vectors import TitleVectors
from cgef_model.text import prose

BATCH = 16  # questions that share a pass over the stored titles
_BODY_WEIGHT = 2.0  # of the vector of title and body together, beside the title's own
_TAG_SAMPLE = 200


def question_vectors(
    queries: Sequence[Query], history: History, encoder: Encoder, vectors: TitleVectors, with_body: bool
) -> Floats:
    """[queries, width], of unit length."""
    encoded = np.empty((len(queries), encoder.width), np.float32)
    new = []
    for index, query in enumerate(queries):
        if len(stored := np.flatnonzero(history.title_keys == title_key(query.title))):
            encoded[index] = vectors.dense(stored[:1])[0]
        else:
            new.append(index)
    # Rounded as the stored ones are, so that it makes no difference whether the title was among them.
    encoded[new] = vectors.rounded(encoder.encode([queries[index].title for index in new]))
    bodies = {index: prose(query.body or "") for index, query in enumerate(queries) if with_body}
    texts = {index: f"{queries[index].title} {words}" for index, words in bodies.items() if words}
    for index, vector in zip(texts, encoder.encode(list(texts.values())), strict=True):
        blend = encoded[index] + _BODY_WEIGHT * vector
        encoded[index] = blend / np.linalg.norm(blend)
    return encoded


def compare(
    queries: Sequence[Query],
    encoded: Floats,
    history: History,
    vectors: TitleVectors,
    directions: Callable[[Floats], Floats] | None,
    with_tags: bool,
) -> Iterator[Asked]:
    """Each question with the facts that it may see, from one pass over the stored titles."""
    pasts = [
        history if each.as_of is None or each.as_of > history.end else history.before(each.as_of) for each in queries
    ]
    if with_tags:
        encoded = np.stack([_towards_tags(*each, vectors) for each in zip(queries, encoded, pasts, strict=True)])
    wanted = np.array([[each, *(directions(each) if directions else ())] for each in encoded])
    products = np.split(vectors.project(np.concatenate(wanted)), len(queries))
    for query, past, vector, rows in zip(queries, pasts, encoded, products, strict=True):
        own = np.flatnonzero(past.question_ids == (query.question_id or -1))
        seen = rows[:, : len(past.question_ids)]
        yield Asked(query, past, vector, seen[0], seen[1:], int(own[0]) if len(own) else None)


def _towards_tags(query: Query, vector: Floats, past: History, vectors: TitleVectors) -> Floats:
    """Add what sets each tag's recent titles apart from the site's, so that a tag reaches beyond its own questions."""
    tagged = [rows[past.question_ids[rows] != query.question_id][-_TAG_SAMPLE:] for rows in past.tagged(query.tags)]
    if not tagged:
        return vector
    usual = vectors.dense(np.linspace(0, len(past.asked) - 1, 2 * _TAG_SAMPLE, dtype=int)).mean(axis=0)
    shift = np.sum([(vectors.dense(rows) - usual).sum(axis=0) / (len(rows) + 3) for rows in tagged], axis=0)
    return (vector + shift) / np.linalg.norm(vector + shift)


def unfamiliar_below(vectors: TitleVectors, questions: int) -> float:
    """The similarity to its nearest other title that all but one in fifty of the site's own titles reach.

    It is at most half-way from the usual similarity to 1, or a site of near-duplicates would find everything strange.
    """
    nearest, usual = [], []
    for rows in np.array_split(np.unique(np.linspace(0, questions - 1, 500, dtype=int)), 10):
        similarity = vectors.project(vectors.dense(rows))
        usual.append(similarity.mean())
        similarity[np.arange(len(rows)), rows] = -1
        nearest.append(similarity.max(axis=1))
    return min(float(np.quantile(np.concatenate(nearest), 0.02)), float(1 + np.mean(usual)) / 2)
