"""Search for a person."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from cgef_model.results import Expert
from cgef_model.times import iso_date
from cgef_tui.app.screens.picker import Picker
from cgef_tui.app.widgets.cells import MUTED, PERSON, person_node, text
from cgef_tui.app.widgets.table import Column

if TYPE_CHECKING:
    from cgef_tui.app.application import CgefApp


def people_picker(app: "CgefApp") -> tuple[Picker[Expert], Callable[[Expert | None], None]]:
    """The dialog, and what to do with its choice. Ids and dates tell namesakes apart."""
    columns: list[Column[Expert]] = [
        Column("name", lambda each: text(f"● {each.name}", PERSON)),
        Column("id", lambda each: text(str(each.user_id), MUTED), 8, right=True),
        Column("answers", lambda each: f"{each.answers:,}", 8, right=True),
        Column("last answer", lambda each: iso_date(each.last_answer) if each.answers else "", 12, right=True),
    ]
    picker = Picker(
        "Find a person",
        columns,
        lambda words: app.read(lambda reader: reader.people(words)),
        "Nobody by that name has answered here.",
        "A name, an id or a profile link",
    )
    return picker, lambda expert: app.explore(person_node(expert)) if expert else None
