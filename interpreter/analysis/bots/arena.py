"""Whole games in native code, between players that need no search."""

from collections.abc import Sequence

import numpy as np

from ruleplay.analysis.bots import native_game, written
from ruleplay.analysis.bots.judgement import policy
from ruleplay.analysis.bots.judgement.policy import Mind
from ruleplay.analysis.bots.native_game import NativeGame, advance, random_option
from ruleplay.analysis.bots.written import Guide
from ruleplay.machine import results, stream
from ruleplay.machine.native.kernels import Ints, Record, below, copy, ints, mixed
from ruleplay.machine.native.rows import (
    ARG_COUNT,
    BROKEN,
    DECIDE,
    DRAWN,
    END,
    STOP,
    SUBJECT,
    TURN,
    TURNS,
)
from ruleplay.machine.results import Played

RANDOM, LEARNED, WRITTEN, WRITTEN_THEN_LEARNED = range(4)


class Player(Record):
    """How one seat chooses. Only the fields of its kind are given."""

    kind: int
    mind: Mind
    guide: Guide


class _Run(Record):
    players: list[Player]
    """By line-up and seat."""
    lineups: int
    starts: Ints
    start_count: int
    row: Ints
    mixed_seed: int
    first: int
    count: int
    results: Ints


def play(
    game: NativeGame, lineups: Sequence[Sequence[Player]], starts: Ints, seed: int, games: range
) -> Played:
    """Game i takes the line-ups, and the rows of `starts`, in turn. It is the game that `Play` has
    for that seed and index. Stops short before one that has a run-time error."""
    columns = results.SCORES + len(game.end) - 2
    found = np.zeros((columns, len(games)), np.int64)
    game.counts[:] = 0
    run = _Run(
        players=[player for lineup in lineups for player in lineup],
        lineups=len(lineups),
        starts=starts,
        start_count=starts.size // game.width,
        row=ints(game.width),
        mixed_seed=stream.mix(seed + stream.GAMMA),
        first=games.start,
        count=len(games),
        results=found,
    )
    return Played(found[:, : native_game.run(game, _play_all, run)], game.counts.copy())


def choose(game: NativeGame, player: Player, row: Ints, key: int) -> int:
    """A player's move at a decision, in the game with a key. A strategy that cannot be worked out
    leaves the row `BROKEN`."""
    if player.kind == LEARNED:
        return policy.choose(game, player.mind, row, key)
    if player.kind == RANDOM:
        return random_option(game, row, key)
    count = written.narrow(game, player.guide, row, key)
    if player.kind == WRITTEN or count == 1:
        return int(player.guide.left[below(key, row[DRAWN], count)])
    copy(player.guide.left, player.mind.options, count)
    return policy.choose_among(game, player.mind, row, count, key)


def play_on(game: NativeGame, players: list[Player], row: Ints, key: int) -> None:
    """To the end, the limit of turns or a run-time error."""
    if row[STOP] == TURN:
        advance(game, row, 0, game.counts)
    while row[STOP] < TURN and not game.halted:
        if row[STOP] == DECIDE:
            advance(game, row, choose(game, players[row[SUBJECT]], row, key), game.counts)
        else:
            advance(game, row, random_option(game, row, key), game.counts)


def note_result(game: NativeGame, row: Ints, found: Ints, stride: int) -> None:
    """Writes the columns of `Played` for a game that has stopped, so far apart."""
    found[results.ENDING * stride] = results.UNFINISHED
    found[results.TURNS * stride] = row[TURNS]
    for at in range(row[ARG_COUNT] * (row[STOP] == END)):
        column = at if at < 2 else results.SCORES + at - 2
        found[column * stride] = row[game.args_at + at]
        found[results.SCORED * stride] = at >= 2


def _play_all(game: NativeGame, run: _Run) -> int:
    for number in range(run.count):
        index, row, found = run.first + number, run.row, run.results[number:]
        copy(run.starts[index % run.start_count * game.width :], row, game.width)
        players = run.players[index % run.lineups * game.seats :]
        play_on(game, players, row, mixed(run.mixed_seed, index + 1))
        if row[STOP] == BROKEN or game.halted:
            return number
        note_result(game, row, found, run.count)
    return run.count
