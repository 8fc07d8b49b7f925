"""Choose which (question, person) pairs to propose, under a limit on each side."""

import numpy as np
from scipy.optimize import linprog
from scipy.sparse import csr_array

from cgef_model.errors import CgefError
from cgef_model.store.history import Flags, Floats, Ints


def assign(questions: Ints, people: Ints, values: Floats, places: Ints, room: Ints) -> Flags:
    """The pairs of greatest total value, with at most `places[q]` for question q and `room[p]` for person p.

    `questions`, `people` and `values` are [pairs]. Only the listed pairs exist, so the problem stays sparse. Its
    constraints are a bipartite graph's incidence matrix, so the simplex method ends on whole numbers.
    """
    chosen = np.zeros(len(values), bool)
    usable = np.flatnonzero((values > 0) & (places[questions] > 0) & (room[people] > 0))
    if not len(usable):
        return chosen
    limits = np.concatenate([places, room]).clip(0)
    rows = np.concatenate([questions[usable], len(places) + people[usable]])
    columns = np.tile(np.arange(len(usable)), 2)
    incidence = csr_array((np.ones(len(rows)), (rows, columns)), shape=(len(limits), len(usable)))
    # The solver's tolerances are absolute, and a strength on a large site can be tiny.
    gains = values[usable] * (1000 / values[usable].max())
    options = {"presolve": False}  # it takes longer than it saves
    solution = linprog(-gains, A_ub=incidence, b_ub=limits, bounds=(0, 1), method="highs-ds", options=options)
    if not solution.success:
        raise CgefError(f"The backlog could not be shared out ({solution.message}). Try a part of it, with --tag.")
    chosen[usable] = solution.x > 0.5
    return chosen
