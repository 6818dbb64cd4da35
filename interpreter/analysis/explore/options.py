"""The games with another value of one option, and the values that are left untried."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ruleplay.analysis.coverage import listed_values
from ruleplay.analysis.explore.findings import Finding, Findings
from ruleplay.analysis.variations import worth_trying
from ruleplay.diagnostics.record import RuleplayError
from ruleplay.model import values
from ruleplay.model.attributes import OptionValue
from ruleplay.model.types import Kind, ListOf, Number, SetOf, bounds, core
from ruleplay.runtime.game import Game
from ruleplay.sources.layers import Stack

_MOST_VALUES = 12
"""Of an option that does not list its own words: a field or a set may have thousands."""


class Untried(NamedTuple):
    """Some values of an option, in words. Without an option, it is about several together."""

    option: str | None
    values: str
    reason: str | None = None
    """Why the rules refuse the value, if they do."""


def with_other_options(
    stack: Stack, usual: Game, findings: Findings, untried: list[Untried]
) -> Iterator[Game]:
    """One option at a time, with each value that is worth trying, where that changes the game."""
    setup, options = usual.setup, usual.compiled.options
    free = {name: option for name, option in options.items() if name not in setup.settings}
    for name, option in free.items():
        others = worth_trying(option)[: None if listed_values(option) else _MOST_VALUES]
        if rest := _rest(option, [usual.options[name], *others]):
            untried.append(Untried(name, rest))
        for value in others:
            settings = {**setup.settings, name: (value, None)}
            try:
                game = Game(stack, setup._replace(settings=settings), marks=True)
            except RuleplayError as problem:
                text = values.show(option.type, values.encode(option.type, value) or ())
                for found in problem.diagnostics:
                    if found.code == "bad-option":
                        untried.append(Untried(name, text, found.because or found.message))
                    else:
                        findings.add(Finding(found.also(option.node.name.span, f"set to {text}")))
                continue
            if game.compiled.program.blocks != usual.compiled.program.blocks:
                yield game
    if len(free) > 1:
        untried.append(Untried(None, "other values of two or more options together"))


def _rest(option: OptionValue, tried: list[values.Data]) -> str:
    """The values besides these; empty if there are none."""
    of, inner = option.type, core(option.type)
    if isinstance(of, ListOf) or inner is None:
        return "any other list"
    low, high = bounds(inner)
    if isinstance(of, SetOf):
        return "any other set" if len(tried) < 2 ** (high - low + 1) else ""
    if isinstance(inner, Kind):
        return ", ".join(
            t for m, t in zip(inner.members, inner.texts, strict=True) if m not in tried
        )
    numbers = sorted(value for value in tried if isinstance(value, int))
    gaps = ((one + 1, other - 1) for one, other in pairwise([low - 1, *numbers, high + 1]))
    return ", ".join(_span(first, last) for first, last in gaps if first <= last)


def _span(first: int, last: int) -> str:
    if first == last:
        return str(first)
    if first == Number().low:
        return f"{last} or less"
    return f"{first} or more" if last == Number().high else f"{first} to {last}"
