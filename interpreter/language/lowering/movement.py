"""Moves, and the events of the fields that a piece passes and lands on."""

from typing import NamedTuple

from ruleplay.language import syntax
from ruleplay.language.compiled import Attribute
from ruleplay.language.diagnostics import error
from ruleplay.language.lowering import bitsets
from ruleplay.language.lowering.blocks import run_block
from ruleplay.language.lowering.context import (
    ROUND_WORK,
    SEARCH_WORK,
    Context,
    Owned,
    Value,
    statement,
)
from ruleplay.language.lowering.convert import condition, convert, typed
from ruleplay.language.lowering.geometry import Walker, board_of, route_of
from ruleplay.language.lowering.landmarks import landmarks
from ruleplay.language.lowering.names import parameter_types
from ruleplay.language.lowering.places import from_table, load, place_of, store, type_of
from ruleplay.language.lowering.triggers import settle
from ruleplay.language.scan import scan
from ruleplay.language.source import Span
from ruleplay.language.types import NONE, Number, Optional, Type, blank, words_for
from ruleplay.machine.instructions import Op, Operand, Slot


class _Landing(NamedTuple):
    """The events of a landing are running. Landings that they cause wait until they are done."""

    attribute: Attribute
    waiting: tuple[Slot, ...]
    route: Slot
    route_type: Type
    chained: list[Span]


def _piece(ctx: Context, node: syntax.Node) -> Owned:
    _, fields = board_of(ctx, node.span)
    place = place_of(ctx, node)
    if not isinstance(place, Owned) or type_of(place) not in (fields, Optional(fields)):
        raise error("type-mismatch.move", node.span, text=node.span.text)
    if ctx.scene.passing:
        raise error("misplaced.while-passing", node.span)
    return place


@statement(syntax.MoveTo)
def _move_to(ctx: Context, node: syntax.MoveTo) -> None:
    piece = _piece(ctx, node.piece)
    target = typed(ctx, node.target, board_of(ctx, node.span)[1]).word
    _arrive(ctx, piece, ctx.code.snapshot(target), route_of(ctx, None), node)


@statement(syntax.MoveAlong)
def _move_along(ctx: Context, node: syntax.MoveAlong) -> None:
    code, span = ctx.code, node.span
    piece, (_, fields) = _piece(ctx, node.piece), board_of(ctx, span)
    route = route_of(ctx, node.route)
    start = convert(ctx, load(ctx, piece, span), fields, node.piece.span).word
    walker, under_way, arrived = Walker(ctx, start, route, span), code.variable(0), code.label()
    passes_events = not _quiet(ctx, node) and _handlers(ctx, "passing")

    def step() -> None:
        following = walker.following(arrived)
        if passes_events:
            with code.when(under_way):
                _fire(ctx, "passing", piece, walker.here, route, span)
            code.put(under_way, 1)
        code.put(walker.here, following)
        code.emit(ctx.note("via", span), walker.here)

    def take(end: Operand, steps: Operand) -> None:
        # This loop only tells the way, so native code leaves it out.
        walker.retrace(steps, lambda field: code.emit(ctx.note("via", span), field))
        code.put(walker.here, end)

    def walk_until(goal: syntax.Node, at_least_one: bool) -> None:
        onward, test, done = code.label(), code.label(), code.label()
        code.jump(onward if at_least_one else test, onward)
        if walker.goes_round:
            ctx.spend(SEARCH_WORK, span)
        plain = not (passes_events or walker.goes_round or ctx.marks)
        marks = landmarks(ctx, goal, fields) if plain and at_least_one and ctx.for_speed else None
        if leap := marks and walker.leap_to(marks):
            code.jump_unless(leap[1], arrived)
            take(*leap)
        else:
            step()
        code.enter(test)
        with ctx.inside():
            ctx.bind("here", Value(fields, (walker.here,)), goal.span)
            code.branch(condition(ctx, goal), done, onward, done)

    def walk_steps(count: Operand, most: int) -> None:
        leap = None if passes_events else walker.leap(count, most)
        if leap is None:
            walker.steps(count, most, lambda _left: step())
            return
        take(*leap)
        if node.then_until:
            code.jump_if(code.op(Op.LT, leap[1], count), arrived)

    if isinstance(node.leg, syntax.Steps):
        walk_steps(*walker.count(node.leg.count))
    else:
        walk_until(node.leg.condition, at_least_one=True)
    if node.then_until:
        walk_until(node.then_until, at_least_one=False)
    code.enter(arrived)
    _arrive(ctx, piece, walker.here, route, node)


def _quiet(ctx: Context, node: syntax.MoveTo | syntax.MoveAlong) -> bool:
    return bool(node.quietly) or ctx.scene.quiet or ctx.scene.in_setup


def _arrive(
    ctx: Context, piece: Owned, field: Operand, route: Value, node: syntax.MoveTo | syntax.MoveAlong
) -> None:
    code, span = ctx.code, node.span
    store(ctx, piece, (field,), span)
    code.emit(ctx.note("land", span), field)
    settle(ctx, span)
    if _quiet(ctx, node) or not _handlers(ctx, "landing"):
        return
    for landing in ctx.scene.landings:
        if landing.attribute is piece.attribute:
            bitsets.include(code, landing.waiting, piece.owner)
            code.put(landing.route, route.word if route.type == landing.route_type else NONE)
            landing.chained.append(span)
            return
    waiting = code.copy([0] * words_for(piece.attribute.count))
    landing = _Landing(piece.attribute, waiting, code.variable(route.word), route.type, [])
    owner = code.variable(piece.owner)
    top, after = code.enter(code.label()), code.label()
    piece = piece._replace(owner=owner)
    here = code.snapshot(load(ctx, piece, span).word)
    on_board = code.op(Op.LT, NONE, here) if isinstance(type_of(piece), Optional) else 1
    with ctx.inside(landings=(*ctx.scene.landings, landing)), code.when(on_board):
        _fire(ctx, "landing", piece, here, Value(route.type, (code.snapshot(landing.route),)), span)

    def next_landing(index: Operand) -> None:
        code.put(owner, index)
        code.put_all(
            waiting, bitsets.without(code, waiting, bitsets.single(code, len(waiting), owner))
        )
        ctx.spend(ROUND_WORK, landing.chained[0])
        code.jump(top)

    if landing.chained:
        bitsets.each_bit(code, waiting, next_landing)
    code.enter(after)


def _handlers(ctx: Context, moment: str) -> list[tuple[syntax.Event, syntax.OnMove]]:
    return [
        (event, node)
        for event in ctx.rules.all(syntax.Event)
        for node in event.body
        if isinstance(node, syntax.OnMove) and node.moment == moment and ctx.events[event.name.text]
    ]


def _fire(
    ctx: Context, moment: str, piece: Owned, field: Operand, route: Value, span: Span
) -> None:
    """The field's events, in the order of the file, for as long as the piece is still there."""
    code, (_, fields) = ctx.code, board_of(ctx, span)
    earlier: set[object] = set()
    for event, node in _handlers(ctx, moment):
        placed = ctx.events[event.name.text]
        key = ("placed", event.name.text)
        if key not in ctx.tables:
            blanks = [blank(of) for of in parameter_types(ctx, event.parameters)]
            ctx.tables[key] = (
                tuple(int(name in placed) for name in fields.members),
                [
                    [
                        placed[name].arguments[at][1] if name in placed else absent
                        for name in fields.members
                    ]
                    for at, absent in enumerate(blanks)
                ],
            )
        carried, arguments = ctx.tables[key]
        with code.when(code.lookup(carried, field)):
            shared = moment == "landing" and not earlier.isdisjoint(placed)
            with code.when(code.op(Op.EQ, load(ctx, piece, span).word, field) if shared else 1):
                given = [
                    Value(_narrowed(of, rows), from_table(ctx, rows, field))
                    for of, rows in zip(
                        parameter_types(ctx, event.parameters), arguments, strict=True
                    )
                ]
                expand_handler(ctx, event, node, given, piece, field, route, span)
        earlier.update(placed)


def _narrowed(of: Type, rows: list[tuple[int, ...]]) -> Type:
    return Number(min(rows)[0], max(rows)[0]) if isinstance(of, Number) else of


def expand_handler(
    ctx: Context,
    event: syntax.Event,
    node: syntax.OnMove,
    arguments: list[Value],
    piece: Owned,
    field: Operand,
    route: Value,
    span: Span,
) -> None:
    """The block of an `on landing` or `on passing`, with the names that it can use."""
    attribute, (_, fields) = piece.attribute, board_of(ctx, span)
    seat = ctx.code.pick(attribute.seats, piece.owner) if attribute.seats else ctx.active
    if attribute.owner is ctx.players:
        seat = piece.owner
    with ctx.elsewhere(
        span,
        procedures=(),
        assigned=scan(node).assigned,
        sentence=syntax.doc_of(event),
        passing=node.moment == "passing",
    ):
        ctx.bind("piece", piece, node.span)
        ctx.bind("player", Value(ctx.players, (seat,)), node.span)
        ctx.bind("here", Value(fields, (field,)), node.span)
        ctx.bind("route", route, node.span)
        if attribute.owner and attribute.owner is not ctx.players:
            ctx.bind(
                attribute.owner.name.lower(), Value(attribute.owner, (piece.owner,)), node.span
            )
        for parameter, value in zip(event.parameters or (), arguments, strict=True):
            ctx.bind(parameter.name.text, value, parameter.span)
        ctx.code.emit(ctx.note("event", node.span, event.name.text))
        run_block(ctx, node.body, "event")
