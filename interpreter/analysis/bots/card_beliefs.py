"""Guesses in games with piles or secret rolls, which are long and have many secrets.

A contradiction mostly names its own cure: the card that came to light belongs where the guess has
another. So the repair aims at the input that this one came from.
Its work is counted in replayed inputs, and is bounded for each input of the real game.
"""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import chain, count, islice, zip_longest
from random import Random
from typing import NamedTuple

from ruleplay.analysis.bots.beliefs import WORLDS, Guess, Worlds
from ruleplay.analysis.bots.card_trails import Trails, showing
from ruleplay.analysis.bots.given_cards import Swap, cards_in, dealt_anew, with_swaps
from ruleplay.analysis.bots.information_sets import Arrangement, Effect, Seen, Sight, step_from
from ruleplay.machine.executor import DEFAULT_MAX_TURNS, Note
from ruleplay.machine.instructions import INPUTS, Op, State, bits, join_words
from ruleplay.model.attributes import Attribute
from ruleplay.model.inputs import Site, SiteKind
from ruleplay.model.types import PileOf, SetOf
from ruleplay.runtime.game import Game
from ruleplay.runtime.knowledge import Known

_INCOME, _MOST_SAVED, _MOST_DEBT = 150, 8_000, 12_000
"""Replayed inputs: for each real one; in store; and beyond that while no guess fits."""
_INPUTS_BETWEEN_STARTS = 10
_ATTEMPTS = 40
"""For one guess, if another fits already."""
_AIMED_ATTEMPTS = 10
_PATIENCE = 30
"""After so many attempts the clues are read anew."""
_LONGEST_DETOUR = 12
_CHANCE_OF_A_DETOUR = 0.15
_CHANCE_OF_A_CLUE = 0.7
_MOST_HOLDERS = 3
_LOOK_BACK = 200
"""How many secret inputs before a contradiction may be to blame for it."""
_FAR = 1_000
"""The distance of a guess in which the input cannot be made at all."""

Changes = dict[int, int]
"""New options, by the number of their input."""


def worlds_for(game: Game, sight: Sight, first: State, key: int) -> Worlds:
    """The sort of guesses that suits a game."""
    compiled = game.compiled
    has_piles = any(isinstance(one.type, PileOf) for one in compiled.attributes)
    has_cups = any(site.secret and site.kind is SiteKind.ROLL for site in compiled.sites)
    return (CardWorlds if has_piles or has_cups else Worlds)(game, sight, first, key)


class _Clues(NamedTuple):
    """The values that a guess lacks and those that are in its way, and whose they may be."""

    wanted: list[int]
    unwanted: list[int]
    owners: set[int]
    trails: Trails
    cure: Changes
    """What would put each card that came to light in the place of the one that the guess has."""


class CardWorlds(Worlds):
    """If no guess can be mended, the best becomes the beginning of all, and its unknown cards may
    change places there. While none fits even so, the repair goes on with each further input."""

    def __init__(self, game: Game, sight: Sight, first: State, key: int) -> None:
        super().__init__(game, sight, first, key)
        self._packs: dict[object, list[Attribute]] = {}
        for one in game.compiled.attributes:
            if isinstance(one.type, PileOf) and one.address is not None:
                self._packs.setdefault(one.type.item, []).append(one)
        self._swapped: dict[int, tuple[int, tuple[Swap, ...]]] = {}
        """The options of `given` lines that stand for another's seed, and swaps of cards."""
        self._savings = _MOST_SAVED
        self._game = game.compiled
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

    def _arranged(self, state: State, arrangement: Arrangement, seed: int) -> State:
        seed, swaps = self._swapped.get(seed, (seed, ()))
        after = super()._arranged(state, arrangement, seed)
        for pack in self._packs.values():
            known = {place: cards for place, cards in arrangement.known if place[0] in pack}
            after = with_swaps(after, known, swaps)
            after = dealt_anew(pack, state, after, arrangement.glimpses, seed, swaps)
        return after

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

    def _with_swap(self, option: int, clues: _Clues, loose: list[int]) -> int:
        draw, (seed, swaps) = self._random, self._swapped.get(option, (option, ()))
        one, other = (
            draw.choice(named if named and draw.random() < _CHANCE_OF_A_CLUE else loose)
            for named in (clues.wanted, clues.unwanted)
        )
        new = draw.getrandbits(30)
        self._swapped.setdefault(new, (seed, (*swaps, (one, other, new))))
        self._savings -= len(swaps) // 4
        return new

    def _varied(self, guess: Guess) -> Guess:
        """A copy, with another secret or two if there is time."""
        if self._savings > _MOST_SAVED // 4:
            clues = _Clues([], [], set(), self._trails(guess), {})
            for change in islice(self._changes(guess, clues, first=_AIMED_ATTEMPTS), 2):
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
            is_late = attempt > _AIMED_ATTEMPTS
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
        """The secret deals that may have taken the card that the last input needs."""
        last = len(guess.states) - 1
        if self._kind(guess, last) is not SiteKind.DEAL:
            return []
        card, found = guess.options[last], []
        deals = (at for at in self._recent(last - 1) if guess.options[at] == card)
        for at in deals:
            if at not in fixed and self._kind(guess, at) is SiteKind.DEAL:
                found += [at] * bool(self._options(guess.states[at])[0][1:])
        return found[:_MOST_HOLDERS]

    def _kind(self, guess: Guess, at: int) -> SiteKind | None:
        is_input = self._executor.stop(guess.states[at]).op in INPUTS
        return self._site(guess.states[at]).kind if is_input else None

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

    def _site(self, state: State) -> Site:
        stop = self._executor.stop(state)
        return self._sites[stop.data[0] if stop.op in INPUTS else 0]

    def _offered(self, state: State) -> list[int]:
        """The values among the options of a waiting input."""
        if self._executor.stop(state).op not in INPUTS:
            return []
        site, options = self._site(state), self._options(state)[0][:_LOOK_BACK]
        return [value for option in options for value in _values(site, option)]

    def _distance(self, found: Seen, after: State, expected: Seen) -> int:
        """A player who should have had no option is nearer to that with fewer."""
        distance = 1 + (len(self._offered(after)) if found.then != expected.then else 0)
        for one, other in zip_longest(found.effects, expected.effects):
            if one != other:
                alike = one and other and one[0] == other[0]
                distance += sum(map(len, _differences(one, other))) if alike else 8
        return min(distance, _FAR - 1)

    def _clues(self, guess: Guess) -> _Clues:
        at, state, trails = len(guess.states) - 1, guess.states[-1], self._trails(guess)
        expected, option, kind = self._seen[at], guess.options[at], self._kind(guess, at)
        named = _values(self._site(state), option) if kind and expected.option is not None else []
        owners = {self._executor.args(state)[0]} if kind else set()
        legal = self._options(state)[0] if kind is SiteKind.DEAL else [option]
        result = self._step(state, option, expected.held, expected.arrangement)
        if result is None and legal[1:] and option not in legal:
            holders = self._holders(guess, trails.shown)
            cure = {self._random.choice(holders): self._random.choice(legal)} if holders else {}
            return _Clues([], named, set(), trails, cure)
        result = result or self._step(state, legal[0], expected.held, expected.arrangement)
        if result is None:
            return _Clues(named, self._offered(state), owners, trails, {})
        found, after, notes = result
        cure = self._cure(guess, found, trails, notes)
        pairs = [
            pair for pair in zip_longest(found.effects, expected.effects) if pair[0] != pair[1]
        ]
        if not pairs:
            owners |= {one.concerns for one in (found.then, expected.then) if one}
            is_decision = self._executor.stop(after).op is Op.DECIDE
            return _Clues([], self._offered(after) if is_decision else [], owners, trails, cure)
        one, other = pairs[int(len(pairs) * self._random.random() ** 3)]
        sort, args = one or other
        owner = {args[0]} if sort.attribute else set()
        if one and other and sort == other[0] and sort.attribute:
            unwanted, wanted = _differences(one, other)
            return _Clues(wanted, unwanted, owner, trails, cure)
        return _Clues(named, named, owners | owner, trails, cure)

    def _cure(self, guess: Guess, found: Seen, trails: Trails, notes: list[Note]) -> Changes:
        """Each card that is not the one that was seen becomes that, from its deal on. If it was
        seen before, its player has chosen another."""
        at, cure, right = len(guess.states) - 1, {}, set()
        touched = trails.follow(at, notes, self._seen[at]._replace(effects=()))
        for one, other in zip(found.effects, self._seen[at].effects, strict=False):
            has, needs = showing(one), showing(other)
            if one[0] != other[0] or not has or not needs or not touched.get(has):
                continue
            card, value = touched[has].pop(0), needs[-1]
            is_free = (
                card.deal not in (None, *trails.shown) and self._seen[card.deal or 0].option is None
            )
            if has == needs:
                right.add(card.deal)
                continue
            if is_free and card.deal is not None:
                cure[card.deal] = value
            if (choice := trails.named_by.get(card)) is not None:
                site = self._site(guess.states[choice])
                if site.kind is SiteKind.DECISION and not site.parts[1:]:
                    cure[choice] = value - site.parts[0].low
        trails.shown.update(deal for deal in right if deal is not None)
        return cure

    def _changes(self, guess: Guess, clues: _Clues, first: int = 0) -> Iterator[Changes]:
        """The likeliest at first, and then at random. Nothing if no secret can be to blame."""
        draw, state, loose = self._random, guess.states[-1], list[int]()
        if clues.cure:
            yield clues.cure
            yield dict([draw.choice([*clues.cure.items()])])
        for pile, owner in self._sight.secrets(state):
            if isinstance(pile.type, PileOf):
                loose += chain(*cards_in(pile, owner, state))
        holders = {
            card.deal: owner
            for (pile, owner), cards in clues.trails.piles.items()
            for card in cards
            if pile.secret
        }
        suspects = []
        for at in self._recent(min(len(guess.states), len(guess.options)) - 1):
            before, kind = guess.states[at], self._kind(guess, at)
            if self._seen[at].arrangement:
                suspects.append((4, 0.0, at))
            elif kind and self._options(before)[0][1:]:
                values = _values(self._site(before), guess.options[at])
                owner = holders.get(at, self._executor.args(before)[0])
                blame = 2 * any(value in clues.unwanted for value in values) + 2 * (at in holders)
                blame += 3 * (owner in clues.owners) - 6 * (at in clues.trails.shown)
                suspects.append((blame, draw.random() if at in holders else 0.0, at))
        suspects.sort(reverse=True)
        theirs = [
            at
            for at in sorted((one[-1] for one in suspects), reverse=True)
            if self._kind(guess, at) is SiteKind.DEAL
            and self._executor.args(guess.states[at])[0] in clues.owners
        ]
        later, earlier = (
            [at for at in theirs if at in holders],
            [a for a in theirs if a not in holders],
        )
        self._savings -= len(suspects) // 8
        for attempt in count(first) if suspects else ():
            if attempt % 3 == 2 and earlier and later and clues.wanted:
                # It has been held for long, and a card that was played since was drawn later.
                at = earlier[int(len(earlier) * draw.random() ** 2)]
                yield {at: draw.choice(clues.wanted), draw.choice(later): guess.options[at]}
            aimed = attempt < _AIMED_ATTEMPTS
            rank = attempt // 2 if aimed else int(len(suspects) * draw.random() ** 3)
            at = suspects[rank % len(suspects)][-1]
            site, old = self._site(guess.states[at]), guess.options[at]
            new, is_wild = None, attempt % 8 == 7
            if self._seen[at].arrangement:
                new = self._with_swap(old, clues, loose) if loose and not is_wild else None
            elif clues.wanted and attempt % 2 == 0:
                new = _with_value(site, old, clues, aimed, draw)
            elif loose and site.kind is SiteKind.DEAL and not is_wild:
                new = draw.choice(loose)
            if new is None or new == old:
                new = self._any_option(at, guess.states[at])
            yield {at: new} | self._enabling(guess, at, new)

    def _enabling(self, guess: Guess, at: int, new: int) -> Changes:
        """A card that is to be chosen in secret must have been dealt in place of another."""
        state = guess.states[at]
        if new in self._legal(at, state) or self._site(state).kind is not SiteKind.DECISION:
            return {}
        site, held = self._site(state), self._offered(state)
        old, decider = _values(site, guess.options[at]), self._executor.args(state)[0]
        deals = [
            ((guess.options[one] in old) + (self._executor.args(before)[0] == decider), one)
            for one in self._recent(at - 1)
            if not self._seen[one].arrangement
            and self._site(before := guess.states[one]).kind is SiteKind.DEAL
            and guess.options[one] in held
        ]
        deals.sort(reverse=True)
        rank = int(min(len(deals), _AIMED_ATTEMPTS) * self._random.random() ** 2)
        cards = _values(site, new)
        return {deals[rank][1]: cards[0]} if deals and cards else {}


def _values(site: Site, option: int) -> list[int]:
    """The cards, numbers and other members that an option names."""
    if site.wide:
        return [option + part.low for part in site.parts]
    found: list[int] = []
    for of, words in site.words(option) if 0 <= option < site.combinations else ():
        found += bits(join_words(words)) if isinstance(of, SetOf) else words
    return found


def _with_value(site: Site, old: int, clues: _Clues, aimed: bool, draw: Random) -> int | None:
    """The option that has a wanted value: if possible the one that stands for the old one."""
    (part, *others), value = site.parts, clues.wanted[0] if aimed else draw.choice(clues.wanted)
    if site.wide:
        return value - part.low
    if others or isinstance(part.type, SetOf):
        return None
    if len(clues.wanted) == len(clues.unwanted) and part.word(old) in clues.unwanted:
        value = clues.wanted[clues.unwanted.index(part.word(old))]
    return value - part.low if 0 <= value - part.low < part.size else None


def _differences(one: Effect, other: Effect) -> tuple[list[int], list[int]]:
    """What each of two effects of one sort has where the other has something else."""
    if size := one[0].set_bits:
        ours, theirs = (join_words(effect[1][1:]) for effect in (one, other))
        return [b % size for b in bits(ours & ~theirs)], [b % size for b in bits(theirs & ~ours)]
    pairs = [pair for pair in zip(one[1], other[1], strict=False) if pair[0] != pair[1]]
    return [pair[0] for pair in pairs], [pair[1] for pair in pairs]
