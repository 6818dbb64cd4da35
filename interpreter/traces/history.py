"""What happened in a game: a chain of moments, each with the effects that followed it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ruleplay.language import values
from ruleplay.language.compiled import Compiled, Note, Site, Words
from ruleplay.language.types import SetOf, width
from ruleplay.machine.executor import Note as Told
from ruleplay.machine.executor import Position
from ruleplay.machine.instructions import join_words

ITSELF = -1
"""Stands for a moment's own line, where the number of one of its effects would."""


class Moment(NamedTuple):
    """One run of the machine, from one stop to the next. `kind` is setup, given, turn or input."""

    previous: "Moment | None"
    kind: str
    position: Position
    """Where the run ended."""
    told: list[Told]
    site: Site | None = None
    subject: int = 0
    """The seat that decides or whose turn begins, or the owner that is dealt to."""
    option: int = 0
    given: str = ""

    def __repr__(self) -> str:
        return f"Moment({self.kind})"


class Effect(NamedTuple):
    """A line under an input. `kind` is change, gains, loses or reveal."""

    kind: str
    note: Note
    owner: int
    old: Words
    new: Words
    via: tuple[int, ...] = ()

    def path(self, quoted: bool = True) -> str:
        """What changed or was revealed."""
        attribute = self.note.attribute
        return attribute.path(self.owner, quoted) if attribute else self.note.name

    @property
    def difference(self) -> int:
        """The members that a set gains or loses."""
        old, new = join_words(self.old), join_words(self.new)
        return new & ~old if self.kind == "gains" else old & ~new

    def visible_to(self, seat: int | None) -> bool:
        """None stands for somebody who sees everything."""
        attribute = self.note.attribute
        if seat is None or attribute is None or self.kind == "reveal":
            return True
        return attribute.visible_to(seat, self.owner)

    def text(self, game: Compiled) -> str:
        """As a trace writes it."""
        of = self.note.attribute.type if self.note.attribute else self.note.type
        assert of
        if self.kind == "reveal":
            return f"reveal {self.path()}: {values.show(of, self.new)}"
        if isinstance(of, SetOf):
            return f"{self.path()}: {self.kind} {values.show_members(of, self.difference)}"
        line = f"{self.path()}: {values.show(of, self.old)} -> {values.show(of, self.new)}"
        if self.via and game.fields:
            line += f" via {', '.join(game.fields.texts[field] for field in self.via)}"
        return line


def moments(last: Moment) -> list[Moment]:
    """The chain from its beginning."""
    return since(None, last)


def since(earlier: Moment | None, last: Moment) -> list[Moment]:
    """The chain from just after an earlier moment of it."""
    chain = []
    moment: Moment | None = last
    while moment and moment is not earlier:
        chain.append(moment)
        moment = moment.previous
    return chain[::-1]


def effects(game: Compiled, moment: Moment) -> Iterator[Effect]:
    """In the order in which the rules made them. A deal's own line says what its target got."""
    ways: dict[object, list[int]] = {}
    for number, *args in moment.told:
        note = game.notes[number]
        if note.kind == "via":
            ways.setdefault(note.span, []).append(args[0])
        elif note.kind == "reveal":
            yield Effect("reveal", note, args[0], (), tuple(args[1:]))
        elif note.kind == "change" and note.attribute:
            middle = 1 + width(note.attribute.type)
            old, new = tuple(args[1:middle]), tuple(args[middle:])
            via = tuple(ways.pop(note.span, ())[:-1])
            if not isinstance(note.attribute.type, SetOf):
                if old != new:
                    yield Effect("change", note, args[0], old, new, via)
                continue
            for kind in ("loses", "gains"):
                effect = Effect(kind, note, args[0], old, new)
                if effect.difference:
                    yield effect


def chance_name(site: Site, subject: int, quoted: bool = True) -> str:
    """The die that is rolled, or what is dealt to."""
    return site.attribute.path(subject, quoted) if site.attribute else site.name


def input_head(game: Compiled, site: Site, subject: int, quoted: bool = True) -> str:
    """The part of an input's line before the colon."""
    if site.kind == "decision":
        return f"{(game.players.texts if quoted else game.players.members)[subject]} {site.name}"
    return f"{site.kind} {chance_name(site, subject, quoted)}"


def input_visible(site: Site, subject: int, seat: int | None) -> bool:
    """Whether a seat sees what an input was. None stands for somebody who sees everything."""
    if seat is None or not site.secret:
        return True
    return site.attribute.visible_to(seat, subject) if site.attribute else subject == seat


def heading(game: Compiled, moment: Moment, seat: int | None = None) -> str:
    """The line of a trace for a moment itself; the set-up has none."""
    if moment.kind == "turn":
        return f"turn {moment.position.turns}: {game.players.texts[moment.subject]}"
    if moment.site is None:
        named = set(re.findall(r"\w+", moment.given))
        secret = seat is not None and any(a.secret and a.name in named for a in game.attributes)
        return "# A secret is given." if secret else moment.given
    seen = input_visible(moment.site, moment.subject, seat)
    shown = moment.site.text(moment.option) if seen else "?"
    return f"{input_head(game, moment.site, moment.subject)}: {shown}"
