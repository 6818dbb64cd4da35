"""Statements that can have no effect, as far as their text shows it."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from ruleplay.diagnostics.record import Diagnostic, warning
from ruleplay.diagnostics.spans import Span
from ruleplay.diagnostics.words import Phrase
from ruleplay.machine.instructions import Op
from ruleplay.model import tree
from ruleplay.model.tree import Lines

_WORD = re.compile(r'"(?:[^"\\]|\\.)*"|#.*|\w+|\S')


def idle_statements(bodies: Iterable[Lines]) -> Iterator[Diagnostic]:
    """In these lines, and the blocks in them."""
    for lines in bodies:
        yield from _block(lines)
        for node in tree.walk(lines):
            for block in (getattr(node, "body", None), getattr(node, "otherwise", None)):
                yield from _block(block) if isinstance(block, tuple) else ()
            yield from _node(node)


def _node(node: tree.Node) -> Iterator[Diagnostic]:
    match node:
        case tree.Rule():
            if not any(isinstance(n, tree.Must | tree.Prefer) for n in tree.walk(node.body)):
                yield warning("no-effect.rule", node.head)
        case tree.Compare(left=one, right=other) | tree.Contains(item=one, among=other):
            if _same(one.span, other.span) and one.span != other.span:
                yield warning("no-effect.same-sides", node.span)
        case tree.Arithmetic(op=Op.SUB):
            ends = re.fullmatch("([0-9]+)-([0-9]+)", node.span.text)
            if ends and int(ends[1]) < int(ends[2]):
                yield warning("no-effect.dash", node.span, low=ends[1], high=ends[2])
        case tree.Not(operand=tree.Not(span=inner)):
            if _words(node.span)[0] == _words(inner)[0] == "not":
                yield warning("no-effect.not-not", node.span)
        case tree.Assign(before=None):
            if all(_same(a.span, b.span) for a, b in zip(node.places, node.values, strict=True)):
                yield warning("no-effect.same-value", node.span)


def _block(block: Lines) -> Iterator[Diagnostic]:
    unwritten = (tree.Sentence, tree.Settle, tree.Added, tree.Closing)
    lines = (line for line in block if not isinstance(line, unwritten))
    for above, line in pairwise(lines):
        if _leaves(above) and not isinstance(line, tree.Phase):
            found = warning("no-effect.unreached", line.span)
            yield found.also(above.span, Phrase("label/game-always-goes-on-elsewhere-after-this"))
            return
        if type(above) is type(line) and _same(above.span, line.span):
            yield warning("duplicate.line", line.span).also(above.span, Phrase("label/first-one"))


def _leaves(line: tree.Node) -> bool:
    if isinstance(line, tree.If):
        blocks = (*(branch.body for branch in line.branches), line.otherwise)
        return all(any(map(_leaves, block)) for block in blocks)
    return isinstance(line, tree.Leave | tree.GoTo | tree.EndGame | tree.SetUpAgain)


def _same(one: Span, other: Span) -> bool:
    """Whether two pieces of a file say the same."""
    return one.text[:1] == other.text[:1] and _words(one) == _words(other)


def _words(span: Span) -> list[str]:
    return [word for word in _WORD.findall(span.whole_text) if word[0] != "#"]
