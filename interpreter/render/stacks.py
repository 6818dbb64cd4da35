"""Which piles are stacks of pieces rather than of cards, and what stands in them."""

from collections.abc import Sequence

from ruleplay.model import piles
from ruleplay.model.attributes import Attribute
from ruleplay.model.board import Field
from ruleplay.model.compiled import Compiled
from ruleplay.model.types import Kind, PileOf
from ruleplay.render.palette import Paint, Palette, initials
from ruleplay.render.tiles import comes_with_tiles
from ruleplay.runtime.view import Standing

LONG_SHAPES = ("point", "tray")
"""Those of fields on which a stack lies in a column."""
LONGEST_COLUMN = 5
_UNCOLOURED = "#c9b98f"

Stack = tuple[Paint, ...]
"""From the top down."""


def pieces_of(game: Compiled, palette: Palette, pile: Attribute) -> list[Paint] | None:
    """The paint of each sort of piece, if an attribute is a stack."""
    on_fields = game.fields is not None and pile.owner is game.fields
    if not (on_fields and isinstance(pile.type, PileOf)) or pile.secret:
        return None
    if comes_with_tiles(game, pile):
        return None
    kind = pile.type.item
    if not isinstance(kind, Kind):
        return None
    if kind is game.players:
        return palette.players
    each, rest = divmod(len(kind), len(game.players))
    if not rest and str(kind.members[0]).endswith("[1]"):  # such as Ann.pawns[1]
        numbers = range(1, each + 1)
        return [
            own._replace(name=f"{own.name} {n}", sign=f"{own.sign}{'·' * own.sign.isdigit()}{n}")
            for own in palette.players
            for n in numbers
        ]
    paints = palette.of(kind)
    if not all(paint.is_a_colour or paint.shape == "disc" for paint in paints):
        return None
    signs = initials([paint.name for paint in paints])
    return [
        paint._replace(sign=paint.sign or sign, colour=paint.colour or _UNCOLOURED)
        for paint, sign in zip(paints, signs, strict=True)
    ]


class Stacks:
    """Those of one game."""

    def __init__(self, game: Compiled, palette: Palette) -> None:
        self._game, self._palette = game, palette
        found = ((pile, pieces_of(game, palette, pile)) for pile in game.in_sight)
        self.pieces = {pile: paints for pile, paints in found if paints}

    def on(self, field: Field, standing: Standing) -> list[Stack]:
        """Those that are not empty."""
        assert self._game.fields
        found = []
        for pile, paints in self.pieces.items():
            words = standing.values[pile, self._game.fields.index[field.name]]
            assert words and isinstance(pile.type, PileOf)
            found.append(tuple(paints[piece or 0] for piece in piles.cells(pile.type, words)))
        return list(filter(None, found))

    def share(self, stacks: Sequence[Stack], field: Field, colour: str | None) -> list[Stack]:
        """What the copy of a field for one colour shows. The first copy has all other colours."""
        copies = [None] * bool(field.position) + list(map(self._palette.named, field.places))
        if not copies:
            return list(stacks)

        def is_here(piece: Paint) -> bool:
            return colour == (piece.colour if piece.colour in copies else copies[0])

        return [part for stack in stacks if (part := tuple(filter(is_here, stack)))]


def room_towards_middle(at: complex, every: Sequence[complex]) -> float:
    """How many fields' widths a long field may take up, downwards or, below 0, upwards."""
    downs = [other.imag for other in every]
    way = 1 if 2 * at.imag < min(downs) + max(downs) else -1
    facing = (way * (other - at).imag for other in every if abs((other - at).real) < 0.9)
    gap = min((gap for gap in facing if gap > 0), default=2 * LONGEST_COLUMN - 1)
    return way * max(1, (gap + 1) / 2)
