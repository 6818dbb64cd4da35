"""Whole random games on the Python executor, reported as native code reports them."""

from contextlib import suppress

import numpy as np

from ruleplay.machine import stream
from ruleplay.machine.executor import Executor, Failure, Note, Position
from ruleplay.machine.instructions import Op, Program
from ruleplay.machine.results import SCORES, UNFINISHED, Counters, Played, places, score_columns


class Recorder:
    """Collects the results of games, and counts their notes."""

    def __init__(self, executor: Executor, counters: Counters) -> None:
        self._executor = executor
        self._counters = counters
        self._rows: list[list[int]] = []
        self._columns = SCORES + score_columns(executor.program)
        self._counts = [0] * places(counters)

    def hear(self, note: Note) -> None:
        """The observer."""
        if note[0] in self._counters:
            first, size = self._counters[note[0]]
            if size is None:
                self._counts[first] += 1
            elif 0 <= note[1] < size:
                self._counts[first + note[1]] += 1

    def finish(self, last: Position) -> None:
        """Notes how a game stands at its END, or at its limit of turns."""
        ended = self._executor.stop(last.state).op is Op.END
        ending, winners, *scores = self._executor.args(last.state) if ended else (UNFINISHED, 0)
        row = [ending, winners, last.turns, int(bool(scores)), *scores]
        self._rows.append(row + [0] * (self._columns - len(row)))

    def played(self) -> Played:
        """Everything so far."""
        results = np.array(self._rows, np.int64).reshape(-1, self._columns).T
        return Played(results, np.array(self._counts, np.int64))


class PythonPlayouts:
    """The slow twin of `native.playouts.Playouts`."""

    def __init__(self, program: Program, counters: Counters) -> None:
        self._executor = Executor(program)
        self._counters = counters

    def play(
        self, seed: int, games: range, max_turns: int, start: Position | None = None
    ) -> Played:
        """Plays the games with these indices."""
        executor = self._executor
        recorder = Recorder(executor, self._counters)
        with suppress(Failure):
            for index in games:
                position = start or executor.start(recorder.hear)
                key = stream.game_key(seed, index)
                recorder.finish(executor.playout(position, key, max_turns, recorder.hear))
        return recorder.played()
