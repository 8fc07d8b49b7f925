"""Top a site's facts up from the Stack Exchange API."""

from cgef_model.sync.one_question import fetch_question
from cgef_model.sync.run import sync
from cgef_model.sync.summary import Changes, SyncSummary

__all__ = ["Changes", "SyncSummary", "fetch_question", "sync"]
