"""Proposes other secret inputs for a guess, following the clues."""

from collections.abc import Iterator
from itertools import chain, count, islice
from random import Random

from ruleplay.analysis.bots.beliefs import Guess
from ruleplay.analysis.bots.card_clues import Clues, Diagnoses
from ruleplay.analysis.bots.card_replays import Changes, values_in
from ruleplay.analysis.bots.given_cards import cards_in
from ruleplay.model.inputs import Site, SiteKind
from ruleplay.model.types import PileOf, SetOf

AIMED_ATTEMPTS = 10
_CHANCE_OF_A_CLUE = 0.7
_REDEALS = 6


class Repairs(Diagnoses):
    """Ranks the secrets by how likely they are to blame."""

    def _changes(self, guess: Guess, clues: Clues, first: int = 0) -> Iterator[Changes]:
        """The likeliest at first, and then at random. Nothing if no secret can be to blame."""
        draw, state, loose = self._random, guess.states[-1], list[int]()
        yield from islice(clues.redeals, _REDEALS)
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
                values = values_in(self._site(before), guess.options[at])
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
            aimed = attempt < AIMED_ATTEMPTS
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
        old, decider = values_in(site, guess.options[at]), self._executor.args(state)[0]
        deals = [
            ((guess.options[one] in old) + (self._executor.args(before)[0] == decider), one)
            for one in self._recent(at - 1)
            if not self._seen[one].arrangement
            and self._site(before := guess.states[one]).kind is SiteKind.DEAL
            and guess.options[one] in held
        ]
        deals.sort(reverse=True)
        rank = int(min(len(deals), AIMED_ATTEMPTS) * self._random.random() ** 2)
        cards = values_in(site, new)
        return {deals[rank][1]: cards[0]} if deals and cards else {}

    def _with_swap(self, option: int, clues: Clues, loose: list[int]) -> int:
        draw, (seed, swaps) = self._random, self._swapped.get(option, (option, ()))
        one, other = (
            draw.choice(named if named and draw.random() < _CHANCE_OF_A_CLUE else loose)
            for named in (clues.wanted, clues.unwanted)
        )
        new = draw.getrandbits(30)
        self._swapped.setdefault(new, (seed, (*swaps, (one, other, new))))
        self._savings -= len(swaps) // 4
        return new


def _with_value(site: Site, old: int, clues: Clues, aimed: bool, draw: Random) -> int | None:
    """The option that has a wanted value: if possible the one that stands for the old one."""
    (part, *others), value = site.parts, clues.wanted[0] if aimed else draw.choice(clues.wanted)
    if site.wide:
        return value - part.low
    if others or isinstance(part.type, SetOf):
        return None
    if len(clues.wanted) == len(clues.unwanted) and part.word(old) in clues.unwanted:
        value = clues.wanted[clues.unwanted.index(part.word(old))]
    return value - part.low if 0 <= value - part.low < part.size else None
