"""The course of a game: set-up, turns, phases and the end."""

from functools import partial

from ruleplay.compiler.lower import additions, bitsets  # noqa: F401 (it registers itself)
from ruleplay.compiler.lower.blocks import run_block, run_lines
from ruleplay.compiler.lower.context import ROUND_WORK, TURN_WORK, Emitter, emits
from ruleplay.compiler.lower.later import clear_queues, finish_queues, run_queue
from ruleplay.compiler.lower.places import Place, load, store
from ruleplay.compiler.lower.triggers import check_invariants, take_as_given
from ruleplay.diagnostics.spans import Span
from ruleplay.machine.instructions import NOWHERE, Instruction, Op, Operand, Slot
from ruleplay.model import tree
from ruleplay.model.attributes import Attribute
from ruleplay.model.checked import CheckedGame
from ruleplay.model.compiled import Mark, NoteKind
from ruleplay.model.translation import missed_turn
from ruleplay.model.tree import Scope
from ruleplay.model.types import PileOf, blank

_MOST_FILLED_ONE_BY_ONE = 64
_NOBODY_CHOSEN = -1


def write_game(ctx: Emitter, game: CheckedGame) -> None:
    """The whole program."""
    code, layout = ctx.code, ctx.layout
    for attribute in layout.attributes:
        _reset(ctx, attribute)
    if layout.turn_number:
        code.put(layout.turn_number, 1)
    for die, slot in layout.dice:
        code.put(slot, die.faces[0])
    restarts = any(isinstance(node, tree.SetUpAgain) for node in game.nodes())
    game_start = code.enter(code.label()) if restarts else 0
    for setup in game.setups:
        run_block(ctx, setup.lines, Mark.SETUP)
    round_start = code.enter(code.label())
    for setup in game.round_setups:
        _activate_next(ctx, game)
        run_block(ctx, setup.lines, Mark.SETUP)
    take_as_given(ctx, game.triggers, game.turn.span)
    check_invariants(ctx, game.invariants)
    _turns(ctx, game)
    _between_rounds(ctx, game)
    _count_turn(ctx, 1)
    code.jump(round_start)
    finish_queues(ctx)
    for node, code.current in layout.restarts.items():
        _start_afresh(ctx, game, node)
        code.jump(game_start)
    code.current = layout.game_end
    check_invariants(ctx, game.invariants)
    _end_with_standings(ctx, game, layout.outcome, layout.winners)


def _end_with_standings(
    ctx: Emitter, game: CheckedGame, outcome: Operand, winners: Operand
) -> None:
    """`Scoring` reads the args."""
    tie_breaks, places, teams = game.standings
    points = [ctx.word(value) for row in (game.scores, *tie_breaks, places, teams) for value in row]
    ctx.code.close(Instruction(Op.END, NOWHERE, (outcome, winners, *points)))


def _count_turn(ctx: Emitter, by: Operand) -> None:
    """Between turns the number is that of the next, but a round's ending belongs to the last."""
    if slot := ctx.layout.turn_number:
        ctx.code.put(slot, ctx.code.op(Op.ADD, slot, by))


def _reset(ctx: Emitter, attribute: Attribute, everything: bool = False) -> None:
    for word, column in enumerate(ctx.layout.attributes[attribute]):
        starts = tuple(start[word] for start in attribute.start)
        if everything or attribute.per_turn or any(starts):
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
    if isinstance(game.next_seat, tree.NextSeat) and game.next_seat.among:
        ctx.ensure(ctx.word(game.next_seat.among), "no-option.player", game.turn.span)
    _activate_next(ctx, game)
    if game.turns_to_miss:
        _skip_missed_turns(ctx, game.turns_to_miss, game.next_seat)
    begin = code.label()
    code.close(Instruction(Op.TURN, NOWHERE, (layout.active,), targets=(begin,)), begin)
    code.spend(TURN_WORK, ctx.fault("endless-loop.turns", game.turn.span))
    start = code.gap()
    with ctx.inside():
        run_lines(ctx, game.turn.lines)
    code.enter(layout.turn_end)
    _close_turn(ctx, game)
    check_invariants(ctx, game.invariants)
    for attribute in layout.attributes:
        if attribute.per_turn:
            _reset(ctx, attribute)
    nodes = list(game.nodes())
    chosen = any(isinstance(node, tree.PlaysNext) for node in nodes)
    rounds = any(isinstance(node, tree.Leave) and node.scope is Scope.ROUND for node in nodes)
    _pass_the_turn(ctx, game)
    _count_turn(ctx, code.negate(layout.round_is_over) if rounds and layout.turn_number else 1)
    code.jump_unless(layout.round_is_over if rounds else 0, top)
    with code.filling(start):
        code.put(layout.round_is_over, 0)
        if chosen:
            code.put(layout.next_player, _NOBODY_CHOSEN)
        # A phase can be left before its `let`, and a later one may still use the name.
        for of, slots in layout.lasting:
            code.put_all(slots, blank(of))


def _close_turn(ctx: Emitter, game: CheckedGame) -> None:
    """From here on, `end turn` leaves only the added lines that it is in."""
    layout, usual = ctx.layout, ctx.layout.turn_end
    for added in (a for one in game.turn.lines if isinstance(one, tree.Closing) for a in one.body):
        layout.turn_end = ctx.code.label()
        ctx.emit(added)
        ctx.code.enter(layout.turn_end)
    for line in game.after_turn:
        ctx.emit(line)
    layout.turn_end = usual


@emits(tree.Closing)
def _closing(_ctx: Emitter, _node: tree.Closing) -> None:
    """`_close_turn` writes it, where every way out of the turn arrives."""


def _pass_the_turn(ctx: Emitter, game: CheckedGame) -> None:
    code, layout = ctx.code, ctx.layout
    chosen = any(isinstance(node, tree.PlaysNext) for node in game.nodes())
    in_order = code.op(Op.EQ, layout.next_player, _NOBODY_CHOSEN) if chosen else 1
    # Whoever is out is passed over when the turn begins, since a new round may let them in again.
    following = ctx.word(game.next_seat.but(among=None))
    code.put(layout.next_player, code.select(in_order, following, layout.next_player))


def _start_afresh(ctx: Emitter, game: CheckedGame, node: tree.SetUpAgain) -> None:
    code, layout = ctx.code, ctx.layout
    code.emit(ctx.note(NoteKind.RESTART, node.span))
    if node.in_turn:
        _pass_the_turn(ctx, game)
    code.put(layout.active, layout.next_player)
    for attribute in layout.attributes:
        if attribute.per_turn:
            _reset(ctx, attribute)
        elif attribute.name not in node.kept:
            _take_back(ctx, attribute, node.span)
    if layout.turn_number:
        code.put(layout.turn_number, 1)
    clear_queues(ctx)


def _take_back(ctx: Emitter, attribute: Attribute, span: Span) -> None:
    """To its start, so that everybody is told."""
    if isinstance(attribute.type, PileOf):
        _reset(ctx, attribute, everything=True)
        note = ctx.note(NoteKind.RESET, span, attribute=attribute)
        bitsets.count_up(ctx.code, 0, attribute.count - 1, partial(ctx.code.emit, note))
    else:
        for owner, words in enumerate(attribute.start):
            store(ctx, Place(attribute, owner), words, span)


def _between_rounds(ctx: Emitter, game: CheckedGame) -> None:
    """The endings of one round, and what begins anew for the next."""
    code, span = ctx.code, game.turn.span
    counted = load(ctx, Place(game.round_number)) if game.round_number else ()
    code.emit(ctx.note(NoteKind.ROUND_END, span), *counted)
    for ending in game.round_endings:
        run_block(ctx, ending.lines, Mark.SETUP)
    after_endings, after_counting = game.between_rounds
    run_lines(ctx, after_endings)
    if game.round_number:
        place = Place(game.round_number)
        store(ctx, place, (code.op(Op.ADD, load(ctx, place)[0], 1),), span)
    run_lines(ctx, after_counting)
    for attribute in ctx.layout.attributes:
        if attribute.per_round:
            _take_back(ctx, attribute, attribute.span)


def _activate_next(ctx: Emitter, game: CheckedGame) -> None:
    """The player who is next or, if they are out, the first after them who is not."""
    code, active = ctx.code, ctx.layout.active
    code.put(active, ctx.layout.next_player)
    if isinstance(game.next_seat, tree.NextSeat) and game.next_seat.among:
        among = ctx.value(game.next_seat.among)
        with code.when(code.negate(bitsets.has(code, among, active))):
            code.put(active, ctx.word(game.next_seat))


def _skip_missed_turns(ctx: Emitter, attribute: Attribute, next_seat: tree.Expr) -> None:
    code, place = ctx.code, Place(attribute, ctx.layout.active)
    top = code.enter(code.label())
    (left,) = load(ctx, place)
    with code.when(left), ctx.inside(sentence=missed_turn()):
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
    if node.scope is Scope.ROUND:
        ctx.code.put(ctx.layout.round_is_over, 1)
    if node.scope in (Scope.TURN, Scope.ROUND):
        ctx.code.emit(ctx.note(NoteKind.JUMP, node.span))
    ends = {
        Scope.ROUND: ctx.layout.turn_end,
        Scope.TURN: ctx.layout.turn_end,
        Scope.PHASE: ctx.scene.phase_end,
        Scope.LOOP: ctx.scene.loop_end,
        Scope.PROCEDURE: ctx.scene.procedure_end,
    }
    ctx.code.jump(ends[node.scope])


@emits(tree.SetUpAgain)
def _set_up_again(ctx: Emitter, node: tree.SetUpAgain) -> None:
    ctx.code.emit(ctx.note(NoteKind.JUMP, node.span))
    ctx.spend(ROUND_WORK, node.span)
    ctx.code.jump(ctx.layout.restarts.setdefault(node, ctx.code.label()))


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
        ctx.ensure(winners, "empty.winning-team" if node.as_team else "empty.winners", node.span)
    code.emit(ctx.note(NoteKind.END, node.span))
    code.put(layout.outcome, node.ending.value)
    code.put(layout.winners, winners)
    code.jump(layout.game_end)
