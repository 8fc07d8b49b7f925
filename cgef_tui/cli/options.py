"""Options that several commands share. Name the parameters `site`, `tags` and so on, as the commands here do."""

from typing import Annotated, Literal

import typer

from cgef_tui.cli.completion import complete_site, complete_tag

SiteOption = Annotated[
    str | None,
    typer.Option(
        "--site",
        metavar="NAME",
        autocompletion=complete_site,
        help="The site, by name or first word. Default: the one last ingested.",
    ),
]
TagsOption = Annotated[
    list[str] | None,
    typer.Option("--tag", "-t", metavar="TAG", autocompletion=complete_tag, help="A tag. Repeat it for several."),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print only JSON.")]
TopOption = Annotated[int, typer.Option("--top", "-n", metavar="N", min=1, help="How many to list.")]
YesOption = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask for confirmation.")]
ActiveWithinOption = Annotated[
    int | None,
    typer.Option(
        "--active-within", metavar="DAYS", min=1, help="Only people who answered this close to the end of the data."
    ),
]

BodyOption = Annotated[str | None, typer.Option("--body", metavar="TEXT", help="The question's body, plain or HTML.")]
AskerOption = Annotated[
    str | None, typer.Option("--asker", metavar="USER", help="Who asks: an id, a profile URL or a name.")
]
AsOfOption = Annotated[
    str | None, typer.Option("--as-of", metavar="TIME", help="Ignore facts from this ISO date or time (UTC) on.")
]
ByOption = Annotated[
    Literal["chance", "fit"],
    typer.Option("--by", help="chance: who is likely to answer. fit: subject alone, dormant specialists included."),
]
FetchOption = Annotated[
    bool, typer.Option("--fetch", help="If the link or id is newer than the data, get that question from the site.")
]
QUESTION_HELP = "The question's title, in quotes; or its link or id, to use its tags, body and asker too."
