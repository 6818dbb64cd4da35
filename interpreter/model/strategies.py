"""Strategies: their nodes in the checked tree, and the program that ranks a move."""

from collections.abc import Iterator
from typing import NamedTuple

from ruleplay.machine.instructions import Program
from ruleplay.model import tree
from ruleplay.model.compiled import Fault

TAKEN_NAMES = ("random", "learned", "mcts", "best", "human")


class Rank(tree.Node):
    """`prefer most` or `prefer least`. None ranks last in both."""

    value: tree.Expr
    most: bool


class After(tree.Expr):
    """A value where the move leads."""

    value: tree.Expr
    winners: tree.Local


class Chance(tree.Expr):
    """Yes so many times in so many, and alike for all moves of one decision."""

    times: tree.Expr
    out_of: tree.Expr


class Advice(NamedTuple):
    """What a strategy says about one decision of the rules."""

    decision: tree.Decision
    chooser: tree.Local
    parts: tuple[tree.Local, ...]
    lines: tree.Lines


class Stretch(NamedTuple):
    """A piece of the rules that may run after a move, before the next input or turn."""

    nodes: list[tuple[tree.Node, bool]]
    """Each with whether `active` is still the same player there."""
    following: list[int]
    """The places of the stretches that may come next."""


def nodes_in(root: object) -> Iterator[tree.Node]:
    """With those of the definitions that it uses."""
    waiting, seen = [root], set[tree.Body]()
    while waiting:
        for node in tree.walk(waiting.pop()):
            yield node
            if isinstance(node, tree.Use) and node.body not in seen:
                seen.add(node.body)
                waiting.append(node.body.lines)


FIRST_ADDRESS = 2
SITE, SEAT, TURNS, WINNERS, LUCK, STEPS = range(6)
"""The inputs. The steps of the move go on from `STEPS`."""
FAULT, RANKS = 0, 4
"""The outputs: the first fault plus 1, its args, and from `RANKS` on a rank for each `prefer`."""
UNRANKED, LAST, FAILED = 1 << 62, -1 << 62, (-1 << 62) - 1
"""The line is not about this move; the move has no value there; working it out went wrong."""


class Strategy(NamedTuple):
    """From `FIRST_ADDRESS` on, its program's memory is the game's state, the state where the move
    leads, the inputs and the outputs. It changes only the last."""

    program: Program
    state_size: int
    most_steps: int
    lines: dict[int, int]
    """By site, how many `prefer`s there are."""
    looking: frozenset[int]
    """The sites at which it looks ahead."""
    faults: tuple[Fault, ...]
    then: str
    """The built-in bot that decides what it leaves open."""

    @property
    def inputs(self) -> int:
        """How many."""
        return STEPS + self.most_steps

    @property
    def outputs(self) -> int:
        """How many."""
        return RANKS + max(self.lines.values(), default=0)
