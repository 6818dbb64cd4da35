"""A game ready to run: its program, and what the numbers in that program mean."""

from collections.abc import Sequence
from enum import StrEnum, auto
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from ruleplay.diagnostics.record import Diagnostic, diagnostic
from ruleplay.diagnostics.spans import Span
from ruleplay.diagnostics.words import Phrase
from ruleplay.machine.instructions import Program
from ruleplay.model import values
from ruleplay.model.attributes import ACTIVE_ADDRESS, Attribute, Words
from ruleplay.model.checked import CheckedGame
from ruleplay.model.columns import Column
from ruleplay.model.inputs import Site, SiteKind
from ruleplay.model.translation import Translation
from ruleplay.model.tree import range_of
from ruleplay.model.types import Type

if TYPE_CHECKING:
    from ruleplay.model.outline import Outline


class NoteKind(StrEnum):
    """What an EMIT tells, and its args."""

    CHANGE = auto()  # the owner's index, the old words, the new words
    DEALT = auto()  # the same, for a deal's target
    REVEAL = auto()  # the owner's index or 0, and the words
    SHOW = auto()  # as REVEAL, and then the seats that see it, as a set
    # In the following, a position counts from the top, from 1; it is 0 for a card taken by name,
    # and -1 for one that is put under a pile.
    MOVED = auto()  # the pile's owner, the position, `target`'s owner, the position there, the card
    SEEN = auto()  # the pile's owner, a position, its card, and who sees that besides the usual
    SHUFFLED = auto()  # the pile's owner
    RESET = auto()  # the pile's owner; it has its first cards again
    ABILITY = auto()  # the card, of `type`, whose ability `name` is done
    DONE = auto()  # the latest ability that was not over is
    VIA = auto()  # a field that a move enters
    LAND = auto()  # the field where it ends
    EVENT = auto()
    REFUSAL = auto()  # the option that the rule `name` forbids
    OUTRANKED = auto()  # the options that its `prefer` drops, as a set
    DEAD_END = auto()  # an option of a plan, and the number of the MUST note that stopped it
    OFFERED = auto()  # a wide decision's first and last number; or counts, and a list of things
    MUST = auto()  # never emitted
    END = auto()  # a statement ends the game
    ROUND_END = auto()  # the round's number, if the game keeps it
    RESTART = auto()  # the game is set up again
    JUMP = auto()  # `end turn`, `go to` or a decision without options skips something
    MARK = auto()  # a place was reached, and `name` is its `Mark`


class Mark(StrEnum):
    """What sort of place coverage counts. Where two begin together, the earlier holds the later."""

    SETUP = auto()
    PHASE = auto()
    PROCEDURE = auto()
    DEFINITION = auto()
    EVENT = auto()
    ABILITY = auto()
    ADDITION = auto()
    RULE = auto()
    ALLOW = auto()
    VARIANT = auto()
    OPTION = auto()
    CASE = auto()
    BRANCH = auto()
    NO_OPTION = "no-option"
    LOOP = auto()
    LATER = auto()
    PLAN = auto()
    REST = auto()
    REFUSES = auto()
    ALLOWS = auto()


class Note(NamedTuple):
    """What an EMIT means."""

    kind: NoteKind
    span: Span
    sentence: str
    name: str = ""
    attribute: Attribute | None = None
    type: Type | None = None
    calls: tuple[Span, ...] = ()
    """The lines that led here through procedures and events, outermost first."""
    target: Attribute | None = None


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
        known = {**self.facts, **facts}
        declared, low, high = known.pop("declared", None), known.get("low"), known.get("high")
        if not (isinstance(declared, Span) and isinstance(low, int) and isinstance(high, int)):
            return diagnostic(self.key, self.span, self.sentence, **known)
        known |= {"wider_low": min(low, args[0]), "wider_high": max(high, args[0])}
        found = diagnostic(self.key, self.span, self.sentence, **known)
        return found.also(declared, Phrase("label/it-is-declared-here"))


class Compiled:
    """One variant of a game, for given players and options."""

    def __init__(
        self,
        tree: CheckedGame,
        program: Program,
        sites: tuple[Site, ...],
        notes: tuple[Note, ...],
        faults: tuple[Fault, ...],
    ) -> None:
        self.tree, self.program = tree, program
        self.sites, self.notes, self.faults = sites, notes, faults
        self.players, self.options, self.attributes = tree.players, tree.options, tree.attributes
        self.in_sight = tuple(one for one in tree.attributes if not one.out_of_sight)
        """The attributes that pictures may show."""
        self.board, self.fields = tree.board, tree.fields
        self.events, self.looks, self.scoring = tree.events, tree.looks, tree.scoring
        self.dice = {die.name: (die.type, die.faces) for die in tree.dice}
        self.words = Translation([file.glossary for file in tree.files], tree.wording.names)
        self.active_address = ACTIVE_ADDRESS
        self.routines = {
            node: (number, line.value.type if line.value and line.is_part else None)
            for number, (node, line) in enumerate(tree.example_lines.items())
        }
        """For an example's lines, and the parts of its conditions: the routine, a part's type."""
        self.score_ranges = list(map(range_of, tree.scores))
        """By seat, the least and the most that a score could be."""

    def cell(self, column: Column, card: int) -> Words:
        """Of a card table, as the caller may have set it."""
        chosen = self.options.get(f"{column.kind.members[card]}.{column.name}")
        return chosen.words if chosen else column.rows[card]

    @property
    def decides(self) -> bool:
        """Whether anybody is ever asked."""
        return any(site.kind is SiteKind.DECISION for site in self.sites)

    @property
    def has_luck(self) -> bool:
        """Whether anything is rolled or dealt."""
        return any(site.kind is not SiteKind.DECISION for site in self.sites)

    @cached_property
    def outline(self) -> "Outline":
        """The rules as their files tell them."""
        return self.tree.make_outline(self.tree)
