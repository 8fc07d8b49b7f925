"""`cgef draft`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cgef_model.errors import InputError
from cgef_tui.cli.options import JsonOption, SiteOption, TagsOption
from cgef_tui.cli.output import can_ask, print_json, show, tell

if TYPE_CHECKING:
    from cgef_model.routing.drafts import Draft


def draft(
    question: Annotated[
        str | None, typer.Argument(metavar="QUESTION", help="The question's link or id, or else its title.")
    ] = None,
    user: Annotated[
        str | None,
        typer.Argument(metavar="USER", help="An id, a profile URL or a name. Default: the first suggestion."),
    ] = None,
    tags: TagsOption = None,
    template: Annotated[
        Path | None, typer.Option("--template", metavar="FILE", dir_okay=False, help="Use this template.")
    ] = None,
    edit: Annotated[bool, typer.Option("--edit", help="Open your template in $VISUAL or $EDITOR.")] = False,
    site: SiteOption = None,
    as_json: JsonOption = False,
) -> None:
    """Write a short message that asks someone for an answer.

    The message fits a comment, and cites their most relevant good answer. It alone goes to stdout; where it would
    reach them goes to stderr. cgef never sends anything.

    \b
    Examples:
      cgef draft 4521 1234
      cgef draft --edit
    """
    if edit:
        _edit(template)
        if question is None:
            return
    if question is None:
        raise InputError("Give the question, like `cgef draft 4521 1234`, or --edit to change the template.")
    from cgef_model import Finder
    from cgef_model.results import Query
    from cgef_model.routing.drafts import draft_to
    from cgef_model.routing.question_lookup import query_for
    from cgef_tui.cli.question import Details, site_for

    with Finder(site_for(site, question)) as finder:
        query, _ = query_for(finder.facts, question) or (Query(question), None)
        query = Details(tuple(tags or ()), None, None, None).added_to(query)
        written = draft_to(finder, query, None if user is None else finder.catalogue.find_user(user), template)
    if as_json:
        _print_json(written, query.question_id)
        return
    print(written.text, flush=True)
    typer.echo(f"\n{written.reach} {written.reach_url or ''}".rstrip(), err=True)
    for notice in written.notices:
        tell(notice)
    if query.question_id is not None:
        typer.echo(
            f"Nothing was sent. Once you have: cgef asked {query.question_id} {written.expert.user_id}", err=True
        )


def _print_json(written: "Draft", question_id: int | None) -> None:
    expert, cited = written.expert, written.cited
    print_json(
        {"question_id": question_id, "user_id": expert.user_id, "name": expert.name, "url": expert.url}
        | {name: getattr(written, name) for name in ("text", "reach", "reach_url", "notices")}
        | {"cited": cited and {"id": cited.id, "url": cited.url, "title": cited.question.title}}
    )


def _edit(template: Path | None) -> None:
    import shlex
    import subprocess

    from cgef_model.routing.template import DEFAULT, load_template, template_file

    file = template or template_file()
    if not file.exists():
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(DEFAULT, "utf-8")
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR")
    if editor and can_ask():
        subprocess.run([*shlex.split(editor, posix=os.name == "posix"), str(file)], check=False)
    tell("The template is this file. Edit it, or delete it to go back to the default.")
    show(str(file))
    load_template(file)  # a mistake should show now, not at the next draft
