"""The course of a game: set-up, turns, phases and the end."""

from ruleplay.compiler.lower import bitsets
from ruleplay.compiler.lower.blocks import run_block, run_lines
from ruleplay.compiler.lower.context import ROUND_WORK, TURN_WORK, Emitter, emits
from ruleplay.compiler.lower.later import finish_queues, run_queue
from ruleplay.compiler.lower.places import Place, load, store
from ruleplay.compiler.lower.triggers import check_invariants, take_as_given
from ruleplay.diagnostics.words import say
from ruleplay.machine.instructions import NOWHERE, Instruction, Op, Operand, Slot
from ruleplay.model import tree
from ruleplay.model.attributes import Attribute
from ruleplay.model.checked import CheckedGame
from ruleplay.model.compiled import Mark, NoteKind
from ruleplay.model.tree import Scope
from ruleplay.model.types import blank

_MOST_FILLED_ONE_BY_ONE = 64
_NOBODY_CHOSEN = -1


def write_game(ctx: Emitter, game: CheckedGame) -> None:
    """The whole program."""
    code, layout = ctx.code, ctx.layout
    for attribute in layout.attributes:
        _reset(ctx, attribute)
    for die, slot in layout.dice:
        code.put(slot, die.faces[0])
    for setup in game.setups:
        run_block(ctx, setup.lines, Mark.SETUP)
    take_as_given(ctx, game.triggers, game.turn.span)
    check_invariants(ctx, game.invariants)
    _turns(ctx, game)
    finish_queues(ctx)
    code.current = layout.game_end
    check_invariants(ctx, game.invariants)
    points = [ctx.word(score) for score in game.scores]
    code.close(Instruction(Op.END, NOWHERE, (layout.outcome, layout.winners, *points)))


def _reset(ctx: Emitter, attribute: Attribute) -> None:
    for word, column in enumerate(ctx.layout.attributes[attribute]):
        starts = tuple(start[word] for start in attribute.start)
        if attribute.per_turn or any(starts):
            _fill(ctx, column, starts)


def _fill(ctx: Emitter, slots: tuple[Slot, ...], values: tuple[int, ...]) -> None:
    code = ctx.code
    if len(slots) <= _MOST_FILLED_ONE_BY_ONE:
        code.put_all(slots, values)
    else:
        bitsets.count_up(
            code, 0, len(slots) - 1, lambda at: code.store(slots, at, code.lookup(values, at))
        )


def _turns(ctx: Emitter, game: CheckedGame) -> None:
    code, layout = ctx.code, ctx.layout
    top = code.enter(code.label())
    code.put(layout.active, layout.next_player)
    if game.turns_to_miss:
        _skip_missed_turns(ctx, game.turns_to_miss, game.next_seat)
    begin = code.label()
    code.close(Instruction(Op.TURN, NOWHERE, (layout.active,), targets=(begin,)), begin)
    code.spend(TURN_WORK, ctx.fault("endless-loop.turns", game.turn.span))
    start = code.gap()
    with ctx.inside():
        run_lines(ctx, game.turn.lines)
    code.enter(layout.turn_end)
    for line in game.after_turn:
        ctx.emit(line)
    check_invariants(ctx, game.invariants)
    for attribute in layout.attributes:
        if attribute.per_turn:
            _reset(ctx, attribute)
    chosen = any(isinstance(node, tree.PlaysNext) for node in game.nodes())
    in_order = code.op(Op.EQ, layout.next_player, _NOBODY_CHOSEN) if chosen else 1
    following = ctx.word(game.next_seat)
    code.put(layout.next_player, code.select(in_order, following, layout.next_player))
    code.jump(top)
    with code.filling(start):
        if chosen:
            code.put(layout.next_player, _NOBODY_CHOSEN)
        # A phase can be left before its `let`, and a later one may still use the name.
        for of, slots in layout.lasting:
            code.put_all(slots, blank(of))


def _skip_missed_turns(ctx: Emitter, attribute: Attribute, next_seat: tree.Expr) -> None:
    code, place = ctx.code, Place(attribute, ctx.layout.active)
    top = code.enter(code.label())
    (left,) = load(ctx, place)
    with code.when(left), ctx.inside(sentence=say("rules/misses-a-turn")):
        store(ctx, place, (code.op(Op.SUB, left, 1),), attribute.span)
        code.put(ctx.layout.active, ctx.word(next_seat))
        code.jump(top)


@emits(tree.Phase)
def _phase(ctx: Emitter, node: tree.Phase) -> None:
    code, after = ctx.code, ctx.code.label()
    code.enter(ctx.layout.phases[node.name])
    with ctx.inside(phase_end=after, sentence=node.doc):
        ctx.mark(node.head, Mark.PHASE)
        if node.name in ctx.layout.queues:
            run_queue(ctx, ctx.layout.queues[node.name])
        run_lines(ctx, node.body)
    code.enter(after)


@emits(tree.Leave)
def _leave(ctx: Emitter, node: tree.Leave) -> None:
    if node.scope is Scope.TURN:
        ctx.code.emit(ctx.note(NoteKind.JUMP, node.span))
    ends = {
        Scope.TURN: ctx.layout.turn_end,
        Scope.PHASE: ctx.scene.phase_end,
        Scope.LOOP: ctx.scene.loop_end,
        Scope.PROCEDURE: ctx.scene.procedure_end,
    }
    ctx.code.jump(ends[node.scope])


@emits(tree.GoTo)
def _go_to(ctx: Emitter, node: tree.GoTo) -> None:
    ctx.code.emit(ctx.note(NoteKind.JUMP, node.span))
    ctx.spend(ROUND_WORK, node.span)
    ctx.code.jump(ctx.layout.phases[node.phase])


@emits(tree.PlaysNext)
def _plays_next(ctx: Emitter, node: tree.PlaysNext) -> None:
    ctx.code.put(ctx.layout.next_player, ctx.word(node.player))


@emits(tree.EndGame)
def _end_game(ctx: Emitter, node: tree.EndGame) -> None:
    code, layout = ctx.code, ctx.layout
    winners: Operand = 0
    if node.winners:
        winners = ctx.word(node.winners)
        ctx.ensure(winners, "empty.winners", node.span)
    code.emit(ctx.note(NoteKind.END, node.span))
    code.put(layout.outcome, node.ending.value)
    code.put(layout.winners, winners)
    code.jump(layout.game_end)
