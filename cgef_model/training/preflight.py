"""Find what is wrong with training's settings before any long work starts."""

import time
from pathlib import Path

import numpy as np

from cgef_model.errors import InputError
from cgef_model.progress import Progress
from cgef_model.settings import FullSettings, Settings
from cgef_model.times import iso_date
from cgef_model.training.encoder_choice import exported_encoder, full_name


def check_settings(settings: Settings, progress: Progress) -> None:
    """A named encoder is checked by exporting it, which training then need not do."""
    if settings.since > time.time():
        raise InputError(f"--since {iso_date(settings.since)} is in the future, so there would be nothing to train on.")
    if isinstance(settings, FullSettings) and settings.prior:
        from cgef_model.training.full.combiner_fit import PRIOR, read_prior

        with np.load(PRIOR) as shipped:
            read_prior(Path(settings.prior), shipped["signal_names"].tolist())
    if settings.encoder:
        exported_encoder(full_name(settings.encoder), progress)
