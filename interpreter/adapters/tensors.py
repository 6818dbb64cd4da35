"""Writes what a seat observes as a tensor. docs/guides/research.md has the layout."""

from collections.abc import Iterable
from typing import NamedTuple, cast

import numpy as np

from ruleplay.adapters.layout import (
    Code,
    Entries,
    Layout,
    Tensor,
    labels,
    positions,
    remembering,
    zeros,
)
from ruleplay.adapters.numbering import Numbering
from ruleplay.adapters.recall import Recall, Recaller
from ruleplay.diagnostics import limits
from ruleplay.diagnostics.record import error
from ruleplay.machine.instructions import State
from ruleplay.model import piles
from ruleplay.model.attributes import Attribute
from ruleplay.model.compiled import Compiled
from ruleplay.model.inputs import SiteKind
from ruleplay.model.types import ListOf, PileOf, SetOf, bounds
from ruleplay.runtime import history
from ruleplay.runtime.audiences import ONLOOKER, Teams, among, place_audience, teams_in
from ruleplay.runtime.history import UNSEEN
from ruleplay.runtime.knowledge import Known

MOST_ENTRIES = 4_000_000
UNCOUNTED = -1
"""The size of a pile that the seat cannot count."""


class Asked(NamedTuple):
    """The seat's own decision, with its actions so far if it is a wide one."""

    name: str
    actions: tuple[int, ...]


class _Values:
    """An attribute that is no pile."""

    def __init__(self, attribute: Attribute, layout: Layout) -> None:
        self._attribute, self._code = attribute, Code(attribute.type)
        name, owners = attribute.name, [kind.texts for kind in attribute.kinds]
        first = self._code.lay_out(layout, name, *owners)
        size, self._seen, self._sizes = self._code.size, 0, 0
        self._places = []
        """For each owner: its words in a state, and its entries."""
        for owner in range(attribute.count):
            words, start = history.addresses_of((attribute, owner)), first + owner * size
            self._places.append(
                (slice(words.start, words.stop, words.step), slice(start, start + size))
            )
        if attribute.secret:
            self._seen = layout.add(f"seen({name})", *owners, ("now", "earlier"))
            if isinstance(attribute.type, SetOf | ListOf) and not attribute.size_hidden:
                most = max(1, len(self._code.axes[0]))
                self._sizes = layout.add(f"count({name})", *owners, high=most)

    def write(
        self, entries: Entries, state: State, recall: Recall, seat: int | None, teams: Teams
    ) -> None:
        attribute, entries_of = self._attribute, self._code.entries
        for owner, (addresses, own) in enumerate(self._places):
            words = state[addresses]
            if self._sizes:
                entries[self._sizes + owner] = history.size(attribute.type, words)
            if self._seen:
                sees = among(place_audience(attribute, owner, teams), seat)
                words = words if sees else recall.shown.get((attribute, owner), ())
                entries[self._seen + 2 * owner + (not sees)] = bool(words)
            if words:
                entries[own] = entries_of(words)


class _Piles:
    """An attribute that is one."""

    def __init__(self, attribute: Attribute, of: PileOf, layout: Layout, depth: int) -> None:
        self._attribute, self._of, self._depth = attribute, of, min(depth, of.capacity)
        name, owners = attribute.name, [kind.texts for kind in attribute.kinds]
        cards = labels(of.item)
        self._sorts, self._first = len(cards), bounds(of.item).low
        most = max(1, of.capacity)
        self._start = layout.add(name, *owners, cards, high=1 if of.all_different else most)
        self._top = layout.add(f"top({name})", *owners, positions(self._depth), cards)
        self._sizes = layout.add(f"count({name})", *owners, low=UNCOUNTED, high=most)
        self._entries = remembering(self._held_and_top, self._sorts * (1 + self._depth))

    def write(
        self, entries: Entries, state: State, recall: Recall, seat: int | None, _teams: Teams
    ) -> None:
        attribute, sorts, top_size = self._attribute, self._sorts, self._sorts * self._depth
        for owner in range(attribute.count):
            if seat is None:
                cells = piles.cells(self._of, attribute.words(state, owner))
                cards, whole = Known(tuple(UNSEEN if one is None else one for one in cells))
            else:
                cards, whole = recall.piles[attribute, owner]
            entries[self._sizes + owner] = len(cards) if whole else UNCOUNTED
            if cards:
                held, top = self._start + owner * sorts, self._top + owner * top_size
                entries[held : held + sorts], entries[top : top + top_size] = self._entries(cards)

    def _held_and_top(self, cards: tuple[int, ...]) -> tuple[Entries, Entries]:
        held, top = zeros(self._sorts), zeros(self._sorts * self._depth)
        for place, card in enumerate(cards):
            if card != UNSEEN:
                held[card - self._first] += 1
                if place < self._depth:
                    top[place * self._sorts + card - self._first] = 1
        return held, top


class Tensors:
    """For one game."""

    def __init__(self, game: Compiled, numbering: Numbering, depth: int) -> None:
        self._game = game
        self.layout = layout = Layout()
        self._seat = layout.add("(seat)", game.players.texts)
        names = sorted({site.name for site in game.sites if site.kind is SiteKind.DECISION})
        first = layout.add("(decision)", tuple(names)) if names else 0
        self._decisions = {name: at for at, name in enumerate(names, first)}
        wide = sorted({*_wide_actions(numbering)})
        steps = tuple(numbering.actions[action] for action in wide)
        first = layout.add("(steps)", steps, high=limits.MEMBERS) if wide else 0
        self._steps = {action: at for at, action in enumerate(wide, first)}
        self._attributes = [
            _Piles(one, one.type, layout, depth)
            if isinstance(one.type, PileOf)
            else _Values(one, layout)
            for one in game.attributes
            if one.address is not None
        ]
        self.recaller = Recaller(game, layout, depth)
        if layout.size > MOST_ENTRIES:
            largest = max(layout.values(), key=lambda piece: piece.stop - piece.start).name
            raise error("limit.tensor", None, size=layout.size, limit=MOST_ENTRIES, name=largest)

    def of(self, state: State, recall: Recall, seat: int | None, asked: Asked | None) -> Tensor:
        """A new one. Of the state it reads only what the seat sees."""
        tensor = np.zeros(self.layout.size, np.float32)
        entries = cast(Entries, tensor.data)  # It is set faster than through NumPy.
        if seat is not None and seat != ONLOOKER:
            entries[self._seat + seat] = 1
        if asked:
            entries[self._decisions[asked.name]] = 1
            for action in asked.actions:
                entries[self._steps[action]] += 1
        teams = teams_in(self._game, state)
        for attribute in self._attributes:
            attribute.write(entries, state, recall, seat, teams)
        self.recaller.write(entries, recall)
        return tensor


def _wide_actions(numbering: Numbering) -> Iterable[int]:
    for site, whole, parts in numbering.by_site:
        if site.wide:
            yield from whole
            yield from (action for part in parts for stage in part.stages for action in stage)
