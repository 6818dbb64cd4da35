"""Reads from a contradiction which cards a guess lacks, and which are in its way."""

from collections.abc import Iterable
from itertools import zip_longest
from typing import NamedTuple

from ruleplay.analysis.bots.beliefs import Guess
from ruleplay.analysis.bots.card_redeals import Redeals
from ruleplay.analysis.bots.card_replays import Changes, Replays, differences, values_in
from ruleplay.analysis.bots.card_trails import Trails, showing
from ruleplay.analysis.bots.information_sets import Seen
from ruleplay.machine.executor import Note
from ruleplay.machine.instructions import Op
from ruleplay.model.inputs import SiteKind


class Clues(NamedTuple):
    """The values that a guess lacks and those that are in its way, and whose they may be."""

    wanted: list[int]
    unwanted: list[int]
    owners: set[int]
    trails: Trails
    cure: Changes
    """What would put each card that came to light in the place of the one that the guess has."""
    redeals: Iterable[Changes] = ()


class Diagnoses(Replays):
    """Compares the input that does not fit with what was seen."""

    def _clues(self, guess: Guess) -> Clues:
        at, state, trails = len(guess.states) - 1, guess.states[-1], self._trails(guess)
        expected, option, kind = self._seen[at], guess.options[at], self._kind(guess, at)
        named = values_in(self._site(state), option) if kind and expected.option is not None else []
        owners = {self._executor.args(state)[0]} if kind else set()
        legal = self._options(state)[0] if kind is SiteKind.DEAL else [option]
        result = self._step(state, option, expected.held, expected.arrangement)
        if result is None and legal[1:] and option not in legal:
            holders = self._holders(guess, trails.shown)
            cure = {self._random.choice(holders): self._random.choice(legal)} if holders else {}
            return Clues([], named, set(), trails, cure)
        result = result or self._step(state, legal[0], expected.held, expected.arrangement)
        if result is None:
            return Clues(named, self._offered(state), owners, trails, {})
        found, after, notes = result
        shown = {*trails.shown}
        cure = self._cure(guess, found, trails, notes)
        pairs = [
            pair for pair in zip_longest(found.effects, expected.effects) if pair[0] != pair[1]
        ]
        if not pairs:
            owners |= {one.concerns for one in (found.then, expected.then) if one}
            is_decision = self._executor.stop(after).op is Op.DECIDE
            return Clues([], self._offered(after) if is_decision else [], owners, trails, cure)
        redeals: Iterable[Changes] = ()
        keys = (showing(effect) for effect in pairs[0][::-1] if effect)
        if pile := next(((k[0], k[1]) for k in keys if k and k[0] and k[0].secret), None):
            redeals = Redeals(trails, pile, shown).drafts(
                expected.effects,
                lambda at: self._bag(guess.states[at]),
                guess.options,
                self._random,
            )
        one, other = pairs[int(len(pairs) * self._random.random() ** 3)]
        sort, args = one or other
        owner = {args[0]} if sort.attribute else set()
        if one and other and sort == other[0] and sort.attribute:
            unwanted, wanted = differences(one, other)
            return Clues(wanted, unwanted, owner, trails, cure, redeals)
        return Clues(named, named, owners | owner, trails, cure, redeals)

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
