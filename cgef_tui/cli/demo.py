"""`cgef demo`."""

from cgef_tui.cli.output import show, tell


def demo() -> None:
    """Try the whole job on a small made-up site.

    Reads an invented site about home baking, trains on it, and shows a suggestion with its explanation. The first run
    downloads the title encoder. Remove the site afterwards with `cgef sites --remove demo`.
    """
    from rich.text import Text

    from cgef_model import ingest_demo
    from cgef_model.demo import DEMO_QUESTION, DEMO_SITE
    from cgef_tui.cli.explain import explain
    from cgef_tui.cli.progress import progress_bars
    from cgef_tui.cli.site_views import show_ingested, show_sentences
    from cgef_tui.cli.suggest import suggest

    tell("This site is made up: its people, questions and answers are all invented.")
    with progress_bars() as progress:
        summary = ingest_demo(progress)
    show_ingested(summary)
    show("", Text(f'$ cgef suggest "{DEMO_QUESTION}" --top 3 --similar 3', "bold green"))
    suggest(DEMO_QUESTION, site=DEMO_SITE, top=3, similar=3)
    show("", Text(f'$ cgef explain "{DEMO_QUESTION}" --paths 1', "bold green"))
    explain(DEMO_QUESTION, site=DEMO_SITE, paths=1)
    show_sentences((), ["cgef", 'cgef suggest "Why did my ganache split?"', "cgef backlog", "cgef ingest YOUR-DUMP.7z"])
