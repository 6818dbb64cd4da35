"""Why a game is not solved."""

from typing import Any

from ruleplay.diagnostics.record import RuleplayError, diagnostic
from ruleplay.diagnostics.spans import Span


class Unsolvable(RuleplayError):
    """The game is too large or long, or best play is not defined for it. The rules may be fine."""


def unsolvable(reason: str, span: Span | None = None, **facts: Any) -> Unsolvable:
    """The refusal, for the caller to raise."""
    return Unsolvable(diagnostic(f"unsolvable.{reason}", span, **facts))
