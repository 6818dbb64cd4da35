"""Some statements and declarations bring an attribute with them, so that traces and pictures show
it. A game without them keeps its small state."""

from collections.abc import Sequence

from ruleplay.compiler.check.constants import constant
from ruleplay.compiler.check.context import Checker
from ruleplay.diagnostics import limits
from ruleplay.diagnostics.record import error
from ruleplay.diagnostics.spans import Span
from ruleplay.model import values
from ruleplay.model.attributes import Attribute, Words
from ruleplay.model.brought import (
    FINAL_PLACE,
    OUT_OF_ROUND,
    PLAY_REVERSED,
    ROUND_NUMBER,
    TEAM,
    TURNS_TO_MISS,
)
from ruleplay.model.tile_board import FACING, LAID_TILES, TILE
from ruleplay.model.types import Kind, Number, SetOf
from ruleplay.syntax import tree as syntax

_MOST_MISSED_TURNS = 100


def attributes(ctx: Checker) -> dict[syntax.Attribute, bool]:
    """Each with whether the game changes it without being told to."""
    found, survey = {}, ctx.survey

    def bring(span: Span, owner: str, name: str, of: syntax.Node | str, **more: object) -> None:
        who = syntax.Owner(span, "the" if owner == "table" else "each", syntax.Name(span, owner))
        of = syntax.Name(span, of) if isinstance(of, str) else of
        node = syntax.Attribute(
            span, who, None, syntax.Name(span, name), None, of, None, None, None
        )
        found[node.but(**more)] = name != TEAM

    def numbers(span: Span, low: int, high: int) -> syntax.Node:
        return syntax.Range(span, syntax.Integer(span, low), syntax.Integer(span, high))

    for span in _first(survey.all(syntax.MissesTurn)):
        bring(span, "player", TURNS_TO_MISS, numbers(span, 0, _MOST_MISSED_TURNS))
    for span in _first(survey.all(syntax.ChangeDirection)):
        bring(span, "table", PLAY_REVERSED, "Truth")
    drops = survey.all(syntax.DropsOut)
    for span in _first([*survey.all(syntax.Finishes), *(d for d in drops if not d.this_round)]):
        places = syntax.OptionalType(span, numbers(span, 1, len(ctx.players)))
        bring(span, "player", FINAL_PLACE, places)
    for span in _first([drop for drop in drops if drop.this_round]):
        bring(
            span, "player", OUT_OF_ROUND, "Truth", phrases=(syntax.Name(span, "anew each round"),)
        )
    if has_rounds(ctx) and not _declares(ctx, ROUND_NUMBER):
        for span in _first([name for name in survey.names() if name.text == ROUND_NUMBER]):
            rounds = numbers(span, 1, limits.NUMBER)
            bring(span, "table", ROUND_NUMBER, rounds, start=syntax.Integer(span, 1))
    if tiles := ctx.board and ctx.board.tiles:
        span, kind = tiles.span, syntax.Name(tiles.span, tiles.kind.name)
        anew = (syntax.Name(span, "anew each round"),) if _is_per_round(ctx, kind.text) else None
        bring(span, "field", TILE, syntax.OptionalType(span, kind), phrases=anew)
        bring(span, "field", FACING, "Direction", start=syntax.Name(span, "north"), phrases=anew)
        bring(span, "table", LAID_TILES, syntax.PileType(span, None, kind), phrases=anew)
    for span in _first(ctx.rules.all(syntax.Team)):
        secret = "secret" if ctx.rules.all(syntax.SecretTeams) else None
        bring(
            span,
            "player",
            TEAM,
            syntax.OptionalType(span, syntax.Name(span, "Team")),
            secret=secret,
        )
    return found


def _first(nodes: Sequence[syntax.Node]) -> list[Span]:
    return [node.span for node in nodes[:1]]


def _is_per_round(ctx: Checker, kind: str) -> bool:
    """Whether the piles of a kind begin anew each round."""
    return any(
        node.owner.name.text == "round"
        or any(phrase.text == "anew each round" for phrase in node.phrases or ())
        for node in ctx.rules.all(syntax.Attribute)
        if isinstance(node.type, syntax.PileType) and node.type.item.text == kind
    )


def _declares(ctx: Checker, name: str) -> bool:
    own = (node.name.text for node in ctx.rules.all(syntax.Attribute))
    return name in ctx.symbols or name in ctx.callables or name in own


def has_rounds(ctx: Checker) -> bool:
    """Whether some statement ends one."""
    return any(node.scope == "round" for node in ctx.survey.all(syntax.End))


def teams(ctx: Checker) -> Kind | None:
    """The kind whose members are the teams."""
    found = ctx.types["Team"]() if ctx.rules.all(syntax.Team) else None
    return found if isinstance(found, Kind) else None


def _may_be_joined(ctx: Checker, team: syntax.Team) -> bool:
    """Whether some line gives a player a team that is not plainly another one."""

    def is_team(place: syntax.Node) -> bool:
        return isinstance(place, syntax.Member) and place.name.text == TEAM

    others = {"none", *(one.name.text for one in ctx.rules.all(syntax.Team) if one is not team)}
    return any(is_team(deal.place) for deal in ctx.survey.all(syntax.Deal)) or any(
        is_team(place) and value.span.text not in others
        for line in ctx.survey.all(syntax.Assign)
        for place, value in zip(line.places, line.values, strict=False)
    )


def seated_teams(ctx: Checker) -> dict[Attribute, dict[int, Words]]:
    """Who is in which team when the game begins. Seats that nobody takes are passed over."""
    for line in ctx.rules.all(syntax.SecretTeams) if not teams(ctx) else ():
        raise error("incomplete.teams", line.span)
    attribute, seated = ctx.brought.get(TEAM), dict[int, Words]()
    for number, team in enumerate(ctx.rules.all(syntax.Team) if attribute else ()):
        listed = syntax.SetOf(team.span, team.seats)
        seats = values.decode(*constant(ctx, listed, SetOf(Number(1, limits.PLAYERS))))
        assert isinstance(seats, frozenset) and attribute
        taken = [seat for seat in range(len(ctx.players)) if seat + 1 in seats]
        if not taken and not _may_be_joined(ctx, team):
            raise error("empty.team", team.name.span, name=team.name.text)
        for seat in taken:
            if seated.setdefault(seat, (number,)) != (number,):
                raise error("duplicate.seat", team.span, seat=seat + 1)
    return {attribute: seated} if attribute else {}
