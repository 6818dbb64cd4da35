"""The colour and the sign of each player, event and member: from `look` lines, or else chosen."""

import colorsys
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from ruleplay.model.compiled import Compiled
from ruleplay.model.looks import COLOURS, EVENT, Look, look_of
from ruleplay.model.types import Kind, Member, Plain, core

INK = "#2b2a33"
WHITE = "#ffffff"

_BRIGHT = ("red", "blue", "green", "yellow", "violet", "orange")
_APART = ("navy", "white", "magenta", "cyan", "brown", "black", "pink", "teal", "silver", "gold")
"""For the players where the bright colours mean something else."""
_EVENTS = ("gold", "teal", "violet", "orange", "blue", "green", "pink", "brown", "cyan", "red")


class Paint(NamedTuple):
    """How one thing is drawn. `sign` is short, and tells it apart without its colour."""

    name: str
    sign: str
    colour: str | None
    shape: str | None

    @property
    def ink(self) -> str:
        """For text on its colour."""
        return ink_on(self.colour) if self.colour else INK

    @property
    def is_a_colour(self) -> bool:
        """Whether its colour stands for it. A card's is only that of its print."""
        return bool(self.colour) and self.shape != "card"


def initials(names: Sequence[str]) -> list[str]:
    """The first letter of each, two where that is not enough, and else its number."""
    signs = [name[:1].upper() for name in names]
    for longer in (
        [name[:1].upper() + name[1:2] for name in names],
        [name[:1].upper() + name[-1:] for name in names],
        [str(place + 1) for place in range(len(names))],
    ):
        uses = Counter(signs)
        signs = [new if uses[old] > 1 else old for old, new in zip(signs, longer, strict=True)]
    return signs


class Palette:
    """The paints of one game."""

    def __init__(self, game: Compiled) -> None:
        self._game, self.words = game, game.words
        self._kinds: dict[Kind, list[Paint]] = {}

    def look(self, kind: str, member: Member) -> Look:
        """What the rule file says, with the letters of a symbol translated."""
        look = look_of(self._game.looks, kind, member)
        if not look.symbol:
            return look
        is_name = look.symbol == str(member).replace("_of_", " ")
        whole = self.words.translated_name(str(member)) if is_name else None
        return look._replace(symbol=whole or " ".join(map(self.words.name, look.symbol.split(" "))))

    def named(self, name: str) -> str | None:
        """The colour that a name stands for, if any."""
        given = (look.colour for (_, member), look in self._game.looks.items() if member == name)
        return next(filter(None, given), COLOURS.get(name))

    def sign(self, name: str) -> str:
        """The letter of a colour, as the fields and the dice show it."""
        kinds = (core(attribute.type) for attribute in self._game.attributes)
        kind = next((k for k in kinds if isinstance(k, Kind) and name in k.index), None)
        return self.of(kind)[kind.index[name]].sign if kind else self.words.spoken(name)

    def of(self, kind: Kind) -> list[Paint]:
        """For each member of a kind."""
        if kind is self._game.players:
            return self.players
        if kind not in self._kinds:
            names = [self.words.title(kind, at) for at in range(len(kind))]
            signs = initials([self.words.name(str(member)) for member in kind.members])
            looks = [self.look(kind.name, member) for member in kind.members]
            self._kinds[kind] = [
                Paint(
                    name,
                    look.symbol or (sign if look.colour else ""),
                    look.colour,
                    look.shape,
                )
                for name, sign, look in zip(names, signs, looks, strict=True)
            ]
        return self._kinds[kind]

    def card(self, of: Plain, word: int) -> Paint:
        """Whatever lies in a pile is a card. Its sign is its symbol, or else its title."""
        if not isinstance(of, Kind):
            return Paint(str(word), str(word), None, "card")
        paint, symbol = self.of(of)[word], self.look(of.name, of.members[word]).symbol
        colour = paint.colour
        if colour and paint.ink == INK:  # too pale to read on white
            colour = blend(colour, "#000000", 0.35)
        return Paint(paint.name, symbol or paint.name, colour, "card")

    @cached_property
    def players(self) -> list[Paint]:
        """By seat."""
        game = self._game
        names = list(map(str, game.players.members))
        looks = [self.look("Player", name) for name in names]
        kinds = {core(attribute.type) for attribute in game.in_sight} - {
            game.players,
            game.fields,
        }
        taken = {
            paint.colour
            for kind in kinds
            if isinstance(kind, Kind)
            for paint in self.of(kind)
            if paint.is_a_colour
        } & {COLOURS[name] for name in _BRIGHT}
        choice = [COLOURS[name] for name in (_APART if taken else _BRIGHT + _APART)]
        choice += [hue(seat / len(names)) for seat in range(len(names))]
        spare = (colour for colour in choice if all(colour != look.colour for look in looks))
        signs = initials(names)
        if any(len(sign) > 1 for sign in signs):
            signs = [str(seat + 1) for seat in range(len(names))]
        return [
            Paint(name, look.symbol or sign, look.colour or next(spare), look.shape)
            for name, sign, look in zip(names, signs, looks, strict=True)
        ]

    @cached_property
    def events(self) -> dict[str, Paint]:
        """For those that lie on some field. The sign is empty unless the file gives a symbol."""
        placed = [name for name, fields in self._game.events.items() if fields]
        paints = {}
        for place, name in enumerate(placed):
            look = self.look(EVENT, name)
            colour = look.colour or COLOURS[_EVENTS[place % len(_EVENTS)]]
            paints[name] = Paint(self.words.spoken(name), look.symbol or "", colour, look.shape)
        return paints


def blend(colour: str, other: str, share: float) -> str:
    """A colour with a share of another in it."""
    pairs = zip(bytes.fromhex(colour[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes(round(own + (added - own) * share) for own, added in pairs).hex()


def ink_on(colour: str) -> str:
    """Dark or white, whichever can be read on a colour."""
    red, green, blue = bytes.fromhex(colour[1:])
    return INK if 0.299 * red + 0.587 * green + 0.114 * blue > 150 else WHITE


def hue(share: float) -> str:
    """The colour that far round the wheel."""
    return "#" + bytes(round(255 * part) for part in colorsys.hls_to_rgb(share, 0.4, 0.6)).hex()
