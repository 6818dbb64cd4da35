"""A game's own names as they are printed, in the language that is spoken."""

from ruleplay.model.compiled import Compiled
from ruleplay.model.types import Kind, Plain
from ruleplay.render.narration.names import Names


def name_of(game: Compiled, name: str) -> str:
    """Of an attribute, a column, a die or a kind."""
    return Names(game).of(name)


def value_of(game: Compiled, of: Plain | None, word: int) -> str:
    """A member, or a number with a proper minus."""
    text = Names(game).member(of, word)
    return text if isinstance(of, Kind) else text.replace("-", "\N{MINUS SIGN}")
