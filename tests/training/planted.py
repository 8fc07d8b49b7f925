"""Made-up graphs for the paper's network, as arrays."""

import numpy as np
import torch

from cgef_model.store.history import History

TOPICS = 4


def history_of(answers, tags=()):
    """`answers` is (question row, user row, accepted) and `tags` is (question row, tag row)."""
    question_rows, user_rows, accepted = np.array(answers, np.int64).T.copy()
    tagged_rows, tag_rows = np.array(tags, np.int64).reshape(-1, 2).T.copy()
    questions, edges = np.arange(question_rows.max() + 1), np.arange(len(answers))
    return History(
        question_ids=questions,
        asked=questions,
        asker_ids=questions * 0,
        title_keys=questions,
        tagged_rows=tagged_rows,
        tag_rows=tag_rows,
        tag_text=np.empty(0, np.uint8),
        user_ids=np.arange(user_rows.max() + 1),
        answer_ids=edges,
        answered=question_rows,
        question_rows=question_rows,
        user_rows=user_rows,
        scores=edges * 0,
        accepted=accepted.astype(bool),
        first_of_pair=np.isin(edges, np.unique([question_rows, user_rows], axis=1, return_index=True)[1]),
    )


def three_hop_site(pairs=160, unseen=80):
    """Pairs of a specialist in one topic and a partner, who meet on a question about nothing.

    Each partner is later accepted on one question of the topic, but for the first `unseen` that is left out: only
    topic question → specialist → shared question → partner tells their topic.
    Gives the history, its titles, each topic's title, and the unseen partners' rows and topics.
    """
    directions = torch.eye(16)
    answers, subjects = [], []
    for pair in range(pairs):
        specialist, partner, topic = 2 * pair, 2 * pair + 1, pair % TOPICS
        threads = [(topic, [specialist], False)] * 2 + [(TOPICS, [specialist, partner], False)]
        for subject, people, accepted in threads + [(topic, [partner], True)] * (pair >= unseen):
            answers += [(len(subjects), person, accepted) for person in people]
            subjects.append(subject)
    titles = directions[subjects] + 0.05 * torch.randn(len(subjects), 16)
    return history_of(answers), titles, directions[:TOPICS], 2 * torch.arange(unseen) + 1, torch.arange(unseen) % TOPICS
