"""Plays a guessed game with piles on from a changed input, and tells how near it comes."""

from bisect import bisect_right
from collections import Counter
from itertools import zip_longest

from ruleplay.analysis.bots.beliefs import Guess, Worlds
from ruleplay.analysis.bots.card_trails import Trails
from ruleplay.analysis.bots.given_cards import Swap, dealt_anew, with_swaps
from ruleplay.analysis.bots.information_sets import Arrangement, Effect, Seen, Sight
from ruleplay.machine.instructions import INPUTS, State, bits, join_words
from ruleplay.model.attributes import Attribute
from ruleplay.model.inputs import Site, SiteKind
from ruleplay.model.types import PileOf, SetOf
from ruleplay.runtime.game import Game

_MOST_HOLDERS = 3
_LOOK_BACK = 200
"""How many secret inputs before a contradiction may be to blame for it."""
_FAR = 1_000
"""The distance of a guess in which the input cannot be made at all."""

Changes = dict[int, int]
"""New options, by the number of their input."""


class Replays(Worlds):
    """Each input that is replayed after a change is paid for out of the savings."""

    def __init__(self, game: Game, sight: Sight, first: State, key: int) -> None:
        super().__init__(game, sight, first, key)
        self._game, self._savings = game.compiled, 0
        self._packs: dict[object, list[Attribute]] = {}
        for one in game.compiled.attributes:
            if isinstance(one.type, PileOf) and one.address is not None:
                self._packs.setdefault(one.type.item, []).append(one)
        self._swapped: dict[int, tuple[int, tuple[Swap, ...]]] = {}
        """The options of `given` lines that stand for another's seed, and swaps of cards."""

    def _arranged(self, state: State, arrangement: Arrangement, seed: int) -> State:
        seed, swaps = self._swapped.get(seed, (seed, ()))
        after = super()._arranged(state, arrangement, seed)
        for pack in self._packs.values():
            known = {place: cards for place, cards in arrangement.known if place[0] in pack}
            after = with_swaps(after, known, swaps)
            after = dealt_anew(pack, state, after, arrangement.glimpses, seed, swaps)
        return after

    def _with(self, guess: Guess, changes: Changes, shown: set[int]) -> Guess:
        options, swaps = guess.options[:], dict[int, int]()
        for at, new in changes.items():
            swaps |= {new: options[at], options[at]: new}
            options[at] = new
        self._savings -= 2
        return self._played_on(options, guess.states[: min(changes) + 1], swaps, {*shown, *changes})

    def _played_on(
        self, options: list[int], states: list[State], swaps: Changes, fixed: set[int]
    ) -> Guess:
        """As far as it fits. A card that is seen or `fixed` is taken away from an earlier secret
        deal, and another input that has become impossible gets what was swapped for it."""
        retreats = len(swaps)
        while (at := len(states) - 1) < len(options):
            state, expected, option = states[-1], self._seen[at], options[at]
            self._savings -= bool(swaps)
            if not expected.arrangement and self._executor.stop(state).op not in INPUTS:
                return Guess(options, states, -2 * _FAR)
            if option not in (legal := self._legal(at, state)):
                guess, matters = Guess(options, states), expected.option is not None or at in fixed
                if matters and retreats and (holders := self._holders(guess, fixed)):
                    found, swapped = self._random.choice(holders), swaps.get(option, -1)
                    options[found] = swapped if swapped in legal else self._any_option(at, state)
                    states, retreats = states[: found + 1], retreats - 1
                    swaps = {**swaps, options[found]: option}
                    continue
                if expected.option is not None:
                    return Guess(options, states, -_FAR - len(legal))
                swapped = swaps.get(option, -1)
                options[at] = swapped if swapped in legal else self._any_option(at, state)
            result = self._step(state, options[at], expected.held, expected.arrangement)
            if result is None:
                return Guess(options, states, -2 * _FAR)
            if result[0] != expected:
                return Guess(options, states, -self._distance(result[0], result[1], expected))
            states.append(result[1])
        return Guess(options, states)

    def _holders(self, guess: Guess, fixed: set[int]) -> list[int]:
        """The secret inputs that may have taken the card that the last one needs: deals, or the
        same decision of the same player just before."""
        last = len(guess.states) - 1
        kind, state = self._kind(guess, last), guess.states[last]
        is_choice = kind is SiteKind.DECISION and self._seen[last].option is None
        if kind is not SiteKind.DEAL and not (is_choice and not self._site(state).wide):
            return []
        card, found = guess.options[last], []
        for at in self._recent(last - 1):
            before = guess.states[at]
            if is_choice and (
                self._kind(guess, at) is not kind or self._head(before) != self._head(state)
            ):
                break
            if guess.options[at] == card and at not in fixed and self._kind(guess, at) is kind:
                found += [at] * bool(self._options(before)[0][1:])
        return found[:_MOST_HOLDERS]

    def _trails(self, guess: Guess) -> Trails:
        """Up to the input that does not fit."""
        last = len(guess.states) - 1
        first = min(self._recent(last), default=last) if self._packs else last
        trails = Trails(self._game, guess.states[first])
        for at in range(first, last):
            seen = self._seen[at]
            if seen.arrangement:
                trails = Trails(self._game, guess.states[at + 1])
            elif result := self._step(guess.states[at], guess.options[at], seen.held, None):
                trails.follow(at, result[2], seen)
        self._savings -= (last - first) // 8
        return trails

    def _recent(self, last: int) -> list[int]:
        end = bisect_right(self._hidden, last)
        return self._hidden[max(0, end - _LOOK_BACK) : end][::-1]

    def _kind(self, guess: Guess, at: int) -> SiteKind | None:
        is_input = self._executor.stop(guess.states[at]).op in INPUTS
        return self._site(guess.states[at]).kind if is_input else None

    def _site(self, state: State) -> Site:
        stop = self._executor.stop(state)
        return self._sites[stop.data[0] if stop.op in INPUTS else 0]

    def _head(self, state: State) -> tuple[str, int]:
        return self._site(state).name, self._executor.args(state)[0]

    def _offered(self, state: State) -> list[int]:
        """The values among the options of a waiting input."""
        if self._executor.stop(state).op not in INPUTS:
            return []
        site, options = self._site(state), self._options(state)[0][:_LOOK_BACK]
        return [value for option in options for value in values_in(site, option)]

    def _bag(self, state: State) -> Counter[int]:
        """The cards that a waiting deal chooses from."""
        cards, copies = self._options(state)
        return Counter(dict(zip(cards, copies, strict=True)) if copies else cards)

    def _distance(self, found: Seen, after: State, expected: Seen) -> int:
        """A player who should have had no option is nearer to that with fewer."""
        distance = 1 + (len(self._offered(after)) if found.then != expected.then else 0)
        for one, other in zip_longest(found.effects, expected.effects):
            if one != other:
                alike = one and other and one[0] == other[0]
                distance += sum(map(len, differences(one, other))) if alike else 8
        return min(distance, _FAR - 1)


def values_in(site: Site, option: int) -> list[int]:
    """The cards, numbers and other members that an option names."""
    if site.wide:
        return [option + part.low for part in site.parts]
    found: list[int] = []
    for of, words in site.words(option) if 0 <= option < site.combinations else ():
        found += bits(join_words(words)) if isinstance(of, SetOf) else words
    return found


def differences(one: Effect, other: Effect) -> tuple[list[int], list[int]]:
    """What each of two effects of one sort has where the other has something else."""
    if size := one[0].set_bits:
        ours, theirs = (join_words(effect[1][1:]) for effect in (one, other))
        return [b % size for b in bits(ours & ~theirs)], [b % size for b in bits(theirs & ~ours)]
    pairs = [pair for pair in zip(one[1], other[1], strict=False) if pair[0] != pair[1]]
    return [pair[0] for pair in pairs], [pair[1] for pair in pairs]
