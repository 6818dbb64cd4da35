"""The board of a scene, as JSON."""

from collections.abc import Iterator

from ruleplay.diagnostics.words import say
from ruleplay.model.attributes import Attribute
from ruleplay.model.board import FieldName
from ruleplay.model.compiled import Compiled
from ruleplay.model.types import PileOf, core
from ruleplay.model.values import members
from ruleplay.render.covers import holds_placements, pieces_on
from ruleplay.render.narration.names import Names
from ruleplay.render.owners import shared_with_field
from ruleplay.render.palette import Palette
from ruleplay.render.picture import legend
from ruleplay.render.picture.coordinates import PITCH, Spot
from ruleplay.render.picture.drawing import Drawing, Stand
from ruleplay.render.picture.landscape import drawing_of
from ruleplay.render.picture.shapes import Shape, box, disc, line
from ruleplay.render.piles import spread
from ruleplay.render.stacks import LONGEST_COLUMN
from ruleplay.render.table.things import Json, drawn, thing
from ruleplay.render.tiles import Landscape, tiles_of
from ruleplay.runtime.history import Slot
from ruleplay.runtime.view import Standing, is_on_board, marks_fields


def is_drawn_on_board(game: Compiled, attribute: Attribute) -> bool:
    """Whether a change of it may change the picture."""
    owned = game.fields is not None and game.fields in attribute.kinds
    return owned or is_on_board(game, attribute) or holds_placements(attribute)


def differing(one: Standing, other: Standing) -> list[Slot]:
    """The values that look different."""
    return [
        slot
        for slot, words in one.values.items()
        if other.values[slot] != words or other.sizes.get(slot) != one.sizes.get(slot)
    ]


class BoardScene:
    """Of a game that has a board. Only the fields that have changed are drawn again."""

    drawing: Drawing

    def __init__(self, game: Compiled, palette: Palette) -> None:
        assert game.fields
        self._game, self._palette, self._kind = game, palette, game.fields
        self._names = Names(game)
        self._land = Landscape(game) if tiles_of(game) else None
        self._extent: set[int] = set()
        self._standing: Standing | None = None
        self._fixed: dict[str, Json] = {}
        self._fields: dict[str, Json] = {}
        self._pieces: dict[Slot, tuple[object, Json]] = {}

    def scene(self, standing: Standing, before: Standing, ways: dict[Slot, list[int]]) -> Json:
        """`before` and `ways` are of the last move that changed the board."""
        extent = self._land.shown(standing) if self._land else set()
        if self._standing is None or extent != self._extent:
            self._lay_out(standing)
            changed = [*self.drawing.spots]
        else:
            slots = differing(standing, self._standing)
            changed = self.drawing.fields_in(slots, standing, self._standing)
        self._standing, self._extent, drawing = standing, extent, self.drawing
        self._fields = self._fields | {
            key: field for name in changed for key, field in self._field(name, standing)
        }
        points = {
            slot: [drawing.spot_for(slot, field).at for field in way]
            for slot, way in ways.items()
            if slot in drawing.pieces and all(self._kind.members[f] in drawing.spots for f in way)
        }
        return self._fixed | {
            "fields": self._fields,
            "fresh": [*self._fresh(standing, before)],
            "trails": drawn([drawing.trails(way for way in points.values() if way[1:])]),
            "pieces": {
                slot[0].path(slot[1], quoted=False): self._kept_piece(
                    slot, stand, points.get(slot, [])
                )
                for slot, stand in drawing.stands(standing).items()
                if stand
            },
        }

    def field_thing(self, field: int, seat: int | None) -> str:
        """`seat` is that of a player's own copy of the board."""
        return thing(self._kind, field, seat)

    def piece_thing(self, piece: Slot) -> str:
        """It stands for its owner."""
        attribute, index = piece
        return thing(attribute.owner, index) if attribute.owner else attribute.name

    def _lay_out(self, standing: Standing) -> None:
        drawing = self.drawing = drawing_of(self._game, self._palette, [standing])
        key = legend.key(self._game, self._palette, drawing, standing)
        self._fields, self._pieces = {}, {}
        self._fixed = {
            "copies": [
                {"box": frame.view_box, "seat": seat if drawing.frames[1:] else None}
                for seat, frame in enumerate(drawing.frames)
            ],
            "below": drawn(drawing.ground()),
            "above": drawn(drawing.cover()),
            "spaced": drawing.spaced,
            "colours": [
                {"form": "dot", "name": p.name, "sign": p.sign, "colour": p.colour, "ink": p.ink}
                for p in key.colours
            ],
            "key": [
                {"name": entry.name, "text": entry.text, "samples": [*map(drawn, entry.samples)]}
                for entry in key.entries
            ],
        }

    def _field(self, name: FieldName, standing: Standing) -> Iterator[tuple[str, Json]]:
        index, spots = self._kind.index[name], self.drawing.spots[name]
        faces = self.drawing.face(name, standing)
        for seat in dict.fromkeys(spot.seat for spot in spots):
            own = [spot for spot in spots if spot.seat == seat]
            shapes = (face for spot, face in zip(spots, faces, strict=False) if spot.seat == seat)
            title = str(self._names.member(self._kind, index))
            contents = [*self._contents(index, standing.on_board_of(seat))]
            field = {
                "name": say("table/field", name=title, contents=contents) if contents else title,
                "seat": seat,
                "at": _point(own[0].at),
                "shapes": drawn(shapes),
                "outline": drawn(map(_outline, own)),
            }
            yield self.field_thing(index, seat), field

    def _contents(self, field: int, standing: Standing) -> Iterator[str]:
        """What a field shows, for those who do not see it."""
        game, names = self._game, self._names
        for attribute in game.attributes:
            name, of = names.of(attribute.name), attribute.type
            if attribute.owner is self._kind and not attribute.out_of_sight:
                slot = attribute, field
                words, cards = standing.values[slot], spread(standing, slot)
                if cards and cards.runs:
                    top = cards.runs[0].card
                    shown = say("page/face-down") if top is None else names.member(core(of), top)
                    yield say("table/pile", name=name, count=cards.size or 1, top=shown)
                elif words and not isinstance(of, PileOf) and members(of, words):
                    yield say("table/value", name=name, value=names.value(of, words))
            for owner in range(attribute.count if marks_fields(game, attribute) else 0):
                words = standing.values[attribute, owner]
                if words and field in members(of, words):
                    yield str(names.place(attribute, owner))
        yield from (piece.paint.name for piece in pieces_on(field, standing, self._palette))
        for seat, text in shared_with_field(standing, field):
            yield text if seat is None else say("table/value", name=names.player(seat), value=text)
        badges = self.drawing.faces.badges.get(self._kind.members[field], [])
        yield from (badge.paint.name for badge in badges)

    def _fresh(self, standing: Standing, before: Standing) -> Iterator[str]:
        """The fields that the last move changed, but not the free places that it opened."""
        slots = differing(standing, before)
        seats = {slot[0].seats[slot[1]] for slot in slots if slot[0].seats}
        for name in Drawing.fields_in(self.drawing, slots, standing, before):
            for seat in dict.fromkeys(spot.seat for spot in self.drawing.spots.get(name, ())):
                if seat is None or seat in seats or not seats:
                    yield self.field_thing(self._kind.index[name], seat)

    def _kept_piece(self, slot: Slot, stand: Stand, way: list[complex]) -> Json:
        if slot not in self._pieces or self._pieces[slot][0] != (stand, way):
            self._pieces[slot] = (stand, way), self._piece(slot, stand, way)
        return self._pieces[slot][1]

    def _piece(self, slot: Slot, stand: Stand, way: list[complex]) -> Json:
        index = self._kind.index[stand.field]
        seat, (attribute, owner) = self.drawing.spot_for(slot, index).seat, slot
        name = self._names.of(attribute.name)
        if attribute.owner:
            name = self._names.member(attribute.owner, owner)
        return {
            "thing": self.piece_thing(slot),
            "name": say("table/piece", name=name, field=self._names.field(index, alone=True)),
            "field": self.field_thing(index, seat),
            "at": _point(stand.at),
            "scale": round(stand.scale, 2),
            "way": [*map(_point, way)],
            "shapes": drawn(self.drawing.piece(slot, stand).children),
        }


def _point(at: complex) -> list[int]:
    return [round(at.real), round(at.imag)]


def _outline(spot: Spot) -> Shape:
    """Where a field is touched and marked."""
    if spot.length:
        way = spot.length / abs(spot.length)
        length = min(abs(spot.length), LONGEST_COLUMN * PITCH)
        return box(spot.at + way * (length - PITCH) / 2, complex(PITCH - 4, length), 8, "")
    if spot.form == "round":
        return disc(spot.at, spot.radius + 2)
    if spot.form in ("up", "down", "hexagon"):
        corners = [spot.at + 0.88 * corner for corner in spot.corners]
        return line([*corners, *corners[:2]], "")
    return box(spot.at, (2 * spot.radius - 6 * (spot.form == "tile")) * (1 + 1j), 7, "")
