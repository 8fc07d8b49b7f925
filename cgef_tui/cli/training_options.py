"""The options that say how to train, and the settings that they make."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from cgef_model.errors import InputError

if TYPE_CHECKING:
    from cgef_model import Settings

ModelOption = Annotated[
    Literal["full", "paper"],
    typer.Option("--model", help="full: graph, topic and availability. paper: CGEF as published."),
]
SeedOption = Annotated[int | None, typer.Option("--seed", metavar="N", help="Seed of every random choice. Default: 0.")]
EncoderOption = Annotated[
    str | None,
    typer.Option(
        "--encoder", metavar="NAME", help="Title encoder: a Hugging Face name or a folder. Default: one for the site."
    ),
]
FineTuneOption = Annotated[bool, typer.Option("--fine-tune", help="Update the encoder too, as the paper does. Slow.")]
EpochsOption = Annotated[int | None, typer.Option("--epochs", metavar="N", help="Most passes over the questions.")]
SinceOption = Annotated[
    str | None,
    typer.Option(
        "--since", metavar="DATE", help="Use only questions asked from this ISO date on. Default: all that fit."
    ),
]
SetOption = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="Any other setting; `cgef settings` lists them. Repeatable."),
]


def chosen_values(
    assignments: list[str] | None = None,
    *,
    seed: int | None = None,
    encoder: str | None = None,
    fine_tune: bool = False,
    epochs: int | None = None,
    since: str | None = None,
) -> dict[str, object]:
    """The settings that were typed, by name."""
    from cgef_model.times import parse_time

    named = {"seed": seed, "encoder": encoder, "fine_tune": fine_tune or None, "epochs": epochs}
    values: dict[str, object] = {name: value for name, value in named.items() if value is not None}
    if since is not None:
        values["since"] = max(parse_time(since), 0)
    for assignment in assignments or ():
        name, equals, value = (part.strip() for part in assignment.partition("="))
        name = name.lower().replace("-", "_")
        if not equals:
            raise InputError(f"--set takes NAME=VALUE, like --set patience=3, not {assignment!r}.")
        if name in values:
            raise InputError(f"The setting {name} is given twice. Give it once.")
        values[name] = value
    return values


def chosen_settings(model: str, values: dict[str, object]) -> "Settings":
    """Validated settings, so that a mistake shows before any long work starts."""
    from cgef_model.settings import MODELS, make_settings

    for name in values:
        owners = [each for each, kind in MODELS.items() if name in kind.__dataclass_fields__]
        if owners and model not in owners:
            raise InputError(f"The setting {name} belongs to the {owners[0]} model. Add --model {owners[0]}.")
    return make_settings(model, **values)
