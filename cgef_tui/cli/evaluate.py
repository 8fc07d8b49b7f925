"""`cgef evaluate`: measure the suggestions on a site's own history."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from cgef_model.errors import InputError, NotFoundError
from cgef_tui.cli.options import JsonOption, SiteOption
from cgef_tui.cli.output import print_json
from cgef_tui.cli.training_options import (
    EncoderOption,
    EpochsOption,
    FineTuneOption,
    SeedOption,
    SetOption,
    SinceOption,
    chosen_settings,
    chosen_values,
)

if TYPE_CHECKING:
    from cgef_model.evaluation.paper_protocol import PaperReport
    from cgef_model.evaluation.report import ReplayReport


def evaluate(
    source: Annotated[
        str | None,
        typer.Argument(metavar="DUMP", help="A dump to read first, as `cgef ingest DUMP --no-train` would."),
    ] = None,
    site: SiteOption = None,
    protocol: Annotated[
        Literal["replay", "paper"],
        typer.Option("--protocol", help="replay: the newest questions, against everyone. paper: 20 candidates."),
    ] = "replay",
    cut: Annotated[
        str | None,
        typer.Option("--cut", metavar="DATE", help="Replay from this ISO date or time. Default: the newest fifth."),
    ] = None,
    questions: Annotated[
        int | None,
        typer.Option("--questions", metavar="N", min=1, help="Most answered questions to replay. Default: 2000."),
    ] = None,
    title_only: Annotated[bool, typer.Option("--title-only", help="Replay without tags, bodies or askers.")] = False,
    last: Annotated[bool, typer.Option("--last", help="Show the last replay again, without training.")] = False,
    seeds: Annotated[
        int | None,
        typer.Option(
            "--seeds", metavar="N", min=1, max=100, help="Trainings that the paper's protocol averages. Default: 5."
        ),
    ] = None,
    split: Annotated[
        Literal["validation", "test"] | None,
        typer.Option("--split", help="The part that the paper's protocol scores. Default: test."),
    ] = None,
    model: Annotated[
        Literal["full", "paper"] | None,
        typer.Option("--model", help="Default: the site's own model for a replay, paper for the paper's protocol."),
    ] = None,
    seed: SeedOption = None,
    encoder: EncoderOption = None,
    fine_tune: FineTuneOption = False,
    epochs: EpochsOption = None,
    since: SinceOption = None,
    assignments: SetOption = None,
    as_json: JsonOption = False,
) -> None:
    """Measure the suggestions on the site's own history.

    Trains a separate model on the past, with the settings of yours, then checks whom it suggests for later questions,
    beside lists that need no model. Your own model is left alone.

    \b
    Examples:
      cgef evaluate
      cgef evaluate --cut 2023-01-01 --json
      cgef evaluate history.stackexchange.com.7z --protocol paper --seeds 5
    """
    from cgef_model.evaluation.report import latest_report
    from cgef_model.store.site import find_site
    from cgef_model.times import parse_time

    changes = chosen_values(assignments, seed=seed, encoder=encoder, fine_tune=fine_tune, epochs=epochs, since=since)
    for_replay = {"--cut": cut is not None, "--questions": questions, "--title-only": title_only}
    if protocol == "paper":
        _refuse(for_replay | {"--last": last}, "is for a replay. Leave it out, or leave out --protocol paper.")
    else:
        _refuse({"--seeds": seeds, "--split": split}, "is for the paper's protocol. Add --protocol paper.")
    if last:
        _refuse(
            for_replay | {"--model": model, "A setting": changes, "A dump": source},
            "needs a new replay. Leave out --last.",
        )
    moment = None if cut is None else parse_time(cut)
    kind = model or ("paper" if protocol == "paper" else None)

    if last:
        found = find_site(site)
        report = latest_report(found)
        if report is None:
            raise NotFoundError(f"{found.name} has not been evaluated yet. Run: cgef evaluate --site {found.name}")
        return _print(report, as_json)

    from cgef_model.evaluation import paper_protocol, replay
    from cgef_model.evaluation.past_model import MOST_QUESTIONS, own_settings
    from cgef_model.ingest import ingest
    from cgef_tui.cli.progress import progress_bars

    result: ReplayReport | PaperReport
    with progress_bars() as progress:
        found = find_site(site) if source is None else ingest(source, name=site, train=False, progress=progress).site
        own = own_settings(found, kind)
        settings = chosen_settings(own.model, asdict(own) | changes)
        if protocol == "paper":
            runs = seeds or paper_protocol.SEEDS
            result = paper_protocol.evaluate_paper(found, settings, progress, seeds=runs, part=split or "test")
        else:
            most = questions or MOST_QUESTIONS
            result = replay.evaluate(found, settings, progress, cut=moment, most=most, title_only=title_only)
    _print(result, as_json)


def _refuse(options: dict[str, object], reason: str) -> None:
    for name, given in options.items():
        if given:
            raise InputError(f"{name} {reason}")


def _print(report: "ReplayReport | PaperReport", as_json: bool) -> None:
    from cgef_model.evaluation.report import ReplayReport
    from cgef_model.times import iso_time

    if as_json:
        fields = asdict(report)
        times = {name: iso_time(fields[name]) for name in ("cut", "data_until", "evaluated_at") if name in fields}
        print_json({"protocol": "replay" if isinstance(report, ReplayReport) else "paper"} | fields | times)
        return
    from cgef_tui.cli.evaluate_tables import show_paper, show_replay

    if isinstance(report, ReplayReport):
        show_replay(report)
    else:
        show_paper(report)
