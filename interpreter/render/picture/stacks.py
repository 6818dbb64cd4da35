"""Stacks of pieces: seen from the side on a field, or laid out in a column along a long one."""

from collections.abc import Iterator
from itertools import groupby

from ruleplay.model.looks import COLOURS
from ruleplay.render.palette import INK, WHITE, Paint, blend
from ruleplay.render.picture import tokens
from ruleplay.render.picture.coordinates import PITCH, RAIL, Spot
from ruleplay.render.picture.shapes import Shape, box, group, label, line, moved
from ruleplay.render.stacks import LONGEST_COLUMN, Stack

_POINTS, _TRAY, _WOOD = ("#a8433a", "#dcc392"), "#b08a5a", "#6b4527"
_HEIGHT, _WIDTH, _THICKEST = 48, 42, 14
_LEGIBLE, _VISIBLE = 7.5, 3
"""The thinnest piece that carries its letter, and the thinnest that is drawn by itself."""
_MAN = 64


def long_field(spot: Spot, name: str, colour: str | None, number: int) -> list[Shape]:
    """A point or a tray, with its name on a rail at its foot. Points alternate by `number`."""
    way, half = spot.length / abs(spot.length), PITCH / 2
    foot = -half * way
    if spot.form == "point":
        tip = foot + way * min(abs(spot.length), LONGEST_COLUMN * PITCH - 20)
        body = line([foot - half + 2, tip, foot + half - 2], "", fill=colour or _POINTS[number % 2])
    else:
        size = complex(PITCH, abs(spot.length))
        body = box(foot + spot.length / 2, size, 0, "", colour or _TRAY)
    rail = foot - way * RAIL / 2
    return [
        body,
        box(rail, complex(PITCH + 1, RAIL), 0, "", _WOOD),
        label(name, rail, 15, WHITE, PITCH - 6),
    ]


def column(spot: Spot, stack: Stack, place: int, of: int) -> Iterator[Shape]:
    """From the foot of a long field; `of` stacks share it. The pieces of a tall one overlap."""
    way, size = spot.length / abs(spot.length), _MAN / of
    room = min(abs(spot.length), LONGEST_COLUMN * _MAN + 4) - size - 4
    step = min(size, room / max(1, len(stack) - 1))
    at = complex((place - (of - 1) / 2) * size) + way * (size / 2 + 2 - PITCH / 2)
    for height, piece in enumerate(reversed(stack), 1):
        sign = "" if piece.colour in (COLOURS["white"], COLOURS["black"]) else piece.sign
        if step < size and height == len(stack):
            sign = f"{sign} {height}".strip()
        man = tokens.piece(piece._replace(sign=sign, shape="disc"))
        yield group(man, transform=moved(at + way * step * (height - 1), size / 49))


def side_view(stack: Stack) -> list[Shape]:
    """It leaves the name of its field free. The taller the stack, the thinner its pieces."""
    thickness = min(_THICKEST, _HEIGHT / len(stack))
    layers: list[tuple[Paint, int]] = [(piece, 1) for piece in reversed(stack)]
    if thickness < _VISIBLE:
        layers = [(piece, len(list(run))) for piece, run in groupby(reversed(stack))]
    shapes, floor = [], min(_HEIGHT / 2 + 4, 8 + thickness * len(stack) / 2)
    for piece, count in layers:
        height = thickness * count
        at, floor = (floor - height / 2) * 1j, floor - height
        layer = box(at, complex(_WIDTH, height), min(5, height / 2), "", piece.colour)
        rim = {"stroke": blend(piece.colour or INK, "#000000", 0.55)} if height >= _VISIBLE else {}
        shapes.append(layer._replace(attributes=layer.attributes | rim))
        if height >= _LEGIBLE:
            shapes.append(label(piece.sign, at, min(11, height - 0.5), piece.ink, _WIDTH - 6))
    if thickness < _LEGIBLE:
        shapes += [box(24 + 22j, 24 + 17j, 8.5, "badge", INK)]
        shapes += [label(str(len(stack)), 24 + 22j, 12, WHITE, 20)]
    return shapes
