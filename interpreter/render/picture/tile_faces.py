"""One tile: its edges in their colours and with their signs, and which of them are joined."""

from ruleplay.model.tile_board import TileBoard
from ruleplay.render.palette import Palette
from ruleplay.render.picture.shapes import Shape, box, disc, label, line
from ruleplay.render.tiles import terrain_paints

HALF = 36
_CORE = 13
_BARE = "#fffdf8"
OUTWARDS = (-1j, 1 + 0j, 1j, -1 + 0j)
"""For each side."""


def tile_face(palette: Palette, board: TileBoard, tile: int, facing: int = 0) -> list[Shape]:
    """Round the origin."""
    terrains = terrain_paints(palette, board.terrain)
    paints = [terrains[terrain] for terrain in board.edges(tile, facing)]
    groups = [board.joined(tile, facing, side) for side in range(len(OUTWARDS))]
    widest = max(groups, key=len)
    ground = paints[widest[0]].colour if widest[1:] else _BARE
    shapes = [box(0j, 2 * HALF * (1 + 1j), 0, "", ground)]
    for side, (out, paint) in enumerate(zip(OUTWARDS, paints, strict=True)):
        if groups[side] != widest or not widest[1:]:
            across = (side + 2) % len(OUTWARDS) in groups[side]  # as a bridge over the other two
            inner = [out * 0.5j * _CORE, out * -0.5j * _CORE] * across
            rim = [out * _CORE * (1 + 1j), *inner, out * _CORE * (1 - 1j)]
            corners = [out * HALF * (1 - 1j), out * HALF * (1 + 1j)]
            shapes.append(line([*corners, *rim], "", fill=paint.colour, stroke=paint.colour))
    for side, out in enumerate(OUTWARDS):
        if (side + 1) % len(OUTWARDS) not in groups[side]:
            shapes.append(line([out * far * (1 + 1j) for far in (_CORE, HALF)], "hedge"))
    shapes += (
        label(paint.sign, out * (HALF - 9), 12, paint.ink, 16 if out.real else 40)
        for out, paint in zip(OUTWARDS, paints, strict=True)
    )
    if symbol := palette.look(board.kind.name, board.kind.members[tile]).symbol:
        shapes += [disc(0j, _CORE, fill=_BARE), label(symbol, 0j, 15, room=2 * _CORE)]
    return [*shapes, box(0j, 2 * HALF * (1 + 1j), 0, "laid")]
