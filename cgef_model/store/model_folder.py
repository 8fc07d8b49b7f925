"""A trained model on disk: plain arrays and an ONNX encoder, in a folder that its card names. None of it is code."""

import os
import shutil
import uuid
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cgef_model.errors import NotFoundError
from cgef_model.progress import Progress, silent
from cgef_model.ranking.encoder import Encoder
from cgef_model.settings import Settings, make_settings
from cgef_model.store.checksum import checksum_of_files
from cgef_model.store.facts import Facts
from cgef_model.store.model_card import ModelCard, card_text, damaged_model, read_card
from cgef_model.store.site import Site
from cgef_model.store.vectors import TitleVectors


@dataclass(frozen=True)
class Model:
    card: ModelCard
    settings: Settings
    arrays: dict[str, NDArray[Any]]
    encoder: Encoder

    def encode_titles(self, site: Site, facts: Facts, progress: Progress = silent) -> TitleVectors:
        """Cache the vectors of the questions that this model serves. Needs the site's write lock."""
        history = facts.history_since(self.settings.since)
        return TitleVectors(site, self.encoder, facts, history, save=True, progress=progress)


def new_folder_name() -> str:
    return uuid.uuid4().hex[:12]


def load_model(site: Site) -> Model:
    card = read_card(site)
    if card is None:
        raise NotFoundError(f"{site.name} has no model yet. Train one: cgef train --site {site.name}")
    folder = site.folder / "models" / Path(card.folder).name
    try:
        files = _array_files(folder, card)
        if checksum_of_files(files.values()) != card.arrays_checksum:
            raise ValueError("its arrays fail their checksum")
        arrays = {name: np.asarray(np.load(file, mmap_mode="r", allow_pickle=False)) for name, file in files.items()}
        return Model(card, make_settings(card.model, **card.settings), arrays, Encoder(folder / "encoder"))
    except (OSError, ValueError, KeyError, EOFError) as error:
        if read_card(site) != card:  # training finished meanwhile, and removed the old folder
            return load_model(site)
        raise damaged_model(site, error) from error


def save_model(site: Site, card: ModelCard, arrays: dict[str, NDArray[Any]], encoder: Path) -> ModelCard:
    """Write the folder, then switch to it in one step. Needs the site's write lock."""
    folder = site.folder / "models" / card.folder
    shutil.copytree(encoder, folder / "encoder")
    files = _array_files(folder, card)
    for name, file in files.items():
        np.save(file, arrays[name], allow_pickle=False)
    card = replace(card, arrays_checksum=checksum_of_files(files.values()))
    draft = folder / "model.json"
    draft.write_text(card_text(card), "utf-8")
    for file in filter(Path.is_file, folder.rglob("*")):
        with file.open("rb+") as written:
            os.fsync(written.fileno())
    draft.replace(site.folder / "model.json")
    for other in folder.parent.iterdir():
        if other != folder:
            shutil.rmtree(other, ignore_errors=True)
    return card


def _array_files(folder: Path, card: ModelCard) -> dict[str, Path]:
    return {name: folder / f"{Path(name).name}.npy" for name in card.arrays}
