"""Leaks: two games that a player cannot tell apart, in which they have different options."""

import random
from collections import defaultdict, deque
from collections.abc import Hashable
from functools import lru_cache
from typing import NamedTuple

from ruleplay.analysis.explore.findings import Finding, Findings, play_after
from ruleplay.analysis.sight import Sight, Step
from ruleplay.language.diagnostics import diagnostic, listing
from ruleplay.machine.executor import DEFAULT_MAX_TURNS, Failure, Note, Position
from ruleplay.machine.instructions import INPUTS, State
from ruleplay.traces import history, refusals
from ruleplay.traces.game import Game
from ruleplay.traces.play import Play

_TWINS = 6
"""How many other games are kept beside a random one."""
_MOST_INPUTS = 3_000
_MOST_DIFFERENCES = 2

Inputs = tuple[int, ...]


class _Move(NamedTuple):
    step: Step
    turns: int


class _Twin(NamedTuple):
    """A game that has looked like the real one to a seat. `spare` is the secret that it changed
    first: if the real game is later dealt what replaced that, the twin takes it instead."""

    seat: int
    state: State
    inputs: Inputs
    spare: int


class LeakSearch:
    """Compares games on the Python executor, for about as many inputs as the budget allows."""

    def __init__(self, game: Game, findings: Findings) -> None:
        self._game, self._executor, self._findings = game, game.executor, findings
        seats = range(len(game.players))
        self._sights = [Sight(game.compiled, game.executor, seat) for seat in seats]
        self._first = play_after(game, ()).position.state
        self._move = lru_cache(maxsize=1 << 14)(self._work_out_move)
        self._budget = 0
        self._longest = _MOST_INPUTS

    def compare_all(self, budget: int) -> bool:
        """Follows every set of games that look alike to a seat. False if there are too many."""
        self._budget = budget
        waiting = deque((seat, {self._first: Inputs()}) for seat in range(len(self._sights)))
        known = set()
        while waiting:
            seat, alike = waiting.popleft()
            following: dict[Hashable, dict[State, Inputs]] = defaultdict(dict)
            for state, inputs in alike.items():
                for option in self._options(state)[0]:
                    self._budget -= 1
                    if move := self._move(state, option):
                        group = following[self._looks(seat, move)]
                        group.setdefault(move.step.after, (*inputs, option))
                if self._budget < 0:
                    return False
            for group in following.values():
                one, *others = group.items()
                leaks = any(self._leaks(seat, one, other) for other in others)
                if not leaks and (seat, frozenset(group)) not in known:
                    known.add((seat, frozenset(group)))
                    waiting.append((seat, group))
        return True

    def compare_random(self, budget: int, seed: int) -> int:
        """Plays random games, each beside twins that differ in secrets. Gives how many."""
        self._budget, chance, games = budget, random.Random(seed), 0
        while self._budget > 0:
            self._budget -= 1
            games += 1
            self._play_with_twins(chance)
        return games

    def _play_with_twins(self, chance: random.Random) -> None:
        state, inputs, twins = self._first, Inputs(), list[_Twin]()
        born = 0
        while len(inputs) < self._longest and self._options(state)[0]:
            options, weights = self._options(state)
            (option,) = chance.choices(options, weights)
            blind = [seat for seat in range(len(self._sights)) if not self._sees(seat, state)]
            self._budget -= 1 + len(twins)
            real = self._move(state, option)
            if real is None:
                return
            tries = [(twin, self._imitation(twin, option, blind, chance)) for twin in twins]
            if blind and len(options) > 1:
                # Each secret so far has about the same chance to be the one that a twin changes.
                born += 1
                other = chance.choice([other for other in options if other != option])
                newborn = (_Twin(chance.choice(blind), state, inputs, option), other)
                if len(tries) < _TWINS:
                    tries.append(newborn)
                elif chance.randrange(born) < _TWINS:
                    tries[chance.randrange(_TWINS)] = newborn
            state, inputs, twins = real.step.after, (*inputs, option), []
            looks = {seat: self._looks(seat, real) for seat in {twin.seat for twin, _ in tries}}
            for twin, its_option in tries:
                move = self._move(twin.state, its_option)
                if move and self._looks(twin.seat, move) == looks[twin.seat]:
                    twin = twin._replace(state=move.step.after, inputs=(*twin.inputs, its_option))
                    if self._leaks(twin.seat, (state, inputs), (twin.state, twin.inputs)):
                        self._longest = len(inputs) - 1
                        return
                    twins += [twin] * (twin.state != state)
            born = born if len(twins) == _TWINS else len(twins)

    def _imitation(self, twin: _Twin, option: int, blind: list[int], chance: random.Random) -> int:
        """What a twin does where the real game has an input."""
        legal = self._options(twin.state)[0]
        if option in legal or twin.seat not in blind:
            return option
        return twin.spare if twin.spare in legal else chance.choice(legal)

    def _options(self, state: State) -> tuple[list[int], list[int]]:
        waits = self._executor.stop(state).op in INPUTS
        return self._executor.options(state) if waits else ([], [])

    def _sees(self, seat: int, state: State) -> bool:
        site = self._executor.stop(state).data[0]
        return not self._game.compiled.sites[site].secret or self._sights[seat].sees_input(
            site, self._executor.args(state)[0]
        )

    def _work_out_move(self, state: State, option: int) -> _Move | None:
        """None if it is illegal, or breaks down: other searches report that."""
        if option not in self._options(state)[0]:
            return None
        executor, notes = self._executor, list[Note]()
        try:
            position = executor.answer(Position(state), option, notes.append)
            position = executor.pass_turns(position, DEFAULT_MAX_TURNS, notes.append)
        except Failure:
            return None
        return _Move(Step(state, option, notes, 0, position.state), position.turns)

    def _looks(self, seat: int, move: _Move) -> Hashable:
        """All that a seat sees of a move, but for the options that it is then offered."""
        seen = self._sights[seat].seen(move.step)
        active = move.step.after[self._game.compiled.active_address]
        then = seen.then._replace(options=None) if seen.then else None
        return seen._replace(then=then), move.turns, active

    def _leaks(self, seat: int, one: tuple[State, Inputs], other: tuple[State, Inputs]) -> bool:
        """Whether a seat has different options in two games that look alike; reports it if so."""
        stop = self._executor.stop(one[0])
        if stop.op not in INPUTS or self._game.compiled.sites[stop.data[0]].kind != "decision":
            return False
        if self._executor.args(one[0])[0] != seat or self._choices(one[0]) == self._choices(
            other[0]
        ):
            return False
        plays = play_after(self._game, one[1]), play_after(self._game, other[1])
        self._findings.add(_explained(*plays))
        return True

    def _choices(self, state: State) -> list[str]:
        """By name, because two lines with one decision may number their options differently."""
        site = self._game.compiled.sites[self._executor.stop(state).data[0]]
        return [site.text(option) for option in self._options(state)[0]]


def _explained(one: Play, other: Play) -> Finding:
    game, site, other_site = one.game.compiled, one.site, other.site
    assert site and other_site
    lines = [
        [history.heading(game, moment) for moment in history.moments(play.last)]
        for play in (one, other)
    ]
    differences = [f'"{a}" against "{b}"' for a, b in zip(*lines, strict=True) if a != b]
    if len(differences) > _MOST_DIFFERENCES:
        differences[_MOST_DIFFERENCES:] = ["more"]
    player = one.game.players[one.subject]
    found = diagnostic(
        "leak.options",
        site.span,
        f"The two games below differ only in what {player} has not seen: {listing(differences)}. "
        f"In the first {player} can choose {refusals.options_text(site, one.legal)}; "
        f"in the second {refusals.options_text(other_site, other.legal)}.",
        player=player,
        name=site.name,
    )
    for play, at, rival in ((one, site, other), (other, other_site, one)):
        for option in (option for option in rival.legal if option not in play.legal):
            rule = refusals.refusing_rule(game, play.last, at, option)
            found = found.also(rule.span if rule else None, "this depends on the secret")
    return Finding(found, (one, other))
