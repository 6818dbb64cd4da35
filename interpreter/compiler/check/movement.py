"""Moves, and the events of the fields that a piece passes and lands on."""

from ruleplay.compiler.check.blocks import extended, settle
from ruleplay.compiler.check.context import Checker, checks, read, signature
from ruleplay.compiler.check.convert import condition, convert, number_of, typed
from ruleplay.compiler.check.definitions import declare_parameters, parameter_types, stand_in
from ruleplay.compiler.check.geometry import board_of, route_of, walk_from
from ruleplay.compiler.check.places import load, owned, place_of
from ruleplay.compiler.check.survey import survey
from ruleplay.diagnostics.record import error
from ruleplay.diagnostics.spans import Span
from ruleplay.model import tree
from ruleplay.model.attributes import Attribute, Words
from ruleplay.model.tree import Expr, Lines, Local
from ruleplay.model.types import TRUTH, Number, Optional, Type, blank
from ruleplay.syntax import tree as syntax


@checks(syntax.MoveTo, syntax.MoveAlong)
def _move(ctx: Checker, node: syntax.MoveTo | syntax.MoveAlong) -> tree.Move:
    span, around, (_, fields) = node.span, ctx.scene.around, board_of(ctx, node.piece.span)
    piece = place_of(ctx, node.piece)
    if not isinstance(piece, tree.Get) or piece.type not in (fields, Optional(fields)):
        raise error("type-mismatch.move", piece.span, text=piece.span.text)
    if around.passing:
        raise error("misplaced.while-passing", piece.span)
    load(ctx, piece.but(span=span))
    attribute, along = piece.attribute, node if isinstance(node, syntax.MoveAlong) else None
    by = route_of(ctx, along and along.route, span)
    owner, here = Local("", span, piece.owner.type, piece.owner), Local("here", span, fields)
    route = tree.Let(span, Local("route", span, by.type), by)
    quiet = bool(node.quietly) or around.quiet or around.in_setup

    def goal(reached: syntax.Node | None) -> Expr | None:
        with ctx.inside():
            ctx.bind("here", read(here), reached.span if reached else span)
            return condition(ctx, reached) if reached else None

    way: Expr | tree.Walk
    steps = until = then_until = None
    passing: Lines = ()
    if isinstance(node, syntax.MoveTo):
        way = typed(ctx, node.target, fields)
    else:
        start = convert(ctx, owned(attribute, read(owner), piece.span), fields)
        way = walk_from(ctx, start, read(route.local), span)
        if isinstance(node.leg, syntax.Steps):
            steps = number_of(ctx, node.leg.count)
        else:
            until = goal(node.leg.condition)
        then_until = goal(node.then_until)
        if not quiet:
            passing = _events(ctx, "passing", attribute, (owner, route.local, here))
    arrival = settle(ctx, [attribute], span)
    if not quiet and attribute in around.landings:
        arrival += (tree.LandAgain(span, attribute, read(owner), read(route.local)),)
    elif not quiet:
        arrival += _events(ctx, "landing", attribute, (owner, route.local))
    return tree.Move(
        span, piece, owner, here, route, way, steps, until, then_until, passing, arrival, quiet
    )


def _events(ctx: Checker, moment: str, attribute: Attribute, given: tuple[Local, ...]) -> Lines:
    """The field's events, in the order of the file, for as long as the piece is still there."""
    span, around, landing = given[0].span, ctx.scene.around, moment == "landing"
    nodes = [
        (event, node)
        for event in ctx.rules.all(syntax.Event)
        for node in event.body
        if isinstance(node, syntax.OnMove) and node.moment == moment and ctx.events[event.name.text]
    ]
    if not nodes:
        return ()
    arguments = tuple(map(read, given))
    key = (moment, attribute, signature(ctx, arguments[1:]), around)
    if key not in ctx.instances:
        body = tree.Body(tree.Role.EVENTS, moment, span)
        landings = (*around.landings, attribute) if landing else around.landings
        with ctx.filling(key, body, procedures=(), passing=not landing, landings=landings):
            owner = Local("", span, attribute.owner or Number(0, 0))
            route, here = given[1].but(), Local("here", span, board_of(ctx, span)[1])
            piece = owned(attribute, read(owner), span)
            earlier: set[object] = set()
            for event, node in nodes:
                one = handler(ctx, event, node, piece, here, route)
                if landing and not earlier.isdisjoint(ctx.events[one.event]):
                    still_there = tree.Compare(span, TRUTH, "is", piece, read(here))
                    one = one.but(conditions=(*one.conditions, still_there))
                earlier.update(ctx.events[one.event])
                body.lines += (one,)
            body.parameters = (owner, route) if landing else (owner, route, here)
            if landing:
                body.lines = (tree.Landing(span, attribute, owner, here, route, body.lines),)
    return (tree.Perform(span, ctx.used(key, span), arguments),)


def handler(
    ctx: Checker,
    event: syntax.Event,
    node: syntax.OnMove,
    piece: tree.Get,
    here: Local,
    route: Local,
) -> tree.Handler:
    """The block of an `on landing` or `on passing`, with the names that it can use."""
    span, attribute = node.span, piece.attribute
    carried, *arguments = (
        tree.Table(span, of, rows, read(here))
        for of, rows in ctx.once(event, lambda: _tables(ctx, event, span))
    )
    player: Expr = tree.Active(span, ctx.players)
    if attribute.owner is ctx.players:
        player = piece.owner
    elif attribute.seats:
        seats = list[Words](zip(attribute.seats))
        player = tree.Table(span, ctx.players, seats, piece.owner)
    with ctx.elsewhere(block="event", assigned=survey(node).assigned()):
        names = {"piece": piece, "player": player, "here": read(here), "route": read(route)}
        for side, kind in enumerate(attribute.kinds):
            names.setdefault(kind.name.lower(), _owner_on(ctx, piece, side))
        for name, meaning in names.items():
            ctx.bind(name, meaning, span)
        parameters = declare_parameters(ctx, event.parameters, [ctx.fold(a) for a in arguments])
        lets = (tree.Let(one.span, one, a) for one, a in zip(parameters, arguments, strict=True))
        body = extended(ctx, ("event", event.name.text), node.body)
    return tree.Handler(span, event.name.text, syntax.doc_of(event), (carried,), tuple(lets), body)


def _owner_on(ctx: Checker, piece: tree.Get, side: int) -> Expr:
    """A piece's owner, or one of its two. That of a kind of numbers is the number."""
    attribute, kind = piece.attribute, piece.attribute.kinds[side]
    if kind in ctx.kinds:
        rows = list[Words](zip(attribute.owners_on(side)))
        return (
            tree.Table(piece.span, kind, rows, piece.owner) if attribute.kinds[1:] else piece.owner
        )
    rows = [(int(kind.members[at]),) for at in attribute.owners_on(side)]
    return tree.Table(piece.span, ctx.types[kind.name](), rows, piece.owner)


def _tables(ctx: Checker, event: syntax.Event, span: Span) -> list[tuple[Type, list[Words]]]:
    """For each field: whether it carries the event, and each of the arguments there."""
    placed, names = ctx.events[event.name.text], board_of(ctx, span)[1].members
    tables: list[tuple[Type, list[Words]]] = [(TRUTH, [(int(name in placed),) for name in names])]
    for at, of in enumerate(parameter_types(ctx, event.parameters)):
        rows = [placed[name].arguments[at][1] if name in placed else blank(of) for name in names]
        if isinstance(of, Number):
            of = Number(min(rows)[0], max(rows)[0]) if placed else stand_in(of)
        tables.append((of, rows))
    return tables
