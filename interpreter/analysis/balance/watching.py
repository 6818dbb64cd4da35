"""Whole native games, with what a watcher at the table would note of each."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ruleplay.analysis.bots import arena, native_game
from ruleplay.analysis.bots.arena import Player
from ruleplay.analysis.bots.judgement.policy import Mind, judge
from ruleplay.analysis.bots.native_game import (
    PICKED,
    NativeGame,
    advance,
    option_count,
    payoffs,
    random_option,
)
from ruleplay.analysis.bots.quick_bots import own_game
from ruleplay.analysis.simulation.tally import Tally
from ruleplay.machine import results, stream
from ruleplay.machine.native.kernels import Floats, Ints, Record, copy, ints, mixed
from ruleplay.machine.native.rows import (
    BROKEN,
    DECIDE,
    END,
    SITE,
    STATE,
    STOP,
    SUBJECT,
    TURN,
    TURNS,
)
from ruleplay.model.aims import Scoring
from ruleplay.model.inputs import SiteKind
from ruleplay.model.measures import GUESSED_PACE, Pace
from ruleplay.runtime.game import Game

TENTHS = 9
"""The moments at which a leader is noted: after one tenth of a game's turns, and so on."""
_MOST_JUDGED_TURNS = 1 << 12
_DECISIONS, _ROLLS, _EFFORT, _LEADERS = range(4)
_LAST = _LEADERS + TENTHS
_NOTES = _LAST + TENTHS


class Watched(NamedTuple):
    """Some games. The last index of each array is the game's."""

    results: Ints
    """As in `Played`."""
    worths: Floats
    leads: Floats
    """The two rows of `Scoring.payoffs`, by seat. An unfinished game counts as a draw."""
    decisions: Ints
    """Those with more than one option. A wide one counts once."""
    rolls: Ints
    """Dice that one line throws together count once."""
    effort: Ints
    leaders: Ints
    trailers: Ints
    """By tenth, the seats that the critic rates highest and lowest, or -1."""
    states: Ints
    """The first slots of the last state."""

    @property
    def games(self) -> int:
        """How many there are."""
        return len(self.effort)

    @property
    def turns(self) -> Ints:
        """Of each game."""
        return np.asarray(self.results[results.TURNS])

    @property
    def finished(self) -> np.ndarray:
        """Whether each game came to its end."""
        return np.asarray(self.results[results.ENDING] != results.UNFINISHED)

    @property
    def won(self) -> Ints:
        """By seat, 1 for each winner."""
        return np.asarray(self.results[results.WINNERS] >> np.c_[: len(self.worths)] & 1)

    def tally(self, scoring: Scoring) -> Tally:
        """Their sums."""
        return Tally.of(results.Played(self.results, ints(0)), scoring)

    def minutes(self, pace: Pace) -> Floats:
        """What each game would take people."""
        inputs = pace.decision * self.decisions + pace.roll * self.rolls
        return np.asarray((inputs + pace.turn * self.turns + pace.game) / 60, np.float64)


def joined(parts: Sequence[Watched]) -> Watched:
    """One run of games after another."""
    return Watched(*(np.concatenate(arrays, -1) for arrays in zip(*parts, strict=True)))


def pace_of(game: Game, given: Pace | None = None) -> tuple[Pace, bool]:
    """The caller's, or the file's, or a guess; and whether it is the guess."""
    known = given or game.compiled.tree.pace
    return known or GUESSED_PACE, known is None


class _Watch(Record):
    players: list[Player]
    lineups: int
    first_row: Ints
    row: Ints
    mixed_seed: int
    first: int
    count: int
    throws: Ints
    """By site, a number from 1 for the line of a roll."""
    is_judged: bool
    critic: Mind
    standings: Ints
    """The leader and the trailer after each turn."""
    slots: int
    columns: int
    results: Ints
    payoffs: Floats
    notes: Ints
    states: Ints


def watch(
    game: Game,
    lineups: Sequence[Sequence[Player]],
    seed: int,
    games: range,
    max_turns: int,
    critic: Mind | None = None,
    slots: int = 0,
) -> Watched:
    """The games of `arena.play`, so it stops short before one that has a run-time error. It runs
    in the calling thread, to which the players must belong."""
    native, count, seats = own_game(game, max_turns), len(games), len(game.players)
    lines: dict[object, int] = {}
    throws = [
        lines.setdefault(site.span[:2], len(lines) + 1) * (site.kind is SiteKind.ROLL)
        for site in game.compiled.sites
    ]
    columns = results.SCORES + len(native.end) - 2
    found, notes, states = (np.zeros((count, n), np.int64) for n in (columns, _NOTES, slots))
    worth = np.zeros((count, 2 * seats))
    run = _Watch(
        players=[player for lineup in lineups for player in lineup],
        lineups=len(lineups),
        first_row=native_game.first_row(game),
        row=ints(native.width),
        mixed_seed=stream.mix(seed + stream.GAMMA),
        first=games.start,
        count=count,
        throws=np.array(throws, np.int64),
        slots=slots,
        columns=columns,
        results=found.reshape(-1),
        payoffs=worth.reshape(-1),
        notes=notes.reshape(-1),
        states=states.reshape(-1),
    )
    if critic:
        run.is_judged, run.critic, run.standings = True, critic, ints(2 * _MOST_JUDGED_TURNS)
    played = native_game.run(native, _watch_all, run)
    notes, worth = notes[:played].T, worth[:played].T
    return Watched(
        found[:played].T,
        worth[:seats],
        worth[seats:],
        notes[_DECISIONS],
        notes[_ROLLS],
        notes[_EFFORT],
        notes[_LEADERS:_LAST],
        notes[_LAST:],
        states[:played].T,
    )


# Kernels


def outcome(game: NativeGame, row: Ints, worths: Floats, leads: Floats) -> None:
    """`payoffs`, also for a game that has reached its limit of turns."""
    if row[STOP] == END:
        payoffs(game, row, worths, leads)
        return
    for seat in range(game.seats):
        worths[seat], leads[seat] = 1 / max(2, game.seats), 0.0


def _note_standing(game: NativeGame, run: _Watch, standing: Ints) -> None:
    values, best, worst = run.critic.values, 0, 0
    judge(game, run.critic, run.row, values)
    for seat in range(game.seats):
        best = seat if values[seat] > values[best] else best
        worst = seat if values[seat] < values[worst] else worst
    standing[0], standing[1] = best, worst


def _watch_one(game: NativeGame, run: _Watch, index: int, notes: Ints) -> None:
    row, key = run.row, mixed(run.mixed_seed, index + 1)
    players = run.players[index % run.lineups * game.seats :]
    judged, throw, turn, is_counted = 0, 0, 0, False
    copy(run.first_row, row, game.width)
    advance(game, row, 0, game.uncounted)
    while row[STOP] < TURN and not game.halted:
        while run.is_judged and judged < min(row[TURNS], _MOST_JUDGED_TURNS):
            _note_standing(game, run, run.standings[2 * judged :])
            judged += 1
        if run.throws[row[SITE]] > 0 and (run.throws[row[SITE]] != throw or row[TURNS] != turn):
            notes[_ROLLS] += 1
        throw, turn = run.throws[row[SITE]], row[TURNS]
        if row[STOP] == DECIDE:
            is_counted = is_counted and row[PICKED] > 0
            if not is_counted and option_count(game, row) > 1:
                notes[_DECISIONS] += 1
                is_counted = True
            advance(game, row, arena.choose(game, players[row[SUBJECT]], row, key), game.uncounted)
        else:
            advance(game, row, random_option(game, row, key), game.uncounted)
    for tenth in range(TENTHS):
        over = (tenth + 1) * row[TURNS] // 10
        notes[_LEADERS + tenth] = run.standings[2 * over] if over < judged else -1
        notes[_LAST + tenth] = run.standings[2 * over + 1] if over < judged else -1


def _watch_all(game: NativeGame, run: _Watch) -> int:
    for number in range(run.count):
        row, found, notes = (
            run.row,
            run.results[number * run.columns :],
            run.notes[number * _NOTES :],
        )
        before, worths = game.effort, run.payoffs[2 * number * game.seats :]
        _watch_one(game, run, run.first + number, notes)
        if row[STOP] == BROKEN or game.halted:
            return number
        notes[_EFFORT] = game.effort - before
        arena.note_result(game, row, found, 1)
        outcome(game, row, worths, worths[game.seats :])
        copy(row[STATE:], run.states[number * run.slots :], run.slots)
    return run.count
