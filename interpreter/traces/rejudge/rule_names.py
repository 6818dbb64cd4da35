"""Names the rule that a line of a rule file belongs to."""

from collections.abc import Iterator
from itertools import takewhile

from ruleplay.compiler.compose import Key, Rules
from ruleplay.diagnostics.spans import Span
from ruleplay.syntax import tree as syntax


def declaration_at(rules: Rules, span: Span) -> tuple[Key, syntax.Node] | None:
    """The phase, or else the declaration, that holds a place."""
    for key, node in _declarations(rules):
        outer = node.span
        if outer.source is span.source and outer[1:3] <= span[1:3] < outer[3:5]:
            return key, node
    return None


def name_at(rules: Rules, span: Span) -> str:
    """Such as `event head_start`, `rule colour_only` or `phase gift`."""
    found = declaration_at(rules, span)
    return " ".join(found[0]).strip() if found else ""


def sentence_over(rules: Rules, span: Span) -> str:
    """The sentence just above the statement that begins at a place, if there is one."""
    found = declaration_at(rules, span)
    for node in syntax.walk(found[1]) if found else ():
        for block in vars(node).values():
            for index, line in enumerate(block) if isinstance(block, tuple) else ():
                if isinstance(line, syntax.Node) and line.span == span:
                    above = takewhile(lambda o: isinstance(o, syntax.Sentence), block[:index][::-1])
                    return " ".join(sentence.text for sentence in [*above][::-1])
    return ""


def _declarations(rules: Rules) -> Iterator[tuple[Key, syntax.Node]]:
    for node in rules.turn:
        if isinstance(node, syntax.Phase):
            yield ("phase", node.name.text), node
    yield from rules.declarations.items()
