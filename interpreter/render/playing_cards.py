"""The index and the pips of a card of `every Rank of Suit`."""

from typing import NamedTuple

from ruleplay.model.compiled import Compiled
from ruleplay.model.looks import COLOURS
from ruleplay.model.types import Kind, Number, Plain, bounds
from ruleplay.render.narration.names import Names
from ruleplay.render.palette import Palette, initials

_SUITS = {
    name: (symbol, COLOURS[colour])
    for symbol, colour, names in (
        ("♣", "black", ("clubs", "kreuz", "treff")),
        ("♠", "black", ("spades", "pik")),
        ("♥", "red", ("hearts", "herz")),
        ("♦", "red", ("diamonds", "karo")),
    )
    for name in names
}
_COUNTING = (
    ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    ("eins", "zwei", "drei", "vier", "fünf", "sechs", "sieben", "acht", "neun", "zehn"),
)
_NUMBERS = {name: str(at) for names in _COUNTING for at, name in enumerate(names, 1)}
_ACES = ("ace", "ass", "as")
"""As with colours, members that have these names need no `look` line."""
_MOST_PIPS = 10


class Index(NamedTuple):
    """A card without pips is a court card, and shows the name of its rank."""

    rank: str
    suit: str
    pips: int
    rank_name: str = ""
    suit_name: str = ""
    """Only if no symbol tells it."""
    colour: str | None = None


def parts_of(kind: Kind, card: int) -> list[tuple[Plain, int]]:
    """Its rank and its suit."""
    (_, ranks), (_, suits) = kind.parts
    low, high = bounds(ranks)
    suit, rank = divmod(card, high - low + 1)
    return [(ranks, low + rank), (suits, suit)]


def index_of(game: Compiled, palette: Palette, kind: Kind, card: int) -> Index:
    """From `look` lines, or else from the names."""
    (ranks, rank), (suits, suit) = parts_of(kind, card)
    assert isinstance(suits, Kind)
    if isinstance(ranks, Number):
        name, sign = "", palette.look(kind.parts[0][0], rank).symbol or str(rank)
    else:
        name, sign = Names(game).member(ranks, rank), _sign(game, palette, ranks, rank)
    is_ace = isinstance(ranks, Kind) and str(ranks.members[rank]).lower() in _ACES
    pips = int(sign) if sign.isdecimal() and int(sign) <= _MOST_PIPS else int(is_ace)
    usual, colour = _SUITS.get(str(suits.members[suit]).lower(), ("", None))
    symbol = palette.look(suits.name, suits.members[suit]).symbol or usual
    colour = palette.card(kind, card).colour or colour
    suit_name = "" if symbol else Names(game).member(suits, suit)
    return Index(sign, symbol or "●" * bool(colour), pips, name, suit_name, colour)


def _sign(game: Compiled, palette: Palette, ranks: Kind, rank: int) -> str:
    member = ranks.members[rank]
    if known := palette.look(ranks.name, member).symbol or _NUMBERS.get(str(member).lower()):
        return known
    courts = [at for at, name in enumerate(ranks.members) if str(name).lower() not in _NUMBERS]
    return initials([Names(game).member(ranks, at) for at in courts])[courts.index(rank)]
