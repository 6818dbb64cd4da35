"""The states and moves of a game with secrets, with what each move tells each seat.

The rules run once for each move of a state, however many ways lead to that state.
"""

import random
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ruleplay.analysis.solver.refusals import Unsolvable, unsolvable
from ruleplay.analysis.solver.sights import Choice, Sights, TooManyOptions, choice_of
from ruleplay.analysis.solver.states import ENDED, NATURE
from ruleplay.machine.executor import DEFAULT_MAX_TURNS, Failure
from ruleplay.machine.instructions import INPUTS, State
from ruleplay.runtime import history
from ruleplay.runtime.history import Moment
from ruleplay.runtime.play import Play

SEATS = (0, 1)
STATES_A_MOVE = 25
"""For so many allowed states, the rules may make one move, and the seats may have one option."""
_LONGEST_GAME = 2_000
_PROBES = 9
_SURELY_TOO_MANY = 200


class _Move(NamedTuple):
    target: int
    chance: float
    turns: int
    moments: list[Moment]


class _Visit(NamedTuple):
    play: Play
    choice: Choice | None
    options: Iterator[tuple[int, float]]
    moves: list[_Move]


class SecretGraph:
    """Moves lead to states with lower numbers. The last state is a lot among the starts.

    A whole wide decision is one move, and a decision with one option counts as chance.
    """

    def __init__(
        self,
        starts: Sequence[tuple[Play, float]],
        max_states: int,
        progress: Callable[[int], object],
    ) -> None:
        """Raises `Unsolvable` if the game can come round, or its tree has more states."""
        self.game = starts[0][0].game
        self.max_states, self._progress = max_states, progress
        self._moves_left = self.most_moves = max(1, max_states // STATES_A_MOVE)
        self._numbers: dict[State, int] = {}
        self._moves: list[list[_Move]] = []
        self._choices: list[tuple[int, Choice | None]] = []
        self._sizes: list[int] = []
        self.ends: dict[int, tuple[int, ...]] = {}
        """The args of the END, by state."""

        self._probe(starts[0][0])
        total, lot = sum(weight for _, weight in starts), []
        for play, weight in starts:
            target = self._explore(play)
            lot.append(_Move(target, weight / total, play.turns, history.moments(play.last)))
        self._add(lot, NATURE, None)
        self.tree_size = self._sizes[-1] - 1
        """How many states there are, if each counts once for every way to it."""

        moves = [move for own in self._moves for move in own]
        self.degrees = np.array([len(own) for own in self._moves])
        self.firsts = np.cumsum(self.degrees) - self.degrees
        self.movers = np.array([mover for mover, _ in self._choices], np.int8)
        self.movers[self.degrees == 1], self.movers[self.degrees == 0] = NATURE, ENDED
        self.targets = np.array([move.target for move in moves], np.int32)
        self.chances = np.array([move.chance for move in moves])
        """1 for an option of a decision."""
        self.turns = np.array([move.turns for move in moves], np.int32)
        self.sights = Sights(self.game.compiled)
        self.seen = np.array([[self._sight(move, seat) for move in moves] for seat in SEATS])
        """By seat and move, the number of the sight."""
        del self._moves, self._numbers, self.game

    def too_large(self) -> Unsolvable:
        """The refusal."""
        return unsolvable("secret-size", limit=self.max_states)

    def _sight(self, move: _Move, seat: int) -> int:
        mover, choice = self._choices[move.target]
        return self.sights.number(move.moments, seat, choice if mover == seat else None)

    def _probe(self, play: Play) -> None:
        """Knuth's estimate: the product of the numbers of options along a random game is on
        average at most the tree's size. So it is hardly ever far above that in most tries."""
        executor, draw, large = self.game.executor, random.Random(0), 0
        for _ in range(_PROBES):
            position, size, met = play.position, 1, set()
            for _ in range(_LONGEST_GAME):
                if executor.stop(position.state).op not in INPUTS:
                    break
                if position.state in met:
                    site = self.game.compiled.sites[executor.stop(position.state).data[0]]
                    raise unsolvable("secret-loop", site.span)
                met.add(position.state)
                options = executor.options(position.state)[0]
                size *= len(options)
                if size > _SURELY_TOO_MANY * self.max_states:
                    large += 1
                    break
                try:
                    position = executor.answer(position, draw.choice(options))
                    position = executor.pass_turns(position, position.turns + DEFAULT_MAX_TURNS)
                except Failure:  # The search will show how.
                    break
        if large > _PROBES // 2:
            raise self.too_large()

    def _explore(self, start: Play) -> int:
        """Depth first, so that a circle or too large a tree is soon found."""
        if start.position.state in self._numbers:
            return self._numbers[start.position.state]
        path, on_path = [self._visit(start)], {start.position.state}
        while True:
            play, choice, options, moves = path[-1]
            for option, chance in options:
                after = play.copy()
                after.max_turns = play.turns + DEFAULT_MAX_TURNS
                after.answer(option)
                state, told = after.position.state, history.since(play.last, after.last)
                number = self._numbers.get(state)
                moves.append(_Move(number or 0, chance, after.turns - play.turns, told))
                if number is not None:
                    continue
                if state in on_path:
                    raise unsolvable("secret-loop", play.site and play.site.span)
                if len(path) > _LONGEST_GAME:
                    raise unsolvable("secret-length", depth=_LONGEST_GAME)
                path.append(self._visit(after))
                on_path.add(state)
                break
            else:
                state = path.pop().play.position.state
                on_path.remove(state)
                number = self._add(moves, play.subject if choice else NATURE, choice)
                self._numbers[state] = number
                if not moves:
                    self.ends[number] = tuple(self.game.executor.args(state))
                if not path:
                    return number
                path[-1].moves[-1] = path[-1].moves[-1]._replace(target=number)

    def _visit(self, play: Play) -> _Visit:
        try:
            choice = choice_of(play, self._moves_left)
        except TooManyOptions:
            raise self.too_large() from None
        if choice:
            options = [(option, 1.0) for option in choice.options]
        elif play.site:
            faces, weights = self.game.executor.options(play.position.state)
            total = sum(weights)
            options = [(face, weight / total) for face, weight in zip(faces, weights, strict=True)]
        elif play.result:
            options = []
        else:
            raise unsolvable("secret-loop")
        self._moves_left -= len(options)
        if self._moves_left < 0:
            raise self.too_large()
        self._progress(1)
        return _Visit(play, choice, iter(options), [])

    def _add(self, moves: list[_Move], mover: int, choice: Choice | None) -> int:
        self._moves.append(moves)
        self._choices.append((mover, choice))
        self._sizes.append(1 + sum(self._sizes[move.target] for move in moves))
        if self._sizes[-1] > self.max_states + 1:
            raise self.too_large()
        return len(self._moves) - 1
