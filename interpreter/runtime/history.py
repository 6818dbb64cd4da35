"""What happened in a game: a chain of moments, each with the effects that followed it."""

from collections.abc import Iterator
from enum import StrEnum, auto
from typing import NamedTuple

from ruleplay.diagnostics.words import Phrase
from ruleplay.machine.executor import Note as Told
from ruleplay.machine.executor import Position
from ruleplay.machine.instructions import join_words
from ruleplay.model import values
from ruleplay.model.attributes import Attribute, Words
from ruleplay.model.compiled import Compiled, Note, NoteKind
from ruleplay.model.inputs import Site, SiteKind
from ruleplay.model.types import SetOf, Type, width

ITSELF = -1
"""Stands for a moment's own line, where the number of one of its effects would."""
UNSEEN = -1
"""Stands for the option of an input that a seat did not see."""

Slot = tuple[Attribute, int]
"""One owner's value of an attribute."""


class MomentKind(StrEnum):
    """What set the machine running."""

    SETUP = auto()
    GIVEN = auto()
    TURN = auto()
    INPUT = auto()


class EffectKind(StrEnum):
    """A set gains or loses members; anything else changes."""

    CHANGE = auto()
    GAINS = auto()
    LOSES = auto()
    REVEAL = auto()


class Moment(NamedTuple):
    """One run of the machine, from one stop to the next."""

    previous: "Moment | None"
    kind: MomentKind
    position: Position
    """Where the run ended."""
    told: list[Told]
    site: Site | None = None
    subject: int = 0
    """The seat that decides or whose turn begins, or the owner that is dealt to."""
    option: int = 0
    given: str = ""
    arranged: tuple[tuple[Slot, Words], ...] = ()
    """What a `given` line changed. That is no effect."""

    def __repr__(self) -> str:
        return f"Moment({self.kind})"


class Effect(NamedTuple):
    """A line under an input."""

    kind: EffectKind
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
    def type(self) -> Type:
        """Of its values."""
        of = self.note.attribute.type if self.note.attribute else self.note.type
        assert of
        return of

    @property
    def difference(self) -> int:
        """The members that a set gains or loses."""
        old, new = join_words(self.old), join_words(self.new)
        return new & ~old if self.kind is EffectKind.GAINS else old & ~new

    def text(self, game: Compiled) -> str:
        """As a trace writes it."""
        of = self.type
        if self.kind is EffectKind.REVEAL:
            return f"reveal {self.path()}: {values.show(of, self.new)}"
        if isinstance(of, SetOf):
            return f"{self.path()}: {self.kind} {values.show_members(of, self.difference)}"
        line = f"{self.path()}: {values.show(of, self.old)} -> {values.show(of, self.new)}"
        if self.via and game.fields:
            line += f" via {', '.join(game.fields.texts[field] for field in self.via)}"
        return line


def backwards(last: Moment | None) -> Iterator[Moment]:
    """The chain from its end."""
    while last:
        yield last
        last = last.previous


def moments(last: Moment) -> list[Moment]:
    """The chain from its beginning."""
    return since(None, last)


def since(earlier: Moment | None, last: Moment) -> list[Moment]:
    """The chain from just after an earlier moment of it."""
    chain = []
    for moment in backwards(last):
        if moment is earlier:
            break
        chain.append(moment)
    return chain[::-1]


def turn_after(last: Moment, seat: int) -> Moment:
    """The beginning of the next turn, before anything has run in it."""
    begun = last.position._replace(turns=last.position.turns + 1)
    return Moment(last, MomentKind.TURN, begun, [], None, seat)


def last_shared(one: Moment | None, other: Moment | None) -> Moment | None:
    """Where two chains fork. It takes as long as they are apart."""
    passed = set()
    ends = [one, other] if one and other else []
    while ends:
        moment = ends.pop(0)
        if id(moment) in passed:
            return moment
        passed.add(id(moment))
        ends += [moment.previous] if moment.previous else []
    return None


def effects(game: Compiled, moment: Moment) -> Iterator[Effect]:
    """In the order in which the rules made them. A deal's own line says what its target got."""
    ways: dict[object, list[int]] = {}
    for number, *args in moment.told:
        note = game.notes[number]
        if note.kind is NoteKind.VIA:
            ways.setdefault(note.span, []).append(args[0])
        elif note.kind is NoteKind.REVEAL:
            yield Effect(EffectKind.REVEAL, note, args[0], (), tuple(args[1:]))
        elif note.kind is NoteKind.CHANGE and note.attribute:
            middle = 1 + width(note.attribute.type)
            old, new = tuple(args[1:middle]), tuple(args[middle:])
            via = tuple(ways.pop(note.span, ())[:-1])
            if not isinstance(note.attribute.type, SetOf):
                if old != new:
                    yield Effect(EffectKind.CHANGE, note, args[0], old, new, via)
                continue
            for kind in (EffectKind.LOSES, EffectKind.GAINS):
                effect = Effect(kind, note, args[0], old, new)
                if effect.difference:
                    yield effect


def chance_name(site: Site, subject: int, quoted: bool = True) -> str:
    """The die that is rolled, or what is dealt to."""
    return site.attribute.path(subject, quoted) if site.attribute else site.name


def input_head(game: Compiled, site: Site, subject: int, quoted: bool = True) -> str:
    """The part of an input's line before the colon."""
    if site.kind is SiteKind.DECISION:
        return f"{(game.players.texts if quoted else game.players.members)[subject]} {site.name}"
    return f"{site.kind} {chance_name(site, subject, quoted)}"


def heading(game: Compiled, moment: Moment) -> str:
    """The line of a trace for a moment itself; the set-up has none."""
    if moment.kind is MomentKind.TURN:
        return f"turn {moment.position.turns}: {game.players.texts[moment.subject]}"
    if moment.site is None:
        return moment.given
    return f"{input_head(game, moment.site, moment.subject)}: {option_text(moment)}"


def during(turn: int) -> Phrase:
    """When something happens, for a message."""
    return Phrase("trace/in-turn", turn=turn) if turn else Phrase("trace/in-set-up")


def option_text(moment: Moment) -> str:
    """The part of an input's line after the colon."""
    return moment.site.text(moment.option) if moment.site and moment.option != UNSEEN else "?"


def lines(game: Compiled, moment: Moment) -> Iterator[tuple[int, str]]:
    """The lines of a trace for a moment, each with the number of its effect."""
    yield from ((ITSELF, line) for line in heading(game, moment).split("\n") if line)
    yield from enumerate(effect.text(game) for effect in effects(game, moment))
