"""An example that was run, as plain data for those who tell it again."""

from collections.abc import Iterator
from typing import NamedTuple

from ruleplay.diagnostics.spans import Span
from ruleplay.model import values
from ruleplay.model.attributes import Words
from ruleplay.model.compiled import Compiled
from ruleplay.runtime.history import Moment
from ruleplay.syntax import tree as syntax
from ruleplay.traces.examples.runner import Outcome
from ruleplay.traces.lines import InputLine, head_of, value_of


class Input(NamedTuple):
    """One that the example writes down, or refuses."""

    head: str
    value: values.Data
    span: Span
    """Of the value."""
    refused: bool


class Claim(NamedTuple):
    """`about` is a condition, or who makes the `decision` next. Without it the game goes on."""

    moment: Moment
    about: Span | None = None
    decision: str = ""


class Retelling(NamedTuple):
    """`variants`, `house_rules` and `options` are what it asks for beyond the rules in force."""

    title: str
    text: str
    variants: list[str]
    house_rules: list[str]
    options: list[tuple[str, list[str]]]
    dice: dict[str, Words]
    """The faces that it lays out instead of rolling them."""
    inputs: list[Input]
    claims: list[Claim]
    """One for each part that `and` joins. An ending has none."""


def retelling(outcome: Outcome, game: Compiled) -> Retelling:
    """`game` is the one in which it was played."""
    lines = outcome.example.lines
    asked = ((one.line, True) if isinstance(one, syntax.Refuse) else (one, False) for one in lines)
    return Retelling(
        outcome.example.title.text,
        " ".join(one.text for one in lines if isinstance(one, syntax.Sentence)),
        [one.name.text for one in lines if isinstance(one, syntax.UseVariant)],
        [one.rule.text for one in lines if isinstance(one, syntax.UseHouseRule)],
        [
            (one.name.text, [value.span.text for value in one.values])
            for one in lines
            if isinstance(one, syntax.SetOption)
        ],
        dict(_given_dice(lines, game)),
        [
            Input(head_of(one), *value_of(one), no)
            for one, no in asked
            if isinstance(one, InputLine)
        ],
        [claim for line, moment in outcome.judged for claim in _claims(line, moment)],
    )


def _given_dice(lines: syntax.Nodes, game: Compiled) -> Iterator[tuple[str, Words]]:
    for given in (one.assignment for one in lines if isinstance(one, syntax.Given)):
        for place, value in zip(given.places, given.values, strict=True):
            die = game.dice.get(place.span.text)
            plain = isinstance(value, syntax.Name | syntax.Integer)
            if die and plain and (face := values.encode(die[0], values.literal(value))):
                yield place.span.text, face


def _claims(line: syntax.Node, moment: Moment) -> list[Claim]:
    if isinstance(line, syntax.ExpectDecision):
        return [Claim(moment, line.player.span, line.decision.text)]
    if not isinstance(line, syntax.Expect):
        return [Claim(moment)] * isinstance(line, syntax.ExpectPlaying)
    condition, parts = line.condition, []
    while isinstance(condition, syntax.Logic) and condition.operator == "and":
        parts.append(condition.right)
        condition = condition.left
    return [Claim(moment, part.span) for part in (condition, *reversed(parts))]
