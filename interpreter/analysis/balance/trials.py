"""Paired games, in which one seat is made to take a choice, or is kept from it.

A game is first played as it comes. Where a ban or a duty would first change the seat's move, a copy
goes on under it, with the same random stream. One that never changes a move costs nothing.
"""

from collections.abc import Sequence

import numpy as np

from ruleplay.analysis.balance.choices import Choices
from ruleplay.analysis.balance.watching import outcome
from ruleplay.analysis.bots import arena, native_game
from ruleplay.analysis.bots.arena import Player
from ruleplay.analysis.bots.native_game import (
    PICKED,
    STAGE,
    NativeGame,
    advance,
    list_options,
    random_option,
)
from ruleplay.analysis.bots.quick_bots import own_game
from ruleplay.analysis.native_cache import once
from ruleplay.machine import stream
from ruleplay.machine.instructions import WORD_BITS
from ruleplay.machine.native.kernels import Floats, Ints, Record, copy, ints, mixed
from ruleplay.machine.native.rows import ARG_COUNT, BROKEN, DECIDE, SITE, STOP, SUBJECT, TURN
from ruleplay.runtime.game import Game

FORCED, BANNED, ONCE, CONTRAST = range(4)
"""The seat takes a choice at every chance, never, or at the first chance that it would have let
pass. The contrast is between the first two."""
OFFERS, TAKES, BREAKS, MEETINGS, OWN_TAKES, GAINS = range(6)
_A_PAYOFF = 3 * 4
COLUMNS = GAINS + 2 * _A_PAYOFF
"""What is summed for each choice. `MEETINGS` are the games in which the tried seat was offered it.
From `GAINS` on, each of the four ways has the number of such games, what the seat gained in them
and the squares of that: first in its worth, and then in its lead."""
_MOST_MEDDLING = 300
"""Moves of one game, after which the seat is let go. A duty might keep a game from ever ending."""
_MET, _PLAYED, _ENDED = 1, 2, 16
"""The last two have a bit for each way."""


class _Trials(Record):
    players: list[Player]
    lineups: int
    first_row: Ints
    row: Ints
    branch: Ints
    key: int
    seat: int
    first_step: Ints
    first_option: Ints
    starts: Ints
    members: Ints
    choices: int
    tried: Ints
    options: Ints
    other_options: Ints
    offer: Ints
    """The args of a decision, while some of its options are hidden from a player."""
    counts: Ints
    """By choice, how many of the options at hand belong to it."""
    move: int
    offered_in: Ints
    taken_in: Ints
    """By choice, the latest `move`, so that the steps of a wide one count once."""
    marks: Ints
    """By choice, what has come of it in this game."""
    payoffs: Floats
    """Of the copies, by choice, payoff and way."""
    ends: Floats
    sums: Floats


def choices_of(game: Game) -> Choices:
    """Made once."""
    return once(game, "choices", lambda: Choices(game.compiled))


def try_choices(
    game: Game,
    lineups: Sequence[Sequence[Player]],
    tried: Ints,
    seed: int,
    games: range,
    max_turns: int,
) -> tuple[Floats, int, int]:
    """The sums by choice, the effort, and the number of games before one that broke down as it
    came. `tried` has a bit for each way, by choice. Seats take turns, and then line-ups."""
    native, choices = own_game(game, max_turns), choices_of(game)
    count, most = len(choices.all), native_game.row_code(game).most_options
    sums, before = np.zeros((count, COLUMNS)), native.effort
    trials = _Trials(
        players=[player for lineup in lineups for player in lineup],
        lineups=len(lineups),
        first_row=native_game.first_row(game),
        **{name: ints(native.width) for name in ("row", "branch", "offer")},
        first_step=choices.first_step,
        first_option=choices.first_option,
        starts=choices.starts,
        members=choices.members,
        choices=count,
        tried=tried,
        options=ints(most),
        other_options=ints(most),
        **{name: ints(count) for name in ("counts", "offered_in", "taken_in", "marks")},
        payoffs=np.zeros(2 * CONTRAST * count),
        ends=np.zeros(2 * native.seats),
        sums=sums.reshape(-1),
    )
    mixed_seed = stream.mix(seed + stream.GAMMA)
    played = native_game.run(native, _try_all, trials, mixed_seed, games.start, len(games))
    return sums, native.effort - before, played


# Kernels


def _place(trials: _Trials, row: Ints, option: int) -> int:
    """Where an option is in `starts`; -1 for a step that stands for no value of its own."""
    step = trials.first_step[row[SITE]] + row[STAGE]
    at = trials.first_option[step] + option
    return int(at) if at < trials.first_option[step + 1] else -1


def _belongs(trials: _Trials, place: int, choice: int) -> bool:
    if place >= 0:
        for at in range(trials.starts[place], trials.starts[place + 1]):
            if trials.members[at] == choice:
                return True
    return False


def _narrow(game: NativeGame, trials: _Trials, choice: int, way: int) -> bool:
    """Takes from the branch's offer what a duty or a ban rules out, unless that is all or none."""
    row, args = trials.branch, trials.branch[game.args_at + 1 :]
    count, kept = list_options(game, row, trials.other_options), 0
    copy(args, trials.offer, row[ARG_COUNT] - 1)
    for at in range(count):
        option = trials.other_options[at]
        if _belongs(trials, _place(trials, row, option), choice) == (way != BANNED):
            kept += 1
        else:
            args[option // WORD_BITS] ^= 1 << option % WORD_BITS
    if kept == 0:
        copy(trials.offer, args, row[ARG_COUNT] - 1)
    return 0 < kept < count


def _play_branch(
    game: NativeGame, trials: _Trials, players: list[Player], choice: int, way: int
) -> None:
    row, meddled, most = trials.branch, 0, 1 if way == ONCE else _MOST_MEDDLING
    copy(trials.row, row, game.width)
    while row[STOP] < TURN and not game.halted:
        if row[STOP] == DECIDE:
            is_bound = row[SUBJECT] == trials.seat and meddled < most
            is_narrow = is_bound and _narrow(game, trials, choice, way)
            # The number that led to the forbidden move would also pick its stand-in.
            key = trials.key if meddled else mixed(trials.key, -1)
            option = arena.choose(game, players[row[SUBJECT]], row, key)
            if is_narrow:
                copy(trials.offer, row[game.args_at + 1 :], row[ARG_COUNT] - 1)
                meddled += 1
        else:
            option = random_option(game, row, trials.key)
        advance(game, row, option, game.uncounted)
    trials.sums[choice * COLUMNS + BREAKS] += row[STOP] == BROKEN
    if row[STOP] != BROKEN:
        outcome(game, row, trials.ends, trials.ends[game.seats :])
        for payoff in range(2):
            own = trials.ends[payoff * game.seats + trials.seat]
            trials.payoffs[(2 * choice + payoff) * CONTRAST + way] = own
        trials.marks[choice] |= _ENDED << way
    trials.marks[choice] |= _PLAYED << way


def _meet(
    game: NativeGame, trials: _Trials, players: list[Player], choice: int, is_taken: bool
) -> None:
    """A choice is on offer, beside other options."""
    sums = trials.sums[choice * COLUMNS :]
    sums[OFFERS] += trials.offered_in[choice] != trials.move
    trials.offered_in[choice] = trials.move
    if is_taken and trials.taken_in[choice] != trials.move:
        sums[TAKES] += 1
        sums[OWN_TAKES] += trials.row[SUBJECT] == trials.seat
        trials.taken_in[choice] = trials.move
    if trials.row[SUBJECT] == trials.seat:
        trials.marks[choice] |= _MET
        for way in range(CONTRAST):
            is_due = trials.tried[choice] >> way & 1 and trials.marks[choice] & _PLAYED << way == 0
            if is_due and is_taken == (way == BANNED):
                _play_branch(game, trials, players, choice, way)


def _decide(game: NativeGame, trials: _Trials, players: list[Player]) -> int:
    row, real = trials.row, 0
    option = arena.choose(game, players[row[SUBJECT]], row, trials.key)
    count, taken = list_options(game, row, trials.options), _place(trials, row, option)
    trials.move += row[PICKED] == 0
    for at in range(count):
        place = _place(trials, row, trials.options[at])
        if place >= 0:
            real += 1
            for member in range(trials.starts[place], trials.starts[place + 1]):
                trials.counts[trials.members[member]] += 1
    for at in range(count):
        place = _place(trials, row, trials.options[at])
        if place >= 0:
            for member in range(trials.starts[place], trials.starts[place + 1]):
                choice = trials.members[member]
                if 0 < trials.counts[choice] < real:
                    _meet(game, trials, players, choice, _belongs(trials, taken, choice))
                trials.counts[choice] = 0
    return option


def _count(sums: Floats, gain: float) -> None:
    sums[0] += 1
    sums[1] += gain
    sums[2] += gain * gain


def _add_up(trials: _Trials, choice: int, payoff: int, usual: float) -> None:
    gains, tried = trials.payoffs[(2 * choice + payoff) * CONTRAST :], trials.tried[choice]
    sums = trials.sums[choice * COLUMNS + GAINS + payoff * _A_PAYOFF :]
    for way in range(CONTRAST):
        gains[way] = gains[way] - usual if trials.marks[choice] & _ENDED << way else 0.0
        if tried >> way & 1:
            _count(sums[3 * way :], gains[way])
    if tried >> FORCED & tried >> BANNED & 1:
        _count(sums[3 * CONTRAST :], gains[FORCED] - gains[BANNED])


def _try_all(game: NativeGame, trials: _Trials, mixed_seed: int, first: int, count: int) -> int:
    for index in range(first, first + count):
        row, players = (
            trials.row,
            trials.players[index // game.seats % trials.lineups * game.seats :],
        )
        trials.key, trials.seat = mixed(mixed_seed, index + 1), index % game.seats
        copy(trials.first_row, row, game.width)
        advance(game, row, 0, game.uncounted)
        while row[STOP] < TURN and not game.halted:
            if row[STOP] == DECIDE:
                advance(game, row, _decide(game, trials, players), game.uncounted)
            else:
                advance(game, row, random_option(game, row, trials.key), game.uncounted)
        if row[STOP] == BROKEN or game.halted:
            return index - first
        outcome(game, row, trials.ends, trials.ends[game.seats :])
        for choice in range(trials.choices):
            if trials.marks[choice]:
                trials.sums[choice * COLUMNS + MEETINGS] += 1
                for payoff in range(2):
                    _add_up(trials, choice, payoff, trials.ends[payoff * game.seats + trials.seat])
                trials.marks[choice] = 0
    return count
