"""What one field shows: its name, its colours, its events, and whatever lies on it."""

import cmath
import math
import textwrap
from collections.abc import Container, Iterator

import attrs

from ruleplay.model import values
from ruleplay.model.attributes import Attribute, Words
from ruleplay.model.board import FieldName
from ruleplay.model.compiled import Compiled
from ruleplay.model.looks import EVENT
from ruleplay.model.types import TRUTH, Kind, ListOf, Number, PileOf, SetOf, Type, core
from ruleplay.model.values import members
from ruleplay.render.covers import holds_placements, mark_of, pieces_on
from ruleplay.render.owners import shared_with_field
from ruleplay.render.palette import INK, WHITE, Paint, Palette, blend, ink_on
from ruleplay.render.picture import tokens
from ruleplay.render.picture.coordinates import RADIUS, Spot
from ruleplay.render.picture.hulls import hulls
from ruleplay.render.picture.shapes import (
    Shape,
    box,
    disc,
    group,
    is_cut,
    label,
    line,
    moved,
    text_width,
)
from ruleplay.render.picture.stacks import column, long_field, side_view
from ruleplay.render.piles import spread
from ruleplay.render.stacks import Stacks
from ruleplay.render.tiles import comes_with_tiles
from ruleplay.runtime.history import Slot
from ruleplay.runtime.view import Standing, marks_fields

_PLAIN, _CHEQUERED = "#fffdf8", "#f0e6cd"
_MOST_COUNTERS = 48
_MOST_LETTERS = 8
_TAG_LETTERS, _TAG_ROWS, _TAG_WIDTH = 14, 3, 66


@attrs.frozen
class Badge:
    """An event as one field carries it."""

    paint: Paint
    sign: str
    """Its symbol, if it has one, and those arguments that the picture does not show otherwise."""
    dice: tuple[str, ...]
    has_symbol: bool


@attrs.define
class _Contents:
    colours: list[Paint] = attrs.Factory(list)
    tint: str | None = None
    marks: list[Paint] = attrs.Factory(list)
    count: int | None = None
    notes: list[str] = attrs.Factory(list)
    piles: list[list[Shape]] = attrs.Factory(list)


class Faces:
    """Draws the fields of one board, each round the origin."""

    def __init__(self, game: Compiled, palette: Palette) -> None:
        self._game, self._palette = game, palette
        self._stacks = Stacks(game, palette)
        own = [a for a in game.in_sight if a.owner and a.owner is game.fields]
        self._own = [a for a in own if not (comes_with_tiles(game, a) or a in self._stacks.pieces)]
        self._marking = [a for a in game.attributes if marks_fields(game, a)]
        self._has_pieces = any(attribute.is_piece for attribute in game.attributes)
        self.show_players = bool(self._marking) or any(
            core(a.type) is game.players or a.seats for a in game.in_sight if game.fields in a.kinds
        )
        self.show_players |= any(a.seats and holds_placements(a) for a in game.attributes)
        self.badges: dict[FieldName, list[Badge]] = {}
        self._jump_tints: dict[FieldName, str | None] = {}
        for sort, name in game.tree.declarations:
            if sort == "event":
                self._place(name)

    def leave_out(self, attributes: Container[Attribute]) -> None:
        """From now on the fields show none of these attributes of theirs."""
        self._own = [attribute for attribute in self._own if attribute not in attributes]

    def _place(self, name: str) -> None:
        symbol = self._palette.look(EVENT, name).symbol
        # An event that only gives its fields attributes is seen by those.
        seen_otherwise = name in self._game.outline.only_furnish and not symbol
        for field, placed in self._game.events[name].items():
            paint = self._palette.events[name]
            if paint.shape in ("rungs", "wavy") and not symbol:
                self._jump_tints[field] = paint.colour
            elif symbol != "" and not seen_otherwise:
                shown = [
                    (of, word)
                    for of, words in placed.arguments
                    for word in members(of, words)
                    if core(of) is not self._game.fields or symbol
                ]
                dice = [values.show(of, (word,)) for of, word in shown if _is_die(of)]
                texts = [self._text(of, word) for of, word in shown if not _is_die(of)]
                sign = " ".join([paint.sign, *texts]).strip()
                self.badges.setdefault(field, []).append(
                    Badge(paint, sign, tuple(dice), bool(symbol))
                )

    def _text(self, of: Type, word: int) -> str:
        kind = core(of)
        if not isinstance(kind, Kind):
            return str(word)
        paint = self._palette.of(kind)[word]
        if kind is self._game.fields:
            return self._game.words.shown(kind.members[word])
        return paint.sign or paint.name

    def _contents(self, index: int, standing: Standing) -> _Contents:
        contents, players = _Contents(), self._palette.players
        for attribute in self._own:
            words = standing.values[attribute, index]
            if words is None or isinstance(attribute.type, PileOf):
                self._add_pile(contents, (attribute, index), standing)
            else:
                self._add(contents, attribute, words)
        for seat, text in shared_with_field(standing, index):
            if seat is None:
                contents.notes.append(text)
            else:
                contents.marks.append(
                    players[seat]._replace(sign=f"{players[seat].sign}:{text}".rstrip(":"))
                )
        for attribute in self._marking:
            for owner in range(attribute.count):
                words = standing.values[attribute, owner]
                if words and index in members(attribute.type, words):
                    seat = attribute.seats[owner] if attribute.seats else None
                    usual = tokens.NEUTRAL if seat is None else players[seat]
                    contents.marks.append(mark_of(attribute, self._palette, seat) or usual)
        return contents

    def _add_pile(self, contents: _Contents, slot: Slot, standing: Standing) -> None:
        """Its top card and its size. A secret that cannot be counted is a question mark."""
        cards, kind = spread(standing, slot), core(slot[0].type)
        if cards is None or kind is None:
            contents.notes.append("?")
        elif cards.runs:
            top, _, covered = cards.runs[0]
            shapes = tokens.card(None if top is None else self._palette.card(kind, top), covered)
            if cards.size != 1:
                shapes += [box(27j, 24 + 17j, 8.5, "badge", INK)]
                shapes += [label(str(cards.size or "?"), 27j, 12, WHITE, 20)]
            contents.piles.append(shapes)

    def _add(self, contents: _Contents, attribute: Attribute, words: Words) -> None:
        kind, held = core(attribute.type), members(attribute.type, words)
        fixed = attribute.address is None
        if (
            kind is self._game.fields
            or not held
            or (fixed and len(set(attribute.start)) == 1 and isinstance(kind, Number))
        ):
            return
        if kind is TRUTH:
            contents.notes += [self._game.words.spoken(attribute.name)] * any(held)
        elif not isinstance(kind, Kind):
            if (
                not fixed
                and contents.count is None
                and not isinstance(attribute.type, SetOf | ListOf)
            ):
                contents.count = held[0]
            elif held != [0]:
                contents.notes.append(
                    f"{self._game.words.spoken(attribute.name)} {' '.join(map(str, held))}"
                )
        elif kind is self._game.players:
            owners = [self._palette.players[seat] for seat in held]
            contents.tint = owners[0].colour if fixed else contents.tint
            contents.marks += [] if fixed else owners
        else:
            for paint in (self._palette.of(kind)[word] for word in held):
                if paint.is_a_colour:
                    contents.colours.append(paint)
                else:
                    contents.notes.append(paint.sign or paint.name)

    def draw(self, spot: Spot, standing: Standing) -> list[Shape]:
        """A field as it stands."""
        name, fields = spot.field.name, self._game.fields
        assert fields
        contents, badges = self._contents(fields.index[name], standing), self.badges.get(name, [])
        look = self._palette.look("Field", name)
        stacks = self._stacks.share(self._stacks.on(spot.field, standing), spot.field, spot.colour)
        contents.piles += [] if spot.length else map(side_view, stacks)
        filled = contents.colours or contents.count is not None or contents.marks or contents.piles
        inside = badges[0] if badges and not filled and not look.symbol else None
        tint = (
            spot.colour
            or (inside and inside.paint.colour)
            or self._jump_tints.get(name)
            or contents.tint
        )
        diagonal = round((spot.at.real + spot.at.imag) / (2 * spot.radius))
        odd = spot.form == "down" or (spot.form == "tile" and diagonal % 2)
        fill = look.colour or (blend(tint, WHITE, 0.62) if tint else _CHEQUERED if odd else _PLAIN)
        if len(contents.colours) == 1:
            fill = contents.colours[0].colour or fill
        shapes, symbol = [_outline(spot, fill)], look.symbol
        if spot.length:
            own = fill if look.colour or contents.colours or (tint and not spot.colour) else None
            title = self._game.words.spoken(name) if symbol is None else symbol
            shapes, symbol = long_field(spot, title, own, fields.index[name]), ""
        if len(contents.colours) > 1:
            shapes += _slices(spot, contents.colours)
        on_rim = len(badges) - bool(inside)
        shapes += self._writing(spot, contents, inside, symbol, ink_on(fill), on_rim)
        pieces = list(pieces_on(fields.index[name], standing, self._palette))
        shapes += hulls(pieces, spot.field)
        shapes += _piles(spot, contents.piles)
        for place, stack in enumerate(stacks if spot.length else ()):
            shapes += column(spot, stack, place, len(stacks))
        shapes += _marks(spot._replace(radius=18) if pieces else spot, contents.marks)
        for place, badge in enumerate(badges[bool(inside) :]):
            top = spot.radius + 1 if spot.form in ("round", "square") else spot.radius - 28
            shapes.append(group(self.badge(badge), transform=moved((19 * place - top) * 1j)))
        return shapes

    def name(self, spot: Spot) -> str:
        """As it is written on the field. Those of a grid are on its rim instead."""
        is_blank = spot.field.cell or self._palette.look("Field", spot.field.name).symbol == ""
        return "" if is_blank else self._game.words.spoken(spot.field.name)

    def _writing(
        self,
        spot: Spot,
        contents: _Contents,
        inside: Badge | None,
        symbol: str | None,
        ink: str,
        on_rim: int,
    ) -> Iterator[Shape]:
        """The name has the middle unless something else needs it. `on_rim` counts badges."""
        radius, colours = spot.radius, contents.colours
        scale = min(1.6, radius / RADIUS) if spot.form in ("round", "square") else 1
        name = "" if spot.length else self.name(spot)
        middle, notes = symbol or "", contents.notes
        if inside:
            middle = inside.sign
            notes = notes if inside.has_symbol else [inside.paint.name, *notes]
        letter = colours[0].sign if len(colours) == 1 else ""
        if symbol and contents.count is not None:
            name = symbol  # the counters have the middle
        if contents.piles:
            if tag := ": ".join(filter(None, [name, ", ".join(notes)])):
                yield _name_tag(spot, tag, on_rim)
            notes = []
        elif len(colours) > 1:
            yield (
                _name_tag(spot, name, on_rim) if is_cut(name, 24) else label(name, 0j, 12, room=24)
            )
            notes = []
        elif spot.form in ("up", "down"):
            tipwards = -1j if spot.form == "up" else 1j
            yield label(name, tipwards * 1.02 * radius, 19, ink, 30)
            yield label(letter, -tipwards * 0.7 * radius, 16, ink, radius, "letter")
        elif spot.form == "tile":
            yield tile_name(spot, name, 0j, ink) if name else label("", 0j, 1)
            yield label(letter, (radius - 11) * (1 + 1j), 12, ink, 18, "letter")
        else:
            crowded = middle or contents.count is not None or (inside and inside.dice)
            topmost = spot.roomy and self._has_pieces
            up = (
                0.6 * radius
                if crowded
                else 0.62 * radius
                if topmost
                else 8
                if notes
                else 3 * bool(letter)
            )
            size = 11 * scale if crowded else 15 if notes else 18 if len(name) < 4 else 13 * scale
            room = radius * (1.2 if crowded or topmost else 1.8)
            if is_cut(name, room):
                yield _name_tag(spot, name, on_rim)
            else:
                yield label(name, -1j * up, size, ink, room)
            yield label(letter, 0.66j * radius, 10.5, ink, radius, "letter")
        if contents.count is not None:
            yield from _count(contents.count, radius, ink)
        elif inside and inside.dice:
            yield group(self.badge(inside), transform=moved(2j))
        elif middle:
            yield label(
                middle, 1j if notes else 5j, (16 if notes else 23) * scale, ink, 1.55 * radius
            )
        if notes:
            low = middle or contents.count is not None or (inside and inside.dice)
            at, room = (0.56j * radius, 1.45 * radius) if low else (9j, 1.7 * radius)
            yield label(", ".join(notes), at, 12 * scale, ink, room, "note")

    def badge(self, badge: Badge) -> list[Shape]:
        """A tag with an event's sign."""
        text = badge.sign if badge.has_symbol else f"{badge.paint.name} {badge.sign}".strip()
        written, dice = min(64, text_width(text, 13)), 18 * len(badge.dice)
        colour = blend(badge.paint.colour or INK, "#000000", 0.45)
        shapes = [
            box(0j, complex(written + dice + 12, 21), 10.5, "badge", colour),
            label(text, complex(-dice / 2), 13, WHITE, written),
        ]
        for place, name in enumerate(badge.dice):
            body = self._palette.look("Die", name).colour
            icon = tokens.die_icon(self._palette, *self._game.dice[name], body)
            at = complex((written - dice) / 2 + 18 * place + 9)
            shapes.append(group(icon, transform=moved(at, 0.39)))
        return shapes


def tile_name(spot: Spot, name: str, middle: complex, ink: str, style: str = "") -> Shape:
    """The name of a tile, in its corner. A long one runs along the whole edge."""
    radius = spot.radius
    room = 2 * radius - 14 if is_cut(name, radius) else radius
    if is_cut(name, room):
        return group([_name_tag(spot, name, 0)], transform=moved(middle))
    corner = complex(7 - radius + min(text_width(name, 14), room) / 2, 12 - radius)
    return label(name, middle + corner, 14, ink, room, style)


def _name_tag(spot: Spot, name: str, badges: int) -> Shape:
    """For a name that is too long for its field: at the top, or above the badges there."""
    rows = textwrap.wrap(name, _TAG_LETTERS, max_lines=_TAG_ROWS, placeholder="…")
    width = min(_TAG_WIDTH, max((text_width(row, 10) for row in rows), default=0))
    height = 11 * len(rows)
    top = (4 if spot.form == "tile" else (-13 if badges else 7) - height) - spot.radius
    size = min(10, _TAG_WIDTH / max((text_width(row, 1) for row in rows), default=1))
    plate = box((top + height / 2) * 1j, complex(width + 4, height + 4), 5, "card", WHITE)
    texts = (label(row, (top + 11 * at + 5.5) * 1j, size) for at, row in enumerate(rows))
    return group([plate, *texts])


def _is_die(of: Type) -> bool:
    kind = core(of)
    return isinstance(kind, Kind) and kind.name == "Die"


def _outline(spot: Spot, fill: str) -> Shape:
    if spot.form == "round":
        return disc(0j, spot.radius, "plate", fill=fill, stroke=blend(fill, "#3a2c10", 0.38))
    if spot.form in ("up", "down", "hexagon"):
        style = "tile" if fill in (_PLAIN, _CHEQUERED) or spot.form == "hexagon" else "triangle"
        return line([*spot.corners, *spot.corners[:2]], style, fill=fill)
    size = 2 * spot.radius * (1 + 1j)
    return box(0j, size, 0, "tile", fill) if spot.form == "tile" else box(0j, size, 9, "card", fill)


def _slices(spot: Spot, paints: list[Paint]) -> list[Shape]:
    radius = spot.radius if spot.form == "round" else spot.radius - 4
    shapes = tokens.wedges([paint.colour or WHITE for paint in paints], radius - 0.5)
    for at, paint in enumerate(paints if len(paints) <= _MOST_LETTERS else ()):
        middle = cmath.rect((radius + 12.5) / 2, 2 * math.pi * (at / len(paints) - 0.25))
        shapes.append(label(paint.sign, middle, 9.5, paint.ink, 14, "letter"))
    return [*shapes, disc(0j, 12.5 if radius < 32 else 15, fill=WHITE)]


def _count(count: int, radius: float, ink: str) -> Iterator[Shape]:
    """A number, under as many counters if they fit."""
    if not 0 < count <= _MOST_COUNTERS:
        yield label(str(count), 3j, 20, ink, 1.6 * radius, "" if count else "letter")
        return
    largest = 4.6 * min(1.4, radius / RADIUS)
    spread = min(0.5 * radius, 1.25 * largest * math.sqrt(count))
    size = min(largest, 0.85 * spread / math.sqrt(count))
    yield from (
        disc(at + 0.14j * radius, size, "counter") for at in tokens.sunflower(count, spread)
    )
    yield box(1j * radius, 28 + 20j, 10, "badge", INK)
    yield label(str(count), 1j * radius, 13, WHITE)


def _piles(spot: Spot, piles: list[list[Shape]]) -> Iterator[Shape]:
    """Side by side, if a field has several."""
    scale = min(spot.radius / 32, 2.1 * spot.radius / (46 * len(piles) or 1))
    for at, pile in enumerate(piles):
        yield group(pile, transform=moved(46 * scale * (at - (len(piles) - 1) / 2), scale))


def _marks(spot: Spot, paints: list[Paint]) -> Iterator[Shape]:
    full = 1.12 if spot.form == "round" else 1.05
    scale = min(full, spot.radius / 25) / (
        1 if len(paints) == 1 else 1.3 * math.sqrt(len(paints) or 1)
    )
    places = [0j] if len(paints) == 1 else tokens.sunflower(len(paints), 0.7 * spot.radius)
    for paint, at in zip(paints, places, strict=True):
        yield group(tokens.piece(paint, "disc"), transform=moved(at, scale))
