"""The games with another value of one option, and the values that are left untried."""

from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import pairwise
from typing import NamedTuple

from ruleplay.analysis.explore.findings import Finding, Findings
from ruleplay.analysis.variations import listed_values, why_refused, with_values, worth_trying
from ruleplay.diagnostics.record import RuleplayError
from ruleplay.diagnostics.words import Phrase, Text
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
    values: Text
    reason: Text | None = None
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
            try:
                game = Game(stack, with_values(setup, {name: value}), marks=True)
            except RuleplayError as problem:
                text = values.show(option.type, values.encode(option.type, value) or ())
                for found in problem.diagnostics:
                    if found.code == "bad-option":
                        untried.append(Untried(name, text, why_refused(found)))
                    else:
                        label = Phrase("explore/set-to", value=text)
                        findings.add(Finding(found.also(option.declared.head, label)))
                continue
            if game.compiled.program.blocks != usual.compiled.program.blocks:
                yield game
    if len(free) > 1:
        untried.append(Untried(None, Phrase("untried/together")))


def _rest(option: OptionValue, tried: list[values.Data]) -> Text:
    """The values besides these; empty if there are none."""
    of, inner = option.type, core(option.type)
    if isinstance(of, ListOf) or inner is None:
        return Phrase("untried/list")
    low, high = bounds(inner)
    if isinstance(of, SetOf):
        return Phrase("untried/set") if len(tried) < 2 ** (high - low + 1) else ""
    if isinstance(inner, Kind):
        return ", ".join(
            t for m, t in zip(inner.members, inner.texts, strict=True) if m not in tried
        )
    numbers = sorted(value for value in tried if isinstance(value, int))
    gaps = ((one + 1, other - 1) for one, other in pairwise([low - 1, *numbers, high + 1]))
    spans = [_span(first, last) for first, last in gaps if first <= last] or [""]
    return reduce(lambda some, more: Phrase("untried/several", some=some, more=more), spans)


def _span(first: int, last: int) -> Text:
    if first == last:
        return str(first)
    if first == Number().low:
        return Phrase("untried/at-most", last=last)
    key = "untried/at-least" if last == Number().high else "untried/range"
    return Phrase(key, first=first, last=last)


def either(choices: Iterable[Text]) -> Text:
    """`1 or 3 or 4`."""
    return reduce(lambda one, other: Phrase("untried/or", one=one, other=other), choices)
