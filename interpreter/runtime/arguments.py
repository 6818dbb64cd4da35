"""Checks on what the Python API is called with."""

from numbers import Integral

from ruleplay.diagnostics.record import RuleplayError, error
from ruleplay.diagnostics.words import Phrase, Text

SEEDS = (-(2**63), 2**64 - 1)
INDICES = (0, 2**63 - 1)
TURNS = (0, 2**62)


def refusal(name: str, value: object, allowed: Text) -> RuleplayError:
    """The error for an argument that is not one of those allowed."""
    return error("bad-request.value", None, name=name, value=repr(value), allowed=allowed)


def whole_number(name: str, value: object, least: int, most: int) -> int:
    """An argument that must be a whole number in a range. NumPy's will do."""
    if not isinstance(value, Integral) or not least <= int(value) <= most:
        raise refusal(name, value, Phrase("argument/whole-number", least=least, most=most))
    return int(value)


def check_engine(engine: object) -> None:
    """Refuses what names neither executor."""
    if engine not in ("native", "python"):
        raise refusal("engine", engine, Phrase("argument/engine"))
