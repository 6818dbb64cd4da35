"""Guesses in games with piles or secret rolls, which are long and have many secrets.

A contradiction mostly names its own cure: the card that came to light belongs where the guess has
another. So the repair aims at the input that this one came from.
Its work is counted in replayed inputs, and is bounded for each input of the real game.
"""

from itertools import count, islice

from ruleplay.analysis.bots.beliefs import WORLDS, Guess, Worlds
from ruleplay.analysis.bots.card_changes import AIMED_ATTEMPTS, Repairs
from ruleplay.analysis.bots.card_clues import Clues
from ruleplay.analysis.bots.card_replays import Changes
from ruleplay.analysis.bots.information_sets import Arrangement, Seen, Sight, step_from
from ruleplay.machine.executor import DEFAULT_MAX_TURNS, Note
from ruleplay.machine.instructions import State
from ruleplay.model.inputs import SiteKind
from ruleplay.model.types import PileOf
from ruleplay.runtime.game import Game
from ruleplay.runtime.knowledge import Known

_INCOME, _MOST_SAVED, _MOST_DEBT = 150, 8_000, 12_000
"""Replayed inputs: for each real one; in store; and beyond that while no guess fits."""
_INPUTS_BETWEEN_STARTS = 10
_ATTEMPTS = 40
"""For one guess, if another fits already."""
_PATIENCE = 30
"""After so many attempts the clues are read anew."""
_LONGEST_DETOUR = 12
_CHANCE_OF_A_DETOUR = 0.15


def worlds_for(game: Game, sight: Sight, first: State, key: int) -> Worlds:
    """The sort of guesses that suits a game."""
    compiled = game.compiled
    has_cups = any(site.secret and site.kind is SiteKind.ROLL for site in compiled.sites)
    return (CardWorlds if compiled.tree.has_piles or has_cups else Worlds)(game, sight, first, key)


class CardWorlds(Repairs):
    """If no guess can be mended, the best becomes the beginning of all, and its unknown cards may
    change places there. While none fits even so, the repair goes on with each further input."""

    def __init__(self, game: Game, sight: Sight, first: State, key: int) -> None:
        super().__init__(game, sight, first, key)
        self._savings = _MOST_SAVED
        notes: list[Note] = []
        self._executor.pass_turns(
            self._executor.start(notes.append), DEFAULT_MAX_TURNS, notes.append
        )
        self._known = sight.recalled(None, notes, first)
        """What the seat knows of the piles where the guesses begin."""

    def states(self) -> list[State]:
        """Where the guessed games stand. Empty while no guess fits."""
        return [guess.states[-1] for guess in self._guesses if self._fits(guess)]

    def see(self, seen: Seen) -> None:
        """Carries every guess over one more input."""
        self._hidden += [len(self._seen)] * (seen.option is None)
        self._seen.append(seen)
        self._savings = min(self._savings + _INCOME, _MOST_SAVED)
        for guess in self._guesses:
            guess.options.append(-1 if seen.option is None else seen.option)
        carried = [
            self._played_on(guess.options, guess.states, {}, set()) for guess in self._guesses
        ]
        fitting = [*filter(self._fits, carried)]
        broken = sorted((g for g in carried if not self._fits(g)), key=lambda g: g.reach)
        lessons: Changes = {}
        while broken and (self._savings > 0 or not fitting):
            guess = self._mended(broken.pop(), lessons, is_needed=not fitting)
            may_begin = self._packs and len(guess.states) > _INPUTS_BETWEEN_STARTS
            if not fitting and not self._fits(guess) and may_begin:
                broken, guess = [], self._mended(self._begun_anew(guess), {}, is_needed=True)
            if self._fits(guess):
                fitting.append(guess)
            elif not fitting:
                self._guesses = [guess]
                return
        while len(fitting) < WORLDS:
            fitting.append(self._varied(self._random.choice(fitting)))
        self._guesses = fitting

    def _begun_anew(self, guess: Guess) -> Guess:
        """Drops all before the last turn that fits, but for what the seat knows of the piles.
        Within a turn, the machine may hold copies of them."""
        turns = (at for at in reversed(range(len(guess.states) - 1)) if self._held(guess, at))
        if (last := next(turns, 0)) < _INPUTS_BETWEEN_STARTS:
            return guess
        for at, seen in enumerate(self._seen[: last + 1]):
            held = seen.held or at == last
            result = self._step(guess.states[at], guess.options[at], held, seen.arrangement)
            assert result
            if seen.arrangement and seen.arrangement.glimpses:
                self._known = {place: Known((), whole=False) for place in self._known}
            self._known = self._sight.recalled(self._known, result[2], state := result[1])
        known = tuple(
            (place, self._known[place].cards if place in self._known else ())
            for place in self._sight.secrets(state)
            if isinstance(place[0].type, PileOf)
        )
        step = step_from(self._executor, state, 0, None, self._seen[last].held)
        assert step
        self._seen[: last + 1] = [self._sight.seen_after(Arrangement((), False, (), known), step)]
        self._hidden = [at for at, seen in enumerate(self._seen) if seen.option is None]
        self._savings = max(self._savings, min(last * _INCOME - _MOST_DEBT, _MOST_SAVED))
        return self._played_on([0, *guess.options[last + 1 :]], [state], {}, set())

    def _held(self, guess: Guess, at: int) -> bool:
        """Whether a turn comes after an input."""
        result = self._step(guess.states[at], guess.options[at], True, self._seen[at].arrangement)
        return result is not None and result[0].held

    def _varied(self, guess: Guess) -> Guess:
        """A copy, with another secret or two if there is time."""
        if self._savings > _MOST_SAVED // 4:
            clues = Clues([], [], set(), self._trails(guess), {})
            for change in islice(self._changes(guess, clues, first=AIMED_ATTEMPTS), 2):
                changed = self._with(guess, change, clues.trails.shown)
                guess = changed if self._fits(changed) else guess
        return Guess(guess.options[:], guess.states[:])

    def _mended(self, guess: Guess, lessons: Changes, is_needed: bool) -> Guess:
        """Climbs, and now and then goes downhill: one card may have to make room for another.
        The `lessons` are the rolls that other guesses had to have."""
        if news := {at: new for at, new in lessons.items() if guess.options[at] != new}:
            guess = max(guess, self._with(guess, news, set()), key=lambda one: one.reach)
        best, detour, changes = guess, 0, None
        for attempt in count() if is_needed else range(_ATTEMPTS):
            if self._fits(guess) or self._savings < -_MOST_DEBT * is_needed:
                break
            if changes is None:
                clues = self._clues(guess)
                changes = self._changes(guess, clues)
            if not (change := next(changes, None)):
                break
            changed = self._with(guess, change, clues.trails.shown)
            is_late = attempt > AIMED_ATTEMPTS
            wanders = is_late and self._random.random() < _CHANCE_OF_A_DETOUR
            if changed.reach > best.reach:
                best = changed
                rolls = (at for at in change if self._kind(guess, at) is SiteKind.ROLL)
                lessons.update({at: change[at] for at in rolls})
            if changed.reach > guess.reach or wanders or (is_late and changed.reach == guess.reach):
                guess, changes = changed, None
            detour = detour + 1 if guess.reach < best.reach else 0
            if detour > _LONGEST_DETOUR:
                guess, changes = best, None
            elif attempt % _PATIENCE == _PATIENCE - 1:
                changes = None
        return best
