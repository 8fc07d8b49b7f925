"""Describe and remove the stored sites."""

import shutil
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from cgef_model.errors import StoreError
from cgef_model.settings import Settings
from cgef_model.store.facts import COUNTS, Facts
from cgef_model.store.lock import writing
from cgef_model.store.model_card import ModelCard, read_card
from cgef_model.store.site import Site, home
from cgef_model.store.staging import STAGING


@dataclass(frozen=True)
class SiteInfo:
    """Times are Unix seconds."""

    site: str
    host: str | None
    folder: Path
    questions: int
    answers: int
    answerers: int
    tags: int
    data_until: int  # the newest post
    dump_until: int  # the newest post of the last dump read
    catching_up: bool  # a sync has more to fetch
    model: ModelCard | None
    model_problem: str | None  # why there is no `model`, when one was trained and cannot be read


def site_info(site: Site) -> SiteInfo:
    """Quick at any size: the counts are stored with the facts."""
    with Facts(site.facts_file) as facts:
        meta = facts.meta
    try:
        card, problem = read_card(site), None
    except StoreError as error:
        card, problem = None, str(error)
    return SiteInfo(
        site=site.name,
        host=meta.get("host"),
        folder=site.folder,
        catching_up=bool(meta.get("catching_up")),
        model=card,
        model_problem=problem,
        **{key: meta[key] for key in (*COUNTS, "data_until", "dump_until")},
    )


def with_present_encoder(site: Site, settings: Settings) -> Settings:
    """Unless an encoder is named, keep to the present model's: its vectors are cached, and it needs no download."""
    card = site_info(site).model
    return replace(settings, encoder=card.settings["encoder"]) if card and not settings.encoder else settings


def remove_site(site: Site) -> None:
    """Delete the site's facts, model and notes, damaged or not."""
    with writing(site):
        # The facts go last: a removal that is cut short leaves a site that is listed, and can be removed again.
        for entry in sorted(site.folder.iterdir(), key=lambda entry: entry == site.facts_file):
            if entry.is_dir() and not entry.is_symlink():
                shutil.rmtree(entry)
            elif entry.name != "write.lock":
                entry.unlink(missing_ok=True)


def clear_leftovers() -> None:
    """Delete what killed runs left behind, of any site."""
    for site in (Site(folder.name, folder) for folder in home().glob("sites/*/")):
        if _leftovers(site):
            with suppress(StoreError), writing(site):  # a site that is locked is still at work
                for folder in _leftovers(site):
                    shutil.rmtree(folder, ignore_errors=True)


def _leftovers(site: Site) -> list[Path]:
    found = [*site.folder.glob(STAGING), *site.folder.glob("training")]
    with suppress(StoreError, OSError):  # without a readable card, any of the models may be the one in use
        card = read_card(site)
        found += [folder for folder in site.folder.glob("models/*") if card is None or folder.name != card.folder]
    return found
