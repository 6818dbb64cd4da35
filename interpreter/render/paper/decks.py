"""Which cards and tiles a game has, how many of each, and what is printed on them."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple
from zlib import crc32

from ruleplay.diagnostics.spans import Span
from ruleplay.diagnostics.words import listing, say
from ruleplay.model import tree
from ruleplay.model.attributes import Attribute, Words
from ruleplay.model.columns import Column
from ruleplay.model.compiled import Compiled
from ruleplay.model.tile_board import SIDES
from ruleplay.model.types import TRUTH, Kind, ListOf, Number, PileOf, Plain, SetOf, core
from ruleplay.model.values import members
from ruleplay.render.book.aid import CardTexts
from ruleplay.render.book.blocks import capital
from ruleplay.render.card_sorts import sort_colour
from ruleplay.render.narration.names import Names
from ruleplay.render.palette import Palette, hue
from ruleplay.render.paper.names import name_of, value_of
from ruleplay.render.paper.trials import Trials, held_in
from ruleplay.render.paper.typesetter import Typesetter
from ruleplay.render.picture.coordinates import Frame
from ruleplay.render.picture.tile_faces import HALF, tile_face
from ruleplay.render.playing_cards import Index, index_of, parts_of
from ruleplay.render.stacks import pieces_of
from ruleplay.render.tiles import tiles_of
from ruleplay.runtime.card_art import pictures_of

_MOST_BOXES = 7
"""Further numbers are written out."""
_TILE = Frame(-HALF * (1 + 1j), 2 * HALF * (1 + 1j))


class Face(NamedTuple):
    """All that the front of a card shows. The last two are names of files."""

    title: str
    text: str = ""
    numbers: tuple[tuple[str, str], ...] = ()
    """Each with its heading."""
    traits: tuple[str, ...] = ()
    symbol: str = ""
    colour: str | None = None
    corners: Index | None = None
    picture: str | None = None
    tile: str | None = None


class Card(NamedTuple):
    """Or a tile."""

    name: str
    face: Face
    copies: int
    row: Span | None = None


class Deck(NamedTuple):
    """All cards of one kind, in whatever piles. They have the same back."""

    name: str
    title: str
    cards: list[Card]

    @property
    def size(self) -> int:
        """With all copies."""
        return sum(card.copies for card in self.cards)

    @property
    def has_tiles(self) -> bool:
        """Rather than cards."""
        return any(card.face.tile for card in self.cards)


def card_holders(game: Compiled, palette: Palette) -> dict[Plain, list[Attribute]]:
    """For each kind of cards, the attributes in which they lie."""
    dealt = {
        node.stock.attribute
        for node in game.tree.nodes()
        if isinstance(node, tree.Deal) and isinstance(node.stock, tree.Get)
    }
    holders: dict[Plain, list[Attribute]] = {}
    for one in game.attributes:
        kind, is_pile = core(one.type), isinstance(one.type, PileOf)
        if kind is None or pieces_of(game, palette, one) or not (is_pile or one in dealt):
            continue
        holders.setdefault(kind, []).append(one)
    for kind in game.tree.kinds:  # Cards that are never dealt, and lie in no pile.
        sets = [one for one in game.attributes if one.type == SetOf(kind) or _lists(one, kind)]
        looks = (palette.look(kind.name, member).shape == "card" for member in kind.members)
        is_printed = kind.pictures or any(
            one.kind is kind and one.name == "copies" for one in game.tree.columns
        )
        if is_printed or (sets and (kind.sentences or all(looks))):
            holders.setdefault(kind, sets)
    return holders


def _lists(attribute: Attribute, kind: Kind) -> bool:
    return isinstance(attribute.type, ListOf) and attribute.type.item is kind


class Decks:
    """Those of one game."""

    def __init__(self, game: Compiled, trials: Trials, setter: Typesetter) -> None:
        self._game, self._trials, self._setter = game, trials, setter
        self._palette, self._tiles = Palette(game), tiles_of(game)
        self.holders = card_holders(game, self._palette)
        if self._tiles:
            self.holders.setdefault(self._tiles.kind, [])
        self._pictures, self._texts = pictures_of(game), CardTexts(game)
        self.all = [deck for kind in self.holders if (deck := self._deck(kind)).cards]

    def _copies(self, kind: Plain) -> Counter[int]:
        """A set-up may bring cards in, or put some back into the box."""
        before, after = Counter[int](), Counter[int]()
        for holder in self.holders[kind]:
            before += held_in(holder, tuple(holder.start))
            after += held_in(holder, self._trials.after_set_up(holder))
        if found := before | after:
            return found
        for holder in self.holders[kind]:  # The deck is only made in the course of the game.
            for course in self._trials.courses(holder) if isinstance(kind, Number) else ():
                for values in set(course):
                    found |= held_in(holder, values)
        for card in range(len(kind)) if isinstance(kind, Kind) else ():
            found[card] = next((w[0] for c, w in self._cells(kind, card) if c.name == "copies"), 1)
        return found

    def _deck(self, kind: Plain) -> Deck:
        copies = self._copies(kind)
        if isinstance(kind, Number):
            name = self.holders[kind][0].name
            faces = {n: Face(str(n), corners=Index(str(n), "", 0)) for n in sorted(copies)}
            cards = [Card(str(n), face, copies[n]) for n, face in faces.items()]
            return Deck(name, capital(name_of(self._game, name)), cards)
        cards = [
            Card(str(member), self._face(kind, card), copies[card], kind.rows.get(member))
            for card, member in enumerate(kind.members)
        ]
        return Deck(kind.name, name_of(self._game, kind.name), cards)

    def _cells(self, kind: Plain, card: int) -> Iterator[tuple[Column, Words]]:
        for column in self._game.tree.columns:
            if column.kind is kind:
                yield column, self._game.cell(column, card)

    def _face(self, kind: Kind, card: int) -> Face:
        member, look = kind.members[card], self._palette.look(kind.name, kind.members[card])
        owners = parts_of(kind, card) if kind.parts else [(kind, card)]
        cells = [one for owner in owners for one in self._cells(*owner) if one[0].name != "copies"]
        art = self._pictures[kind.pictures[member]] if member in kind.pictures else None
        face = Face(
            capital(value_of(self._game, kind, card)),
            self._text(kind, card),
            picture=self._setter.file(art.pdf, ".pdf", art.checksum) if art else None,
        )
        if self._tiles and kind is self._tiles.kind:
            cells = [cell for cell in cells if cell[0].name not in (*SIDES, "apart")]
            shapes = tile_face(self._palette, self._tiles, card)
            face = face._replace(tile=self._setter.figure(shapes, _TILE))
        elif kind.parts:
            face = face._replace(corners=index_of(self._game, self._palette, kind, card))
        else:
            face = face._replace(
                symbol=look.symbol or "", colour=look.colour or self._tint(kind, card)
            )
        numbers = [(one, words[0]) for one, words in cells if isinstance(one.type, Number)]
        shown = [(one, n) for at, (one, n) in enumerate(numbers) if n or not at]
        others = [cell for cell in cells if not isinstance(cell[0].type, Number)]
        others += ((one, (n,)) for one, n in shown[_MOST_BOXES:])
        return face._replace(
            numbers=tuple(
                (capital(self._unit(one, n)), value_of(self._game, None, n))
                for one, n in shown[:_MOST_BOXES]
            ),
            traits=tuple(filter(None, (self._trait(*cell) for cell in others))),
        )

    def _unit(self, column: Column, number: int) -> str:
        one = abs(number) == 1 and Names(self._game).one(column.name)
        return one or self._game.words.heading(column)

    def _tint(self, kind: Kind, card: int) -> str:
        """So that a hand can be read at a glance: by its first column of sorts, or else by its
        name, which stays when other cards come and go."""
        by_sort = sort_colour(self._game, self._palette, kind, card)
        return by_sort or hue(crc32(str(kind.members[card]).encode()) % 360 / 360)

    def _text(self, kind: Kind, card: int) -> str:
        written = kind.sentences.get(kind.members[card])
        return self._game.words.text(written) if written else self._texts.of(kind, card)

    def _trait(self, column: Column, words: Words) -> str:
        held, heading = members(column.type, words), capital(self._game.words.heading(column))
        if column.type is TRUTH:
            return heading * held[0]
        names = [value_of(self._game, core(column.type), one) for one in held]
        return say("paper/trait", heading=heading, value=listing(names, "all")) if held else ""
