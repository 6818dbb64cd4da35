"""Which things of a scene stand for the values of one step of a move."""

from collections.abc import Iterator
from typing import NamedTuple

from ruleplay.model.inputs import SiteKind
from ruleplay.model.types import Kind, Plain, core
from ruleplay.render.covers import holds_placements
from ruleplay.render.table.stage import Stage
from ruleplay.render.table.steps import Step
from ruleplay.render.table.things import sort_of, thing, word_of


class Places(NamedTuple):
    """`sort` is what a player would call them, and is empty if there are none."""

    sort: str = ""
    words: dict[str, int] = {}  # noqa: RUF012
    """The member or number that each thing means, legal or not."""
    unmarked: frozenset[str] = frozenset()
    """Those that only stand in for another."""


def kind_touched(stage: Stage, step: Step) -> Plain:
    """A placement is chosen by its fields."""
    return (step.covers and stage.game.fields) or step.part.item


def places_of(stage: Stage, step: Step) -> Places:
    """In the stage's latest scene."""
    game, kind = stage.game, kind_touched(stage, step)
    if step.site.kind is not SiteKind.DECISION:
        return Places()
    is_line = stage.board and stage.sources.of(step.site, len(step.given)).axis is not None
    if kind is game.fields or is_line:
        return _fields(stage, step)
    if kind is game.players:
        return Places("player", {thing(kind, seat): seat for seat in range(len(game.players))})
    pieces = stage.board.drawing.pieces if stage.board else {}
    if own := {thing(kind, at): at for attribute, at in pieces if attribute.owner is kind}:
        shown = {piece["thing"] for piece in stage.scene(step.play)["board"]["pieces"].values()}
        return Places("piece", {name: at for name, at in own.items() if name in shown})
    if found := {name: word_of(name) for name in _in_piles(stage, step, kind)}:
        return Places("thing", found)
    return _dice(stage, step, kind)


def _fields(stage: Stage, step: Step) -> Places:
    game, board = stage.game, stage.board
    assert game.board and game.fields and board
    seats: list[int | None] = [None]
    if board.drawing.frames[1:]:
        # Where pieces are hidden on each player's board, the others aim at it.
        aims = not step.covers and any(a.secret and holds_placements(a) for a in game.attributes)
        seats = [seat for seat in range(len(game.players)) if (seat == step.play.subject) != aims]
    drawn = [game.fields.index[name] for name in board.drawing.spots]
    words = {board.field_thing(field, seat): field for field in drawn for seat in seats}
    axis = stage.sources.of(step.site, len(step.given)).axis
    if axis is None:
        return Places("field", words)
    cells = [game.board.fields[name].cell or (0, 0) for name in game.fields.members]
    lines = sorted({cell[axis] for cell in cells})
    ends = {cells[field][axis]: field for field in sorted(drawn, key=cells.__getitem__)}
    return Places(
        "line",
        {name: lines.index(cells[field][axis]) + 1 for name, field in words.items()},
        frozenset(name for name, field in words.items() if field not in ends.values()),
    )


def _in_piles(stage: Stage, step: Step, kind: Plain) -> Iterator[str]:
    source, seat = stage.sources.of(step.site, len(step.given)), step.play.subject
    attributes, sort = set(source.attributes), sort_of(kind)
    if any(one.out_of_sight and core(one.type) is kind for one in attributes):
        attributes |= stage.beside.hands  # such as a card that was just drawn
    for attribute in filter(attributes.__contains__, stage.game.attributes):
        is_own = attribute not in source.foreign
        owners = [
            [one for one in stage.beside.things_in((attribute, at)) if one.startswith(sort)]
            for at in range(attribute.count)
            if not attribute.seats or (attribute.seats[at] == seat) == is_own
        ]
        if not is_own:  # Whose they are is plain only if just one player has them all.
            owners = [some for some in owners if {*map(word_of, some)} >= {*step.open_after([])}]
        yield from (one for some in owners if is_own or not owners[1:] for one in some)


def _dice(stage: Stage, step: Step, kind: Plain) -> Places:
    """A die stands for itself, or for its face if all that is legal lies in the tray."""
    if not isinstance(kind, Kind):
        return Places()
    tray, words = stage.tray, {}
    for name, faces in tray.faces.items():
        for at, face in enumerate([*faces] or [None]):
            if kind.name == "Die" and name in kind.index:
                words[stage.beside.die_thing(name, at)] = kind.index[name]
            elif face is not None and name in tray.current and stage.game.dice[name][0] is kind:
                words[stage.beside.die_thing(name, at)] = face
    return Places("die", words) if {*words.values()} >= {*step.open_after([])} else Places()
