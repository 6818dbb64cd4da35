"""Plays by a strategy of the rule file: ranks every move, and lets each `prefer` drop some."""

from collections.abc import Sequence

import numpy as np

from ruleplay.analysis.bots.native_game import (
    PICKED,
    STAGE,
    NativeGame,
    advance,
    list_options,
    option_count,
    random_option,
    row_code,
    stages_of,
)
from ruleplay.analysis.native_cache import once
from ruleplay.diagnostics.record import Diagnostic, diagnostic
from ruleplay.machine.instructions import WORD_BITS
from ruleplay.machine.native import rows
from ruleplay.machine.native.kernels import Foreign, Ints, Record, below, copy, ints, mixed
from ruleplay.machine.native.rows import ARG_COUNT, BROKEN, DRAWN, END, SITE, STATE, STOP, SUBJECT
from ruleplay.machine.native.side_program import side_program
from ruleplay.model import strategies
from ruleplay.model.compiled import Fault
from ruleplay.model.inputs import Site
from ruleplay.model.strategies import FAILED, FAULT, RANKS, STEPS, UNRANKED, Strategy
from ruleplay.model.types import bounds
from ruleplay.runtime.game import Game

MOST_MOVES = 100_000
"""Of a wide decision, a strategy compares so many."""
_MOST_TRIES = 50 * MOST_MOVES
_TOO_MANY, _ENDLESS = -1, -2
_NO_THINGS = -1


class Guide(Record):
    """One thread's access to a strategy."""

    rank: Foreign
    lines: Ints
    """By site."""
    looks: Ints
    """By site."""
    thing_counts: Ints
    """For each of the game's `stages` that picks things, how many different ones there are."""
    inputs: Ints
    most_steps: int
    moves: Ints
    """For each, its steps and then the program's outputs."""
    move_size: int
    most_moves: int
    count: int
    left: Ints
    """Where the moves begin that are still in the running."""
    rows: Ints
    """One after each step of the move being tried."""
    plan: Ints
    """The steps of the wide move that is being made."""
    fault: Ints

    def __init__(self, name: str, faults: Sequence[Fault], **values: object) -> None:
        super().__init__(**values)
        self._name, self._faults = name, faults

    def fault_at(self, site: Site) -> Diagnostic:
        """Why `narrow` has broken a row."""
        number, *args = self.fault.tolist()
        if number > 0:
            return self._faults[int(number) - 1].explain(args)
        key = "limit.moves" if number == _TOO_MANY else "endless-loop.strategy"
        return diagnostic(key, site.span, strategy=self._name, name=site.name, limit=MOST_MOVES)


def strategy_of(game: Game, name: str) -> Strategy:
    """Compiled once. Raises `RuleplayError` if anything is wrong with it."""
    return once(game, ("strategy", name), lambda: game.compile_strategy(name))


def guide_of(game: Game, name: str) -> Guide:
    """With buffers of its own."""
    strategy, code, sites = strategy_of(game, name), row_code(game), game.compiled.sites
    sizes = strategy.state_size, strategy.state_size, strategy.inputs, strategy.outputs
    rank = once(
        game,
        ("native strategy", name),
        lambda: side_program(strategy.program, strategies.FIRST_ADDRESS, sizes),
    )
    is_wide = any(sites[site].wide for site in strategy.lines)
    most = max(code.most_options, MOST_MOVES * is_wide)
    size = strategy.most_steps + strategy.outputs
    return Guide(
        name,
        strategy.faults,
        rank=rank,
        lines=np.array([strategy.lines.get(site, 0) for site in range(len(sites))], np.int64),
        looks=np.array([site in strategy.looking for site in range(len(sites))], np.int64),
        thing_counts=np.array([n for site in sites for n in _thing_counts(site)], np.int64),
        inputs=ints(strategy.inputs),
        most_steps=strategy.most_steps,
        moves=ints(most * size),
        move_size=size,
        most_moves=most,
        left=ints(most),
        rows=ints((strategy.most_steps + 1) * code.width),
        plan=ints(strategy.most_steps),
        fault=ints(RANKS),
    )


def _thing_counts(site: Site) -> list[int]:
    parts = [None if number is None else site.parts[number] for number, _ in stages_of(site)]
    return [
        bounds(part.item).high - part.low + 1 if part and part.most is not None else _NO_THINGS
        for part in parts
    ]


# Kernels


def narrow(game: NativeGame, guide: Guide, row: Ints, key: int) -> int:
    """Writes into `left` the options that the strategy likes best, and gives their number. If it
    cannot be worked out, the row is `BROKEN`."""
    site = row[SITE]
    is_wide = game.first_stage[site] < game.first_stage[site + 1]
    if not guide.lines[site] or (not is_wide and option_count(game, row) == 1):
        return list_options(game, row, guide.left)
    if row[PICKED]:
        return _as_planned(game, guide, row, key)
    guide.count, guide.fault[FAULT] = 0, 0
    guide.inputs[strategies.SITE], guide.inputs[strategies.SEAT] = site, row[SUBJECT]
    guide.inputs[strategies.TURNS] = max(row[rows.TURNS], 1)
    guide.inputs[strategies.LUCK] = below(mixed(key, -1), row[DRAWN], 1 << 31)
    limit, game.max_turns = game.max_turns, row[rows.TURNS]
    if is_wide:
        _rank_wide_moves(game, guide, row)
    else:
        _rank_options(game, guide, row)
    game.max_turns = limit
    count = _sift(guide, guide.lines[site])
    if guide.fault[FAULT]:
        row[STOP] = BROKEN
        return 1
    if is_wide:
        copy(guide.moves[guide.left[below(key, row[DRAWN], count)] :], guide.plan, guide.most_steps)
        return _as_planned(game, guide, row, key)
    for at in range(count):
        guide.left[at] = guide.moves[guide.left[at]]
    return count


def _as_planned(game: NativeGame, guide: Guide, row: Ints, key: int) -> int:
    """Somebody else may have taken the first steps."""
    step = guide.plan[row[PICKED]]
    guide.left[0] = (
        step if _offered_from(game, row, step) == step else random_option(game, row, key)
    )
    return 1


def _offered_from(game: NativeGame, row: Ints, first: int) -> int:
    """The lowest option from `first` on, or -1."""
    for option in range(first, (row[ARG_COUNT] - 1) * WORD_BITS):
        if row[game.args_at + 1 + option // WORD_BITS] >> option % WORD_BITS & 1:
            return option
    return -1


def _rank_options(game: NativeGame, guide: Guide, row: Ints) -> None:
    for at in range(list_options(game, row, guide.left)):
        guide.inputs[STEPS] = guide.left[at]
        if guide.looks[row[SITE]]:
            copy(row, guide.rows, game.width)
            advance(game, guide.rows, guide.left[at], game.uncounted)
        _rank_move(game, guide, row, guide.rows)


def _rank_wide_moves(game: NativeGame, guide: Guide, row: Ints) -> None:
    """Depth first. Several things are tried in rising order only, so each move comes once."""
    steps, depth, tries = guide.inputs[STEPS:], 0, 0
    copy(row, guide.rows, game.width)
    steps[0] = -1
    while depth >= 0 and not guide.fault[FAULT]:
        here, there = guide.rows[depth * game.width :], guide.rows[(depth + 1) * game.width :]
        things = guide.thing_counts[game.first_stage[row[SITE]] + here[STAGE]]
        step = _offered_from(game, here, steps[depth] + 1)
        if step < 0 or step == things:
            depth -= 1
            continue
        steps[depth], tries = step, tries + 1
        copy(here, there, game.width)
        advance(game, there, step, game.uncounted)
        if tries > _MOST_TRIES or guide.count == guide.most_moves:
            guide.fault[FAULT] = _TOO_MANY
        elif not there[PICKED]:
            _rank_move(game, guide, row, there)
        elif there[STOP] != BROKEN:
            depth += 1
            goes_on = there[STAGE] == here[STAGE] and option_count(game, there) > 1
            steps[depth] = step - 1 if goes_on else -1


def _rank_move(game: NativeGame, guide: Guide, row: Ints, later: Ints) -> None:
    """A look at a move that breaks the rules down takes that move, so that the error is told."""
    move, looks = guide.moves[guide.count * guide.move_size :], guide.looks[row[SITE]]
    copy(guide.inputs[STEPS:], move, guide.most_steps)
    guide.inputs[strategies.WINNERS] = later[game.args_at + 1] if later[STOP] == END else 0
    if looks and later[STOP] == BROKEN:
        for at in range(guide.most_steps + RANKS, guide.move_size):
            move[at] = UNRANKED - 1
    elif not guide.rank(row[STATE:], later[STATE:], guide.inputs, move[guide.most_steps :]):
        guide.fault[FAULT] = _ENDLESS
    guide.count += 1


def _sift(guide: Guide, lines: int) -> int:
    count, outputs = guide.count, guide.moves[guide.most_steps :]
    for at in range(count):
        guide.left[at] = at * guide.move_size
    for line in range(RANKS, RANKS + lines):
        if count == 1 or guide.fault[FAULT]:
            break
        best, kept = FAILED, 0
        for at in range(count):
            rank = outputs[guide.left[at] + line]
            if rank == FAILED:
                copy(outputs[guide.left[at] :], guide.fault, RANKS)
            elif rank != UNRANKED:
                best = max(best, rank)
        for at in range(count):
            if outputs[guide.left[at] + line] >= best:
                guide.left[kept] = guide.left[at]
                kept += 1
        count = kept
    return count
