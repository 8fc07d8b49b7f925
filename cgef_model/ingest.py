"""From a dump to a site that is ready to ask: read, store, train."""

import json
import os
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

from cgef_model.errors import CgefError, NotFoundError, SourceError, StoreError
from cgef_model.progress import Progress, silent
from cgef_model.replaced_site import clear_replaced_site
from cgef_model.settings import Settings, make_settings
from cgef_model.sites import SiteInfo, clear_leftovers, site_info, with_present_encoder
from cgef_model.sources.dump import Dump
from cgef_model.sources.hosts import host_in, link_host
from cgef_model.store.facts import Facts
from cgef_model.store.lock import writing
from cgef_model.store.model_card import ModelCard
from cgef_model.store.site import Site, list_sites, make_current
from cgef_model.store.succession import NeedsReplaceError, is_same_site
from cgef_model.store.writer import REPLACED, Replacement, replace_facts, updating


@dataclass(frozen=True)
class IngestSummary:
    site: Site
    info: SiteInfo  # the counts, the host and the model, afterwards
    skipped: dict[str, int]  # rows left out, by a reason that reads well after the count
    kept_from_api: int  # posts that a sync wrote after the dump ends
    newly_encoded: int  # titles encoded for the model that was already there
    already_read: bool  # these very files were the last ones read, so they were not read again
    trained: ModelCard | None  # None without `train`
    notices: tuple[str, ...]  # whole sentences to show


def ingest(
    source: Path | str,
    *,
    name: str | None = None,
    host: str | None = None,
    replace: bool = False,
    train: bool = True,
    settings: Settings | None = None,
    progress: Progress = silent,
) -> IngestSummary:
    """Read a dump, given as a path or a URL, into the site called `name`, and train on it.

    Another site's dump, or an older one, is refused without `replace`. If training fails, the new facts stay.
    """
    host = link_host(host) if host else None
    named = None if name is None else Site.named(name)
    if train and settings:
        from cgef_model.training.preflight import check_settings

        check_settings(settings, progress)
    with _on_disk(source, progress) as path:
        dump = Dump(path, host or host_in(name or ""))
        site = named or Site.named(dump.name)
        is_new = not site.facts_file.exists()
        told = dump.host or (site.name if is_new and host_in(site.name) == site.name else None)
        clear_leftovers()
        with writing(site):
            titles = _NewTitles(site, progress)
            cleared = clear_replaced_site(site)
            try:
                stored, already_read = _store(dump, site, host or (told and link_host(told)), replace, titles, progress)
            finally:
                cleared += clear_replaced_site(site)
            make_current(site)
            with _telling(cleared):
                card = _train(site, settings, progress) if train else None
            info = site_info(site)
    notices = (*dump.notices, *cleared, *_notices(site, info, is_new, None if train else titles.problem))
    return IngestSummary(site, info, stored.skipped, stored.kept_from_api, titles.encoded, already_read, card, notices)


@contextmanager
def _telling(notices: list[str]) -> Iterator[None]:
    """A failure leaves no summary, so its message has to say where the notes went."""
    try:
        yield
    except CgefError as error:
        error.args = ("\n".join([str(error), *notices]),)
        raise


@contextmanager
def _on_disk(source: Path | str, progress: Progress) -> Iterator[Path]:
    """A download is kept after a failure that is no fault of its own, so that the next run need not fetch it again."""
    if isinstance(source, str) and "://" in source:
        from cgef_model.sources.download import discard_download, download, is_url

        if not is_url(source):
            raise SourceError(f"cgef can only download from http:// and https:// addresses, not {source!r}.")
        file = download(source, progress)
        try:
            yield file
        except SourceError as error:
            if not isinstance(error, NeedsReplaceError):
                discard_download(file)
            raise
        discard_download(file)
        return
    path = Path(os.path.expanduser(source))  # noqa: PTH111 (Path.expanduser raises for an unknown user)
    if not str(source).strip() or not os.path.lexists(path):
        raise _no_such_file(source, path)
    yield path


def _no_such_file(source: Path | str, path: Path) -> SourceError:
    advice = "Give the path of a dump: a .7z, a .zip, a folder, a Posts.xml or a CSV file."
    with suppress(OSError, ValueError):
        for close in get_close_matches(path.name, [each.name for each in path.parent.iterdir()], 1, 0.75):
            advice = f"Did you mean {path.with_name(close)}?"
    return SourceError(f"There is no file or folder called {str(source)!r}. {advice}")


class _NewTitles:
    """Encodes the staged facts' new titles, so that the present model serves them at full speed from the start."""

    def __init__(self, site: Site, progress: Progress) -> None:
        self._site, self._progress = site, progress
        self.encoded = 0
        self.problem: str | None = None

    def __call__(self, facts: Facts) -> None:
        if facts.meta.get(REPLACED) or not (self._site.folder / "model.json").exists():
            return
        from cgef_model.store.model_folder import load_model

        try:
            vectors = load_model(self._site).encode_titles(self._site, facts, self._progress)
        except CgefError as error:  # a damaged model must not stand in the way of new facts
            self.problem = str(error)
        else:
            self.encoded = vectors.newly_encoded


def _store(
    dump: Dump, site: Site, host: str | None, replace: bool, titles: _NewTitles, progress: Progress
) -> tuple[Replacement, bool]:
    """Gives what became of the rows, and whether an earlier run had already stored them."""
    signature = dump.signature
    if site.facts_file.exists() and not replace:
        with Facts(site.facts_file) as facts:
            if facts.meta.get("source") == signature:
                facts.verify()
                titles(facts)
                if host and host != facts.meta["host"]:
                    with updating(site) as update:
                        update.set_meta(host=host)
                return Replacement(json.loads(facts.meta["skipped"]), 0), True
    with closing(dump.records(progress, spool=site.folder)) as records:
        stored = replace_facts(
            site, records, host=host, replace=replace, source=signature, progress=progress, before_publishing=titles
        )
    return stored, False


def _train(site: Site, settings: Settings | None, progress: Progress) -> ModelCard:
    from cgef_model.training.train import train

    return train(site, with_present_encoder(site, settings or make_settings()), progress)


def _notices(site: Site, info: SiteInfo, is_new: bool, model_problem: str | None) -> Iterator[str]:
    if not info.host:
        yield (
            "The file's name does not say which site this is, so there will be no links. "
            "For links, run the same command with --no-train --host HOST, like beer.stackexchange.com."
        )
    if model_problem:
        yield model_problem
    with Facts(site.facts_file) as facts:
        if not facts.select("SELECT 1 FROM users LIMIT 1"):
            yield "There was no Users table, so people are shown as user<ID>. For names, read the whole dump."
        for other in list_sites() if is_new else ():
            with suppress(StoreError, NotFoundError), Facts(other.facts_file) as theirs:
                if other != site and is_same_site(facts, theirs):
                    yield f"The same site is also stored as {other.name}. To update that one, add --site {other.name}."
