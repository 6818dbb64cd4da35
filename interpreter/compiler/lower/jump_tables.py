"""Finds the conditions that only ask which of several values one thing has."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ruleplay.compiler.lower.context import Emitter
from ruleplay.machine.instructions import Op, bits, join_words
from ruleplay.model import tree
from ruleplay.model.types import ListOf, SetOf

_FEWEST_CASES = 5
"""Below this, comparisons are as quick."""


class Test(NamedTuple):
    """A condition that holds if a subject has one of some values."""

    subject: tree.Expr
    values: list[int]


def test_in(condition: tree.Expr | None) -> Test | None:
    """Such as `card is forge or card in {mine, mint}`."""
    match condition:
        case tree.Compare(operator="is", left=subject, right=tree.Literal(words=(word,), parts=())):
            return None if isinstance(subject.type, SetOf | ListOf) else Test(subject, [word])
        case tree.Contains(item=subject, among=tree.Union(sets=sets, constant=tuple() as words)):
            written = not any(isinstance(node, tree.Use) for node in tree.walk(sets))
            if written and not isinstance(subject.type, SetOf):
                return Test(subject, bits(join_words(words)))
        case tree.Logic(op=Op.OR):
            left, right = test_in(condition.left), test_in(condition.right)
            if left and right and _same_subject(left, right):
                return Test(left.subject, left.values + right.values)
    return None


def _same_subject(one: Test, other: Test) -> bool:
    a, b = one.subject, other.subject
    if isinstance(a, tree.Read) and isinstance(b, tree.Read):
        return a.local is b.local
    on_one_line = a.span.line == a.span.end_line and b.span.line == b.span.end_line
    return on_one_line and (a.type, a.span.text) == (b.type, b.span.text)


def leading_tests(conditions: Iterable[tree.Expr | None], exclusive: bool = False) -> list[Test]:
    """As many of the first conditions as are about one subject, if that is worth a table. With
    `exclusive`, no two of them may hold together."""
    tests: list[Test] = []
    seen: set[int] = set()
    for test in map(test_in, conditions):
        if not test or not _same_subject(test, (tests or [test])[0]):
            break
        if exclusive and not seen.isdisjoint(test.values):
            break
        tests.append(test)
        seen.update(test.values)
    return tests if len(tests) >= _FEWEST_CASES else []


def jump_by_table(ctx: Emitter, tests: Sequence[Test], otherwise: int) -> list[int]:
    """Ends the block with one jump. Gives the label at which each test has held."""
    labels = [ctx.code.label() for _ in tests]
    cases: dict[int, int] = {}
    for test, label in zip(tests, labels, strict=True):
        for value in test.values:
            cases.setdefault(value, label)
    ctx.code.switch(ctx.word(tests[0].subject), cases, otherwise)
    return labels
