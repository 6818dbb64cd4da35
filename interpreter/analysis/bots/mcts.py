"""Monte Carlo tree search over information sets.

The tree is one player's: its branches are the inputs that they would see. Each descent starts from
one guess at the secrets, takes its steps in native code, and ends in a batch of native playouts.
"""

import random
from collections.abc import Sequence
from functools import lru_cache
from itertools import count
from math import inf, log, sqrt
from operator import add

import numpy as np

from ruleplay.analysis.bots.belief import Belief
from ruleplay.analysis.bots.information_sets import step_from
from ruleplay.analysis.bots.sure_points import SurePoints
from ruleplay.analysis.native_cache import native_playouts, native_steps
from ruleplay.machine import stream
from ruleplay.machine.executor import Position
from ruleplay.machine.instructions import PC, Op, Slot, State, bits, join_words
from ruleplay.machine.results import ENDING, SCORES, TURNS, UNFINISHED, WINNERS
from ruleplay.machine.steps import BROKEN
from ruleplay.runtime.audiences import among, input_audience, teams_in
from ruleplay.runtime.game import Game
from ruleplay.runtime.history import MomentKind, backwards
from ruleplay.runtime.play import Play
from ruleplay.runtime.wide_moves import in_steps

_HORIZON = 1_000
"""Turns after which a playout counts as a draw."""
_TURNS_A_PLAYOUT = 20
"""The allowance on average. Where playouts are longer, a search makes fewer of them."""
_EXPLORATION = 1.5
"""In standard deviations of what the descents return."""
_DOUBT = 4
"""Standard errors. Sure points are taken unless another move is better by more."""
_WIDEST = 256
"""Of more options than this, only a sample is tried."""
_SCORE_WEIGHT = 0.2
"""Beside 1 for a win. Scores decide between moves that win about equally often."""
_WIN_IN_POINTS = 0.01
"""For players who play for the score."""


class Searcher:
    """One seat's bot. It shows the search only what that seat has seen."""

    def __init__(self, game: Game, seat: int, playouts: int) -> None:
        self.game, self._seat = game, seat
        self._belief = Belief(game, seat)
        self._search = _Search(game, seat, playouts)

    def option(self, play: Play) -> int:
        """The choice at a decision of this seat."""
        own_key = stream.game_key(play.stream_key, self._seat)
        moments = in_steps(self.game.executor, backwards(play.last))
        made = sum(moment.kind is MomentKind.INPUT for moment in moments)
        # The stream's own position would not do: it tells whether a secret input was forced.
        keys = (stream.game_key(own_key, inputs) for inputs in count(made))
        worlds = self._belief.states(play, 16)
        executor, taken = self.game.executor, list[int]()

        def choose(position: Position) -> int:
            """A wide decision is searched step by step."""
            nonlocal worlds
            key, legal = next(keys), executor.options(position.state)[0]
            if taken:
                moved = (step_from(executor, world, taken[-1], taken) for world in worlds)
                worlds = [s.after for s in moved if s and executor.options(s.after)[0] == legal]
            if worlds and legal[1:]:
                taken.append(self._search.choose(worlds, legal, key))
            else:
                taken.append(legal[stream.below(key, 0, len(legal))])
            return taken[-1]

        return play.option_by(choose)


class _Node:
    __slots__ = ("children", "offered", "total", "visits")

    def __init__(self) -> None:
        self.children: dict[int | None, _Node] = {}
        self.visits = self.offered = 0
        self.total = 0.0
        """Of the rewards of the seat that chose this branch."""

    def is_behind(self, other: "_Node", spread: float) -> bool:
        """Whether by more than chance explains."""
        gap = other.total / other.visits - self.total / self.visits
        return gap > _DOUBT * spread * sqrt(1 / other.visits + 1 / self.visits)


class _Search:
    """The searches of one seat. Each depends only on what `choose` is given."""

    def __init__(self, game: Game, seat: int, playouts: int) -> None:
        program = game.compiled.program
        self._sites, self._seat, self._players = game.compiled.sites, seat, len(game.players)
        self._stops = {stop: program.blocks[stop][-1] for stop in program.live_at_stop}
        self._steps = native_steps(game)
        self._playouts = native_playouts(game, resuming=True, counting=False)
        # A descent in Python costs as much as many playouts, so it is not worth doing for one.
        self._batch = min(max(1, playouts // 250), 4)
        self._descents = max(1, playouts // self._batch)
        self._allowance = self._turns_left = _TURNS_A_PLAYOUT * playouts
        self._layout = self._steps.layout
        self._row = np.zeros(self._layout.width, np.int64)
        self._results = np.zeros((self._playouts.columns, self._batch), np.int64)
        self._frames = np.empty(self._steps.stack_size, np.int64)
        self._addresses = [array.ctypes.data for array in (self._row, self._results, self._frames)]
        self._slots = self._row.data
        self._score_scale = 0
        self._compiled, self._has_teams = game.compiled, game.compiled.tree.team is not None
        tells_scores = len(program.routines) > len(game.compiled.routines)
        self._sure_points = SurePoints(game, seat) if tells_scores else None
        self._scoring = game.compiled.scoring
        self._payoffs = lru_cache(maxsize=1 << 12)(self._scoring.payoffs)
        self._undecided = 1 / max(2, self._players)

    def choose(self, worlds: Sequence[State], options: Sequence[int], key: int) -> int:
        """The best of the options, over states that the player cannot tell apart."""
        draw, root = random.Random(key), _Node()
        if len(options) > _WIDEST:
            options = draw.sample(options, _WIDEST)
        starts = np.zeros((len(worlds), self._layout.width), np.int64)
        starts[:, : self._layout.state_size] = worlds
        self._score_scale, self._turns_left = 0, self._allowance
        total = squares = 0.0
        for done in count():
            if done >= len(options) and (done >= self._descents or self._turns_left <= 0):
                break
            spread = sqrt(max(squares / done - (total / done) ** 2, 0)) if done else 0
            reach = _EXPLORATION * spread + 1e-3
            option = self._select(root, options, reach, draw)
            # The n-th tries of all options share a world and random numbers, to compare fairly.
            tries = root.children[option].visits
            self._row[:] = starts[tries % len(starts)]
            path = self._descend(root, option, reach, draw)
            rewards = self._play_out(stream.signed(key), tries)
            for node, seat in path:
                node.visits += 1
                node.total += rewards[seat]
            total += rewards[self._seat]
            squares += rewards[self._seat] ** 2
        children = root.children
        best = max(options, key=lambda o: (children[o].visits, children[o].total, draw.random()))
        gains = self._sure_points.gains(worlds, draw) if self._sure_points else {}
        for option in sorted(gains, key=lambda o: (-gains[o], o != best)):
            if gains[option] <= gains.get(best, 0):
                break
            if option in children and not children[option].is_behind(children[best], spread):
                return option
        return best

    def _select(
        self, node: _Node, options: Sequence[int], reach: float, draw: random.Random
    ) -> int:
        """UCB1, in which an option counts only the times that it was on offer."""
        best, highest = options[0], -inf
        for option in options:
            child = node.children.get(option) or node.children.setdefault(option, _Node())
            child.offered += 1
            if child.visits:
                bound = child.total / child.visits + reach * sqrt(log(child.offered) / child.visits)
            else:
                bound = 1e9 + draw.random()
            if bound > highest:
                best, highest = option, bound
        return best

    def _descend(
        self, root: _Node, option: int, reach: float, draw: random.Random
    ) -> list[tuple[_Node, int]]:
        """Takes the row down to a new node. Gives the nodes passed, and who chose each."""
        slots, (row, _, frames) = self._slots, self._addresses
        node = root.children[option]
        path = [(node, self._seat)]
        while True:
            slots[self._layout.option] = option
            self._steps.run(row, 1, _HORIZON, frames)
            stop = self._stops.get(slots[PC])
            if not node.visits or stop is None or stop.op is Op.END or stop.op is Op.TURN:
                return path
            concerns, *words = [slots[a.address] if isinstance(a, Slot) else a for a in stop.args]
            site = self._sites[stop.data[0]]
            teams = (
                teams_in(self._compiled, tuple(slots)) if self._has_teams and site.secret else ()
            )
            visible = among(input_audience(site, concerns, teams), self._seat)
            if stop.op is Op.WEIGHTED:
                option = draw.choices(range(len(words)), words)[0]
            elif len(options := _members(*words)) == 1:
                option = options[0]
                continue
            elif stop.op is Op.DECIDE and visible and len(options) <= _WIDEST:
                option = self._select(node, options, reach, draw)
            else:
                option = draw.choice(options)
            node = node.children.setdefault(option if visible else None, _Node())
            path.append((node, concerns if stop.op is Op.DECIDE else self._seat))

    def _play_out(self, seed: int, batch_number: int) -> list[float]:
        """Each seat's mean reward. A game that fails counts as a draw: the real one will tell."""
        (row, results, frames), batch, players = self._addresses, self._batch, self._players
        played = 0
        if self._slots[PC] != BROKEN:
            first = batch_number * batch
            played = self._playouts.run(seed, first, batch, _HORIZON, row, results, None, frames)
        games = self._results[:, :played].T.tolist()
        self._turns_left -= sum(game[TURNS] for game in games) + (batch - played) * _TURNS_A_PLAYOUT
        ends = [(g[ENDING], g[WINNERS], *g[SCORES:]) for g in games if g[ENDING] != UNFINISHED]
        scoring, rewards, leads = self._scoring, [0.0] * players, [0.0] * players
        for_score = scoring.is_for_score
        for end in ends:
            rows = self._payoffs(end)
            rewards = [*map(add, rewards, rows[-for_score])]
            if scoring.score_rows:
                leads = [*map(add, leads, rows[not for_score])]
        rewards = [reward + (batch - len(ends)) * self._undecided for reward in rewards]
        if ends and scoring.score_rows and not self._score_scale:
            # Once a search, so that all options are measured alike.
            self._score_scale = max(1, *(abs(s) for end in ends for s in scoring.scores(end)))
        if for_score and scoring.score_rows:
            rewards = [
                lead + _WIN_IN_POINTS * won for won, lead in zip(rewards, leads, strict=True)
            ]
        elif self._score_scale:
            for seat, lead in enumerate(leads):
                rewards[seat] += _SCORE_WEIGHT * lead / self._score_scale
        return [reward / batch for reward in rewards]


@lru_cache(maxsize=1 << 12)
def _members(*words: int) -> list[int]:
    return bits(join_words(words))
