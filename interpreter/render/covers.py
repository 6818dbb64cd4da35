"""What pictures of any sort know of the pieces that cover several fields, and of marks."""

from collections.abc import Iterator
from typing import NamedTuple

from ruleplay.model.attributes import Attribute
from ruleplay.model.board import Field
from ruleplay.model.compiled import Compiled
from ruleplay.model.looks import COLOURS, MARKS, Look
from ruleplay.model.placements import Placements
from ruleplay.model.types import ListOf, PileOf, SetOf, core
from ruleplay.model.values import members
from ruleplay.render.owners import owner_name
from ruleplay.render.palette import Paint, Palette
from ruleplay.runtime.history import Slot
from ruleplay.runtime.view import Standing, marks_fields


class Piece(NamedTuple):
    """One that covers several fields. Its paint has its own name and its player's sign."""

    paint: Paint
    fields: list[Field]
    seat: int | None


def holds_placements(attribute: Attribute) -> bool:
    """Whether it is drawn as such pieces."""
    lies_flat = not (attribute.per_turn or isinstance(attribute.type, PileOf))
    return isinstance(core(attribute.type), Placements) and lies_flat


def is_seen_on_board(game: Compiled, attribute: Attribute) -> bool:
    """Whether it is a collection that the board shows, so that no panel need list it."""
    is_many = isinstance(attribute.type, SetOf | ListOf)
    return marks_fields(game, attribute) or (is_many and holds_placements(attribute))


def covers_in(slot: Slot, standing: Standing) -> list[tuple[int, ...]]:
    """The fields under each piece of a value. A secret has none."""
    of, words = slot[0].type, standing.values[slot]
    kind = core(of)
    assert isinstance(kind, Placements)
    return [kind.covers[word] for word in members(of, words)] if words else []


def pieces_on(field: int, standing: Standing, palette: Palette) -> Iterator[Piece]:
    """Those that cover a field."""
    game = standing.game
    for attribute in filter(holds_placements, game.in_sight):
        for index in range(attribute.count):
            for cover in covers_in((attribute, index), standing):
                if field in cover and game.board and game.fields:
                    fields = [game.board.fields[game.fields.members[at]] for at in cover]
                    seat = attribute.seats[index] if attribute.seats else None
                    yield Piece(_paint(game, palette, attribute, index), fields, seat)


def _paint(game: Compiled, palette: Palette, attribute: Attribute, index: int) -> Paint:
    name = owner_name(game, attribute, index)
    if attribute.seats:
        return palette.players[attribute.seats[index]]._replace(name=name)
    colours = (palette.of(kind)[at].colour for kind, at in attribute.owners(index))
    return Paint(name, "", next(filter(None, colours), COLOURS["grey"]), None)


def mark_of(attribute: Attribute, palette: Palette, seat: int | None = None) -> Paint | None:
    """The mark on each field of a set, if a `look` line gives it one of its own. Without a colour,
    that of a seat has the player's."""
    look = palette.look(MARKS, attribute.name)
    if look == Look():
        return None
    sign = attribute.name[:1].upper() if look.symbol is None else look.symbol
    usual = COLOURS["grey"] if seat is None else palette.players[seat].colour
    return Paint(palette.words.spoken(attribute.name), sign, look.colour or usual, look.shape)


def is_in_players_colour(attribute: Attribute, palette: Palette) -> bool:
    """Whether the marks of a set show whose they are."""
    return bool(attribute.seats) and not palette.look(MARKS, attribute.name).colour


def own_marks(game: Compiled, palette: Palette) -> list[tuple[Attribute, Paint]]:
    """For the key to a board."""
    marking = (one for one in game.attributes if marks_fields(game, one))
    return [(one, paint) for one in marking if (paint := mark_of(one, palette))]
