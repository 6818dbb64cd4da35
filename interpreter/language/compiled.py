"""A game ready to run: its program, and what the numbers in that program mean."""

from collections.abc import Sequence
from math import prod
from typing import NamedTuple

from ruleplay.language import syntax, values
from ruleplay.language.board import Board, FieldName
from ruleplay.language.compose import Rules
from ruleplay.language.diagnostics import Diagnostic, diagnostic
from ruleplay.language.looks import Looks
from ruleplay.language.source import Span
from ruleplay.language.types import Kind, Number, Plain, SetOf, Type, bounds, width
from ruleplay.machine.instructions import Op, Program, State

Words = tuple[int, ...]


class Attribute:
    """A declared attribute of the table, of the turn, or of each member of a kind."""

    def __init__(self, node: syntax.Attribute, owner: Kind | None, of: Type) -> None:
        self.node = node
        self.name = node.name.text
        self.owner = owner
        self.type = of
        self.secret = bool(node.secret)
        self.per_turn = node.owner.article == "the" and node.owner.name.text == "turn"
        self.count = len(owner) if owner else 1
        self.start: list[Words] = []
        """The first value for each owner."""
        self.address: int | None = None
        """Word w of owner i is at `address + w * count + i`. None if nothing ever changes it."""
        self.is_piece = False
        """Whether some `move` moves it."""
        self.seats: Words | None = None
        """The seat to which each owner belongs, if it is a player or one of their pieces."""

    def words(self, state: State, index: int = 0) -> Words:
        """One owner's value in a state."""
        if self.address is None:
            return self.start[index]
        return state[
            self.address + index : self.address + self.count * width(self.type) : self.count
        ]

    def path(self, index: int = 0, quoted: bool = True) -> str:
        """How a trace names one owner's value: `Ann.coins`, `field 3.colour`, `deck`."""
        if self.owner is None:
            return self.name
        member = self.owner.members[index]
        text = self.owner.texts[index] if quoted else member
        return f"{'field ' if isinstance(member, int) else ''}{text}.{self.name}"

    def visible_to(self, seat: int, index: int = 0) -> bool:
        """A secret is seen by the player to whom it belongs, and otherwise by nobody."""
        return not self.secret or (self.seats is not None and self.seats[index] == seat)


class Domain(NamedTuple):
    """All values that one part of an input could have, numbered from 0."""

    name: str
    type: Plain | SetOf

    @property
    def low(self) -> int:
        """The first value; for a set, the bit of the first possible member."""
        plain = self.type.item if isinstance(self.type, SetOf) else self.type
        return bounds(plain).low if plain else 0

    @property
    def size(self) -> int:
        """How many there are."""
        if isinstance(self.type, SetOf):
            return 1 << (bounds(self.type.item).high - self.low + 1 if self.type.item else 0)
        return bounds(self.type).high - self.low + 1

    def word(self, code: int) -> int:
        """The value with a number."""
        return code << self.low if isinstance(self.type, SetOf) else code + self.low

    def code(self, data: object) -> int | None:
        """The number of a value, if it is one."""
        words = values.encode(self.type, data)
        if words is None:
            return None
        return words[0] >> self.low if isinstance(self.type, SetOf) else words[0] - self.low


class Site(NamedTuple):
    """A place where the game waits for an input. `kind` is roll, deal or decision."""

    kind: str
    name: str
    span: Span
    sentence: str
    parts: tuple[Domain, ...]
    secret: bool = False
    way_out: str | None = None
    """The word for choosing nothing; it is the last option."""
    attribute: Attribute | None = None
    """Where a deal goes; the machine's first arg is the index of its owner."""

    @property
    def combinations(self) -> int:
        """The number of options besides the way out. The first part counts the most."""
        return prod(part.size for part in self.parts)

    def words(self, option: int) -> list[tuple[Type, Words]]:
        """The type and the value of each part of an option."""
        found: list[tuple[Type, Words]] = []
        for part in reversed(self.parts):
            option, code = divmod(option, part.size)
            found.insert(0, (part.type, (part.word(code),)))
        return found

    def data(self, option: int) -> values.Data:
        """An option as Python data: a tuple, if it has several parts."""
        if option == self.combinations:
            return self.way_out
        parts = tuple(values.decode(*part) for part in self.words(option))
        return parts[0] if len(parts) == 1 else parts

    def text(self, option: int) -> str:
        """An option as a trace writes it."""
        if option == self.combinations:
            return str(self.way_out)
        return ", ".join(values.show(*part) for part in self.words(option))

    def option(self, data: object) -> int | None:
        """The inverse of `data`; None for what this site could never offer."""
        if self.way_out and data == self.way_out:
            return self.combinations
        given = (data,) if len(self.parts) == 1 else data
        if not isinstance(given, tuple | list) or len(given) != len(self.parts):
            return None
        option = 0
        for part, value in zip(self.parts, given, strict=True):
            code = part.code(value)
            if code is None:
                return None
            option = option * part.size + code
        return option


class Note(NamedTuple):
    """What an EMIT means. By `kind`, its args are:

    change: the owner's index, the old words, the new words. dealt: the same, for a deal's target.
    reveal: the owner's index or 0, and the words. via: a field that a move enters. land: the field
    where it ends. event: none. refusal: the option that the rule `name` forbids. outranked: the
    options that its `prefer` drops, as a set. dead_end: an option of a plan, and the number of the
    `must` note that stopped it. end: none; a statement ends the game.
    jump: none; `end turn`, `go to` or a decision without options skips something.
    mark: none; a place was reached, and `name` says of what sort (see `analysis/coverage.py`).
    """

    kind: str
    span: Span
    sentence: str
    name: str = ""
    attribute: Attribute | None = None
    type: Type | None = None
    calls: tuple[Span, ...] = ()
    """The lines that led here through procedures and events, outermost first."""


class Fault(NamedTuple):
    """What a FAIL means: a key of `messages`, and the facts that its args add."""

    key: str
    span: Span
    sentence: str
    facts: dict[str, object]
    shown: tuple[tuple[str, Type], ...] = ()

    def explain(self, args: Sequence[int]) -> Diagnostic:
        """The error, for the values with which the program failed."""
        facts = {
            name: values.show(of, (arg,)) for (name, of), arg in zip(self.shown, args, strict=False)
        }
        return diagnostic(self.key, self.span, self.sentence, **self.facts, **facts)


class OptionValue(NamedTuple):
    """An option as it is set."""

    node: syntax.Option | syntax.WordOption
    type: Type
    words: Words
    default: Words
    """Its value in the rule files, whatever the caller sets."""

    @property
    def text(self) -> str:
        """Its value, as a trace writes it."""
        return values.show(self.type, self.words)


class Placed(NamedTuple):
    """An event on a field."""

    arguments: tuple[tuple[Type, Words], ...]
    span: Span


class Compiled(NamedTuple):
    """One variant of a game, for given players and options."""

    rules: Rules
    program: Program
    players: Kind
    options: dict[str, OptionValue]
    attributes: tuple[Attribute, ...]
    dice: dict[str, tuple[Plain, Words]]
    """Each die's type and faces; a face that is there twice is twice as likely."""
    board: Board | None
    fields: Kind | None
    events: dict[str, dict[FieldName, Placed]]
    """For each event, the fields that carry it."""
    looks: Looks
    sites: tuple[Site, ...]
    notes: tuple[Note, ...]
    faults: tuple[Fault, ...]
    active_address: int
    """The slot with the seat whose turn it is."""
    routines: dict[syntax.Node, tuple[int, Type | None]]
    """For an example's lines, and the parts of its conditions: the routine, and a part's type."""

    @property
    def score_ranges(self) -> list[Number]:
        """By seat, the least and the most that a score could be, which the game's END carries."""
        last = (block[-1] for block in self.program.blocks if block)
        ends = next((step.data for step in last if step.op is Op.END and step.data), ())
        return list(map(Number, ends[::2], ends[1::2]))

    @property
    def has_secret_inputs(self) -> bool:
        """If not, everybody can work out the whole state."""
        return any(site.secret for site in self.sites)
