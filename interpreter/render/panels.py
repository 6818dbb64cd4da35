"""What lies beside the board: the dice, and the attributes of the players and of the table."""

from collections.abc import Container
from enum import StrEnum, auto
from typing import NamedTuple

from ruleplay.diagnostics.words import say
from ruleplay.model.attributes import Attribute
from ruleplay.model.compiled import Compiled
from ruleplay.model.placements import Placements
from ruleplay.model.types import TRUTH, Kind, ListOf, Number, Plain, SetOf, bounds, core
from ruleplay.model.values import members
from ruleplay.render.covers import is_seen_on_board
from ruleplay.render.narration.names import Names
from ruleplay.render.owners import owner_name
from ruleplay.render.palette import Paint, Palette
from ruleplay.render.picture import tokens
from ruleplay.render.picture.shapes import Shape
from ruleplay.render.picture.tile_faces import tile_face
from ruleplay.render.piles import Spread, spread
from ruleplay.render.tiles import comes_with_tiles, tiles_of
from ruleplay.runtime.history import Slot
from ruleplay.runtime.view import Standing, varies

_LONGEST_TRACK = 20
_MOST_WITH_GAPS = 13
"""A set of up to this many possible members also shows, faintly, those that it lacks."""


class Form(StrEnum):
    """How an item is drawn, and its class in panels.css."""

    NUMBER = auto()
    DOT = auto()
    CHIP = auto()
    CARD = auto()
    DIE = auto()
    TILE = auto()
    SECRET = auto()
    BACK = auto()
    SIZE = auto()
    NOTHING = auto()
    SHAPE = auto()
    TRACK = auto()


class Item(NamedTuple):
    """One thing in a value."""

    form: Form
    paint: Paint
    absent: bool = False
    shapes: tuple[Shape, ...] = ()
    times: int = 1
    covered: bool = False
    text: str = ""
    """What is printed on a card."""


class Row(NamedTuple):
    """An attribute. With several owners, each of their values has a name."""

    attribute: Attribute
    name: str
    cells: list[tuple[str, Slot]]


class Panel(NamedTuple):
    """A player's things, or without a seat the table's."""

    seat: int | None
    name: str
    token: list[Shape]
    rows: list[Row]

    def shows(self, attributes: Container[Attribute]) -> bool:
        """Whether it has a row for one of them."""
        return any(row.attribute in attributes for row in self.rows)


def _plain(text: str) -> Paint:
    return Paint(text, "", None, None)


_NOTHING = Item(Form.NOTHING, _plain("\N{EN DASH}"))


class Panels:
    """The panels of one game. What never changes, or is drawn on the board, has no row."""

    def __init__(self, game: Compiled, palette: Palette) -> None:
        self._game, self._palette = game, palette
        shown = [
            attribute
            for attribute in game.attributes
            if (varies(attribute) or attribute is game.tree.team)
            and game.fields not in attribute.kinds
            and not is_seen_on_board(game, attribute)
            and not comes_with_tiles(game, attribute)
        ]
        moves = any(attribute.is_piece for attribute in game.attributes)
        self.all = [
            Panel(
                seat,
                paint.name,
                tokens.piece(paint, "pawn" if moves else "disc"),
                [self._row(attribute, seat) for attribute in shown if attribute.seats],
            )
            for seat, paint in enumerate(palette.players)
        ]
        for key, per_turn in (("page/table", False), ("page/this-turn", True)):
            rows = [self._row(a, None) for a in shown if not a.seats and a.per_turn == per_turn]
            self.all += [Panel(None, say(key), [], rows)] * bool(rows)

    def _row(self, attribute: Attribute, seat: int | None) -> Row:
        owner, seats = attribute.owner, attribute.seats
        names = Names(self._game)
        name = names.of(attribute.name)
        indexes = [i for i in range(attribute.count) if not seats or seats[i] == seat]
        if owner is None or owner is self._game.players:
            return Row(attribute, name, [("", (attribute, indexes[0]))])
        cells = [(owner_name(self._game, attribute, at), (attribute, at)) for at in indexes]
        if attribute.kinds[1:]:
            return Row(attribute, name, cells)
        return Row(attribute, f"{names.sort(owner)} {name}", cells)

    def value(self, slot: Slot, standing: Standing) -> list[Item]:
        """A value as things to look at."""
        of, kind, words = slot[0].type, core(slot[0].type), standing.values[slot]
        rolled = isinstance(kind, Number) and any(
            kind == die[0] for die in self._game.dice.values()
        )
        if kind and (cards := spread(standing, slot)):
            if rolled and cards.size and isinstance(of, ListOf):  # dice under a cup
                return [self._die(kind, None, tokens.BACK)._replace(absent=False)] * cards.size
            return self._pile(kind, cards)
        if words is None or kind is None:
            return [Item(Form.SECRET, _plain(say("page/secret")))]
        held = members(of, words)
        low, high = bounds(kind)
        if isinstance(of, SetOf) and high - low < _MOST_WITH_GAPS:
            items = [self.item(kind, word, True, word not in held) for word in range(low, high + 1)]
            if all(item.form not in (Form.CARD, Form.TILE) for item in items):
                return items
        if slot[0].kinds[1:] and isinstance(of, Number) and 1 < high - low <= _LONGEST_TRACK:
            track = tokens.track(high - low, held[0] - low)
            return [Item(Form.TRACK, _plain(""), shapes=track), self.item(of, held[0], False)]
        if rolled and held and not isinstance(of, SetOf):
            return [self._die(kind, word, None) for word in held]
        many = isinstance(of, SetOf | ListOf)
        return [self.item(kind, word, many) for word in held] or [_NOTHING]

    def _pile(self, kind: Plain, cards: Spread) -> list[Item]:
        back = Item(Form.BACK, _plain(say("page/face-down")))
        items = [
            (back if card is None else self.card(kind, card))._replace(times=times, covered=covered)
            for card, times, covered in cards.runs
        ]
        items += [Item(Form.NOTHING, _plain("\N{HORIZONTAL ELLIPSIS}"))] * cards.goes_on
        if cards.size and cards.size > 1:
            items = [items[0]._replace(times=1)] if len(items) == 1 else items
            tiles = tiles_of(self._game)
            key = "page/tiles" if tiles and kind is tiles.kind else "page/cards"
            items.insert(0, Item(Form.SIZE, _plain(say(key, count=cards.size))))
        return items or [_NOTHING]

    def card(self, kind: Plain, word: int) -> Item:
        """A number or a member, as it looks in a pile."""
        if (tiles := tiles_of(self._game)) and kind is tiles.kind:
            shapes = tuple(tile_face(self._palette, tiles, word))
            return Item(Form.TILE, _plain(self._game.words.title(tiles.kind, word)), shapes=shapes)
        text = self._game.words.card_text(kind, word) if isinstance(kind, Kind) else ""
        return Item(Form.CARD, self._palette.card(kind, word), text=text)

    def item(self, kind: Plain, word: int, boxed: bool = True, absent: bool = False) -> Item:
        """One number or member."""
        if isinstance(kind, Number):
            return Item(Form.CHIP if boxed else Form.NUMBER, _plain(str(word)), absent)
        paint = self._palette.of(kind)[word]
        if kind is self._game.fields or isinstance(kind, Placements):
            return Item(Form.CHIP, _plain(paint.name), absent)
        if (tiles := tiles_of(self._game)) and kind is tiles.kind:
            return self.card(kind, word)._replace(absent=absent)
        if paint.shape == "card":
            return Item(Form.CARD, paint, absent)
        round_ = paint.colour and len(paint.sign) <= 2 and not paint.shape
        form = Form.DOT if round_ and kind is not self._game.players else Form.CHIP
        return Item(form, paint, absent or (kind is TRUTH and not word))

    def _die(self, of: Plain, face: int | None, body: str | None) -> Item:
        shown = "" if face is None else str(face)
        if face is not None and isinstance(of, Kind):
            shown = self._game.words.title(of, face)
        shapes = tuple(tokens.die_face(self._palette, of, face, body))
        return Item(Form.DIE, _plain(shown), face is None, shapes)

    def die(self, name: str, face: int | None) -> Item:
        """A die of the game, blank if it has not been rolled."""
        return self._die(self._game.dice[name][0], face, self._palette.look("Die", name).colour)

    def rolls(self, name: str, standing: Standing) -> list[Item]:
        """What a die showed in this turn."""
        return [self.die(name, face) for face in standing.rolls.get(name, [None])]
