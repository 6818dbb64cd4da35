"""Runs the parser's tables: to build a tree, or only to try whether tokens would fit."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

from ruleplay.diagnostics import limits
from ruleplay.diagnostics.record import within_limit
from ruleplay.diagnostics.spans import Source, Span
from ruleplay.syntax.lexer import NESTING, Token, token_span
from ruleplay.syntax.tables import KEEP, SPREAD, SYMBOL, tables

States = tuple[int, ...]
"""All that the parser remembers of what it has read."""

_DEEPEST_TREE = 2 * limits.NESTING


def first_states(start: str) -> States:
    """Before the first token."""
    return (tables().starts[start][0],)


def advance(states: States, types: Iterable[str]) -> tuple[int, States]:
    """How many of these tokens fit, and the states after those."""
    known = tables()
    rows, rules, count = known.rows, known.rules, 0
    for sort in types:
        stack = list(states)
        while (action := rows[stack[-1]].get(sort)) is not None and action < 0:
            symbol, size, *_ = rules[~action]
            del stack[len(stack) - size :]
            stack.append(rows[stack[-1]][symbol])
            if sort == "$END" and any(stack[-1] == last for _, last in known.starts.values()):
                return count + 1, states
        if action is None:
            break
        states, count = (*stack, action), count + 1
    return count, states


def possible(states: States) -> list[str]:
    """The types of token that can come next."""
    offered = [sort for sort in tables().rows[states[-1]] if sort[0] != SYMBOL]
    return sorted(sort for sort in offered if advance(states, [sort])[0])


@cache
def _passing() -> list[str | None]:
    """The symbol of each rule that only hands its one child on, as most steps of a parse do."""
    return [
        rule.symbol
        if rule.transparent and rule.size == 1 and rule.children == [[KEEP, 0]]
        else None
        for rule in tables().rules
    ]


def build(
    source: Source, start: str, tokens: Iterable[Token], make: Callable[[str, Span, list[Any]], Any]
) -> Any:
    """The tree, or None if a token does not fit. `make` gets a rule's name, place and children."""
    known = tables()
    rows, rules, (state, final) = known.rows, known.rules, known.starts[start]
    passing = _passing()
    states = [state]
    held: list[tuple[Any, Token, int]] = []  # a value, its first token and its depth
    last = None
    for token in tokens:
        sort = token.type
        while (action := rows[states[-1]].get(sort)) is not None and action < 0:
            if (symbol := passing[~action]) is not None:
                states[-1] = rows[states[-2]][symbol]
                continue
            symbol, size, name, children, transparent = rules[~action]
            del states[len(states) - size :]
            states.append(rows[states[-1]][symbol])
            parts = held[len(held) - size :]
            del held[len(held) - size :]
            first, depth = parts[0][1] if parts else token, 0
            kept: list[Any] = []
            for use, place in children:
                if use == SPREAD:
                    kept = _joined(kept, parts[place][0])
                else:
                    kept.append(parts[place][0] if use == KEEP else None)
            for part in parts:
                depth = part[2] if part[2] > depth else depth
            if name[0] == "_" or (transparent and len(kept) == 1):
                held.append((kept if name[0] == "_" else kept[0], first, depth))
            else:
                empty = last is None or first is token
                span = source.line_span() if empty else token_span(source, first, last)
                if depth > _DEEPEST_TREE:
                    within_limit(depth // 2 + 1, limits.NESTING, NESTING, span)
                # A branch and its conditional are one level, as the writer sees it.
                held.append((make(name, span, kept), first, depth + (name != "branch")))
            if states[-1] == final and sort == "$END":
                return held[-1][0]
        if action is None:
            break
        states.append(action)
        held.append((token.text, token, 0))
        last = token
    return None


def _joined(before: list[Any], more: list[Any]) -> list[Any]:
    # A repetition grows its own list, so that a long one is not copied again and again.
    return before + more if before else more
