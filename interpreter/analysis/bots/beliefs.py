"""Guesses at the secrets: whole games that a player could not tell from the one they saw.

Guessing afresh until a guess fits is hopeless in a card game. So each guess is kept, and carried
along input by input. When something contradicts it, one secret input is changed and the game is
replayed from there, until it fits again. The guesses depend only on the key and on what was seen,
not on when they were asked for.
"""

import random
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from ruleplay.analysis.bots.information_sets import (
    Arrangement,
    Seen,
    Sight,
    addresses_of,
    step_from,
)
from ruleplay.machine.executor import Note
from ruleplay.machine.instructions import Op, State, join_words, split_words
from ruleplay.model.attributes import Words
from ruleplay.model.types import ListOf, PileOf, SetOf, Type, bounds, core
from ruleplay.runtime import history
from ruleplay.runtime.game import Game

WORLDS = 16
_ATTEMPTS = 60
_LAST_ATTEMPTS = 10_000
"""For one repair; the second when no other guess has survived that could be copied."""
_ARRANGEMENTS = range(1 << 30)
"""`given` lines count as one secret input, whose option is the seed of the values that it gives."""
_CHANCE_OF_GIVEN = 0.5


class Guess(NamedTuple):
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
        """`first` is the state before any input or `given` line, which holds no secret."""
        self._sight, self._executor, self._sites = sight, game.executor, game.compiled.sites
        self._random = random.Random(key)
        self._step = lru_cache(maxsize=1 << 13)(self._seen_step)
        self._options = lru_cache(maxsize=1 << 12)(self._executor.options)
        self._seen: list[Seen] = []
        self._hidden: list[int] = []
        self._concerns: dict[int, int] = {}
        """For each hidden input, the seat that decided or the owner that was dealt to."""
        self._helpful: list[int] = []
        self._guesses = [Guess([], [first]) for _ in range(WORLDS)]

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
            fitting.append(Guess(twin.options[:], twin.states[:]))
        self._guesses = fitting

    def _fits(self, guess: Guess) -> bool:
        return len(guess.states) > len(self._seen)

    def _seen_step(
        self, state: State, option: int, held: bool, arrangement: Arrangement | None
    ) -> tuple[Seen, State, list[Note]] | None:
        """What the seat would have seen in a guess, and where that leads."""
        if arrangement:
            state = self._arranged(state, arrangement, option)
        legal = None if arrangement else self._options(state)[0]
        if (step := step_from(self._executor, state, option, legal, held)) is None:
            return None
        seen = self._sight.seen_after(arrangement, step) if arrangement else self._sight.seen(step)
        return seen, step.after, step.notes

    def _arranged(self, state: State, arrangement: Arrangement, seed: int) -> State:
        """Any secret may have been given another value, or have kept its own."""
        words, draw = dict(arrangement.words), random.Random(seed)
        sizes = {glimpse.place: glimpse.size for glimpse in arrangement.glimpses}
        for place in self._sight.secrets(state) if arrangement.of_secrets else ():
            of, old, known = place[0].type, place[0].words(state, place[1]), sizes.get(place)
            is_resized = known is not None and known != history.size(of, old)
            if not isinstance(of, PileOf) and (draw.random() < _CHANCE_OF_GIVEN or is_resized):
                words.update(
                    zip(addresses_of(place), _any_value(of, old, known, draw), strict=True)
                )
        return tuple(words.get(at, word) for at, word in enumerate(state))

    def _legal(self, at: int, state: State) -> Sequence[int]:
        return _ARRANGEMENTS if self._seen[at].arrangement else self._options(state)[0]

    def _any_option(self, at: int, state: State) -> int:
        if self._seen[at].arrangement:
            return self._random.choice(_ARRANGEMENTS)
        return self._random.choices(*self._options(state))[0]

    def _extended(self, guess: Guess) -> Guess:
        option = self._seen[-1].option
        if option is None:
            option = self._any_option(len(guess.options), guess.states[-1])
        guess.options.append(option)
        return self._replayed(guess.options, guess.states)

    def _replayed(self, options: list[int], states: list[State], spare: int = -1) -> Guess:
        """Goes on from the last state, as far as it fits. A secret input that has become
        impossible is replaced, by `spare` if that will do."""
        for at in range(len(states) - 1, len(options)):
            state, expected = states[-1], self._seen[at]
            if expected.option is None and options[at] not in (legal := self._legal(at, state)):
                options[at] = spare if spare in legal else self._any_option(at, state)
            result = self._step(state, options[at], expected.held, expected.arrangement)
            if result is None:
                return Guess(options, states, -1)
            if result[0] != expected:
                pairs = zip(result[0].effects, expected.effects, strict=False)
                return Guess(options, states, sum(one == other for one, other in pairs))
            states.append(result[1])
        return Guess(options, states)

    def _repaired(self, guess: Guess, attempts: int) -> Guess:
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

    def _changed(self, guess: Guess, at: int, option: int) -> Guess:
        options = guess.options[:]
        spare, options[at] = options[at], option
        if option not in self._legal(at, guess.states[at]):
            # An earlier secret may have used it up, as with a card in another hand: swap the two.
            holders = [other for other in self._hidden if other < at and options[other] == option]
            if holders:
                at = holders[-1]
                options[at] = spare
        return self._replayed(options, guess.states[: at + 1], spare)

    def _any_change(self, guess: Guess) -> tuple[int, int]:
        # Late secrets are the likelier culprits, since less has been checked against them.
        back = int(len(self._hidden) * self._random.random() ** 2)
        at = self._hidden[-1 - back]
        return at, self._any_option(at, guess.states[at])

    def _likely_changes(self, guess: Guess) -> Iterator[tuple[int, int]]:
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
            yield from ((at, self._any_option(at, guess.states[at])) for at in holding)
        for at in latest_first:
            yield from ((at, new) for new in dict.fromkeys(named) if new != guess.options[at])


def _any_value(of: Type, old: Words, size: int | None, draw: random.Random) -> Words:
    """A set or a list whose size is not known mostly keeps it."""
    inner = core(of)
    if inner is None:
        return old
    low, high = bounds(inner)
    if isinstance(of, SetOf):
        members = range(low, high + 1)
        if size is None:
            size = join_words(old).bit_count() or draw.randint(1, len(members))
        return split_words(sum(1 << member for member in draw.sample(members, size)), len(old))
    if isinstance(of, ListOf):
        if size is None:
            size = old[0] or draw.randint(0, of.capacity)
        return size, *(draw.randint(low, high) for _ in range(size)), *[0] * (of.capacity - size)
    return (draw.randint(low, high),)
