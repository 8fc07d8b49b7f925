"""A site and its model, for a person to read or as JSON."""

import shlex
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from rich.text import Text

from cgef_model import CgefError, ModelCard, Site, SiteInfo, find_site, site_info
from cgef_model.store.facts import Facts
from cgef_model.text import one_line
from cgef_model.times import iso_date, iso_time
from cgef_tui import summaries, wording
from cgef_tui.cli.output import show, tell
from cgef_tui.cli.paragraph import Paragraph

if TYPE_CHECKING:
    from cgef_model import IngestSummary

# A recent title that is short, and that every shell takes between double quotes.
_EXAMPLE_TITLE = """
SELECT title FROM questions WHERE closed IS NULL AND length(title) BETWEEN 20 AND 56 AND title NOT GLOB '*["$`!%\\“”]*'
ORDER BY id DESC LIMIT 1
"""


def info_json(info: SiteInfo) -> dict[str, Any]:
    card = info.model
    return {
        "site": info.site,
        "questions": info.questions,
        "answers": info.answers,
        "answerers": info.answerers,
        "tags": info.tags,
        "data_until": iso_time(info.data_until),
        "model": card and card.model,
        "host": info.host,
        "catching_up": info.catching_up,
        "folder": str(info.folder),
        "training": card and _training_json(card),
        "model_problem": info.model_problem,
    }


def _training_json(card: ModelCard) -> dict[str, Any]:
    fields = asdict(card) | {"trained_at": iso_time(card.trained_at), "data_until": iso_time(card.data_until)}
    return {name: value for name, value in fields.items() if name not in ("model", "numbers", "folder")}


def info_view(info: SiteInfo) -> Iterator[Paragraph]:
    for label, text in _info_rows(info):
        yield Paragraph(one_line(text), 10, first=Text(label.ljust(10), "bold"))


def _info_rows(info: SiteInfo) -> Iterator[tuple[str, str]]:
    yield "Site", info.site
    yield "Host", info.host or "none, so there are no links; `cgef ingest --host` sets one"
    yield "Facts", summaries.site_counts(info)
    yield "Age", wording.data_age(info.data_until, catching_up=info.catching_up)
    if card := info.model:
        yield "Model", " ".join(summaries.training_sentences(card))
        yield "Trained", f"{iso_date(card.trained_at)}, on data that ended {iso_date(card.data_until)}"
        yield "Encoder", card.settings["encoder"]
    else:
        yield "Model", info.model_problem or f"none yet; train one: cgef train --site {info.site}"
    yield "Folder", str(info.folder)


def default_site() -> Site | None:
    """The site that a command uses without --site."""
    try:
        return find_site()
    except CgefError:
        return None


def next_command(site: Site) -> str:
    """What to try now, ready to paste."""
    option = "" if site == default_site() else f" --site {shlex.quote(site.name)}"
    if site_info(site).model is None:
        return f"cgef train{option}"
    with Facts(site.facts_file) as facts:
        titles = facts.select(_EXAMPLE_TITLE)
    return f'cgef suggest "{titles[0][0].lstrip("- ") if titles else "The title of a new question"}"{option}'


def show_ingested(summary: "IngestSummary", *commands: str) -> None:
    for notice in summary.notices:
        tell(notice)
    show_sentences(summaries.ingest_sentences(summary), commands)


def show_sentences(sentences: Iterable[str], commands: Iterable[str] = ()) -> None:
    """A summary, then the commands to try next."""
    show(*map(Paragraph, sentences))
    if lines := [Text(f"  {command}", "bold") for command in commands]:
        show("", "Next, try:", *lines)
