"""A whole board: what never changes, the faces of the fields, and where the pieces stand."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ruleplay.model.attributes import Attribute
from ruleplay.model.board import FieldName
from ruleplay.model.compiled import Compiled
from ruleplay.model.looks import BOARD
from ruleplay.model.types import ListOf, SetOf, core
from ruleplay.model.values import members
from ruleplay.render.covers import covers_in, holds_placements
from ruleplay.render.owners import field_of, owner_name
from ruleplay.render.palette import INK, Paint, Palette, blend, ink_on
from ruleplay.render.picture import tokens
from ruleplay.render.picture.coordinates import Frame, Spot, spots_of
from ruleplay.render.picture.copies import Copies
from ruleplay.render.picture.faces import Faces, tile_name
from ruleplay.render.picture.rim import Rim
from ruleplay.render.picture.roads import Roads
from ruleplay.render.picture.shapes import Shape, box, group, line, moved
from ruleplay.runtime.history import Slot
from ruleplay.runtime.view import Standing, is_on_board, marks_fields

_PAPER = "#f6efdd"


class Stand(NamedTuple):
    """Where a piece is drawn. It is the smaller, the more it shares its field with."""

    field: FieldName
    at: complex
    scale: float


def is_piece(game: Compiled, attribute: Attribute) -> bool:
    """Whether an attribute is drawn as a piece: it names one field, and it changes."""
    if game.fields is None or core(attribute.type) is not game.fields:
        return False
    single = not isinstance(attribute.type, SetOf | ListOf)
    return attribute.is_piece or (single and is_on_board(game, attribute))


class Drawing:
    """Of a game that has a board."""

    def __init__(self, game: Compiled, palette: Palette) -> None:
        assert game.board and game.fields and game.tree.board_name
        self._game, self._palette, self._fields = game, palette, game.fields
        self.spots = self._lay_out()
        self.faces = Faces(game, palette)
        first_spots = {name: spots[0] for name, spots in self.spots.items()}
        self.roads = Roads(game, palette, first_spots)
        self._paper = palette.look(BOARD, game.tree.board_name).colour or _PAPER
        self.spaced = all(s.form in ("round", "square") for s, *_ in self.spots.values())
        ink = blend(ink_on(self._paper), self._paper, 0.25)
        self._rim = Rim(game.board, palette, first_spots, ink)
        reach = [point for spots in self.spots.values() for s in spots for point in s.bounds]
        one = Frame.around(reach + self.roads.reach + self._rim.reach)
        self._copies = Copies(one, palette.players if game.board.for_each_player else [])
        self.frame, self.spots = self._copies.frame, self._copies.spots(self.spots)
        self.frames = self._copies.frames
        """Of each player's copy of the board, or of the only one."""
        self.pieces: dict[Slot, Paint] = {
            (attribute, index): self._paint(attribute, index)
            for attribute in game.attributes
            if is_piece(game, attribute)
            for index in range(attribute.count)
        }

    def _lay_out(self) -> dict[FieldName, list[Spot]]:
        assert self._game.board
        return spots_of(self._game.board, self._palette)

    def _paint(self, attribute: Attribute, index: int) -> Paint:
        owner = attribute.owner
        if not attribute.seats:
            own = self._palette.of(owner)[index] if owner else tokens.NEUTRAL
            sign = own.sign or (own.name or attribute.name)[:1].upper()
            return Paint(own.name, sign, own.colour or tokens.NEUTRAL.colour, None)
        return self._palette.players[attribute.seats[index]]

    def _number(self, piece: Slot) -> str:
        """A trace names one of a player's several pieces by its number."""
        attribute, index = piece
        if not attribute.seats or attribute.owner is self._game.players:
            return ""
        return owner_name(self._game, attribute, index)[:2]

    def ground(self) -> list[Shape]:
        """What lies below the fields."""
        start, size = self.frame
        return [
            box(start + size / 2, size - (2 + 2j), 18, "paper", self._paper),
            *self._copies.repeated([*self.roads.under, *self._rim.shapes]),
            *self._copies.headings(ink_on(self._paper)),
        ]

    def face(self, name: FieldName, standing: Standing) -> list[Shape]:
        """A field in its place."""
        return [
            group(self.faces.draw(spot, standing.on_board_of(spot.seat)), transform=moved(spot.at))
            for spot in self.spots[name]
        ]

    def fields_in(self, slots: Iterable[Slot], *standings: Standing) -> list[FieldName]:
        """The fields whose faces differ between standings that differ in these slots."""
        found: set[int] = set()
        for slot in slots:
            attribute, field = slot[0], field_of(self._game, slot)
            if field is not None:
                found.add(field)
            elif holds_placements(attribute):
                lying = [set(covers_in(slot, one)) for one in standings]
                found.update(*(set.union(*lying) - set.intersection(*lying)))
            elif marks_fields(self._game, attribute):
                held = [
                    set(members(attribute.type, words) if (words := one.values[slot]) else ())
                    for one in standings
                ]
                found |= set.union(*held) - set.intersection(*held)
        return [self._fields.members[index] for index in sorted(found)]

    def spot_for(self, piece: Slot, field: int) -> Spot:
        """Where on a field a piece belongs."""
        spots, seats = self.spots[self._fields.members[field]], piece[0].seats
        spots = [spot for spot in spots if seats and spot.seat == seats[piece[1]]] or spots
        return next((spot for spot in spots if spot.colour == self.pieces[piece].colour), spots[0])

    def stands(self, standing: Standing) -> dict[Slot, Stand | None]:
        """None for a piece that is off the board or hidden."""
        crowds: dict[Spot, list[Slot]] = {}
        for piece in self.pieces:
            words = standing.values[piece]
            for field in members(piece[0].type, words) if words else ():
                crowds.setdefault(self.spot_for(piece, field), []).append(piece)
        stands: dict[Slot, Stand | None] = dict.fromkeys(self.pieces)
        for spot, crowd in crowds.items():
            for piece, (shift, scale) in zip(crowd, _huddle(len(crowd), spot), strict=True):
                stands[piece] = Stand(spot.field.name, spot.at + shift, scale)
        return stands

    def piece(self, piece: Slot, stand: Stand | None) -> Shape:
        """A piece in its place."""
        return group(
            tokens.piece(self.pieces[piece], number=self._number(piece)),
            "piece",
            data_piece=piece[0].path(piece[1], quoted=False),
            data_field=str(stand.field) if stand else None,
            transform=moved(stand.at, stand.scale) if stand else None,
        )

    def field(self, name: FieldName, standing: Standing) -> Shape:
        """A field's face under its name."""
        return group(self.face(name, standing), "field", data_field=str(name))

    def layers(self, fields: Iterable[Shape]) -> tuple[list[Shape], list[Shape]]:
        """All but the pieces, in two parts: what lies below the trails of moves, and above."""
        rest = [*fields, *self.cover()]
        return (self.ground(), rest) if self.spaced else ([*self.ground(), *rest], [])

    def trails(self, ways: Iterable[list[complex]] = ()) -> Shape:
        """Between fields that stand apart a trail glows from below; on tiles it lies on top."""
        style = "trails glowing" if self.spaced else "trails"
        return group((line(way, "trail") for way in ways), style)

    def whole(self, standing: Standing) -> list[Shape]:
        """Everything but the pieces."""
        below, above = self.layers(self.field(name, standing) for name in self.spots)
        return below + above

    def cover(self) -> list[Shape]:
        """What lies above the fields. Names that a jump may hide are written once more."""
        jumps = any(paint.shape in ("rungs", "wavy") for paint in self._palette.events.values())
        names = [
            tile_name(spot, name, spot.at, INK, "outlined")
            for spot, *_ in self.spots.values()
            if jumps and spot.form == "tile" and (name := self.faces.name(spot))
        ]
        return self._copies.repeated([*self.roads.over, *names])

    def standing_pieces(self, standing: Standing) -> list[Shape]:
        """The pieces that are on the board."""
        return [self.piece(slot, stand) for slot, stand in self.stands(standing).items() if stand]


def _huddle(count: int, spot: Spot) -> Iterator[tuple[complex, float]]:
    """Where on a field each of several pieces stands, and how large it is."""
    spacious = spot.radius > 60
    in_a_row = spot.roomy and not spacious and count <= 4
    columns = count if in_a_row else math.ceil(math.sqrt(count))
    rows = math.ceil(count / columns)
    across, down = (40, 52) if spacious else (27 if in_a_row and count > 2 else 32, 28)
    scale = min(1, 1.75 * spot.radius / (across * columns))
    for place in range(count):
        row, column = divmod(place, columns)
        middle = (min(columns, count - row * columns) - 1) / 2
        shift = complex(across * (column - middle), down * (row - (rows - 1) / 2))
        yield shift * scale + (18j if spacious else 13j) * spot.roomy, scale
