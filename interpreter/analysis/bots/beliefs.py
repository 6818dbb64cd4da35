"""Guesses at the secrets: whole games that a player could not tell from the one they saw.

Guessing afresh until a guess fits is hopeless in a card game. So each guess is kept, and carried
along input by input. When something contradicts it, one secret input is changed and the game is
replayed from there, until it fits again. The guesses depend only on the key and on what was seen,
not on when they were asked for.
"""

import random
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ruleplay.analysis.bots.information_sets import Seen, Sight, Step
from ruleplay.machine.executor import DEFAULT_MAX_TURNS, Failure, Note, Position
from ruleplay.machine.instructions import Op, State
from ruleplay.runtime.game import Game
from ruleplay.syntax import tree as syntax

WORLDS = 16
_ATTEMPTS = 60
_LAST_ATTEMPTS = 10_000
"""For one repair; the second when no other guess has survived that could be copied."""


class _Guess(NamedTuple):
    """`states` has one entry more than `options`, if these fit all that was seen."""

    options: list[int]
    states: list[State]
    matched: int = 0
    """How many effects agree in the input that does not fit."""

    @property
    def reach(self) -> tuple[int, int]:
        return len(self.states), self.matched


class Worlds:
    """One seat's guesses in one game."""

    def __init__(self, game: Game, sight: Sight, first: State, key: int) -> None:
        """`first` is the state before any input, which holds no secret."""
        self._sight, self._executor, self._sites = sight, game.executor, game.compiled.sites
        routines = game.compiled.routines.items()
        self._givens = [number for line, (number, _) in routines if isinstance(line, syntax.Given)]
        self._random = random.Random(key)
        self._step = lru_cache(maxsize=1 << 12)(self._work_out_step)
        self._options = lru_cache(maxsize=1 << 12)(self._executor.options)
        self._seen: list[Seen] = []
        self._hidden: list[int] = []
        self._concerns: dict[int, int] = {}
        """For each hidden input, the seat that decided or the owner that was dealt to."""
        self._helpful: list[int] = []
        self._guesses = [_Guess([], [first]) for _ in range(WORLDS)]

    def states(self) -> list[State]:
        """Where the guessed games stand. Empty if no guess could be made to fit."""
        return [guess.states[-1] for guess in self._guesses]

    def see(self, seen: Seen) -> None:
        """Carries every guess over one more input."""
        if seen.option is None and self._guesses:
            self._hidden.append(len(self._seen))
            self._concerns[len(self._seen)] = self._executor.args(self._guesses[0].states[-1])[0]
        self._seen.append(seen)
        self._helpful = []
        carried = [self._repaired(self._extended(guess), _ATTEMPTS) for guess in self._guesses]
        if carried and not any(map(self._fits, carried)):
            carried[0] = self._repaired(carried[0], _LAST_ATTEMPTS)
        fitting = list(filter(self._fits, carried))
        while fitting and len(fitting) < WORLDS:
            twin = self._random.choice(fitting)
            fitting.append(_Guess(twin.options[:], twin.states[:]))
        self._guesses = fitting

    def _fits(self, guess: _Guess) -> bool:
        return len(guess.states) > len(self._seen)

    def _work_out_step(self, state: State, option: int, givens: int) -> tuple[Seen, State] | None:
        if option not in self._options(state)[0]:
            return None
        executor, notes = self._executor, list[Note]()
        try:
            position = executor.answer(Position(state), option, notes.append)
            for routine in self._givens[:givens]:
                position = Position(executor.call(routine, position.state)[0])
            after = executor.pass_turns(position, DEFAULT_MAX_TURNS, notes.append).state
        except Failure:
            return None
        return self._sight.seen(Step(state, option, notes, givens, after)), after

    def _any_option(self, state: State) -> int:
        return self._random.choices(*self._options(state))[0]

    def _extended(self, guess: _Guess) -> _Guess:
        option = self._seen[-1].option
        guess.options.append(self._any_option(guess.states[-1]) if option is None else option)
        return self._replayed(guess.options, guess.states)

    def _replayed(self, options: list[int], states: list[State], spare: int = -1) -> _Guess:
        """Goes on from the last state, as far as it fits. A secret input that has become
        impossible is replaced, by `spare` if that will do."""
        for at in range(len(states) - 1, len(options)):
            state, expected = states[-1], self._seen[at]
            if expected.option is None and options[at] not in (legal := self._options(state)[0]):
                options[at] = spare if spare in legal else self._any_option(state)
            result = self._step(state, options[at], expected.givens)
            if result is None:
                return _Guess(options, states, -1)
            if result[0] != expected:
                pairs = zip(result[0].effects, expected.effects, strict=False)
                return _Guess(options, states, sum(one == other for one, other in pairs))
            states.append(result[1])
        return _Guess(options, states)

    def _repaired(self, guess: _Guess, attempts: int) -> _Guess:
        changes = self._likely_changes(guess)
        for _ in range(attempts if self._hidden else 0):
            if self._fits(guess):
                break
            likely = next(changes, None)
            at, option = likely or self._any_change(guess)
            changed = self._changed(guess, at, option)
            if changed.reach > guess.reach:
                self._helpful.append(option)
                guess, changes = changed, self._likely_changes(changed)
            elif changed.reach == guess.reach and not likely:
                guess = changed  # Some repairs take several changes, of which only the last shows.
        return guess

    def _changed(self, guess: _Guess, at: int, option: int) -> _Guess:
        options = guess.options[:]
        spare, options[at] = options[at], option
        if option not in self._options(guess.states[at])[0]:
            # An earlier secret may have used it up, as with a card in another hand: swap the two.
            holders = [other for other in self._hidden if other < at and options[other] == option]
            if holders:
                at = holders[-1]
                options[at] = spare
        return self._replayed(options, guess.states[: at + 1], spare)

    def _any_change(self, guess: _Guess) -> tuple[int, int]:
        # Late secrets are the likelier culprits, since less has been checked against them.
        back = int(len(self._hidden) * self._random.random() ** 2)
        at = self._hidden[-1 - back]
        return at, self._any_option(guess.states[at])

    def _likely_changes(self, guess: _Guess) -> Iterator[tuple[int, int]]:
        """A value that has just come to light probably belongs in a secret, or must leave one."""
        seen, stop = self._seen[-1], self._executor.stop(guess.states[-1])
        named = self._helpful[-2:]
        if seen.option is not None:
            rest = seen.option
            for part in reversed(self._sites[stop.data[0]].parts):
                rest, code = divmod(rest, part.size)
                named.append(code)
        for _, args in seen.effects[max(guess.matched, 0) :][:1]:
            named += args[1:]
        latest_first = self._hidden[::-1]
        if stop.op is Op.DECIDE:
            decider = self._executor.args(guess.states[-1])[0]
            latest_first.sort(key=lambda at: self._concerns[at] != decider)
        else:
            holding = [at for at in latest_first if guess.options[at] in named]
            yield from ((at, self._any_option(guess.states[at])) for at in holding)
        for at in latest_first:
            yield from ((at, new) for new in dict.fromkeys(named) if new != guess.options[at])
