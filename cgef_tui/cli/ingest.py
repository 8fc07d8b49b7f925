"""`cgef ingest` and `cgef train`."""

from typing import Annotated

import typer

from cgef_tui.cli.completion import complete_site
from cgef_tui.cli.options import JsonOption, SiteOption, YesOption
from cgef_tui.cli.output import confirm, print_json, tell
from cgef_tui.cli.training_options import (
    EncoderOption,
    EpochsOption,
    FineTuneOption,
    ModelOption,
    SeedOption,
    SetOption,
    SinceOption,
    chosen_settings,
    chosen_values,
)

SourceArgument = Annotated[
    str,
    typer.Argument(
        metavar="SOURCE",
        help="A .7z or .zip, a folder, a Posts.xml, a CSV export, a URL, or a site's name for its archive.org copy.",
    ),
]
NameOption = Annotated[
    str | None,
    typer.Option(
        "--site",
        metavar="NAME",
        autocompletion=complete_site,
        help="The name to keep it under. Default: the host in the file's name, or else the file's stem.",
    ),
]
HostOption = Annotated[
    str | None, typer.Option("--host", metavar="HOST", help="The host for links, if the file's name does not hold it.")
]
ReplaceOption = Annotated[
    bool, typer.Option("--replace", help="Accept a dump of a different site, or one older than the stored facts.")
]
NoTrainOption = Annotated[bool, typer.Option("--no-train", help="Only replace the facts; the site's model is kept.")]


def ingest(
    source: SourceArgument,
    site: NameOption = None,
    host: HostOption = None,
    replace: ReplaceOption = False,
    no_train: NoTrainOption = False,
    model: ModelOption = "full",
    seed: SeedOption = None,
    encoder: EncoderOption = None,
    fine_tune: FineTuneOption = False,
    epochs: EpochsOption = None,
    since: SinceOption = None,
    assignments: SetOption = None,
    yes: YesOption = False,
    as_json: JsonOption = False,
) -> None:
    """Read a dump, then train a model on it.

    The old facts and model serve until the new ones are whole. Your notes are kept; if --replace puts a different
    site here, they are set aside in a file.

    \b
    Examples:
      cgef ingest beer.stackexchange.com.7z
      cgef ingest QueryResults.csv --site ai --host ai.stackexchange.com
      cgef ingest newer/beer.stackexchange.com.7z --no-train
    """
    from cgef_model import ingest_dump
    from cgef_tui.cli.progress import progress_bars
    from cgef_tui.cli.site_views import info_json, next_command, show_ingested

    values = chosen_values(assignments, seed=seed, encoder=encoder, fine_tune=fine_tune, epochs=epochs, since=since)
    settings = chosen_settings(model, values)
    if no_train and (values or model != "full"):
        tell("The training options have no effect with --no-train.")
    source = _offer_download(source, yes)
    with progress_bars() as progress:
        summary = ingest_dump(
            source, name=site, host=host, replace=replace, train=not no_train, settings=settings, progress=progress
        )
    if as_json:
        print_json(info_json(summary.info) | {"skipped": summary.skipped, "notices": summary.notices})
    else:
        show_ingested(summary, next_command(summary.site))


def train(
    site: SiteOption = None,
    model: ModelOption = "full",
    seed: SeedOption = None,
    encoder: EncoderOption = None,
    fine_tune: FineTuneOption = False,
    epochs: EpochsOption = None,
    since: SinceOption = None,
    assignments: SetOption = None,
    as_json: JsonOption = False,
) -> None:
    """Train again on the stored facts.

    The present model's encoder is used again unless --encoder is given; every other setting starts from its default.

    \b
    Examples:
      cgef train --since 2020-01-01
      cgef train --model paper --set layers=2 --seed 1
    """
    import cgef_model
    from cgef_model.sites import with_present_encoder
    from cgef_tui.cli.progress import progress_bars
    from cgef_tui.cli.site_views import info_json, next_command, show_sentences
    from cgef_tui.summaries import training_sentences

    values = chosen_values(assignments, seed=seed, encoder=encoder, fine_tune=fine_tune, epochs=epochs, since=since)
    chosen = cgef_model.find_site(site)
    settings = with_present_encoder(chosen, chosen_settings(model, values))
    with progress_bars() as progress:
        card = cgef_model.train(chosen, settings, progress)
    if as_json:
        print_json(info_json(cgef_model.site_info(chosen)))
    else:
        show_sentences(training_sentences(card), [next_command(chosen)])


def _offer_download(source: str, yes: bool) -> str:
    """The address of a site's archived dump, if `source` is a site's name and the user agrees; else `source`."""
    from cgef_model.sources.archive_copy import archive_offer

    offer = archive_offer(source)
    if offer is None:
        return source
    confirm(f"{offer.description} Download it?", yes)
    if yes:
        tell(offer.description)
    return offer.url
