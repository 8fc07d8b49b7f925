"""A model trained on a site's past alone."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np

from cgef_model.errors import InputError, TrainingError
from cgef_model.evaluation.scratch import encode_titles, load_facts, records_before, scratch_site
from cgef_model.progress import Progress, Step, silent
from cgef_model.settings import PaperSettings, Settings, make_settings
from cgef_model.store.facts import Facts
from cgef_model.store.history import History
from cgef_model.store.model_card import ModelCard, read_card
from cgef_model.store.site import Site
from cgef_model.times import iso_time
from cgef_model.training.train import MIN_ANSWERED_QUESTIONS, train

MOST_QUESTIONS = 2000


@dataclass(frozen=True)
class PastModel:
    """`Finder(past.site)` sees the facts from before the cut, and after `catch_up` all of them."""

    site: Site
    card: ModelCard
    cut: int
    facts: Facts  # the real site's, whole

    def catch_up(self, progress: Progress = silent) -> None:
        progress(Step("Copying", 0, None, "the newer facts"))
        load_facts(self.site, records_before(self.facts), self.facts.meta.get("host"))
        with Facts(self.site.facts_file) as facts:
            encode_titles(self.site, facts, progress)


def own_settings(site: Site, model: str | None = None) -> Settings:
    """The settings of the site's model, or the defaults if it has none, or one of another kind.

    They name the encoder as it was before any fine-tuning, so nothing learned from the whole site comes along.
    """
    card = read_card(site)
    if card is None or model not in (None, card.model):
        return make_settings(model or "full")
    return make_settings(card.model, **card.settings)


def default_cut(history: History) -> int:
    """The time of the first of the newest fifth, at most 2,000, of the questions that someone else answered.

    It is later if too few of the others had their answer by then.
    """
    answered, first_edges = np.unique(history.question_rows, return_index=True)
    newest = min(MOST_QUESTIONS, len(answered) // 5)
    if len(answered) - newest < MIN_ANSWERED_QUESTIONS:
        raise TrainingError(
            f"{len(answered)} answered questions are too few to evaluate: it takes {MIN_ANSWERED_QUESTIONS} to learn "
            "from and a quarter as many to replay. Try a newer dump, a larger site, or `cgef demo`."
        )
    enough = history.answered[np.sort(first_edges)[MIN_ANSWERED_QUESTIONS - 1]]
    times = history.asked[answered[-newest:]]
    if times[-1] <= enough:
        raise TrainingError(
            f"No answered question was asked after the first {MIN_ANSWERED_QUESTIONS} had their answers, so there is "
            "nothing to replay. Try a newer dump, a larger site, or `cgef demo`."
        )
    return int(times[times > enough][0])


@contextmanager
def past_model(
    site: Site, cut: int | None = None, settings: Settings | None = None, progress: Progress = silent
) -> Iterator[PastModel]:
    """Train in a scratch site on what existed before `cut`. Everything is removed on leaving."""
    settings = settings or own_settings(site)
    with Facts(site.facts_file) as facts:
        cut = default_cut(facts.history) if cut is None else cut
        _check_cut(facts.history, cut)
        settings = _window_ending_at(cut, settings, facts.history)
        with scratch_site(site, keep_vectors=not makes_own_encoder(settings)) as scratch:
            progress(Step("Copying", 0, None, "the facts before the cut"))
            load_facts(scratch, records_before(facts, cut), facts.meta.get("host"))
            yield PastModel(scratch, train(scratch, settings, progress), cut, facts)


def makes_own_encoder(settings: Settings) -> bool:
    """Whether training makes an encoder of its own, whose vectors are of no use afterwards."""
    return isinstance(settings, PaperSettings) and (settings.fine_tune or settings.word_vectors)


def _check_cut(history: History, cut: int) -> None:
    latest = default_cut(history)  # refuses a site on which no cut would do
    advice = f"Choose another --cut, or leave it out to cut at {iso_time(latest)}."
    past = len(np.unique(history.before(cut).question_rows))
    if past < MIN_ANSWERED_QUESTIONS:
        raise InputError(
            f"Only {past} questions were answered before the cut, and training takes {MIN_ANSWERED_QUESTIONS}. {advice}"
        )
    if history.asked[history.question_rows.max()] < cut:
        raise InputError(f"No question asked from the cut on has an answer, so none can be replayed. {advice}")


def _window_ending_at(cut: int, settings: Settings, history: History) -> Settings:
    """A model of only the newest questions is judged by one of as many questions before the cut."""
    if not settings.since:
        return settings
    start, stop = np.searchsorted(history.asked, [settings.since, cut])
    first = stop - (len(history.asked) - start)
    return replace(settings, since=int(history.asked[min(first, stop - 1)]) if first > 0 else 0)
