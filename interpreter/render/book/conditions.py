"""Which conditions a book need not mention, and the words for the others."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from ruleplay.diagnostics.spans import Span
from ruleplay.diagnostics.words import Phrase, Text
from ruleplay.machine.instructions import Op
from ruleplay.model import tree
from ruleplay.model.attributes import Words
from ruleplay.model.compiled import Compiled
from ruleplay.model.outline import Paraphrases

Siblings = Callable[[], Iterable[Compiled]]
"""Gives the same game for each other number of players that the book is for."""


class Conditions:
    """One is settled if it comes out the same wherever it is used, however many play."""

    def __init__(self, game: Compiled, words: Paraphrases, siblings: Siblings) -> None:
        self._own, self._words, self._siblings = _values_in([game]), words, siblings

    @cached_property
    def _others(self) -> dict[Span, set[Words | None]]:
        return _values_in(self._siblings())

    def settled(self, condition: tree.Expr | None) -> bool | None:
        """Whether it holds; None if only the game will tell."""
        if condition is None:
            return True
        if isinstance(condition, tree.Logic):
            sides = {self.settled(condition.left), self.settled(condition.right)}
            winning = condition.op is Op.OR
            return winning if winning in sides else None if None in sides else not winning
        found = self._own.get(condition.span)
        if found not in ({(0,)}, {(1,)}) or self._others.get(condition.span, found) != found:
            return None
        return found == {(1,)}

    def open_clauses(self, condition: tree.Expr) -> list[tree.Expr]:
        """Those on which it still depends."""
        if self.settled(condition) is not None:
            return []
        if isinstance(condition, tree.Logic):
            return self.open_clauses(condition.left) + self.open_clauses(condition.right)
        return [condition]

    def worded(self, condition: tree.Expr, within: Op | None = None) -> Text | None:
        """What is open of it. None if the catalogue has no words for that."""
        if not isinstance(condition, tree.Logic):
            return self._words.condition(condition.span)
        sides = [side for side in (condition.left, condition.right) if self.settled(side) is None]
        if len(sides) == 1:
            return self.worded(sides[0], within)
        left, right = (self.worded(side, condition.op) for side in sides)
        if left is None or right is None:
            return None
        whole = Phrase("plain/or" if condition.op is Op.OR else "plain/and", left=left, right=right)
        return whole if within in (None, condition.op) else Phrase("plain/group", inner=whole)

    def lead(
        self, own: tree.Expr | None, unsaid: Sequence[tree.Expr], follows: bool
    ) -> Phrase | None:
        """The words before a branch. It `follows` others that are told, and must name those that
        come before it and are not."""
        clauses = [self.worded(one) for one in (*unsaid, *([own] if own else ()))]
        if None in clauses:
            return None
        key = "plain/lead" + "-otherwise" * follows + "-if" * bool(own) + "-unless" * bool(unsaid)
        return Phrase(key, condition=clauses[-1] if own else "", others=clauses[: len(unsaid)])


def _values_in(games: Iterable[Compiled]) -> dict[Span, set[Words | None]]:
    """Of each clause of a condition, in all the ways in which it is used."""
    found: dict[Span, set[Words | None]] = {}
    for node in (node for game in games for node in game.tree.nodes()):
        if isinstance(node, tree.Branch | tree.Case) and node.condition:
            for clause in _clauses(node.condition):
                found.setdefault(clause.span, set()).add(clause.constant)
    return found


def _clauses(condition: tree.Expr) -> list[tree.Expr]:
    if isinstance(condition, tree.Logic):
        return _clauses(condition.left) + _clauses(condition.right)
    return [condition]
