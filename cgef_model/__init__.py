"""Find who can answer a Stack Exchange question, and see why.

    from cgef_model import Finder, Query, find_site

    with Finder(find_site("beer")) as finder:
        best = finder.suggest(Query("Why does my stout taste sour?")).experts[0]

Each name loads on first use, so importing the package costs nothing. The library never prints.
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING

# ONNX Runtime stores a device id and starts its uploader as it is imported, before any call can turn that off.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

if TYPE_CHECKING:
    from cgef_model.demo import ingest_demo
    from cgef_model.errors import CgefError
    from cgef_model.evaluation.paper_protocol import evaluate_paper
    from cgef_model.evaluation.replay import evaluate
    from cgef_model.ingest import IngestSummary
    from cgef_model.ingest import ingest as ingest_dump
    from cgef_model.progress import Step
    from cgef_model.ranking.finder import Finder
    from cgef_model.results import Explanation, Query, Suggestion, Suggestions
    from cgef_model.settings import Settings, make_settings
    from cgef_model.sites import SiteInfo, remove_site, site_info
    from cgef_model.store.model_card import ModelCard
    from cgef_model.store.site import Site, find_site, list_sites
    from cgef_model.sync import sync as sync_site
    from cgef_model.training.train import train

__all__ = [
    "CgefError",
    "Explanation",
    "Finder",
    "IngestSummary",
    "ModelCard",
    "Query",
    "Settings",
    "Site",
    "SiteInfo",
    "Step",
    "Suggestion",
    "Suggestions",
    "evaluate",
    "evaluate_paper",
    "find_site",
    "ingest_demo",
    "ingest_dump",
    "list_sites",
    "make_settings",
    "remove_site",
    "site_info",
    "sync_site",
    "train",
]

_HOMES = {
    "CgefError": "errors.CgefError",
    "Explanation": "results.Explanation",
    "Finder": "ranking.finder.Finder",
    "IngestSummary": "ingest.IngestSummary",
    "ModelCard": "store.model_card.ModelCard",
    "Query": "results.Query",
    "Settings": "settings.Settings",
    "Site": "store.site.Site",
    "SiteInfo": "sites.SiteInfo",
    "Step": "progress.Step",
    "Suggestion": "results.Suggestion",
    "Suggestions": "results.Suggestions",
    "evaluate": "evaluation.replay.evaluate",
    "evaluate_paper": "evaluation.paper_protocol.evaluate_paper",
    "find_site": "store.site.find_site",
    "ingest_demo": "demo.ingest_demo",
    "ingest_dump": "ingest.ingest",
    "list_sites": "store.site.list_sites",
    "make_settings": "settings.make_settings",
    "remove_site": "sites.remove_site",
    "site_info": "sites.site_info",
    "sync_site": "sync.sync",
    "train": "training.train.train",
}

if not TYPE_CHECKING:  # a type checker would take any misspelt name for one of these

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        module, _, attribute = _HOMES[name].rpartition(".")
        return getattr(import_module(f"{__name__}.{module}"), attribute)

    def __dir__() -> list[str]:
        return __all__
