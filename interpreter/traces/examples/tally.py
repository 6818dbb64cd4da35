"""What came of all the examples of a game."""

from collections import Counter
from typing import NamedTuple

from ruleplay.diagnostics.words import say
from ruleplay.model.setup import Setup
from ruleplay.runtime.game import Game
from ruleplay.sources.layers import Stack
from ruleplay.traces.examples.runner import Outcome, Status, examples_of, run_examples, top_layers


class Tally(NamedTuple):
    """`superseded` counts, by file, the examples that a lower house rule has changed already."""

    outcomes: list[Outcome]
    superseded: Counter[str]
    skipped: int

    def summary(self) -> str:
        """In a line."""
        if not any(self):
            return say("test/no-examples")
        counts = Counter(outcome.status for outcome in self.outcomes)
        parts = [say("test/summary", **{status: counts[status] for status in Status})]
        parts += [say("test/superseded", count=n, file=file) for file, n in self.superseded.items()]
        return " ".join([*parts, *[say("test/skipped", count=self.skipped)] * bool(self.skipped)])


def tally_of(stack: Stack, setup: Setup, marks: bool) -> Tally:
    """Coverage needs the marks."""
    Game(stack, setup)  # a mistake in the rules is told once, not for each example
    outcomes, superseded, top = list[Outcome](), Counter[str](), top_layers(stack)
    for outcome in run_examples(stack, setup, marks):
        if outcome.changed_by and outcome.changed_by not in top:
            superseded[outcome.changed_by.source.name] += 1
        else:
            outcomes.append(outcome)
    every = sum(len(examples_of(layer)) for layer in stack)
    return Tally(outcomes, superseded, every - len(outcomes) - superseded.total())
