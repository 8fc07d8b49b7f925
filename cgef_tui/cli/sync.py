"""`cgef sync`."""

from dataclasses import asdict
from typing import Annotated

import typer

from cgef_tui.cli.options import JsonOption, SiteOption
from cgef_tui.cli.output import print_json, show, tell


def sync(
    site: SiteOption = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Check every older question and person. It can take days of quota.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Fetch what is new from the Stack Exchange API.

    It saves as it goes. If the day's quota ends first, it says so, and the next run goes on from there. A key in
    CGEF_API_KEY, or as api_key in the config file, raises the quota from 300 requests a day to 10,000.

    \b
    Examples:
      cgef sync
      cgef sync --site beer --json
    """
    from cgef_model.routing.follow_up import follow_ups
    from cgef_model.routing.notes_file import follow_up_json
    from cgef_model.store.facts import Facts
    from cgef_model.store.site import find_site
    from cgef_model.sync import sync as sync_site
    from cgef_model.times import iso_time
    from cgef_tui.cli.asked import show_follow_ups
    from cgef_tui.cli.progress import progress_bars

    chosen = find_site(site)
    with progress_bars() as progress:
        summary = sync_site(chosen, progress, everything=everything)
    if not as_json:
        show(*summary.sentences)
        show_follow_ups(chosen)
        return
    with Facts(chosen.facts_file) as facts:
        asked = [follow_up_json(each) for each in follow_ups(chosen, facts)]
    fields = ("site", "caught_up", "stopped", "unchecked", "requests", "quota_remaining", "training_advice")
    print_json(
        {name: getattr(summary, name) for name in fields}
        | asdict(summary.changes)
        | {"data_until": iso_time(summary.data_until), "asked": asked}
    )
    if summary.stopped:
        tell(f"{summary.site} has not caught up. {summary.stopped}")
