"""Turn each ranker's outcomes into figures, and the figures into a sentence."""

import numpy as np

from cgef_model.evaluation.baselines import MOST_ANSWERS
from cgef_model.evaluation.metrics import estimate, hit, ndcg, reciprocal_rank
from cgef_model.evaluation.outcomes import TOP, Outcomes
from cgef_model.evaluation.report import CGEF, Ceiling, Comparison, Figures
from cgef_model.times import iso_date

FEWEST_FOR_A_VERDICT = 30  # below this, a bootstrap interval is too narrow to trust


def compare(outcomes: dict[str, Outcomes]) -> Comparison:
    """`outcomes` holds CGEF's and the simple lists', on the same questions, of which there is at least one."""
    hits = {name: hit(each.answerer_ranks, TOP) for name, each in outcomes.items()}
    best_list = max((name for name in hits if name != CGEF), key=lambda name: hits[name].mean())
    everyone = outcomes[MOST_ANSWERS]  # ranks all who have answered, so it misses only first-time answerers
    known = np.isfinite(everyone.labelled_ranks)
    return Comparison(
        questions=len(everyone.answerer_ranks),
        accepted=len(known),
        rankers={name: _figures(each) for name, each in outcomes.items()},
        ceiling=Ceiling(
            mrr=float(known.mean()) if len(known) else None, hit_at_5=float(np.isfinite(everyone.answerer_ranks).mean())
        ),
        best_list=best_list,
        lead=estimate(hits[CGEF] - hits[best_list]),
    )


def summarise(fresh: Comparison, stale: Comparison, cut: int) -> str:
    """What the replay means. cgef is said to lead or trail only when the paired interval leaves out zero."""
    if fresh.questions < FEWEST_FOR_A_VERDICT:
        verdict = "on too few questions to judge it against"
    elif fresh.lead.low > 0:
        verdict = "which is better than"
    elif fresh.lead.high < 0:
        verdict = "which is worse than"
    else:
        verdict = "which is too close to call against"
    own, rival = (fresh.rankers[name].hit_at_5.mean for name in (CGEF, fresh.best_list))
    questions = f"{fresh.questions:,} answered question{'s' * (fresh.questions != 1)}"
    return (
        f"Of {questions} since {iso_date(cut)}, {own:.0%} got an answer from one of cgef's top five with fresh data, "
        f"{verdict} the best simple list ({fresh.best_list}, {rival:.0%}), and "
        f"{stale.rankers[CGEF].hit_at_5.mean:.0%} did with data frozen on that day."
    )


def _figures(outcomes: Outcomes) -> Figures:
    ranks = outcomes.labelled_ranks
    mrr, p_at_1, ndcg_at_10 = (
        estimate(values) if len(ranks) else None for values in (reciprocal_rank(ranks), hit(ranks, 1), ndcg(ranks))
    )
    people = len(np.unique(outcomes.top_rows[outcomes.top_rows >= 0]))
    return Figures(mrr, p_at_1, ndcg_at_10, estimate(hit(outcomes.answerer_ranks, TOP)), people)
