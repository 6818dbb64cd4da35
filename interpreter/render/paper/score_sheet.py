"""A sheet for all that the players must keep count of, and that no card or piece shows."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from ruleplay.diagnostics.words import say
from ruleplay.model.attributes import Attribute
from ruleplay.model.compiled import Compiled
from ruleplay.model.placements import Placements
from ruleplay.model.types import TRUTH, Kind, ListOf, Number, PileOf, Plain, SetOf, core
from ruleplay.model.values import members
from ruleplay.render.book.blocks import capital
from ruleplay.render.owners import owner_name
from ruleplay.render.palette import Palette
from ruleplay.render.paper.names import name_of, value_of
from ruleplay.render.paper.tokens import has_tokens

_LINES, _MOST_ROWS = 26, 30
"""On a page, and for one attribute."""


class Row(NamedTuple):
    """`cells` has the first value for each player, or one for the table. A number that runs on
    has several `lines`."""

    heading: str
    cells: list[str]
    lines: int = 1


def kept_in_mind(game: Compiled, cards: Collection[Plain]) -> list[Attribute]:
    """The attributes that change, and for which the kit has no things."""
    palette, declared = Palette(game), {one.span for one in game.outline.all("attribute")}
    return [
        one
        for one in game.attributes
        if one.span in declared and not one.out_of_sight
        if one.address is not None and not one.per_turn and game.fields not in one.kinds
        if not isinstance(one.type, PileOf | ListOf) and not has_tokens(palette, one)
        if not (one.type is TRUTH and one.owner) and not isinstance(core(one.type), Placements)
        if isinstance(one.type, Number) or core(one.type) not in (game.fields, *cards)
    ]


def score_rows(game: Compiled, attributes: list[Attribute]) -> list[Row]:
    """The players' rows, and then the table's."""
    rows = [row for one in attributes if not one.secret for row in _rows(game, one)]
    if not any(row.lines > 1 and len(row.cells) == len(game.players) for row in rows):
        heading = say("paper/score" if game.tree.scores else "paper/games-won")
        rows.append(Row(heading, [""] * len(game.players), 2))
    running = sum(row.lines > 1 for row in rows)
    lines = max(2, (_LINES - len(rows)) // running + 1)
    rows.sort(key=lambda row: (-len(row.cells), row.lines))
    return [row._replace(lines=lines) if row.lines > 1 else row for row in rows]


def _rows(game: Compiled, attribute: Attribute) -> Iterator[Row]:
    name, kind, firsts = (
        capital(name_of(game, attribute.name)),
        core(attribute.type),
        attribute.start,
    )
    by_owner: dict[str, list[list[int]]] = {}
    for index, words in enumerate(firsts):
        owner = owner_name(game, attribute, index)
        by_owner.setdefault(owner, []).append(members(attribute.type, words))
    for owner, held in list(by_owner.items())[:_MOST_ROWS]:
        heading = say("paper/trait", heading=name, value=owner) if owner else name
        if isinstance(attribute.type, SetOf) and isinstance(kind, Kind) and len(kind) <= _MOST_ROWS:
            for member in range(len(kind)):
                own = say("paper/trait", heading=heading, value=value_of(game, kind, member))
                yield Row(own, ["\N{CHECK MARK}" * (member in one) for one in held])
        elif isinstance(attribute.type, Number):
            runs_on = attribute.seats and not owner
            yield Row(
                heading,
                [value_of(game, None, one[0]) * bool(one[0]) for one in held],
                2 if runs_on else 1,
            )
        else:
            yield Row(heading, [""] * len(held))
