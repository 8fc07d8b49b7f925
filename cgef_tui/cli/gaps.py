"""`cgef gaps`."""

from typing import Annotated

import typer

from cgef_tui.cli.options import JsonOption, SiteOption
from cgef_tui.cli.report import Destination, FormatOption, OutputOption


def gaps(
    min_questions: Annotated[
        int, typer.Option("--min-questions", metavar="N", help="Judge only tags with this many open questions.")
    ] = 5,
    away: Annotated[
        int, typer.Option("--away", metavar="DAYS", help="Someone has left after this long with no answer or visit.")
    ] = 180,
    top: Annotated[int | None, typer.Option("--top", "-n", metavar="N", min=1, help="Only the first N tags.")] = None,
    every_tag: Annotated[bool, typer.Option("--all", help="List the tags with no problem too.")] = False,
    site: SiteOption = None,
    as_json: JsonOption = False,
    format: FormatOption = None,
    output: OutputOption = None,
) -> None:
    """List the tags that are short of answerers.

    A tag is listed when its open questions go unanswered, or when its good answers rest on one person or on people
    who have left. It needs no model.

    \b
    Examples:
      cgef gaps
      cgef gaps --away 90 --top 10 --output gaps.md
    """
    from cgef_model import find_site
    from cgef_model.routing.gaps import find_gaps
    from cgef_model.store.facts import Facts
    from cgef_tui.cli.coverage_reports import GapsReport

    destination, chosen = Destination(format, as_json, output), find_site(site)
    with Facts(chosen.facts_file) as facts:
        found = find_gaps(chosen, facts, min_questions=min_questions, away_days=away, every_tag=every_tag)
        destination.deliver(GapsReport(found, top), chosen, facts)
