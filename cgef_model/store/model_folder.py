"""A trained model on disk: plain arrays and an ONNX encoder, in a folder that its card names. None of it is code."""

import json
import os
import shutil
import uuid
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cgef_model.errors import NotFoundError
from cgef_model.ranking.encoder import Encoder
from cgef_model.settings import Settings, make_settings
from cgef_model.store.model_card import FORMAT, ModelCard, damaged_model, read_card
from cgef_model.store.site import Site


@dataclass(frozen=True)
class Model:
    card: ModelCard
    settings: Settings
    arrays: dict[str, NDArray[Any]]
    encoder: Encoder


def new_folder_name() -> str:
    return uuid.uuid4().hex[:12]


def load_model(site: Site) -> Model:
    card = read_card(site)
    if card is None:
        raise NotFoundError(f"{site.name} has no model yet. Train one: cgef train --site {site.name}")
    folder = site.folder / "models" / Path(card.folder).name
    try:
        files = {name: folder / f"{Path(name).name}.npy" for name in card.arrays}
        arrays = {name: np.asarray(np.load(file, mmap_mode="r", allow_pickle=False)) for name, file in files.items()}
        return Model(card, make_settings(card.model, **card.settings), arrays, Encoder(folder / "encoder"))
    except (OSError, ValueError, KeyError, EOFError) as error:
        if read_card(site) != card:  # training finished meanwhile, and removed the old folder
            return load_model(site)
        raise damaged_model(site, error) from error


def save_model(site: Site, card: ModelCard, arrays: dict[str, NDArray[Any]], encoder: Path) -> None:
    """Write the folder, then switch to it in one step. Needs the site's write lock."""
    folder = site.folder / "models" / card.folder
    shutil.copytree(encoder, folder / "encoder")
    for name, array in arrays.items():
        np.save(folder / f"{name}.npy", array, allow_pickle=False)
    draft = folder / "model.json"
    draft.write_text(json.dumps({"format": FORMAT} | asdict(card), indent=1), "utf-8")
    for file in filter(Path.is_file, folder.rglob("*")):
        with file.open("rb+") as written:
            os.fsync(written.fileno())
    draft.replace(site.folder / "model.json")
    for other in folder.parent.iterdir():
        if other != folder:
            shutil.rmtree(other, ignore_errors=True)
