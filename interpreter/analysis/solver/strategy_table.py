"""A seat's mixed strategy, looked up for a play or listed in the game's own words."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from ruleplay.analysis.solver.equations import Vector
from ruleplay.analysis.solver.secret_graph import SecretGraph
from ruleplay.analysis.solver.sequence_form import Numbers, Seat
from ruleplay.analysis.solver.sights import Choice, Sight, choice_of
from ruleplay.analysis.solver.solution import Situation
from ruleplay.diagnostics.words import say
from ruleplay.runtime import history
from ruleplay.runtime.history import Moment
from ruleplay.runtime.play import Play


class StrategyTable:
    """`mix` has each sequence's share of its information set."""

    def __init__(self, graph: SecretGraph, number: int, seat: Seat, mix: Vector) -> None:
        self._sights, self._most_options = graph.sights, graph.most_moves
        self._number, self._seat, self._mix = number, seat, mix
        self._firsts = {
            own: layer.sequences.start + first
            for layer in seat.layers
            for own, first in zip(layer.histories.tolist(), layer.firsts.tolist(), strict=True)
        }
        self._knowledge: dict[int, tuple[str, ...]] = {0: ()}

    def mix(self, play: Play) -> tuple[tuple[int, ...], Vector]:
        """The options of the seat's decision, and their shares."""
        moves: list[list[Moment]] = [[]]
        for moment in history.moments(play.last):
            if moment.site:
                moves.append([])
            moves[-1].append(moment)
        own = 0
        for moments in moves:
            then = play.at(moments[-1])
            choice = choice_of(then, self._most_options) if then.subject == self._number else None
            own = self._later[own][self._sights.number(moments, self._number, choice)]
        return self._choice(own).options, self._shares(own)

    def rows(self, plan: Vector, sequences: Numbers, chances: Vector) -> list[Situation]:
        """Wherever the seat's own choices can lead. `sequences` and `chances` are by leaf."""
        reach, found = np.bincount(sequences, chances, len(plan)), list[tuple[int, float]]()
        for layer in reversed(self._seat.layers):
            totals = np.add.reduceat(reach[layer.sequences], layer.firsts)
            np.add.at(reach, layer.parents, totals)
            met = plan[layer.parents] > 0
            found += zip(layer.histories[met].tolist(), totals[met].tolist(), strict=True)
        return [self._row(own, chance) for own, chance in sorted(found)]

    def _row(self, own: int, chance: float) -> Situation:
        choice = self._choice(own)
        site = self._sights.game.sites[choice.site]
        shares = dict(zip(map(site.text, choice.options), self._shares(own).tolist(), strict=True))
        return Situation(self._number, self._known(own), site.name, shares, min(chance, 1.0))

    def _sight(self, own: int) -> Sight:
        return self._sights.all[self._seat.sights[own]]

    def _choice(self, own: int) -> Choice:
        choice = self._sight(own).choice
        assert choice
        return choice

    def _shares(self, own: int) -> Vector:
        return self._mix[self._firsts[own] :][: len(self._choice(own).options)]

    @cached_property
    def _later(self) -> dict[int, dict[int, int]]:
        """By history and sight, the next history."""
        later = defaultdict[int, dict[int, int]](dict)
        for own in range(1, len(self._seat.earlier)):
            later[self._seat.earlier[own]][self._seat.sights[own]] = own
        return later

    def _known(self, own: int) -> tuple[str, ...]:
        missing = []
        while own not in self._knowledge:
            missing.append(own)
            own = self._seat.earlier[own]
        known = self._knowledge[own]
        for later in reversed(missing):
            known = self._knowledge[later] = (*known, *self._news(later))
        return known

    def _news(self, own: int) -> Iterator[str]:
        """The last input, if it was seen, and as much else as tells this sight from the others."""
        game, sight = self._sights.game, self._sight(own)
        others = [self._sights.all[other] for other in self._later[self._seat.earlier[own]]]
        alike = [other for other in others if other.line == sight.line]
        if sight.line and (not sight.is_hidden or len(alike) < len(others)):
            yield sight.line
        for line in sight.effects:
            if len(fitting := [other for other in alike if line in other.effects]) < len(alike):
                yield line
            alike = fitting
        for other in alike[:]:
            absent = next((line for line in other.effects if line not in sight.effects), None)
            if absent and other in alike:
                yield say("solution/not", line=absent)
                alike = [one for one in alike if absent not in one.effects]
        if any(other.effects != sight.effects for other in alike):  # Only their order tells.
            yield from sight.effects
        alike = [other for other in alike if other.effects == sight.effects]
        if any(other.turns != sight.turns for other in alike):
            yield from (say("solution/turn", name=game.players.texts[n]) for n in sight.turns)
        if sight.choice and any(other.choice != sight.choice for other in alike):
            site = game.sites[sight.choice.site]
            options = " | ".join(map(site.text, sight.choice.options))
            yield say("solution/offered", decision=site.name, options=options)
