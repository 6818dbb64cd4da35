"""A game's own names as they are printed, in the language that is spoken."""

from ruleplay.model.compiled import Compiled
from ruleplay.model.types import Kind, Plain
from ruleplay.render.palette import spoken


def capital(text: str) -> str:
    """As a heading."""
    return text[:1].upper() + text[1:]


def name_of(game: Compiled, name: str) -> str:
    """Of an attribute, a column, a die or a kind."""
    return spoken(game.words.name(name))


def value_of(game: Compiled, of: Plain | None, word: int) -> str:
    """A member or a number. A card's title stays as it is written."""
    if not isinstance(of, Kind):
        return str(word).replace("-", "\N{MINUS SIGN}")
    text = game.words.member(of, of.members[word])
    return text if of.members[word] in of.titles else spoken(text)
