"""What happened in a game: a chain of moments, each with the effects that followed it."""

from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum, auto
from typing import NamedTuple

from ruleplay.diagnostics.words import Phrase, say
from ruleplay.machine.executor import Note as Told
from ruleplay.machine.executor import Position
from ruleplay.machine.instructions import bits, join_words
from ruleplay.model import piles, values
from ruleplay.model.attributes import Attribute, Sight, Words
from ruleplay.model.compiled import Compiled, Note, NoteKind
from ruleplay.model.inputs import Site, SiteKind
from ruleplay.model.types import ListOf, Number, PileOf, SetOf, Type, width

ITSELF = -1
"""Stands for a moment's own line, where the number of one of its effects would."""
BREAK = -2
"""Stands there for a heading among the effects, such as that of a round's end."""
BREAKS = frozenset({NoteKind.ROUND_END, NoteKind.RESTART})
UNSEEN = -1
"""Stands for the option of an input that a seat did not see, and for such a card."""
BY_NAME, BOTTOM = 0, -1
"""Stand for the position that a card leaves, if that is not told, and for that under a pile."""

Slot = tuple[Attribute, int]
"""One owner's value of an attribute."""


class MomentKind(StrEnum):
    """What set the machine running."""

    SETUP = auto()
    GIVEN = auto()
    TURN = auto()
    INPUT = auto()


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


class Resized(NamedTuple):
    """Stands for the note of a change, where a seat sees only the size of a set or a list."""

    note: int
    owner: int
    old: int
    new: int


def size(of: Type, words: Sequence[int]) -> int:
    """Of a set, a list or a pile."""
    return join_words(list(words)).bit_count() if isinstance(of, SetOf) else words[0]


def addresses_of(place: Slot) -> range:
    """Where its words lie in a state."""
    attribute, owner = place
    first, count = attribute.address or 0, attribute.count
    return range(first + owner, first + count * width(attribute.type), count)


class Glimpse(NamedTuple):
    """How a place looks to somebody who has not followed it."""

    place: Slot
    words: Words | None
    """If they see all of it."""
    size: int | None
    top: int = UNSEEN

    @classmethod
    def of(cls, place: Slot, words: Words, sees: bool) -> "Glimpse":
        """Whoever does not see a place may still see its size, or its top card."""
        attribute, of = place[0], place[0].type
        counts = isinstance(of, SetOf | ListOf | PileOf) and (sees or not attribute.size_hidden)
        top = UNSEEN
        if isinstance(of, PileOf):
            cards = [UNSEEN if card is None else card for card in piles.cells(of, words)]
            words = piles.pack(of, cards)  # without its bag
            top = cards[0] if cards and attribute.sight is Sight.TOP else UNSEEN
        return cls(place, words if sees else None, size(of, words) if counts else None, top)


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
    glimpses: tuple[Glimpse, ...] = ()
    """Only in an observed moment: how places look after it, if they have come into the seat's sight
    or left it with a change of teams, or if a `given` line may have changed them."""
    only_move: bool = False
    """Whether it is a wide decision that had no other."""
    has_gaps: bool = False
    """Whether its state has 0 for what a seat does not know, so that the machine cannot run it."""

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
    told = enumerate(effect.text(game) for effect in effects(game, moment))
    for number, line in with_breaks(game, moment, told):
        yield number, f"# {line}" if number == BREAK else line


def with_breaks(
    game: Compiled, moment: Moment, told: Iterable[tuple[int, str]]
) -> Iterator[tuple[int, str]]:
    """Lines for a moment's effects, with a heading wherever a round or a whole game is over."""
    waiting = []
    for at, (number, *args) in enumerate(moment.told):
        if (kind := game.notes[number].kind) in BREAKS:
            earlier = len([*effects(game, moment._replace(told=moment.told[:at]))])
            text = say("trace/numbered-round-end", number=args[0]) if args else say(f"trace/{kind}")
            waiting.append((earlier, text))
    for number, line in told:
        while waiting and waiting[0][0] <= number:
            yield BREAK, waiting.pop(0)[1]
        yield number, line
    yield from ((BREAK, text) for _, text in waiting)
