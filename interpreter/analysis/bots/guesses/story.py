"""A guess at all the hidden inputs, which `repair.py` makes fit and `mixing.py` varies."""

import numpy as np

from ruleplay.analysis.bots.guesses.evidence import (
    COLUMNS,
    KIND,
    LOW,
    Dice,
    Evidence,
    copy_row,
    grown,
    roll,
    share,
)
from ruleplay.analysis.bots.guesses.hunches import VERDICTS, Hunches
from ruleplay.analysis.bots.native_game import NativeGame
from ruleplay.machine.native.kernels import Floats, Ints, Record, copy, ints

_LEAST_HEAT, _AGEING = 0.02, 16
"""What any input keeps, and after how many more it keeps half of that."""


class Story(Record):
    """Its arrays are by hidden input, and `chances` by step."""

    options: Ints
    rows: Ints
    """Before each."""
    chances: Floats
    last: Ints
    """The row where it ends, or cannot go on."""
    cost: int
    """How far it is from fitting. Unless that is 0, the following tell of its first fault."""
    fault: int
    is_blocked: bool
    """Whether the observed option is illegal there."""
    wanted: int
    unwanted: int
    """Values that it should have shown, and that it showed."""


class Teller(Record):
    """A story from a step whose state is sure, with room to try another."""

    evidence: Evidence
    dice: Dice
    story: Story
    trial: Story
    spare: Story
    heat: Floats
    """How much a change of each input is worth trying: it has succeeded, and made a difference."""
    hunches: Hunches
    marks: Ints
    first: int
    """The first hidden input that belongs to it."""
    inputs: int
    steps: int
    """How many of all there are, as far as it is told."""
    move_effort: float
    """The running mean."""


def teller_of(evidence: Evidence, key: int, row: Ints, step: int, inputs: int) -> Teller:
    """From the row before a step, which comes after so many hidden inputs."""
    story, trial, spare = (
        Story(options=ints(0), rows=ints(0), chances=np.zeros(0), last=row.copy()) for _ in range(3)
    )
    return Teller(
        evidence=evidence,
        dice=Dice(key=key),
        story=story,
        trial=trial,
        spare=spare,
        heat=np.zeros(0),
        hunches=Hunches(verdicts=ints(VERDICTS), streaks=ints(0), grudges=ints(0)),
        marks=ints(0),
        first=inputs,
        inputs=inputs,
        steps=step,
    )


def make_room(teller: Teller, steps: int, inputs: int) -> None:
    """For so many in all."""
    if steps > len(teller.story.chances) or inputs > len(teller.marks):
        teller.heat, teller.marks = grown(teller.heat, inputs), grown(teller.marks, inputs)
        teller.hunches.streaks = grown(teller.hunches.streaks, steps)
        teller.hunches.grudges = grown(teller.hunches.grudges, steps)
        for story in (teller.story, teller.trial, teller.spare):
            story.options, story.chances = grown(story.options, inputs), grown(story.chances, steps)
            story.rows = grown(story.rows, len(teller.marks) * teller.evidence.game.width)


# Kernels


def adopt(game: NativeGame, teller: Teller, new: Story, old: Story, first: int, end: int) -> None:
    """Copies a story from a hidden input up to a step."""
    hidden, at = teller.evidence.hidden, first
    while at < teller.inputs and hidden[at] < end:
        old.options[at] = new.options[at]
        copy_row(game, new.rows[at * game.width :], old.rows[at * game.width :])
        at += 1
    for step in range(hidden[first], end):
        old.chances[step] = new.chances[step]
    if end == teller.steps:
        copy_row(game, new.last, old.last)
        old.cost, old.fault, old.is_blocked = new.cost, new.fault, new.is_blocked
        old.wanted, old.unwanted = new.wanted, new.unwanted


def begin_trial(teller: Teller) -> None:
    """With the story's options."""
    count = teller.inputs - teller.first
    copy(teller.story.options[teller.first :], teller.trial.options[teller.first :], count)


def step_of(teller: Teller, at: int) -> Ints:
    """Of a hidden input."""
    return teller.evidence.steps[teller.evidence.hidden[at] * COLUMNS :]


def value_at(teller: Teller, story: Story, at: int) -> int:
    """Of a hidden input."""
    return int(story.options[at] + step_of(teller, at)[LOW])


def rename(teller: Teller, first: int, one: int, other: int) -> None:
    """Exchanges two values in the trial, from an input on, in all inputs of its kind."""
    kind, trial = step_of(teller, first)[KIND], teller.trial
    for at in range(first, teller.inputs):
        value = value_at(teller, trial, at)
        if (value == one) | (value == other) and step_of(teller, at)[KIND] == kind:
            trial.options[at] += one + other - 2 * value


def horizon(teller: Teller, end: int) -> int:
    """Where to look from: often only among the latest inputs before an end."""
    if roll(teller.dice, 2):
        return teller.first
    return max(teller.first, end - (4 << roll(teller.dice, 6)))


def heat_of(teller: Teller, at: int) -> float:
    """Never 0."""
    return float(teller.heat[at] + _LEAST_HEAT * _AGEING / (_AGEING + teller.inputs - at))


def some_input(teller: Teller, first: int, end: int) -> int:
    """One of a run, by heat."""
    total = 0.0
    for at in range(first, end):
        total += heat_of(teller, at)
    rank, at = total * share(teller.dice), end - 1
    while at > first and rank > heat_of(teller, at):
        rank, at = rank - heat_of(teller, at), at - 1
    teller.evidence.game.effort += 10 * (end - first)
    return at
