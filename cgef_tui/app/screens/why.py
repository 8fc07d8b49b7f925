"""One expert's paths on a screen of their own."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType

from cgef_model.results import Query, RankBy
from cgef_tui.app.keys import key
from cgef_tui.app.screens.page import BACK, EXPLORE, Page
from cgef_tui.app.widgets.cells import MUTED, WARNING, text
from cgef_tui.app.widgets.why import Why


class WhyScreen(Page):
    AUTO_FOCUS = "Picture"
    BINDINGS: ClassVar[list[BindingType]] = [
        EXPLORE,
        key("v,tab", "switch_view", "Tree/picture", "Switch between the picture and the tree", show=True),
        BACK,
    ]

    def __init__(self, question: Query, user_id: int, by: RankBy) -> None:
        super().__init__()
        self.question, self.user_id = question, user_id
        self.by: RankBy = by
        self.why = Why()

    def body(self) -> ComposeResult:
        yield self.why

    def reload(self) -> None:
        self.why.show("", None, text("Finding the paths…", MUTED))
        self.load(
            lambda reader: reader.explain(self.question, self.user_id, self.by),
            lambda explanation: self.why.show(self.question.title, explanation),
            lambda problem: self.why.show("", None, text(problem, WARNING)),
        )

    def action_switch_view(self) -> None:
        to_tree = not self.why.paths.has_focus
        self.set_class(to_tree, "-tree")
        self.set_focus(self.why.paths if to_tree else self.why.picture)
