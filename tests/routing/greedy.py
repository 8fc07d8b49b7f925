"""The plain ways to share out a backlog, which the solver must equal or beat."""


def greedy_value(questions, people, values, places, room, order=None):
    """Take each pair that still fits, in `order`: by default the most valuable first."""
    places, room, total = places.copy(), room.copy(), 0.0
    for pair in (-values).argsort() if order is None else order:
        if places[questions[pair]] > 0 and room[people[pair]] > 0:
            places[questions[pair]] -= 1
            room[people[pair]] -= 1
            total += values[pair]
    return total
