"""What a seat keeps in mind besides the attributes in its sight: the latest choices, rolls and
revealed values. It is made from what that seat observes, and from nothing else."""

from array import array
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from ruleplay.adapters.layout import Axis, Code, Entries, Layout, positions, remembering
from ruleplay.diagnostics import limits
from ruleplay.model.attributes import Words
from ruleplay.model.compiled import Compiled, NoteKind
from ruleplay.model.inputs import Site, SiteKind
from ruleplay.model.types import Kind, Number, Optional, Type, join, spell
from ruleplay.runtime import knowledge
from ruleplay.runtime.audiences import has_secrets
from ruleplay.runtime.history import UNSEEN, Moment, MomentKind, Slot
from ruleplay.runtime.observation import changes, observe

_Written = tuple[tuple[int, Entries], ...]
"""Runs of entries, each with where it starts in the tensor."""
_ONE: Entries = array("f", [1])


class _Spot(NamedTuple):
    """Where in the tensor the first row of a piece is."""

    start: int
    code: Code


class _Question(NamedTuple):
    """Where a roll's or a decision's pieces are."""

    site: Site
    times: int
    declined: int
    parts: list[_Spot]


class Recall(NamedTuple):
    """Its dicts are shared with earlier ones, so they are never changed."""

    active: int | None
    piles: knowledge.Knowledge
    shown: dict[Slot, Words]
    """Each secret as it was last revealed."""
    latest: dict[int, _Written]
    """Each seat's choices, by their entries of `times`; and revealed values, by their starts."""
    times: dict[int, int]
    """In this turn, by the entry."""
    rolls: dict[int, tuple[_Written, ...]]
    """In this turn, by the entry of `times`. The latest is first; each is as for the first row."""


class Recaller:
    """Lays out the pieces for a `Recall`, takes it on from moment to moment, and writes it."""

    def __init__(self, game: Compiled, layout: Layout, depth: int) -> None:
        self._game, self._depth, self._layout = game, depth, layout
        self.differs_by_seat = has_secrets(game) or game.tree.has_piles
        self._active = layout.add("(active)", game.players.texts)
        named = defaultdict[tuple[bool, str], list[Site]](list)
        for site in game.sites:
            if not site.attribute:  # What is dealt there is told with the attribute.
                named[site.kind is not SiteKind.DECISION, site.name].append(site)
        self._questions = {
            id(question.site): question
            for (is_chance, name), sites in sorted(named.items())
            for question in self._lay_out_inputs(is_chance, name, sites)
        }
        self._reveals = self._lay_out_reveals()
        sizes = (sum(code.size for _, code in one.parts) for one in self._questions.values())
        self._written = remembering(self._entries_of_input, max(sizes, default=0))

    def _lay_out_inputs(self, is_chance: bool, name: str, sites: list[Site]) -> list[_Question]:
        layout, seats = self._layout, self._game.players.texts
        times = layout.add(f"times({name})", *[seats] * (not is_chance), high=limits.NUMBER)
        has_way_out = any(site.way_out for site in sites)
        declined = layout.add(f"declined({name})", seats) if has_way_out else 0
        types = defaultdict[str, list[Type]](list)
        for label, of in (part for site in sites for part in _parts(site)):
            types[label].append(of)
        sort, rows = ("rolls", positions(self._depth)) if is_chance else ("choice", seats)
        spots = {
            at: _lay_out(layout, f"{sort}({name}{at})", types[at], rows) for at in sorted(types)
        }
        return [
            _Question(site, times, declined, [spots[label][of] for label, of in _parts(site)])
            for site in sites
        ]

    def _lay_out_reveals(self) -> dict[int, _Spot]:
        """By the number of the note, for what is no attribute."""
        named = defaultdict[str, dict[int, Type]](dict)
        for number, note in enumerate(self._game.notes):
            if note.kind in (NoteKind.REVEAL, NoteKind.SHOW) and not note.attribute and note.type:
                named[note.name][number] = note.type
        found: dict[int, _Spot] = {}
        for name, types in sorted(named.items()):
            spots = _lay_out(self._layout, f"revealed({name})", types.values())
            found |= {number: spots[of] for number, of in types.items()}
        return found

    def at_first(self, seat: int | None) -> Recall:
        """Before the set-up. Whoever sees everything reads the piles from the state."""
        piles = {} if seat is None else knowledge.at_first(self._game, seat)
        return Recall(None, piles, {}, {}, {}, {})

    def after(self, recall: Recall, moments: Iterable[Moment], seat: int | None) -> Recall:
        """With some more moments."""
        game = self._game
        active, piles, shown, latest, times, rolls = recall
        for seen in moments:
            if seat is not None:
                seen = observe(game, seen, seat)
                piles = knowledge.after(game, piles, seen)
                told = {place: words for place, words, is_shown in changes(game, seen) if is_shown}
                shown = shown | told if told else shown
            if seen.kind is MomentKind.TURN:
                active, times, rolls = seen.subject, {}, {}
            elif question := self._questions.get(id(seen.site)):
                decides = question.site.kind is SiteKind.DECISION
                row = seen.subject if decides else 0
                at, made = question.times + row, self._written(id(seen.site), seen.option, row)
                times = times | {at: times.get(at, 0) + 1}
                if decides:
                    latest = latest | {at: made}
                else:
                    rolls = rolls | {at: (made, *rolls.get(at, ()))[: self._depth]}
            for number, *args in seen.told if self._reveals else ():
                if spot := self._reveals.get(number):
                    words = args[1:-1] if game.notes[number].kind is NoteKind.SHOW else args[1:]
                    latest = latest | {spot.start: ((spot.start, spot.code.entries((*words,))),)}
        return Recall(active, piles, shown, latest, times, rolls)

    def _entries_of_input(self, site_id: int, option: int, row: int) -> _Written:
        site, _, declined, spots = self._questions[site_id]
        if option == UNSEEN:
            return ()
        if option == site.combinations:
            return ((declined + row, _ONE),)
        parts = zip(spots, site.words(option), strict=True)
        return tuple(
            (at + row * code.size, code.entries(words)) for (at, code), (_, words) in parts
        )

    def write(self, entries: Entries, recall: Recall) -> None:
        """All but what concerns attributes."""
        if recall.active is not None:
            entries[self._active + recall.active] = 1
        for written in recall.latest.values():
            for start, run in written:
                entries[start : start + len(run)] = run
        for at, times in recall.times.items():
            entries[at] = times
        for rolls in recall.rolls.values():
            for row, written in enumerate(rolls):
                for start, run in written:
                    entries[start + row * len(run) : start + (row + 1) * len(run)] = run


def _parts(site: Site) -> list[tuple[str, Type]]:
    """Each with how the name of its piece goes on."""
    return [(f", {part.name}" if site.parts[1:] else "", part.type) for part in site.parts]


def _lay_out(layout: Layout, name: str, types: Iterable[Type], *rows: Axis) -> dict[Type, _Spot]:
    """Types that fit together share a piece, so that it does not tell which statement has run."""
    groups: dict[Type, list[Type]] = {}
    for of in sorted(dict.fromkeys(types), key=spell):
        fitting = next((wide for wide in groups if join(wide, of)), None)
        members = [*groups.pop(fitting), of] if fitting else [of]
        groups[(fitting and join(fitting, of)) or of] = members
    spots: dict[Type, _Spot] = {}
    for wide, members in groups.items():
        code = Code(Optional(wide) if isinstance(wide, Number | Kind) else wide)
        spots |= dict.fromkeys(members, _Spot(code.lay_out(layout, name, *rows), code))
    return spots
