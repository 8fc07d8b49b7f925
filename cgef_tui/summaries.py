"""What an ingest or a training run did, in sentences that the CLI and the TUI share."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from cgef_model.store.model_card import ModelCard
from cgef_model.times import iso_date
from cgef_tui.wording import count, data_age, held_out_sentence

if TYPE_CHECKING:
    from cgef_model import IngestSummary, SiteInfo


def site_counts(info: "SiteInfo") -> str:
    return (
        f"{count(info.questions, 'question')}, {count(info.answers, 'answer')}, "
        f"{count(info.answerers, 'answerer')} and {count(info.tags, 'tag')}"
    )


def ingest_sentences(summary: "IngestSummary") -> Iterator[str]:
    """What was read and trained. The summary's own `notices` are not among these."""
    info = summary.info
    yield f"{info.site} has {site_counts(info)}. {data_age(info.data_until, catching_up=info.catching_up)}"
    if summary.already_read:
        yield "These files had been read before, so they were not read again."
    if summary.skipped:
        yield f"Skipped: {'; '.join(f'{number:,} {reason}' for reason, number in summary.skipped.items())}."
    if summary.kept_from_api:
        yield f"Kept {count(summary.kept_from_api, 'post')} that a sync had fetched after this dump ends."
    if summary.trained:
        yield from training_sentences(summary.trained)
    elif info.model:
        encoded = count(summary.newly_encoded, "new or edited title")
        yield f"The {info.model.model} model was kept. Encoded {encoded} for it."


def training_sentences(card: ModelCard) -> Iterator[str]:
    yield f"Trained the {card.model} model on {count(card.questions, 'question')} in {count(len(card.curve), 'epoch')}."
    if since := card.settings["since"]:
        subject = "The whole site is too large to train on here, so it" if card.narrowed else "It"
        yield (
            f"{subject} uses only the questions asked from {iso_date(since)} on, and suggests only people who "
            "answered those. Set that date with --since."
        )
    if card.held_out:
        yield held_out_sentence(card.held_out)
