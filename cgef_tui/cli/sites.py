"""`cgef info` and `cgef sites`."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from cgef_model.errors import StoreError
from cgef_tui.cli.completion import complete_site
from cgef_tui.cli.options import JsonOption, SiteOption, YesOption
from cgef_tui.cli.output import confirm, print_json, show, table, tell

if TYPE_CHECKING:
    from cgef_model import Site

UseOption = Annotated[
    str | None,
    typer.Option("--use", metavar="NAME", autocompletion=complete_site, help="Make this site the default."),
]
RemoveOption = Annotated[
    str | None,
    typer.Option(
        "--remove", metavar="NAME", autocompletion=complete_site, help="Delete this site's facts, model and notes."
    ),
]


def info(site: SiteOption = None, as_json: JsonOption = False) -> None:
    """Describe a site: its counts, its age and its model."""
    from cgef_model import find_site, site_info
    from cgef_tui.cli.site_views import info_json, info_view

    described = site_info(find_site(site))
    if as_json:
        print_json(info_json(described))
    else:
        show(*info_view(described))


def sites(
    use: UseOption = None, remove: RemoveOption = None, yes: YesOption = False, as_json: JsonOption = False
) -> None:
    """List the stored sites, pick the default, or remove one.

    \b
    Examples:
      cgef sites --use beer
      cgef sites --remove demo
    """
    from cgef_model import find_site, list_sites
    from cgef_model.store.site import make_current
    from cgef_tui.cli.site_views import default_site

    if use is not None:
        make_current(find_site(use))
    if remove is not None:
        _remove(remove, yes)
    default = default_site()
    listed = [_entry(site) | {"default": site == default} for site in list_sites()]
    if as_json:
        print_json({"sites": listed})
    elif listed:
        _show_list(listed)
    else:
        tell("There are no sites. Read a dump with `cgef ingest FILE`, or try `cgef demo`.")


def _remove(name: str, yes: bool) -> None:
    from cgef_model import Site, find_site, remove_site

    site = find_site(Site.named(name).name)  # an empty name must not mean the default site
    confirm(f"Remove the facts and model of {site.name}{_notes_at_stake(site)}?", yes)
    remove_site(site)
    tell(f"Removed {site.name}.")


def _notes_at_stake(site: "Site") -> str:
    from cgef_model.store.notes import Notes
    from cgef_tui.wording import count

    try:
        notes = Notes(site).count()
    except StoreError:
        return ", and your notes on it, which cannot be read"
    return f", and your {count(notes, 'note')} on it (`cgef notes export FILE` saves them)" if notes else ""


def _entry(site: "Site") -> dict[str, Any]:
    """A site that cannot be read is still listed, so that it can be removed."""
    from cgef_model import site_info
    from cgef_tui.cli.site_views import info_json

    try:
        return info_json(site_info(site))
    except StoreError as error:
        return {"site": site.name, "problem": str(error)}


def _show_list(listed: list[dict[str, Any]]) -> None:
    rows = table("Site", "Questions", "Answers", "Data until", "Model", right=("Questions", "Answers"))
    for entry in listed:
        name = f"{entry['site']}{' *' if entry['default'] else ''}"
        if "problem" in entry:
            rows.add_row(name, "", "", "unreadable")
            continue
        until = "incomplete" if entry["catching_up"] else entry["data_until"][:10]
        model = entry["model"] or ("unreadable" if entry["model_problem"] else "none")
        rows.add_row(name, f"{entry['questions']:,}", f"{entry['answers']:,}", until, model)
    show(rows)
    if any(entry["default"] for entry in listed):
        show("* is used when --site is left out.")
    for entry in listed:
        if problem := entry.get("problem") or entry["model_problem"]:
            tell(problem)
