"""The Python executor: starts at once, and tells an observer everything that is emitted."""

from collections.abc import Callable
from functools import lru_cache
from itertools import chain, count
from operator import itemgetter
from typing import NamedTuple

from ruleplay.machine import stream
from ruleplay.machine.instructions import (
    INPUTS,
    PC,
    WORD_BITS,
    Instruction,
    Op,
    Program,
    Slot,
    State,
    bits,
)
from ruleplay.machine.python_code import Failure, Functions, Note, Saved

__all__ = [
    "DEFAULT_MAX_TURNS",
    "NO_LIMIT_OF_TURNS",
    "Executor",
    "Failure",
    "Note",
    "Observer",
    "Position",
    "ignore",
]

DEFAULT_MAX_TURNS = 10_000
NO_LIMIT_OF_TURNS = 1 << 62

Observer = Callable[[Note], object]

_ZERO = -2
"""The slot before the work, which nothing writes. It stands in for all that is dead."""


def ignore(_note: Note) -> None:
    """The observer that does not look."""


class Position(NamedTuple):
    """A stopped machine: its state, and the counters that stay outside it."""

    state: State
    turns: int = 0
    """How many TURNs have been passed."""
    drawn: int = 0
    """How many inputs had more than one option: the position in the random stream."""
    work: int = 0
    """What was spent. Passing a TURN resets it, if there was an input since the TURN before."""
    had_input: bool = False


class Executor:
    """Runs one program. Positions are values, so one executor serves any number of games."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self._functions = Functions(program)
        self._scratch = (0,) * (self._functions.size + 1 - program.state_size)
        self._stops = {number: program.blocks[number][-1] for number in program.live_at_stop}
        self._state_at: dict[int, Callable[[list[int]], State]] = {}

    def start(self, observer: Observer = ignore) -> Position:
        """Runs to the first stop."""
        memory = [*[0] * self.program.state_size, *self._scratch, 0]
        return Position(self._run(0, memory, observer), work=memory[-1])

    def stop(self, state: State) -> Instruction:
        """The instruction at which a state stands."""
        return self._stops[state[PC]]

    def args(self, state: State) -> list[int]:
        """The values of that instruction's args."""
        return [state[a.address] if isinstance(a, Slot) else a for a in self.stop(state).args]

    def options(self, state: State) -> tuple[list[int], list[int]]:
        """The inputs that a state accepts, in rising order, and their weights."""
        options, weights = self._options(state)
        return list(options), list(weights)

    def _options(self, state: State) -> tuple[tuple[int, ...], tuple[int, ...]]:
        stop = self._stops[state[PC]]
        words = [state[a.address] if isinstance(a, Slot) else a for a in stop.args[1:]]
        return _options_among(stop.op is Op.WEIGHTED, *words)

    def answer(self, position: Position, option: int, observer: Observer = ignore) -> Position:
        """Gives a waiting machine one of its options, and runs to the next stop."""
        state = position.state
        stop = self.stop(state)
        memory = [*state, *self._scratch, position.work]
        memory[stop.out] = option
        drawn = position.drawn + (len(self._options(state)[0]) > 1)
        state = self._run(stop.targets[0], memory, observer)
        return Position(state, position.turns, drawn, memory[-1], True)

    def begin_turn(self, position: Position, observer: Observer = ignore) -> Position:
        """Passes the TURN at which the machine stands, and runs to the next stop."""
        memory = [*position.state, *self._scratch, 0 if position.had_input else position.work]
        state = self._run(self.stop(position.state).targets[0], memory, observer)
        return Position(state, position.turns + 1, position.drawn, memory[-1], False)

    def pass_turns(
        self, position: Position, max_turns: int, observer: Observer = ignore
    ) -> Position:
        """Runs on to the next input or END, or to the TURN that would be one too many."""
        while self.stop(position.state).op is Op.TURN and position.turns < max_turns:
            position = self.begin_turn(position, observer)
        return position

    def random_option(self, position: Position, key: int) -> int:
        """The option that a game's random stream picks."""
        options, weights = self._options(position.state)
        if self.stop(position.state).op is Op.WEIGHTED:
            return options[stream.pick(key, position.drawn, weights)]
        return options[stream.below(key, position.drawn, len(options))]

    def playout(
        self,
        position: Position,
        key: int,
        max_turns: int = DEFAULT_MAX_TURNS,
        observer: Observer = ignore,
    ) -> Position:
        """Plays at random up to the END, or up to the TURN that would be one too many."""
        while True:
            op = self.stop(position.state).op
            if op in INPUTS:
                position = self.answer(position, self.random_option(position, key), observer)
            elif op is Op.TURN and position.turns < max_turns:
                position = self.begin_turn(position, observer)
            else:
                return position

    def call(
        self, routine: int, state: State, observer: Observer = ignore
    ) -> tuple[State, list[int]]:
        """Runs a side program. Gives the state with its changes, and the args of its END."""
        memory = [*state, *self._scratch, 0]
        ended = self._run(self.program.routines[routine], memory, observer)
        after = self.program.kept + 1
        return (state[PC], *ended[1:after], *state[after:]), self.args(ended)

    def _run(self, block: int, memory: list[int], observer: Observer) -> State:
        functions = self._functions
        saves: list[Saved] = []
        while block >= 0:
            block = functions[block](memory, observer, saves)
        memory[PC] = stop = ~block
        if stop not in self._state_at:
            live = self.program.live_at_stop[stop] | 1 << PC
            slots = [slot if live >> slot & 1 else _ZERO for slot in range(self.program.state_size)]
            self._state_at[stop] = itemgetter(*slots) if slots[1:] else lambda m: (m[PC],)
        return self._state_at[stop](memory)


@lru_cache(maxsize=1024)
def _options_among(weighted: bool, *words: int) -> tuple[tuple[int, ...], tuple[int, ...]]:
    if weighted:
        return tuple(i for i, weight in enumerate(words) if weight), tuple(filter(None, words))
    options = tuple(chain.from_iterable(map(_options_in_word, count(), words)))
    return options, (1,) * len(options)


@lru_cache(maxsize=1024)
def _options_in_word(place: int, word: int) -> tuple[int, ...]:
    """From one deal to the next, most words of a large deck stay the same."""
    return tuple(bits(word << WORD_BITS * place))
