"""Train a site's model and switch to it. Importing this module does not import torch."""

import shutil
import time
from dataclasses import asdict, replace
from importlib import import_module

from cgef_model.errors import StoreError, TrainingError
from cgef_model.progress import Progress, Step, silent
from cgef_model.ranking.encoder import Encoder
from cgef_model.ranking.question_encoding import unfamiliar_below
from cgef_model.settings import Settings, make_settings
from cgef_model.store.facts import Facts
from cgef_model.store.history import History
from cgef_model.store.lock import writing
from cgef_model.store.model_card import ModelCard
from cgef_model.store.model_folder import new_folder_name, save_model
from cgef_model.store.site import Site
from cgef_model.store.vectors import TitleVectors, forget_vectors
from cgef_model.times import iso_date
from cgef_model.training.encoder_choice import default_encoder, exported_encoder, full_name
from cgef_model.training.job import Fitted, Job
from cgef_model.training.preflight import check_settings
from cgef_model.training.window import window_start

MIN_ANSWERED_QUESTIONS = 50
MIN_ANSWERERS = 5


def train(site: Site, settings: Settings | None = None, progress: Progress = silent) -> ModelCard:
    """Train on the stored facts. The previous model serves until the new one is whole."""
    settings = settings or make_settings()
    scratch = site.folder / "training"
    with writing(site), Facts(site.facts_file) as facts:
        since = window_start(facts, settings.since)
        if narrowed := since != settings.since:
            progress(Step("Narrowing", 1, 1, f"to questions since {iso_date(since)}"))
        settings = replace(
            settings, encoder=full_name(settings.encoder) if settings.encoder else default_encoder(facts), since=since
        )
        history = facts.history_since(since)
        _check_size(site, history, since)
        try:
            shutil.rmtree(scratch, ignore_errors=True)
            scratch.mkdir()
            check_settings(settings, progress)
            encoder = exported_encoder(settings.encoder, progress)
            vectors = TitleVectors(site, encoder, facts, history, save=True, progress=progress)
            progress(Step("Training", 0, None))
            trainer = import_module(f"cgef_model.training.{settings.model}")
            fitted: Fitted = trainer.fit(Job(facts, history, vectors, encoder, scratch, progress), settings)
            served = Encoder(fitted.encoder) if fitted.encoder else encoder
            vectors = TitleVectors(site, served, facts, history, save=True, progress=progress)
            card = _describe(settings, facts, history, fitted, unfamiliar_below(vectors, len(history.question_ids)))
            card = save_model(site, replace(card, narrowed=narrowed), fitted.arrays, served.folder)
            forget_vectors(site, keep=(encoder, served))
        except OSError as error:
            raise StoreError(
                f"Training could not write its results ({error}). The facts and any earlier model are kept. "
                f"Make room, then run: cgef train --site {site.name}"
            ) from error
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
    return card


def _check_size(site: Site, history: History, since: int) -> None:
    answered, answerers = len(set(history.question_rows.tolist())), len(history.user_ids)
    if answered < MIN_ANSWERED_QUESTIONS or answerers < MIN_ANSWERERS:
        what = f"The part of {site.name} since {iso_date(since)}" if since else site.name
        advice = "an earlier --since" if since else "a newer dump, a larger site, or `cgef demo`"
        raise TrainingError(
            f"{what} is too small to learn from: {answered} answered questions and {answerers} answerers, where "
            f"{MIN_ANSWERED_QUESTIONS} and {MIN_ANSWERERS} are the least. The facts are kept. Try {advice}."
        )


def _describe(settings: Settings, facts: Facts, history: History, fitted: Fitted, unfamiliar: float) -> ModelCard:
    return ModelCard(
        model=settings.model,
        settings=asdict(settings),
        trained_at=int(time.time()),
        data_until=facts.meta["data_until"],
        questions=len(history.question_ids),
        answers=len(history.answer_ids),
        curve=fitted.curve,
        held_out=fitted.held_out,
        numbers=fitted.numbers | {"unfamiliar_below": unfamiliar},
        folder=new_folder_name(),
        arrays=list(fitted.arrays),
    )
