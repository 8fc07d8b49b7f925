"""`cgef experts`."""

from cgef_tui.cli.options import ActiveWithinOption, JsonOption, SiteOption, TagsOption, TopOption
from cgef_tui.cli.report import Destination, FormatOption, OutputOption


def experts(
    tags: TagsOption = None,
    top: TopOption = 20,
    active_within: ActiveWithinOption = None,
    site: SiteOption = None,
    as_json: JsonOption = False,
    format: FormatOption = None,
    output: OutputOption = None,
) -> None:
    """List who knows a subject.

    People are ranked by their accepted or upvoted answers under any of the tags, or on the whole site. It needs no
    model.

    \b
    Examples:
      cgef experts --tag wallet
      cgef experts --active-within 90 --format markdown
    """
    from cgef_model import find_site
    from cgef_model.routing.experts import find_experts
    from cgef_model.store.facts import Facts
    from cgef_tui.cli.coverage_reports import ExpertsReport

    destination, chosen = Destination(format, as_json, output), find_site(site)
    with Facts(chosen.facts_file) as facts:
        destination.deliver(ExpertsReport(find_experts(chosen, facts, tags or (), top, active_within)), chosen, facts)
