"""`cgef suggest`."""

from typing import Annotated

import typer

from cgef_model.errors import InputError
from cgef_tui.cli.options import (
    QUESTION_HELP,
    ActiveWithinOption,
    AskerOption,
    AsOfOption,
    BodyOption,
    ByOption,
    FetchOption,
    JsonOption,
    SiteOption,
    TagsOption,
    TopOption,
)
from cgef_tui.cli.output import print_json, show, tell

FromOption = Annotated[
    str | None,
    typer.Option(
        "--from",
        metavar="FILE",
        help="Many questions: JSON lines, CSV with a title column, or one title a line. '-' is standard input.",
    ),
]
SimilarOption = Annotated[int, typer.Option("--similar", metavar="N", min=0, help="How many past questions to list.")]


def suggest(
    question: Annotated[str | None, typer.Argument(metavar="QUESTION", help=QUESTION_HELP)] = None,
    site: SiteOption = None,
    tags: TagsOption = None,
    body: BodyOption = None,
    asker: AskerOption = None,
    top: TopOption = 10,
    by: ByOption = "chance",
    active_within: ActiveWithinOption = None,
    as_of: AsOfOption = None,
    similar: SimilarOption = 5,
    fetch: FetchOption = False,
    source: FromOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the people most likely to answer a question.

    \b
    Examples:
      cgef suggest "Why does my stout taste sour?" --tag brewing
      cgef suggest https://beer.stackexchange.com/q/1234
      cgef suggest "What is a gose?" --by fit --active-within 365
      cgef suggest --from questions.csv --json
    """
    if (question is None) == (source is None):
        raise InputError('Give either a question, like "Why does my stout taste sour?", or a file of them with --from.')
    from cgef_model import Finder
    from cgef_tui.cli import suggestions_json
    from cgef_tui.cli.question import Details, read_batch, read_question, site_for
    from cgef_tui.wording import data_age

    with Finder(site_for(site, question)) as finder:
        details = Details.read(finder, tags, body, asker, as_of)
        if source is None:
            asked = [(None, *read_question(finder, question or "", fetch))]
        elif not (asked := read_batch(finder, source, fetch)):
            tell("There are no questions in that input.")
        elif as_json and finder.facts.meta.get("catching_up"):
            tell(data_age(finder.facts.meta["data_until"], catching_up=True))
        queries = [details.added_to(query) for _, query, _ in asked]
        if as_json and source is not None:
            batch = suggestions_json.BatchJson(finder, top)
            rankings = finder.rank_all(queries, by=by, active_within=active_within)
            for (id, _, _), ranking in zip(asked, rankings, strict=True):
                print_json(batch.line(id, ranking))
            return
        for number, ((id, _, past), query) in enumerate(zip(asked, queries, strict=True)):
            found = finder.suggest(query, top=top, by=by, active_within=active_within, similar=similar)
            if as_json:
                print_json(suggestions_json.suggestions_json(finder, found, past))
            else:
                from cgef_tui.cli.suggestions_view import suggestions_view

                show(*[""][:number], *suggestions_view(finder, query, past, found, id))
