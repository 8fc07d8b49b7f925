"""Find who can answer a Stack Exchange question, and see why.

    from cgef_model import Finder, Query, find_site

    with Finder(find_site("beer")) as finder:
        best = finder.suggest(Query("Why does my stout taste sour?")).experts[0]

Each name loads on first use, so importing the package costs nothing. The library never prints.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cgef_model.demo import ingest_demo as ingest_demo
    from cgef_model.errors import CgefError as CgefError
    from cgef_model.ingest import IngestSummary as IngestSummary
    from cgef_model.progress import Step as Step
    from cgef_model.ranking.finder import Finder as Finder
    from cgef_model.results import Explanation as Explanation
    from cgef_model.results import Query as Query
    from cgef_model.results import Suggestion as Suggestion
    from cgef_model.results import Suggestions as Suggestions
    from cgef_model.settings import Settings as Settings
    from cgef_model.settings import make_settings as make_settings
    from cgef_model.sites import SiteInfo as SiteInfo
    from cgef_model.sites import remove_site as remove_site
    from cgef_model.sites import site_info as site_info
    from cgef_model.store.model_card import ModelCard as ModelCard
    from cgef_model.store.site import Site as Site
    from cgef_model.store.site import find_site as find_site
    from cgef_model.store.site import list_sites as list_sites
    from cgef_model.training.train import train as train

_HOMES = {
    "CgefError": "errors",
    "Explanation": "results",
    "Finder": "ranking.finder",
    "IngestSummary": "ingest",
    "ModelCard": "store.model_card",
    "Query": "results",
    "Settings": "settings",
    "Site": "store.site",
    "SiteInfo": "sites",
    "Step": "progress",
    "Suggestion": "results",
    "Suggestions": "results",
    "find_site": "store.site",
    "ingest_demo": "demo",
    "list_sites": "store.site",
    "make_settings": "settings",
    "remove_site": "sites",
    "site_info": "sites",
    "train": "training.train",
}

if not TYPE_CHECKING:
    __all__ = list(_HOMES)

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
