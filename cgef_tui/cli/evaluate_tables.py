"""The tables that `cgef evaluate` prints."""

from typing import TYPE_CHECKING

from rich.table import Table
from rich.text import Text

from cgef_model.evaluation.metrics import Estimate
from cgef_model.evaluation.report import CGEF, METRICS, Calibration, Comparison, ReplayReport
from cgef_model.times import iso_date
from cgef_tui.cli.output import show, table
from cgef_tui.cli.paragraph import Paragraph
from cgef_tui.wording import count

if TYPE_CHECKING:
    from cgef_model.evaluation.paper_protocol import PaperReport


def show_replay(report: ReplayReport) -> None:
    answered, cut = report.fresh.answered, iso_date(report.cut)
    _paragraph(
        f"{report.site}: the {report.model} model, trained on what came before {cut}, ranked everyone for "
        f"{count(report.asked, 'question')} up to {iso_date(report.data_until)}"
        f"{', from titles alone' * report.title_only}. Someone else answered {answered.questions:,} of them, "
        f"{answered.accepted:,} with an accepted answer."
    )
    regimes = {"Fresh data, as with `cgef sync`": report.fresh, f"Stale data, frozen on {cut}": report.stale}
    for title, regime in regimes.items():
        _section(title, _comparison(regime.answered))
    for label, regime in ("fresh", report.fresh), ("stale", report.stale):
        if waited := regime.waited:
            which = f"{count(waited.questions, 'question')} that waited over a day ({waited.accepted:,} accepted)"
            _section(f"The {which}, {label} data", _comparison(waited))
    if not report.fresh.waited:
        show("", "None of the questions waited over a day for its first answer.")
    if report.fresh.calibration or report.stale.calibration:
        chances = table("", "Questions", "Stated", "Observed", right=("Questions", "Stated"))
        for label, regime in ("fresh", report.fresh), ("stale", report.stale):
            if regime.calibration:
                chances.add_row(label, *_calibration(regime.calibration))
        _section("Chance that one given person in the top five answers, never-answered included", chances)
    show("")
    _paragraph(
        "MRR, P@1 and NDCG@10 look for the accepted answerer. hit@5 is how often one of the top five answered. "
        "People: how many were ever in a top five. Ceiling: the best possible, since nobody can suggest a "
        "first-time answerer. Ranges are 95% bootstrap intervals.",
        "dim",
    )
    show("")
    _paragraph(report.summary, "bold")


def show_paper(report: "PaperReport") -> None:
    data = report.statistics
    cases = getattr(data, report.split)
    _paragraph(
        f"{report.site}: the {report.model} model under the paper's protocol, on {cases:,} {report.split} questions "
        f"with 20 candidates each. Seeds: {', '.join(map(str, report.seeds))}."
    )
    headers = ("Questions", "Answerers", "Answers", "Title words", "Training", "Validation", "Test")
    statistics = table(*headers, right=headers)
    statistics.add_row(*(f"{value:,}" if isinstance(value, int) else f"{value:.2f}" for value in vars(data).values()))
    _section("The data set, after the paper's filter", statistics)

    names = [name for name in METRICS if hasattr(report.rankers[CGEF], name)]
    results = table("", *(METRICS[name] for name in names))
    for ranker, figures in report.rankers.items():
        estimates = [getattr(figures, name) for name in names]
        results.add_row(_ranker(ranker), *map(_estimate, estimates))
        if ranker == CGEF and len(report.seeds) > 1:
            results.add_row("  SD over seeds", *(_share(each.spread) for each in estimates), style="dim")
    _section("Results, with 95% bootstrap intervals over questions", results)

    labels = tuple(f"{group.fewest}-{group.most}" if group.most else f"{group.fewest}+" for group in report.by_answers)
    groups = table("", *labels, right=labels)
    groups.add_row("questions", *(f"{group.questions:,}" for group in report.by_answers), style="dim")
    for ranker in report.rankers:
        groups.add_row(_ranker(ranker), *(_share(group.p_at_1.get(ranker)) for group in report.by_answers))
    _section("P@1 by the accepted answerer's number of answers in training", groups)


def _comparison(comparison: Comparison) -> Table:
    rows = table("", *METRICS.values(), "People", right=("People",))
    for ranker, figures in comparison.rankers.items():
        rows.add_row(_ranker(ranker), *(_estimate(getattr(figures, name)) for name in METRICS), f"{figures.people:,}")
    ceiling = comparison.ceiling
    rows.add_row("ceiling", *[_share(ceiling.mrr)] * 3, _share(ceiling.hit_at_5), style="dim")
    return rows


def _calibration(calibration: Calibration) -> tuple[str, str, Text]:
    seen = calibration.observed
    observed = Text.assemble(f"{seen.mean:.1%} ", (f"{seen.low * 100:.1f}-{seen.high:.1%}", "dim"))
    return f"{calibration.questions:,}", f"{calibration.stated:.1%}", observed


def _ranker(name: str) -> Text:
    return Text(name, "bold" if name == CGEF else "")


def _estimate(estimate: Estimate | None) -> Text:
    if estimate is None:
        return Text("-")
    return Text.assemble(f"{_share(estimate.mean)} ", (f"{_share(estimate.low, 2)}-{_share(estimate.high, 2)}", "dim"))


def _share(value: float | None, digits: int = 3) -> str:
    """A figure from 0 to 1 in `digits` + 1 characters: .356 or 1.00."""
    return "-" if value is None else f"{value:.{digits}f}".removeprefix("0")[: digits + 1]


def _section(title: str, body: Table) -> None:
    show("", Text(title, "bold"), body)


def _paragraph(words: str, style: str = "") -> None:
    show(Paragraph(Text(words, style)))
