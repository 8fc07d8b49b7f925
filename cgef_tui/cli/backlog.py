"""`cgef backlog`."""

from typing import Annotated

import typer

from cgef_tui.cli.options import ActiveWithinOption, JsonOption, SiteOption, TagsOption
from cgef_tui.cli.report import Destination, FormatOption, OutputOption


def backlog(
    tags: TagsOption = None,
    min_age: Annotated[
        float, typer.Option("--min-age", metavar="DAYS", help="Only questions this old at the end of the data.")
    ] = 0,
    max_age: Annotated[
        float | None, typer.Option("--max-age", metavar="DAYS", help="Only questions no older than this.")
    ] = None,
    per_expert: Annotated[
        int, typer.Option("--per-expert", metavar="N", help="The most questions for one person, with recent requests.")
    ] = 3,
    per_question: Annotated[
        int, typer.Option("--per-question", metavar="N", help="The most people for one question, with recent requests.")
    ] = 1,
    limit: Annotated[int, typer.Option("--limit", "-n", metavar="N", help="Only the newest N questions.")] = 2000,
    active_within: ActiveWithinOption = None,
    site: SiteOption = None,
    as_json: JsonOption = False,
    format: FormatOption = None,
    output: OutputOption = None,
) -> None:
    """Share the unanswered questions out among experts.

    Lists the open questions that have no accepted or upvoted answer, and proposes people for them in one assignment,
    so that nobody gets more than the cap. A question that nobody fits is left unassigned. With several tags, a
    question needs any one of them.

    \b
    Examples:
      cgef backlog
      cgef backlog --tag wallet --min-age 7 --max-age 90
      cgef backlog --per-expert 2 --output backlog.md
    """
    from cgef_model import Finder, find_site
    from cgef_model.routing.backlog import BacklogOptions, plan_backlog
    from cgef_tui.cli.backlog_report import BacklogReport
    from cgef_tui.cli.progress import progress_bars

    destination = Destination(format, as_json, output)
    options = BacklogOptions(tuple(tags or ()), min_age, max_age, per_expert, per_question, limit, active_within)
    with Finder(find_site(site)) as finder:
        with progress_bars() as progress:
            planned = plan_backlog(finder, options, progress)
        destination.deliver(BacklogReport(planned), finder.site, finder.facts)
