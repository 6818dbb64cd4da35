"""The key to a board: what its events, labelled roads and letters mean."""

from collections.abc import Iterator
from typing import NamedTuple

from ruleplay.diagnostics.words import say
from ruleplay.model.compiled import Compiled
from ruleplay.model.types import Kind, core
from ruleplay.render.covers import own_marks
from ruleplay.render.palette import Paint, Palette, blend
from ruleplay.render.picture import tokens
from ruleplay.render.picture.coordinates import Spot
from ruleplay.render.picture.drawing import Drawing
from ruleplay.render.picture.roads import jump
from ruleplay.render.picture.shapes import Shape, group, line, moved
from ruleplay.render.tiles import comes_with_tiles, terrain_paints, tiles_of
from ruleplay.runtime.view import Standing

_MOST_SAMPLES = 2


class Entry(NamedTuple):
    """Each sample is a picture round the origin, some 72 wide and high."""

    name: str
    samples: list[list[Shape]]
    text: str


class Key(NamedTuple):
    """`colours` are those that fields can have."""

    colours: list[Paint]
    events: dict[str, Entry]
    roads: list[Entry]

    @property
    def entries(self) -> list[Entry]:
        """The events in the order of the file, and then the roads and the marks."""
        return [*self.events.values(), *self.roads]


def key(game: Compiled, palette: Palette, drawing: Drawing, standing: Standing) -> Key:
    """The key to a board."""
    events = {}
    for name, paint in palette.events.items():
        samples = _event_samples(game, drawing, name, paint, standing)
        events[name] = Entry(
            paint.name, samples, game.words.text(game.tree.declarations["event", name].doc)
        )
    tiles = tiles_of(game)
    colours = terrain_paints(palette, tiles.terrain) if tiles else []
    marks = (
        Entry(paint.name, [tokens.piece(paint, "disc")], game.words.text(attribute.doc))
        for attribute, paint in own_marks(game, palette)
    )
    return Key(
        colours + _field_colours(game, palette), events, [*_road_entries(game, drawing), *marks]
    )


def _event_samples(
    game: Compiled, drawing: Drawing, name: str, paint: Paint, standing: Standing
) -> list[list[Shape]]:
    """A field that carries an event, and a second if that shows another die."""
    if paint.shape in ("rungs", "wavy"):
        return [[jump(-16 - 20j, 24 + 26j, paint)]]
    looks: dict[object, Spot] = {}
    for field in game.events[name]:
        badges = drawing.faces.badges.get(field, [])
        looks.setdefault(tuple(b.dice for b in badges if b.paint is paint), drawing.spots[field][0])
    samples = []
    for spot in list(looks.values())[:_MOST_SAMPLES]:
        room = 29 / (spot.radius * (1.7 if spot.form in ("up", "down") else 1))
        samples.append([group(drawing.faces.draw(spot, standing), transform=moved(3j, room))])
    return samples


def _road_entries(game: Compiled, drawing: Drawing) -> Iterator[Entry]:
    """One entry for all labelled roads."""
    if labels := drawing.roads.labels:
        colour, ends = next(iter(labels.values())), [-20 + 0j, 20 + 0j]
        sample = [
            line(ends, "kerb", stroke=blend(colour, "#000000", 0.13)),
            line(ends, "road", stroke=colour),
        ]
        text = say("board/by-label", labels=", ".join(map(game.words.spoken, labels)))
        yield Entry(say("board/labelled-way"), [sample], text)


def _field_colours(game: Compiled, palette: Palette) -> list[Paint]:
    kinds = dict.fromkeys(
        core(a.type)
        for a in game.in_sight
        if a.owner is game.fields and not comes_with_tiles(game, a)
    )
    return [
        paint
        for kind in kinds
        if isinstance(kind, Kind) and kind not in (game.fields, game.players)
        for paint in palette.of(kind)
        if paint.is_a_colour
    ]
