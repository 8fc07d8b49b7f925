"""`cgef explain`."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from cgef_tui.cli.options import (
    QUESTION_HELP,
    AskerOption,
    AsOfOption,
    BodyOption,
    ByOption,
    FetchOption,
    JsonOption,
    SiteOption,
    TagsOption,
)
from cgef_tui.cli.output import print_json, show, tell

if TYPE_CHECKING:
    from cgef_model import Explanation

PATHS, MAX_PATHS = 5, 1000

UserOption = Annotated[
    str | None,
    typer.Option(
        "--user", "-u", metavar="USER", help="An id, a profile URL or a name. Default: the first one suggested."
    ),
]
PathsOption = Annotated[
    int | None,
    typer.Option(
        "--paths",
        metavar="N",
        min=1,
        max=MAX_PATHS,
        help=f"How many paths of each length to list. Default: the main ones; with --json, {PATHS}.",
    ),
]


def explain(
    question: Annotated[str, typer.Argument(metavar="QUESTION", help=QUESTION_HELP)],
    user: UserOption = None,
    site: SiteOption = None,
    tags: TagsOption = None,
    body: BodyOption = None,
    asker: AskerOption = None,
    by: ByOption = "chance",
    as_of: AsOfOption = None,
    paths: PathsOption = None,
    fetch: FetchOption = False,
    as_json: JsonOption = False,
) -> None:
    """Show the paths behind one person's score.

    \b
    Examples:
      cgef explain "Why does my stout taste sour?"
      cgef explain "Why does my stout taste sour?" --user 6111 --paths 10
    """
    from cgef_model import Finder
    from cgef_model.errors import NotFoundError
    from cgef_tui.cli.question import Details, read_question, site_for

    with Finder(site_for(site, question)) as finder:
        query, past = read_question(finder, question, fetch)
        query = Details.read(finder, tags, body, asker, as_of).added_to(query)
        ranked = finder.rank(query, by=by).user_ids.tolist()
        if user is None and not ranked:
            raise NotFoundError("Nobody is suggested for this question. Try a later --as-of, or give --user.")
        user_id = ranked[0] if user is None else finder.catalogue.find_user(user)
        explanation = finder.explain(query, user_id, by=by, paths=paths or PATHS)
        rank = ranked.index(user_id) + 1 if user_id in ranked else None
        if as_json:
            print_json(explanation_json(explanation) | {"rank": rank})
        else:
            from cgef_tui.cli.explanation_view import explanation_view, main_paths
            from cgef_tui.cli.suggestions_view import question_heading

            shown = explanation if paths else main_paths(explanation)
            show(*question_heading(finder, query, past), "", *explanation_view(shown, rank, len(ranked)))
        if rank is None:
            tell("This person is not suggested: they are muted, are the asker, or have already answered or been asked.")


def explanation_json(explanation: "Explanation") -> dict[str, Any]:
    from dataclasses import asdict

    return {
        "user_id": explanation.expert.user_id,
        "name": explanation.expert.name,
        "url": explanation.expert.url,
        "score": explanation.score,
        "parts": explanation.parts,
        "paths": [asdict(path) for path in explanation.paths],
        "rest": explanation.rest,
    }
