"""Many random games: which marks they reach, and which of them break down or never finish."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ruleplay.analysis.coverage import Point, marks_of
from ruleplay.analysis.explore.findings import Finding, Findings, fault_finding, inputs_of
from ruleplay.analysis.explore.traps import trap_after
from ruleplay.machine.executor import DEFAULT_MAX_TURNS
from ruleplay.machine.native.playouts import Playouts
from ruleplay.machine.results import ENDING, TURNS, UNFINISHED, Counter
from ruleplay.runtime import history
from ruleplay.runtime.game import Game
from ruleplay.runtime.history import MomentKind
from ruleplay.runtime.play import GameFault

_TURNS_A_GAME = 500
"""Where games are longer than this on average, fewer are played."""
_FIRST_BATCH, _LARGEST_BATCH = 8, 1024
_MOST_BROKEN_GAMES = 8
_MOST_UNFINISHED_GAMES = 32
_TRIES_TO_SHORTEN = 8
_SHORT_GAMES = 5
"""So many times the games are tried to find a short way to a fault."""
_INPUTS_OF_A_LONG_TURN = 100


class Sample(NamedTuple):
    """`unfinished` has the indices of the games that reached the limit of turns."""

    games: int
    unfinished: list[int]
    longest: int
    """The most turns of a game that finished."""
    reached: set[Point]


def sample(game: Game, games: int, seed: int, findings: Findings) -> Sample:
    """Stops early if several games have broken down, or many did not finish."""
    marks = marks_of(game.compiled)
    points = list(dict.fromkeys(marks.values()))
    places = {point: place for place, point in enumerate(points)}
    counters = {note: Counter(places[point]) for note, point in marks.items()}
    playouts = Playouts(game.compiled.program, counters, quick=True)
    counts = np.zeros(len(points), np.int64)
    unfinished: list[int] = []
    done, turns, longest, broken, batch = 0, 0, 0, 0, _FIRST_BATCH
    while done < games and turns < games * _TURNS_A_GAME and broken < _MOST_BROKEN_GAMES:
        if len(unfinished) >= _MOST_UNFINISHED_GAMES:
            break
        wanted = range(done, min(done + batch, games))
        results, counted = playouts.play(seed, wanted, DEFAULT_MAX_TURNS)
        counts += counted
        stuck = np.flatnonzero(results[ENDING] == UNFINISHED)
        unfinished += (done + stuck).tolist()
        turns += int(results[TURNS].sum())
        longest = int(np.delete(results[TURNS], stuck).max(initial=longest))
        done += results.shape[1]
        batch = batch if len(stuck) else min(2 * batch, _LARGEST_BATCH)
        if done < wanted.stop:
            finding = _what_breaks(game, seed, done)
            done += 1
            # Following an endless loop to its limit takes long, so fewer of those are looked at.
            broken += 3 if finding.diagnostic.code == "endless-loop" else 1
            is_new = findings.like(finding) is None
            findings.add(finding)
            others = range(games, games * (1 + _SHORT_GAMES))
            for shorter in _shorter(playouts, finding, seed, others) if is_new else ():
                findings.add(shorter)
    return Sample(done, unfinished, longest, {points[at] for at in np.flatnonzero(counts)})


def _what_breaks(game: Game, seed: int, index: int) -> Finding:
    """Plays a game that failed in native code again, with all that happens in it."""
    try:
        play = game.start(seed, index)
        while play.site:
            play.answer(play.random_option())
    except GameFault as fault:
        return _loop_with_inputs(fault) or fault_finding(fault)
    raise AssertionError("The executors disagree about a run-time error.")


def _loop_with_inputs(fault: GameFault) -> Finding | None:
    """A turn that rolls or asks for ever is stopped only after thousands of inputs. The trace
    need go no further than to where it could no longer end."""
    play = fault.play
    moments = history.moments(play.last)
    last_turn = sum(m.kind is MomentKind.INPUT and m.position.turns == play.turns for m in moments)
    if fault.diagnostics[0].code != "endless-loop" or last_turn < _INPUTS_OF_A_LONG_TURN:
        return None
    return trap_after(play.game, inputs_of(play)[:-last_turn]).finding


def _shorter(playouts: Playouts, finding: Finding, seed: int, games: range) -> Iterator[Finding]:
    """Faults in other games, each in fewer turns than the last one of this mistake."""
    play = finding.plays[0]
    turns = play.turns - 1
    for _ in range(_TRIES_TO_SHORTEN):
        if turns < 1:
            return
        games = games[playouts.play(seed, games, turns).results.shape[1] :]
        if not games:
            return
        other, games = _what_breaks(play.game, seed, games[0]), games[1:]
        if other.is_about_the_same(finding):
            # Aiming well below the last takes fewer tries than creeping down turn by turn.
            turns = min(turns, other.plays[0].turns) * 4 // 5
        yield other
