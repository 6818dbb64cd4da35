"""Finds how long a small game can last, by going through all its states."""

from typing import NamedTuple

from ruleplay.machine import stream
from ruleplay.machine.executor import NO_LIMIT_OF_TURNS, Executor, Failure, Position
from ruleplay.machine.instructions import MAX_WORK, Op, State

_MOST_PLAYS = 1_000_000
_MOST_STEPS = 30_000
_MOST_WORK = 20 * MAX_WORK
_DEEPEST = 200


class Longest(NamedTuple):
    """The most inputs in any play, each sort by itself."""

    moves: int
    decisions: int
    chances: int


class _TooLarge(Exception):
    """Or the game can come round, and so goes deeper than any limit."""


def longest(executor: Executor) -> Longest | None:
    """None unless the game is small and always ends."""
    search = _Search(executor)
    try:
        start = executor.pass_turns(executor.start(), NO_LIMIT_OF_TURNS)
        search.probe(start)
        return search.longest_from(start, 0)
    except (_TooLarge, Failure):
        return None


class _Search:
    def __init__(self, executor: Executor) -> None:
        self._executor, self._steps, self._work = executor, 0, 0
        self._found: dict[State, Longest] = {}

    def probe(self, position: Position) -> None:
        """One random play shows of most games that the search would be in vain."""
        executor, plays = self._executor, 1
        for _ in range(_DEEPEST):
            if executor.stop(position.state).op is Op.END:
                return
            plays *= len(executor.options(position.state)[0])
            if plays > _MOST_PLAYS:
                break
            option = executor.random_option(position, stream.game_key(0, 0))
            position = self._after(position, option)
        raise _TooLarge

    def longest_from(self, position: Position, depth: int) -> Longest:
        state = position.state
        op = self._executor.stop(state).op
        if op is Op.END:
            return Longest(0, 0, 0)
        if state not in self._found:
            options = self._executor.options(state)[0]
            self._steps += len(options)
            if depth > _DEEPEST or self._steps > _MOST_STEPS:
                raise _TooLarge
            onward = [self.longest_from(self._after(position, one), depth + 1) for one in options]
            moves, decisions, chances = (max(column) for column in zip(*onward, strict=True))
            decides = op is Op.DECIDE
            self._found[state] = Longest(moves + 1, decisions + decides, chances + (not decides))
        return self._found[state]

    def _after(self, position: Position, option: int) -> Position:
        answered = self._executor.answer(position, option)
        after = self._executor.pass_turns(answered, NO_LIMIT_OF_TURNS)
        self._work += answered.work - position.work + after.work * (after is not answered)
        if self._work > _MOST_WORK:
            raise _TooLarge
        return after
