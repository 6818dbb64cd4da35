"""Keeps the work of compiling within the stated limits."""

from ruleplay.diagnostics import limits
from ruleplay.diagnostics.record import RuleplayError, error
from ruleplay.diagnostics.spans import Span


class Budget:
    """Counts steps, also those that leave no instruction."""

    def __init__(self) -> None:
        self.spent = 0

    def spend(self, steps: int, span: Span) -> None:
        """Refuses the game once there are too many."""
        self.spent += steps
        if self.spent > limits.INSTRUCTIONS:
            raise too_large(span)


def too_large(span: Span) -> RuleplayError:
    """The error for a program that is."""
    return error("limit.program", span, limit=limits.INSTRUCTIONS)


def too_deep(span: Span) -> RuleplayError:
    """The error for definitions, procedures and events that nest too deeply."""
    return error("limit.expansion", span, limit=limits.EXPANSION)
