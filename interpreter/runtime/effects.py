"""What the rules did in a moment, read from the notes that the machine told."""

from collections.abc import Iterator
from enum import StrEnum, auto
from typing import NamedTuple

from ruleplay.machine.instructions import bits, join_words
from ruleplay.model import values
from ruleplay.model.attributes import Words
from ruleplay.model.compiled import Compiled, Note, NoteKind
from ruleplay.model.types import Number, PileOf, SetOf, Type, width
from ruleplay.runtime.history import BOTTOM, BY_NAME, UNSEEN, Moment, Resized


class EffectKind(StrEnum):
    """A set gains or loses members, and cards move; anything else changes."""

    CHANGE = auto()
    GAINS = auto()
    LOSES = auto()
    REVEAL = auto()
    RESIZE = auto()
    MOVE = auto()
    SHUFFLED = auto()
    RESET = auto()
    ABILITY = auto()


class Effect(NamedTuple):
    """A line under an input."""

    kind: EffectKind
    note: Note
    owner: int
    old: Words
    new: Words
    via: tuple[int, ...] = ()
    position: int = BY_NAME
    """Where in the pile the first of the cards lies. They are `new`, and some may be UNSEEN."""
    viewers: int = -1
    """The seats to which it is revealed, as bits."""
    receiver: int = 0
    """The owner of the pile `note.target`, to which the cards move."""
    under: bool = False

    def path(self, quoted: bool = True) -> str:
        """What changed or was revealed."""
        attribute = self.note.attribute
        return attribute.path(self.owner, quoted) if attribute else self.note.name

    @property
    def type(self) -> Type:
        """Of its values."""
        of = self.note.attribute.type if self.note.attribute else self.note.type
        assert of
        if self.kind is EffectKind.RESIZE:
            return Number()
        return of.item if isinstance(of, PileOf) else of

    @property
    def is_of_cards(self) -> bool:
        """Whether `new` has a word for each card."""
        return self.note.attribute is not None and isinstance(self.note.attribute.type, PileOf)

    @property
    def names_position(self) -> bool:
        """A lone top card that is shown would otherwise read as the whole pile."""
        of = self.note.attribute and self.note.attribute.type
        lone = self.kind is EffectKind.REVEAL and not self.new[1:]
        return self.position > 1 or (lone and isinstance(of, PileOf) and of.capacity > 1)

    @property
    def difference(self) -> int:
        """The members that a set gains or loses."""
        old, new = join_words(self.old), join_words(self.new)
        return new & ~old if self.kind is EffectKind.GAINS else old & ~new

    def text(self, game: Compiled) -> str:
        """As a trace writes it."""
        of = self.type
        path = f"{self.path()}[{self.position}]" if self.names_position else self.path()
        each = [(card,) for card in self.new] if self.is_of_cards else [self.new]
        unseen = (UNSEEN,) if self.is_of_cards else None
        new = ", ".join("?" if words == unseen else values.show(of, words) for words in each)
        match self.kind:
            case EffectKind.REVEAL if self.viewers >= 0:
                names = ", ".join(game.players.texts[seat] for seat in bits(self.viewers))
                return f"reveal {path} to {names}: {new}"
            case EffectKind.REVEAL:
                return f"reveal {path}: {new}"
            case EffectKind.MOVE if target := self.note.target:
                return f"{path} -> {'under ' * self.under}{target.path(self.receiver)}: {new}"
            case EffectKind.SHUFFLED | EffectKind.RESET:
                return f"{path} is {self.kind}"
            case EffectKind.ABILITY:
                return f"{path} of {new}"
            case EffectKind.RESIZE:
                path = f"count({path})"
        if isinstance(of, SetOf):
            return f"{self.path()}: {self.kind} {values.show_members(of, self.difference)}"
        line = f"{path}: {values.show(of, self.old)} -> {new}"
        if self.via and game.fields:
            line += f" via {', '.join(game.fields.texts[field] for field in self.via)}"
        return line


def effects_of(game: Compiled, moment: Moment) -> Iterator[Effect]:
    """In the order in which the rules made them. A deal's own line says what its target got."""
    last = None
    for effect in _each_effect(game, moment):
        if last and (both := _together(last, effect)):
            last = both
            continue
        if last:
            yield last
        last = effect
    if last:
        yield last


def _together(one: Effect, other: Effect) -> Effect | None:
    """The cards that one statement moves or shows in a row share a line."""
    if not one.is_of_cards or not other.is_of_cards:
        return None
    if one.kind is EffectKind.MOVE and other.kind is EffectKind.REVEAL:
        on_top = one.note.target, one.receiver, 1, one.new[-1:], False
        told = (other.note.attribute, other.owner, other.position, other.new, one.under) == on_top
        return one if told and other.note.span == one.note.span else None
    if one.note is not other.note or one._replace(new=other.new, position=other.position) != other:
        return None
    if one.kind is EffectKind.MOVE:
        return one._replace(new=one.new + other.new, position=BY_NAME)
    follows = one.kind is EffectKind.REVEAL and other.position == one.position + len(one.new)
    return one._replace(new=one.new + other.new) if follows else None


def _each_effect(game: Compiled, moment: Moment) -> Iterator[Effect]:
    ways: dict[object, list[int]] = {}
    for told in moment.told:
        note, args = game.notes[told[0]], told[1:]
        if note.kind is NoteKind.VIA:
            ways.setdefault(note.span, []).append(args[0])
        elif note.kind is NoteKind.REVEAL:
            yield Effect(EffectKind.REVEAL, note, args[0], (), args[1:])
        elif note.kind is NoteKind.SHOW and args[-1]:
            yield Effect(EffectKind.REVEAL, note, args[0], (), args[1:-1], viewers=args[-1])
        elif note.kind is NoteKind.SEEN and args[-1]:
            yield Effect(EffectKind.REVEAL, note, args[0], (), args[2:3], (), args[1], args[3])
        elif note.kind is NoteKind.MOVED:
            owner, position, receiver, lands, card = args
            move = Effect(EffectKind.MOVE, note, owner, (), (card,), (), position)
            yield move._replace(receiver=receiver, under=lands == BOTTOM)
        elif note.kind is NoteKind.SHUFFLED or note.kind is NoteKind.RESET:
            yield Effect(EffectKind(note.kind), note, args[0], (), ())
        elif note.kind is NoteKind.ABILITY:
            yield Effect(EffectKind.ABILITY, note, 0, (), args)
        elif isinstance(told, Resized):
            if note.kind is NoteKind.CHANGE:
                yield Effect(EffectKind.RESIZE, note, told.owner, (told.old,), (told.new,))
        elif note.kind is NoteKind.CHANGE and note.attribute:
            middle = 1 + width(note.attribute.type)
            old, new = args[1:middle], args[middle:]
            via = tuple(ways.pop(note.span, ())[:-1])
            if not isinstance(note.attribute.type, SetOf):
                if old != new:
                    yield Effect(EffectKind.CHANGE, note, args[0], old, new, via)
                continue
            for kind in (EffectKind.LOSES, EffectKind.GAINS):
                effect = Effect(kind, note, args[0], old, new)
                if effect.difference:
                    yield effect
