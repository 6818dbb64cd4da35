"""A few random games, which show what the rules do not state: how many counters a game needs."""

from collections import Counter
from contextlib import suppress
from itertools import chain

from ruleplay.diagnostics.record import RuleplayError
from ruleplay.machine.instructions import State
from ruleplay.model import piles
from ruleplay.model.attributes import Attribute, Words
from ruleplay.model.types import Number, PileOf, Type
from ruleplay.model.values import members
from ruleplay.runtime.game import Game
from ruleplay.runtime.view import set_up

_GAMES, _STEPS = 6, 400

Values = tuple[Words, ...]
"""Of one attribute, for each owner."""


def contents(of: Type, words: Words) -> list[int]:
    """What a value holds, be it a pile that is shuffled."""
    if not isinstance(of, PileOf):
        return members(of, words)
    return [card for card in piles.cells(of, words) if card is not None] + piles.bag(of, words)


def held_in(attribute: Attribute, values: Values) -> Counter[int]:
    """By all its owners together."""
    return Counter(one for words in values for one in contents(attribute.type, words))


class Trials:
    """They are the same every time, and are played only if somebody asks."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._games: list[list[State]] = []
        self._set_up = set_up(game).position.state

    def after_set_up(self, attribute: Attribute) -> Values:
        """If the set-up deals or rolls, one of its outcomes."""
        return _values(attribute, self._set_up)

    def courses(self, attribute: Attribute) -> list[list[Values]]:
        """For each game, the values that it went through from the first turn on."""
        self._games = self._games or list(map(self._states, range(_GAMES)))
        return [[_values(attribute, state) for state in states] for states in self._games]

    def only_counts(self, number: Attribute, holder: Attribute) -> bool:
        """Whether a number always says how much the same owner's holder has, as that changes."""
        if not isinstance(number.type, Number) or number.kinds != holder.kinds:
            return False
        told, held = (chain(*self.courses(one)) for one in (number, holder))
        pairs = {
            (words[0], len(contents(holder.type, things)))
            for numbers, holders in set(zip(told, held, strict=True))
            for words, things in zip(numbers, holders, strict=True)
        }
        return len(pairs) > 2 and all(said == size for said, size in pairs)

    def _states(self, index: int) -> list[State]:
        states = [self._set_up]
        with suppress(RuleplayError):  # A prototype's rules may still break down.
            play = self._game.start(0, index)
            while play.site and len(states) < _STEPS:
                play.step()
                states += [play.position.state] * bool(play.turns)
        return states


def _values(attribute: Attribute, state: State) -> Values:
    return tuple(attribute.words(state, index) for index in range(attribute.count))
