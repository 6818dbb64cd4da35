"""What sort a card is of, which its face shows on the screen as on paper."""

from collections.abc import Iterator

from ruleplay.model.columns import Column
from ruleplay.model.compiled import Compiled
from ruleplay.model.looks import COLOURS
from ruleplay.model.types import TRUTH, Kind, Number, core
from ruleplay.model.values import members
from ruleplay.render.narration.names import Names
from ruleplay.render.palette import Palette
from ruleplay.render.tiles import terrain_paints


def _held(game: Compiled, kind: Kind, card: int) -> Iterator[tuple[Column, list[int]]]:
    for column in game.tree.columns:
        if column.kind is kind and not isinstance(column.type, Number):
            yield column, [*members(column.type, game.cell(column, card))]


def sort_colour(game: Compiled, palette: Palette, kind: Kind, card: int) -> str | None:
    """By its first column of sorts, if there is one."""
    for column, held in _held(game, kind, card):
        if isinstance(sorts := core(column.type), Kind) and sorts not in (TRUTH, kind):
            paints = terrain_paints(palette, sorts)
            return next(filter(None, (paints[at].colour for at in held)), COLOURS["grey"])
    return None


def sorts_of(game: Compiled, kind: Kind, card: int) -> list[str]:
    """Its sorts by that column, and the headings of the columns that say yes."""
    names, found, has_sort = Names(game), [], False
    for column, held in _held(game, kind, card):
        if column.type is TRUTH:
            found += [game.words.heading(column)] * held[0]
        elif isinstance(sorts := core(column.type), Kind) and sorts is not kind and not has_sort:
            found += [names.member(sorts, at) for at in held]
            has_sort = True
    return found
