"""Every state that a game can reach, and the moves between them, found breadth first."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ruleplay.analysis.solver.state_table import StateTable
from ruleplay.machine.executor import DEFAULT_MAX_TURNS, Executor, Position
from ruleplay.machine.instructions import PC, WORD_BITS, Instruction, Op, Program, Slot, State
from ruleplay.machine.native.steps import Steps
from ruleplay.machine.steps import BROKEN, PythonSteps

NATURE, ENDED, UNEXPLORED = -1, -2, -3
"""In place of the seat that decides in a state."""

FAILS = -1
"""In place of the state that a move leads to: it runs into a run-time error."""

_SLOTS_A_BATCH = 1 << 19
_BYTES_A_STATE = 200
_LEAST_MEMORY = 1 << 28
_STATES_A_DEPTH = 200
"""Going one input deeper takes as long as finding so many states, however few it finds."""
_LEAST_DEPTH = 2_000


def batches_for(max_states: int) -> int:
    """A limit of depth to go with one of states. A count of rounds makes a space that is endless
    but thin."""
    return max(max_states // _STATES_A_DEPTH, _LEAST_DEPTH)


def memory_for(max_states: int) -> int:
    """A limit of bytes to go with one of states."""
    return max(max_states * _BYTES_A_STATE, _LEAST_MEMORY)


class Moves(NamedTuple):
    """All moves, in the order of the states that they leave, then of their options."""

    targets: NDArray[np.int32]
    options: NDArray[np.int32]
    chances: NDArray[np.float64]
    """Under random play."""
    turns: NDArray[np.int16]
    """How many turns begin on the way."""


class StateSpace:
    """The states at which the machine waits for an input or has ended. The starts come first.

    A move runs on past TURNs. Only after `DEFAULT_MAX_TURNS` of them without an input does it stop
    at one, which then has a single move, with option 0. Work is counted afresh for each move.
    """

    def __init__(
        self,
        program: Program,
        max_states: int,
        starts: Sequence[tuple[Position, float]] = (),
        progress: Callable[[int], object] = lambda _states: None,
        stop_at_failure: bool = False,
        native: bool = True,
        max_batches: int | None = None,
        enough: int | None = None,
    ) -> None:
        """Explores until there are more than `max_states`, or they take 200 bytes each of those.
        `max_batches` bounds the time for a long, thin space, where every depth takes a batch.
        It also stops with more than `enough` states. Each start has a weight.

        Raises the executor's `Failure` if the game fails before its first input.
        """
        self.executor = Executor(program)
        given, weights = zip(*(starts or [(self.executor.start(), 1.0)]), strict=True)
        positions = [self.executor.pass_turns(p, p.turns + DEFAULT_MAX_TURNS) for p in given]
        self.start: Position = positions[0]
        """The position of state 0."""
        self.steps = Steps(program) if native else PythonSteps(program)
        self.table = StateTable(self.start.state)
        self.starts = self.table.number(np.array([one.state for one in positions], np.int64).T)
        """The number of each start."""
        shares = np.array(weights) / sum(weights)
        self.weights = np.bincount(self.starts, shares).astype(np.float64)
        """The chance of each of the first states."""
        self.turns_before = float(shares @ [one.turns for one in positions])
        self._blocks = program.blocks
        words = max(len(self._blocks[block][-1].args) for block in program.live_at_stop)
        self.batch_size = max(1, _SLOTS_A_BATCH // max(4 * self.steps.layout.width, 8 * words))

        movers, degrees, parts = [], [], []
        memory, most = memory_for(max_states), min(max_states, enough or max_states)
        for columns in islice(self._batches(), max_batches):
            mover, degree, moves = self._expand(columns)
            movers.append(mover)
            degrees.append(degree)
            parts.append(moves)
            progress(len(mover))
            memory -= sum(array.nbytes for array in moves)
            if len(self) > most or self.table.bytes_used > memory:
                break
            if stop_at_failure and (moves.targets == FAILS).any():
                break

        left = len(self) - sum(map(len, movers))
        self.complete = not left
        self.batches = len(movers)
        self.movers: NDArray[np.int8] = np.concatenate(
            [*movers, np.full(left, UNEXPLORED, np.int8)]
        )
        """For each state, the seat that decides, or NATURE, ENDED or UNEXPLORED."""
        self.offsets: NDArray[np.int64] = np.concatenate([[0], *degrees, np.zeros(left, np.int64)])
        """State n has the moves from `offsets[n]` up to `offsets[n + 1]`."""
        np.cumsum(self.offsets, out=self.offsets)
        self.moves = Moves(*_joined([list(field) for field in zip(*parts, strict=True)], parts))

    def __len__(self) -> int:
        return self.table.count

    def state(self, number: int) -> State:
        """The state with a number."""
        return tuple(self.table.columns(slice(number, number + 1))[:, 0].tolist())

    def columns(self, numbers: slice | NDArray[np.intp]) -> NDArray[np.int64]:
        """Many states, indexed by slot and then by state."""
        return self.table.columns(numbers)

    def find(self, state: State) -> int | None:
        """The number of a state."""
        return self.table.find(state)

    def source(self, move: int) -> int:
        """The state that a move leaves."""
        return int(np.searchsorted(self.offsets, move, side="right")) - 1

    def failing_moves(self) -> NDArray[np.intp]:
        """The moves that run into an error, nearest first. `path_through` gives their inputs."""
        return np.flatnonzero(self.moves.targets == FAILS)

    def path_to(self, number: int) -> list[int]:
        """The fewest inputs that lead from a start to a state, forced ones included."""
        return self._inputs(self._way_to(number)[1])

    def start_before(self, move: int) -> int:
        """Which of the starts `path_through` begins at."""
        return int(np.argmax(self.starts == self._way_to(self.source(move))[0]))

    def path_through(self, move: int) -> list[int]:
        """The fewest inputs that end with a move."""
        return self.path_to(self.source(move)) + self._inputs([move])

    def stops(
        self, columns: NDArray[np.int64]
    ) -> Iterator[tuple[Instruction, NDArray[np.intp], NDArray[np.int64]]]:
        """Groups states by where they stand: the stop, which states, and its args for each."""
        for block in np.flatnonzero(np.bincount(columns[PC])):
            stop, members = self._blocks[block][-1], np.flatnonzero(columns[PC] == block)
            args = np.empty((len(stop.args), len(members)), np.int64)
            for values, arg in zip(args, stop.args, strict=True):
                values[:] = columns[arg.address, members] if isinstance(arg, Slot) else arg
            yield stop, members, args

    def _way_to(self, number: int) -> tuple[int, list[int]]:
        moves = []
        while number >= len(self.weights):
            moves.append(int(self._first_arrivals[number]))
            number = self.source(moves[-1])
        return number, moves[::-1]

    def _inputs(self, moves: list[int]) -> list[int]:
        stops = (self.executor.stop(self.state(self.source(move))) for move in moves)
        pairs = zip(moves, stops, strict=True)
        return [int(self.moves.options[move]) for move, stop in pairs if stop.op is not Op.TURN]

    @cached_property
    def _first_arrivals(self) -> NDArray[np.int64]:
        count = len(self.moves.targets)
        first = np.full(len(self) + 1, count)  # The last entry takes the moves that fail.
        np.minimum.at(first, self.moves.targets, np.arange(count))
        return first

    def _batches(self) -> Iterator[NDArray[np.int64]]:
        """No batch mixes two depths, so that states are numbered by their distance from 0."""
        done, size = 0, self.batch_size
        while done < len(self):
            depth_ends = len(self)
            for first in range(done, depth_ends, size):
                yield self.table.columns(slice(first, min(first + size, depth_ends)))
            done = depth_ends

    def _expand(
        self, columns: NDArray[np.int64]
    ) -> tuple[NDArray[np.int8], NDArray[np.int64], Moves]:
        movers, degrees, options, chances = self.options_of(columns)
        count, layout = len(options), self.steps.layout
        moves = Moves(np.full(count, FAILS, np.int32), options, chances, np.empty(count, np.int16))
        sources = np.repeat(np.arange(len(degrees)), degrees)
        for part, rows in self.advanced(columns, sources, options):
            sound = rows[:, PC] != BROKEN
            moves.targets[part][sound] = self.table.number(layout.states(rows, sound))
            moves.turns[part] = rows[:, layout.turns]
        return movers, degrees, moves

    def options_of(self, columns: NDArray[np.int64]) -> tuple[NDArray[Any], ...]:
        """Who moves in each state and how many options it has; and all options, with chances."""
        count = columns.shape[1]
        movers, degrees = np.full(count, NATURE, np.int8), np.zeros(count, np.int64)
        groups = []
        for stop, members, args in self.stops(columns):
            if stop.op is Op.END:
                movers[members] = ENDED
                continue
            if stop.op is Op.DECIDE:
                movers[members] = args[0]
            degrees[members], *found = _options(stop, args)
            groups.append((members, found))

        firsts = np.cumsum(degrees) - degrees
        options, chances = np.empty(degrees.sum(), np.int32), np.empty(degrees.sum())
        for members, found in groups:
            places = ranges(firsts[members], degrees[members])
            options[places], chances[places] = found
        return movers, degrees, options, chances

    def advanced(
        self, columns: NDArray[np.int64], sources: NDArray[np.intp], options: NDArray[np.int32]
    ) -> Iterator[tuple[slice, NDArray[np.int64]]]:
        """Makes moves from some states, a part at a time. Gives the rows that they lead to."""
        layout = self.steps.layout
        before = np.zeros((columns.shape[1], layout.width), np.int64)
        before[:, : layout.state_size] = columns.T
        size = max(1, _SLOTS_A_BATCH // layout.width)
        for first in range(0, len(sources), size):
            part = slice(first, first + size)
            rows = before.take(sources[part], axis=0)
            rows[:, layout.option] = options[part]
            self.steps.advance(rows, DEFAULT_MAX_TURNS)
            yield part, rows


def ranges(firsts: NDArray[Any], sizes: NDArray[Any]) -> NDArray[np.int64]:
    """The numbers of several ranges, one after the other."""
    ends = np.cumsum(sizes)
    numbers: NDArray[np.int64] = np.repeat(firsts - (ends - sizes), sizes)
    return numbers + np.arange(len(numbers))


def _options(stop: Instruction, args: NDArray[np.int64]) -> tuple[NDArray[Any], ...]:
    """For states at one stop: how many options each has; and all options, with their chances."""
    count = args.shape[1]
    if stop.op is Op.TURN:
        return np.ones(count, np.int64), np.zeros(count, np.int64), np.ones(count)
    if count > 1 and not any(isinstance(arg, Slot) for arg in stop.args[1:]):
        return tuple(np.tile(same, count) for same in _options(stop, args[:, :1]))
    weights: NDArray[Any] = np.ascontiguousarray(args[1:].T)
    if stop.op is not Op.WEIGHTED:
        width = WORD_BITS if len(args) > 2 else int(weights.max()).bit_length()
        octets = weights.astype("<i8").view(np.uint8).reshape(count, -1, 8)
        weights = np.unpackbits(octets, axis=2, count=width, bitorder="little").reshape(count, -1)
    states, options = np.nonzero(weights)
    chosen = weights[states, options]
    totals = np.bincount(states, chosen, count)
    return np.bincount(states, minlength=count), options, chosen / totals[states]


def _joined(fields: list[list[NDArray[Any]]], parts: list[Moves]) -> Iterator[NDArray[Any]]:
    """Joins one field at a time and frees its pieces, so that they are never all held twice."""
    parts.clear()
    for pieces in fields:
        yield np.concatenate(pieces)
        pieces.clear()
