"""Moves, and the events of the fields that a piece passes and lands on."""

from ruleplay.compiler.lower import bitsets
from ruleplay.compiler.lower.blocks import run_block
from ruleplay.compiler.lower.context import ROUND_WORK, SEARCH_WORK, Emitter, emits
from ruleplay.compiler.lower.geometry import Walker
from ruleplay.compiler.lower.places import Place, load, place_of, store
from ruleplay.compiler.lower.skip_tables import landmarks
from ruleplay.diagnostics.spans import Span
from ruleplay.machine.instructions import Op, Operand
from ruleplay.model import tree
from ruleplay.model.compiled import Mark, NoteKind
from ruleplay.model.types import NONE, Optional, words_for


class _Landing:
    """The events of a landing are running. Landings that they cause wait until they are done."""

    def __init__(self, ctx: Emitter, node: tree.Landing) -> None:
        self.node = node
        self.waiting = ctx.code.copy([0] * words_for(node.attribute.count))
        self.route = ctx.code.variable(ctx.locals[node.route][0])
        self.chained: list[Span] = []


@emits(tree.Move)
def _move(ctx: Emitter, node: tree.Move) -> None:
    piece = place_of(ctx, node.piece)
    ctx.locals[node.owner] = (piece.owner,)
    ctx.emit(node.route)
    if isinstance(node.way, tree.Walk):
        field = _walk(ctx, node, Walker(ctx, node.way))
    else:
        field = ctx.code.snapshot(ctx.word(node.way))
    store(ctx, piece, (field,), node.span)
    ctx.code.emit(ctx.note(NoteKind.LAND, node.span), field)
    for line in node.arrival:
        ctx.emit(line)


def _walk(ctx: Emitter, node: tree.Move, walker: Walker) -> Operand:
    """Gives the field on which it ends."""
    code, span = ctx.code, node.span
    under_way, arrived = code.variable(0), code.label()
    ctx.locals[node.here] = (walker.here,)

    def step() -> None:
        following = walker.following(arrived)
        for events in node.passing:
            with code.when(under_way):
                ctx.emit(events)
            code.put(under_way, 1)
        code.put(walker.here, following)
        code.emit(ctx.note(NoteKind.VIA, span), walker.here)

    def take(end: Operand, steps: Operand) -> None:
        # This loop only tells the way, so native code leaves it out.
        walker.retrace(steps, lambda field: code.emit(ctx.note(NoteKind.VIA, span), field))
        code.put(walker.here, end)

    def walk_until(goal: tree.Expr, at_least_one: bool) -> None:
        onward, test, done = code.label(), code.label(), code.label()
        code.jump(onward if at_least_one else test, onward)
        if walker.ways.goes_round:
            ctx.spend(SEARCH_WORK, span)
        plain = at_least_one and not (node.passing or walker.ways.goes_round or ctx.marks)
        marks = landmarks(ctx, goal, node.here) if plain and ctx.for_speed else None
        if leap := marks and walker.leap_to(marks):
            code.jump_unless(leap[1], arrived)
            take(*leap)
        else:
            step()
        code.enter(test)
        code.branch(ctx.word(goal), done, onward, done)

    if node.until:
        walk_until(node.until, at_least_one=True)
    elif node.steps:
        count, most = walker.count(node.steps)
        if leap := None if node.passing else walker.leap(count, most):
            take(*leap)
            if node.then_until:
                code.jump_if(code.op(Op.LT, leap[1], count), arrived)
        else:
            walker.steps(count, most, lambda _left: step())
    if node.then_until:
        walk_until(node.then_until, at_least_one=False)
    code.enter(arrived)
    return walker.here


@emits(tree.Landing)
def _landing(ctx: Emitter, node: tree.Landing) -> None:
    code, landing = ctx.code, _Landing(ctx, node)
    owner, waiting = code.variable(ctx.locals[node.owner][0]), landing.waiting
    top, after = code.enter(code.label()), code.label()
    here = code.snapshot(load(ctx, Place(node.attribute, owner))[0])
    ctx.locals |= {node.owner: (owner,), node.here: (here,)}
    on_board = code.op(Op.LT, NONE, here) if isinstance(node.attribute.type, Optional) else 1
    with ctx.inside(landings=(*ctx.scene.landings, landing)), code.when(on_board):
        ctx.locals[node.route] = (code.snapshot(landing.route),)
        for handler in node.handlers:
            ctx.emit(handler)

    def next_landing(index: Operand) -> None:
        code.put(owner, index)
        done = bitsets.single(code, len(waiting), owner)
        code.put_all(waiting, bitsets.without(code, waiting, done))
        ctx.spend(ROUND_WORK, landing.chained[0])
        code.jump(top)

    if landing.chained:
        bitsets.each_bit(code, waiting, next_landing)
    code.enter(after)


@emits(tree.LandAgain)
def _land_again(ctx: Emitter, node: tree.LandAgain) -> None:
    landing = next(one for one in ctx.scene.landings if one.node.attribute is node.attribute)
    bitsets.include(ctx.code, landing.waiting, ctx.word(node.owner))
    fits = node.route.type == landing.node.route.type
    ctx.code.put(landing.route, ctx.word(node.route) if fits else NONE)
    landing.chained.append(node.span)


@emits(tree.Handler)
def _handler(ctx: Emitter, node: tree.Handler) -> None:
    code, after = ctx.code, ctx.code.label()
    for condition in node.conditions:
        code.jump_unless(ctx.word(condition), after)
    for argument in node.arguments:
        ctx.emit(argument)
    with ctx.inside(sentence=node.doc):
        code.emit(ctx.note(NoteKind.EVENT, node.span, node.event))
        run_block(ctx, node.body, Mark.EVENT)
    code.enter(after)
