"""Points that a seat can take at once, whatever the secrets are: a pair that it knows, say.

Random playouts miss them, since they take two right moves in a row and are then lost in the noise.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from random import Random

from ruleplay.machine.executor import Failure, Position
from ruleplay.machine.instructions import INPUTS, Op, State
from ruleplay.runtime.game import Game

_DECISIONS = 2
_MOST_LINES = 3_000
_MOST_CHANCES = 20
"""So many rolls and deals in a row are followed."""

Line = tuple[int, ...]


class SurePoints:
    """For a game that can tell its scores before the end."""

    def __init__(self, game: Game, seat: int) -> None:
        self._compiled, self._executor, self._seat = game.compiled, game.executor, seat

    def gains(self, worlds: Sequence[State], draw: Random) -> dict[int, float]:
        """For each option that begins such a line, the least by which the seat's lead grows."""
        found: dict[int, float] = {}
        first, *others = dict.fromkeys(worlds)
        with suppress(Failure):  # The score may have no meaning yet.
            leads = {world: self._lead(world) for world in (first, *others)}
            for line, state in islice(self._lines(first, (), draw), _MOST_LINES):
                gain, known = self._lead(state) - leads[first], found.get(line[0], 0)
                for world in others:
                    if gain <= known:
                        break
                    after: State | None = world
                    for option in line:
                        after = after and self._after(after, option, draw)
                    gain = min(gain, self._lead(after) - leads[world]) if after else 0
                if gain > known:
                    found[line[0]] = gain
        return found

    def _lines(self, state: State, line: Line, draw: Random) -> Iterator[tuple[Line, State]]:
        if len(line) == _DECISIONS or not self._is_own(state):
            yield line, state
            return
        for option in self._executor.options(state)[0]:
            if after := self._after(state, option, draw):
                yield from self._lines(after, (*line, option), draw)

    def _is_own(self, state: State) -> bool:
        is_decision = self._executor.stop(state).op is Op.DECIDE
        return is_decision and self._executor.args(state)[0] == self._seat

    def _after(self, state: State, option: int, draw: Random) -> State | None:
        """At the next decision or turn. None also at the end, which the search judges better."""
        executor = self._executor
        if not self._is_own(state) or option not in executor.options(state)[0]:
            return None
        for _ in range(_MOST_CHANCES):
            state = executor.answer(Position(state), option).state
            if (op := executor.stop(state).op) not in INPUTS or op is Op.DECIDE:
                break
            (option,) = draw.choices(*executor.options(state))
        return None if op is Op.END else state

    def _lead(self, state: State) -> float:
        scoring = self._compiled.scoring
        end = self._executor.call(len(self._compiled.routines), state)[1]
        return scoring.payoffs(end)[not scoring.is_for_score][self._seat]
