"""The line at the top of every screen: the sections, a running job, the site and the end of its data."""

from textual.content import Content
from textual.style import Style
from textual.widget import Widget

from cgef_tui.app.widgets.cells import CHOSEN, MUTED, fit

SECTIONS = ("ask", "backlog", "gaps", "site")


class TopBar(Widget):
    ALLOW_SELECT = False

    def __init__(self, section: str) -> None:
        super().__init__()
        self.auto_links = False
        self.section = section
        self.statuses: list[Content] = []

    def show(self, statuses: list[Content]) -> None:
        """The first of these that fits goes on the right."""
        self.statuses = statuses
        self.refresh()

    def render(self) -> Content:
        left = Content.assemble((" cgef ", f"bold reverse {CHOSEN}"), " ")
        for number, section in enumerate(SECTIONS if self.section else (), 1):
            style = f"bold underline {CHOSEN}" if section == self.section else ""
            tab = Content.assemble((f" {number} ", MUTED), (section.title(), style), " ")
            left += tab.stylize(Style.from_meta({"@click": f"app.section('{section}')"}))
        room = self.size.width - left.cell_length - 1
        fitting = [each for each in self.statuses if each.cell_length < room] or self.statuses[-1:] or [Content()]
        return left + fit(fitting[0], room, right=True)
