"""The course of a game: set-up, turns, phases and the end."""

from ruleplay.language import limits, syntax
from ruleplay.language.compiled import Attribute
from ruleplay.language.diagnostics import error, within_limit
from ruleplay.language.lowering import bitsets
from ruleplay.language.lowering.blocks import run_block, run_lines
from ruleplay.language.lowering.builtins import direction, score_of, seat_after
from ruleplay.language.lowering.collection_values import as_set
from ruleplay.language.lowering.context import (
    ROUND_WORK,
    TURN_WORK,
    Context,
    Owned,
    Value,
    statement,
)
from ruleplay.language.lowering.convert import condition, convert, narrow, typed, value_of
from ruleplay.language.lowering.later import declare_queues, finish_queues, run_queue
from ruleplay.language.lowering.places import load, store
from ruleplay.language.lowering.triggers import (
    declare_triggers,
    for_each_subject,
    settle,
    settle_all,
    subject_of,
    take_as_given,
)
from ruleplay.language.scan import scan
from ruleplay.language.source import Span
from ruleplay.language.types import Number, SetOf, blank, core
from ruleplay.machine.instructions import NOWHERE, Ending, Instruction, Op, Operand, Slot

TURNS_TO_MISS = "turns_to_miss"
_MOST_FILLED_ONE_BY_ONE = 64
_NOBODY_CHOSEN = -1


def lower_game(ctx: Context) -> None:
    """The whole program."""
    code, (turn,) = ctx.code, ctx.rules.all(syntax.Turn)
    for node in turn.body:
        if isinstance(node, syntax.Phase):
            if node.name.text in ctx.phases:
                ctx.findings.add(
                    *error("duplicate", node.name.span, what=f"phase {node.name.text}").diagnostics
                )
            ctx.phases[node.name.text] = code.label()
            within_limit(len(ctx.phases), limits.PHASES, "The number of phases", node.span)
    declare_queues(ctx)
    declare_triggers(ctx)

    for attribute in ctx.storage:
        _reset(ctx, attribute)
    for _, faces, slot in ctx.dice:
        code.put(slot, faces[0])
    for setup in ctx.rules.all(syntax.Setup):
        run_block(ctx, setup.body, "setup", in_setup=True, assigned=scan(setup).assigned)
    with ctx.findings.gathering():
        take_as_given(ctx, turn.span)
    _check_invariants(ctx)
    _turns(ctx, turn)
    finish_queues(ctx)

    code.current = ctx.game_end
    _check_invariants(ctx)
    scores: list[Value] = []
    with ctx.findings.gathering():
        seats = range(len(ctx.players)) if ctx.rules.all(syntax.Score) else ()
        scores = [score_of(ctx, seat, turn.span) for seat in seats]
    ends = tuple(end for score in scores if isinstance(score.type, Number) for end in score.type)
    points = (score.word for score in scores)
    code.close(Instruction(Op.END, NOWHERE, (ctx.outcome, ctx.winners, *points), data=ends))


def _reset(ctx: Context, attribute: Attribute) -> None:
    for word, column in enumerate(ctx.storage[attribute]):
        starts = tuple(start[word] for start in attribute.start)
        if attribute.per_turn or any(starts):
            _fill(ctx, column, starts)


def _fill(ctx: Context, slots: tuple[Slot, ...], values: tuple[int, ...]) -> None:
    code = ctx.code
    if len(slots) <= _MOST_FILLED_ONE_BY_ONE:
        code.put_all(slots, values)
    else:
        bitsets.count_up(
            code, 0, len(slots) - 1, lambda at: code.store(slots, at, code.lookup(values, at))
        )


def _turns(ctx: Context, turn: syntax.Turn) -> None:
    code, span = ctx.code, turn.span
    per_turn = [attribute for attribute in ctx.storage if attribute.per_turn]
    top = code.enter(code.label())
    code.put(ctx.active, ctx.next_player)
    _skip_missed_turns(ctx, span)
    begin = code.label()
    code.close(Instruction(Op.TURN, NOWHERE, (ctx.active,), targets=(begin,)), begin)
    code.spend(TURN_WORK, ctx.fault("endless-loop.turns", span))
    chosen = any(syntax.PlaysNext in scan(node).classes for node in ctx.rules.declarations.values())
    if chosen:
        code.put(ctx.next_player, _NOBODY_CHOSEN)
    locals_start = code.gap()
    with ctx.inside(lasting=True, assigned=scan(turn.body).assigned):
        ctx.written = {"active", *per_turn}
        with ctx.findings.gathering():
            settle(ctx, span)
        run_lines(ctx, turn.body)
    with code.filling(locals_start):
        # A phase can be left before its `let`, and a later one may still use the name.
        for variable in ctx.lasting:
            code.put_all(variable.slots, blank(variable.type))
    code.enter(ctx.turn_end)
    if ctx.when_ends_turn:
        with ctx.findings.gathering():
            settle_all(ctx, span)
    _check_invariants(ctx)
    for attribute in per_turn:
        _reset(ctx, attribute)
    in_order = code.op(Op.EQ, ctx.next_player, _NOBODY_CHOSEN) if chosen else 1
    following = seat_after(ctx, ctx.active, span)
    code.put(ctx.next_player, code.select(in_order, following, ctx.next_player))
    code.jump(top)


def _skip_missed_turns(ctx: Context, span: Span) -> None:
    code, attribute = ctx.code, ctx.members.get((ctx.players, TURNS_TO_MISS))
    if isinstance(attribute, Attribute):
        top = code.enter(code.label())
        place = Owned(attribute, ctx.active)
        left = load(ctx, place, span).word
        with code.when(left), ctx.inside(sentence="This player misses a turn."):
            store(ctx, place, (code.op(Op.SUB, left, 1),), attribute.node.span)
            code.put(ctx.active, seat_after(ctx, ctx.active, span))
            code.jump(top)


def _check_invariants(ctx: Context) -> None:
    for always in ctx.rules.all(syntax.Always):

        def check(_index: Operand, node: syntax.Always = always) -> None:
            ctx.ensure(
                condition(ctx, node.condition),
                "broken-always",
                node.condition.span,
                name=node.name.text,
            )

        with ctx.findings.gathering(), ctx.elsewhere(None, sentence=syntax.doc_of(always)):
            for_each_subject(ctx, subject_of(ctx, always.condition), always.span, check)


@statement(syntax.Phase)
def _phase(ctx: Context, node: syntax.Phase) -> None:
    if node not in ctx.rules.turn:
        raise error("misplaced.phase", node.name.span)
    code, outer = ctx.code, ctx.scene
    code.enter(ctx.phases[node.name.text])
    after = code.label()
    ctx.scene = outer._replace(phase_end=after, sentence=syntax.doc_of(node))
    ctx.mark(node.name.span, "phase")
    if node.name.text in ctx.queues:
        run_queue(ctx, ctx.queues[node.name.text])
    run_lines(ctx, node.body)
    ctx.scene = outer
    code.enter(after)


def _refuse_outside_turn(ctx: Context, node: syntax.Node, in_when_too: bool) -> None:
    if ctx.scene.in_setup:
        raise error("misplaced.in-setup", node.span, text=node.span.text)
    if ctx.scene.in_when and in_when_too:
        raise error("misplaced.in-when", node.span, text=node.span.text)


@statement(syntax.End)
def _end(ctx: Context, node: syntax.End) -> None:
    scene = ctx.scene
    if node.scope in ("turn", "phase"):
        _refuse_outside_turn(ctx, node, in_when_too=node.scope == "phase")
        ctx.when_ends_turn = ctx.when_ends_turn or scene.in_when
    target = {
        "turn": ctx.turn_end,
        "phase": scene.phase_end,
        "loop": scene.loop_end,
        "procedure": scene.procedure_end,
    }[node.scope]
    if target is None:
        raise error("misplaced.end", node.span, scope=node.scope)
    if node.scope == "turn":
        ctx.code.emit(ctx.note("jump", node.span))
    ctx.code.jump(target)


@statement(syntax.GoTo)
def _go_to(ctx: Context, node: syntax.GoTo) -> None:
    _refuse_outside_turn(ctx, node, in_when_too=True)
    if node.phase.text not in ctx.phases:
        raise ctx.unknown_phase(node.phase)
    ctx.code.emit(ctx.note("jump", node.span))
    ctx.spend(ROUND_WORK, node.span)
    ctx.code.jump(ctx.phases[node.phase.text])


@statement(syntax.PlaysNext)
def _plays_next(ctx: Context, node: syntax.PlaysNext) -> None:
    ctx.code.put(ctx.next_player, typed(ctx, node.player, ctx.players).word)


@statement(syntax.ChangeDirection)
def _change_direction(ctx: Context, node: syntax.ChangeDirection) -> None:
    if place := direction(ctx):
        store(ctx, place, (ctx.code.negate(load(ctx, place, node.span).word),), node.span)


@statement(syntax.MissesTurn)
def _misses_turn(ctx: Context, node: syntax.MissesTurn) -> None:
    attribute = ctx.members[ctx.players, TURNS_TO_MISS]
    assert isinstance(attribute, Attribute) and isinstance(attribute.type, Number)
    place = Owned(attribute, typed(ctx, node.player, ctx.players).word)
    more = ctx.code.op(Op.ADD, load(ctx, place, node.span).word, 1)
    store(ctx, place, narrow(ctx, more, Number(), attribute.type, node.span).words, node.span)


def winners_of(ctx: Context, node: syntax.Win) -> Operand:
    """The winners as a set."""
    everyone, span = SetOf(ctx.players), node.winners.span
    named = value_of(ctx, node.winners, everyone)
    if core(named.type) is not ctx.players:
        convert(ctx, named, ctx.players, span)
    return convert(ctx, as_set(ctx, named, everyone, span), everyone, span).word


@statement(syntax.Win, syntax.NoWinner)
def _ending(ctx: Context, node: syntax.Win | syntax.NoWinner) -> None:
    code = ctx.code
    winners: Operand = 0
    if isinstance(node, syntax.Win):
        winners = winners_of(ctx, node)
        ctx.ensure(bitsets.occupied(code, [winners]), "empty.winners", node.span)
    ending = Ending.WIN if isinstance(node, syntax.Win) else Ending[node.outcome.upper()]
    code.emit(ctx.note("end", node.span))
    code.put(ctx.outcome, ending.value)
    code.put(ctx.winners, winners)
    code.jump(ctx.game_end)
