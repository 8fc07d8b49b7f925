"""Each key is declared once, with `key`, and from there feeds the footer, the help and the command palette."""

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

from textual.binding import Binding
from textual.command import DiscoveryHit, Hit, Hits, Provider
from textual.content import Content
from textual.dom import DOMNode
from textual.screen import Screen


def key(keys: str, action: str, label: str, meaning: str, *, show: bool = False) -> Binding:
    """`label` is for the footer, which has room only for the keys marked `show`."""
    return Binding(keys, action, label, show=show, tooltip=meaning)


class Offer(NamedTuple):
    binding: Binding
    owner: DOMNode


def offers(screen: Screen[Any]) -> Iterator[Offer]:
    """The keys of a screen and then of the app, even those that a text box would swallow just now."""
    seen = set()
    for owner in (*screen.query("*"), screen, screen.app):
        for kind in type(owner).__mro__:
            for binding in vars(kind).get("BINDINGS", ()) if kind.__module__.startswith("cgef_tui.") else ():
                if binding.tooltip and binding.key not in seen and owner.check_action(binding.action, ()):
                    seen.add(binding.key)
                    yield Offer(binding, owner)


def spelled(offer: Offer) -> str:
    """The keys as the footer writes them."""
    return " ".join(map(offer.owner.app.get_key_display, Binding.make_bindings([offer.binding])))


def _keyed(offer: Offer, meaning: Content) -> Content:
    return Content.assemble(meaning, "  ", (spelled(offer), "$accent"))


class KeyCommands(Provider):
    async def discover(self) -> Hits:
        for offer in offers(self.screen):
            yield DiscoveryHit(_keyed(offer, Content(offer.binding.tooltip)), self._command(offer))

    async def search(self, query: str) -> Hits:
        matcher = self.matcher(query)
        for offer in offers(self.screen):
            if score := matcher.match(meaning := offer.binding.tooltip):
                yield Hit(score, _keyed(offer, matcher.highlight(meaning)), self._command(offer))

    def _command(self, offer: Offer) -> "partial[Any]":
        return partial(self.app.run_action, offer.binding.action, offer.owner)
