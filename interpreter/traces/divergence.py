"""Where a trace and a set of rules disagree."""

from enum import StrEnum, auto

import attrs

from ruleplay.diagnostics.record import Diagnostic


class DivergenceKind(StrEnum):
    """The first three are about an input."""

    ILLEGAL = auto()
    MISSING = auto()
    SURPLUS = auto()
    EFFECT = auto()
    FAULT = auto()  # the rules break down
    UNSEEN = auto()  # it may depend on a secret


@attrs.frozen
class Divergence:
    """A line of a trace, and what is wrong there."""

    kind: DivergenceKind
    line: int
    diagnostic: Diagnostic

    @property
    def message(self) -> str:
        """One sentence; `str(diagnostic)` gives the whole report."""
        return self.diagnostic.message
