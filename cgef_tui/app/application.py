"""The app: which site is open, which screen is on show, and the one job that may be running."""

import asyncio
import os
from collections.abc import Callable, Iterable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from textual import work
from textual.app import App, SystemCommand
from textual.binding import BindingType
from textual.content import Content
from textual.screen import Screen

from cgef_model.errors import CgefError
from cgef_model.results import Node
from cgef_model.store.site import Site, list_sites
from cgef_model.times import iso_date
from cgef_tui import wording
from cgef_tui.app.desk import Desk, Stamp, open_reader, stamp_of
from cgef_tui.app.jobs import TITLES, Job, Kind
from cgef_tui.app.keys import KeyCommands, key
from cgef_tui.app.memory import Typed, save_theme, saved_theme
from cgef_tui.app.screens.ask import AskScreen
from cgef_tui.app.screens.page import WIDE, Page
from cgef_tui.app.themes import DARK, TERMINAL, THEMES
from cgef_tui.app.type_ahead import TypeAheadApp
from cgef_tui.app.widgets.cells import CHOSEN, MUTED, WARNING, dotted, text

if TYPE_CHECKING:
    from cgef_model.routing.drafts import Draft
    from cgef_model.sites import SiteInfo
    from cgef_tui.app.reader import Reader

Result = TypeVar("Result")

LOOK_EVERY = 1.0  # seconds between looks for new data


def _lazily(name: str) -> Callable[[], Screen[Any]]:
    """A screen's module loads when it is first shown."""
    return lambda: getattr(import_module(f"cgef_tui.app.screens.{name}"), f"{name.title()}Screen")()


class CgefApp(TypeAheadApp):
    """`opener` makes the reader of a site; tests give one with fixed results."""

    TITLE = "cgef"
    CSS_PATH = Path(__file__).with_name("app.tcss")
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (WIDE, "-wide")]  # noqa: RUF012  Textual types it as an instance's
    SCREENS: ClassVar[dict[str, Callable[[], Screen[Any]]]] = {
        name: _lazily(name) for name in ("backlog", "gaps", "site", "welcome")
    }
    COMMANDS: ClassVar[set[Any]] = {*App.COMMANDS, KeyCommands}
    BINDINGS: ClassVar[list[BindingType]] = [
        key("1", "section('ask')", "Ask", "Ask a question"),
        key("2", "section('backlog')", "Backlog", "Work through the unanswered backlog"),
        key("3", "section('gaps')", "Gaps", "See the tags with gaps in their cover"),
        key("4", "section('site')", "Site", "See the site, its model and its evaluation"),
        key("u", "find_person", "Find", "Search for a person by name"),
        key("y", "job('sync')", "Sync", "Sync with the Stack Exchange API"),
        key("question_mark,f1", "help", "Help", "Show the help", show=True),
        key("q", "leave", "Quit", "Quit"),
    ]

    def __init__(self, site: Site | None, opener: Callable[[Site], "Reader"] = open_reader) -> None:
        plain = bool(os.environ.get("NO_COLOR"))
        super().__init__(ansi_color=plain or None)
        self.opener, self._first_site = opener, site
        self.desk: Desk | None = None
        self.info: SiteInfo | None = None
        self.job: Job | None = None
        self.section = "ask"
        self.revision = 0  # rises whenever what the screens show may be out of date
        self.ask_screen = AskScreen()
        self._last_look: Stamp = ()
        self._opening: Desk | None = None
        self._warned_of_job = False
        for theme in THEMES:
            self.register_theme(theme)
        saved = saved_theme()
        self.theme = TERMINAL.name if plain else saved if saved in self.available_themes else DARK.name
        self._kept_theme = self.theme

    def get_default_screen(self) -> Screen[None]:
        return self.ask_screen

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        yield SystemCommand("Change the theme", "“terminal” uses your terminal's own colours", self.action_change_theme)

    def on_mount(self) -> None:
        self.theme_changed_signal.subscribe(self, self._keep_theme)
        self.set_interval(LOOK_EVERY, self.look_for_changes)
        if self._first_site:
            self.call_after_refresh(self.open_site, self._first_site)
        else:
            self.push_screen("welcome")

    def on_unmount(self) -> None:
        for desk in filter(None, (self.desk, self._opening)):
            desk.close()

    def _keep_theme(self, _: object) -> None:
        if self.theme != self._kept_theme:
            self._kept_theme = self.theme
            save_theme(self.theme)

    async def read(self, work: Callable[["Reader"], Result]) -> Result:
        while self.desk is None:  # keys can come before the first frame is drawn
            await asyncio.sleep(0.01)
        return await self.desk.call(work)

    def open_site(self, site: Site) -> None:
        """The same site goes on answering from its old snapshot until the new one is ready."""
        if self._opening and self._opening is not self.desk:
            self._opening.close()
        self._opening = desk = Desk(site, self.opener)
        if self.desk is None or self.desk.site != site:
            self._use(desk, None)
        self._finish_opening(desk)

    @work(group="opening", exclusive=True)
    async def _finish_opening(self, desk: Desk) -> None:
        try:
            info = await desk.call(lambda reader: reader.info())
        except (CgefError, OSError) as error:
            info = None
            self.complain(wording.describe(error))
        self._opening = None
        if desk is self.desk:
            self.info = info
            self._catch_up()
        elif info:
            self._use(desk, info)
            if isinstance(self.screen, Page):
                self.notify("The site has changed; this is the new data.", timeout=3)
        elif self.desk:
            self.desk.stamp = desk.stamp
            desk.close()

    def _use(self, desk: Desk, info: "SiteInfo | None") -> None:
        if self.desk:
            self.desk.close()
        self.desk, self.info = desk, info
        self.notes_changed()

    def look_for_changes(self) -> None:
        """Reopen the site once another process has changed it and paused."""
        if self.is_working:
            self._catch_up()
        elif self.desk is None:
            if not self._first_site and (sites := list_sites()):  # made elsewhere, or by a job that failed to train
                self._start_on(sites[0])
        elif not self._opening:
            stamp = stamp_of(self.desk.site)
            if self.desk.stamp != stamp == self._last_look:
                self.open_site(self.desk.site)
            self._last_look = stamp

    def notes_changed(self) -> None:
        self.revision += 1
        self._catch_up()

    def _catch_up(self) -> None:
        pages = [screen for screen in self.screen_stack if isinstance(screen, Page) and screen.is_mounted]
        if pages:
            pages[-1].catch_up()

    def statuses(self) -> list[Content]:
        """For the top bar, from the fullest to the shortest."""
        if self.job and self.is_working:
            return [text(self.job.status, CHOSEN)]
        if self.desk is None:
            return []
        name = self.desk.site.name
        if self.info is None:
            return [text(name, MUTED)]
        age = text(f"data to {iso_date(self.info.data_until)}", MUTED)
        if self.info.catching_up:
            age = text("sync unfinished", WARNING)
        return [dotted([text(each, "bold"), age]) for each in (name, name.removesuffix(".stackexchange.com"))] + [age]

    @property
    def is_working(self) -> bool:
        return self.job is not None and self.job.state == "running"

    def start_job(self, kind: Kind, subject: str = "") -> None:
        """There is one job at a time; while it runs, this shows it again."""
        from cgef_tui.app.screens.job import JobScreen

        if not (self.job and self.is_working):
            self.job, self._warned_of_job = Job(kind, subject), False
            self._see_through(self.job)
        self.push_screen(JobScreen(self.job))

    @work(group="job")
    async def _see_through(self, job: Job) -> None:
        from cgef_tui.app.screens.job import JobScreen

        await job.run()
        watching = isinstance(self.screen, JobScreen)
        site = Site.named(job.site_name) if job.site_name else None
        if site and self.desk and site == self.desk.site:
            self.revision += 1  # an evaluation changes neither facts nor model
            if stamp_of(site) != self.desk.stamp:
                self.open_site(site)
        elif site and (watching or self.desk is None):  # someone at work on another site is left there
            self._start_on(site)
        self._catch_up()
        if isinstance(self.screen, JobScreen):
            self.screen.call_later(self.screen.draw)
        else:
            self.notify(" ".join([f"{TITLES[job.kind]} {job.state}.", *job.sentences]), timeout=20, markup=False)

    def _start_on(self, site: Site) -> None:
        """Close every screen of the site before, but keep a job's outcome on show."""
        from cgef_tui.app.screens.job import JobScreen

        outcome = self.screen.job if isinstance(self.screen, JobScreen) else None
        self.action_section("ask")
        self.open_site(site)
        if outcome:
            self.push_screen(JobScreen(outcome))

    def action_job(self, kind: Kind) -> None:
        if self.desk:
            self.start_job(kind, self.desk.site.name)

    def action_ingest(self) -> None:
        from cgef_tui.app.screens.dump_picker import DumpPicker

        if self.is_working:
            self.start_job("ingest")
        else:
            self.push_screen(DumpPicker(), lambda entry: self.start_job("ingest", entry.source) if entry else None)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self.desk is not None or action not in ("section", "find_person", "job")

    def action_section(self, name: str) -> None:
        while len(self.screen_stack) > 1 and self.screen is not self._installed_screens.get(name):
            self.pop_screen()
        self.section = name
        if name != "ask" and len(self.screen_stack) == 1:
            self.push_screen(name)

    async def action_back(self) -> None:
        if len(self.screen_stack) == 2:
            self.section = "ask"
        await super().action_back()

    def ask(self, typed: Typed) -> None:
        self.action_section("ask")
        self.ask_screen.fill_in(typed)
        self.ask_screen.set_focus(self.ask_screen.experts.table)

    def explore(self, node: Node) -> None:
        from cgef_tui.app.screens.profile import ProfileScreen
        from cgef_tui.app.screens.question import QuestionScreen

        self.push_screen(ProfileScreen(node) if node.kind == "user" else QuestionScreen(node))

    def action_find_person(self) -> None:
        from cgef_tui.app.screens.people import people_picker

        self.push_screen(*people_picker(self))

    def action_help(self) -> None:
        from cgef_tui.app.screens.help import HelpScreen

        self.push_screen(HelpScreen(self.screen))

    def action_leave(self) -> None:
        if self.is_working and not self._warned_of_job:
            self._warned_of_job = True
            self.notify("Quitting stops the job that is running. Press q again to quit.", severity="warning")
        else:
            self.exit()

    def complain(self, problem: str) -> None:
        self.notify(problem, severity="error", timeout=10, markup=False)

    def browse(self, url: str | None) -> None:
        if url and "SSH_CONNECTION" in os.environ and "BROWSER" not in os.environ:
            self.copy_to_clipboard(url)
            self.notify(f"Your browser is on the other side of SSH, so the link was copied: {url}", markup=False)
        elif url:
            self.open_url(url)
            self.notify(f"Opening {url}", timeout=2, markup=False)
        else:
            self.copy_link(url)

    def copy_link(self, url: str | None) -> None:
        if url:
            self.copy_to_clipboard(url)
            self.notify(f"Copied {url}", timeout=2, markup=False)
        else:
            self.notify("This site has no address, so there are no links. `cgef ingest --host` gives it one.")

    def copy_draft(self, draft: "Draft") -> None:
        self.copy_to_clipboard(draft.text)
        title = f"Copied the draft to {draft.expert.name}."
        self.notify(" ".join([title, *draft.notices, draft.reach, draft.reach_url or ""]), timeout=8, markup=False)
