"""`mcts`: sets up the native search for a seat, and reads its choice from the tree."""

from itertools import chain, count, takewhile

import numpy as np

from ruleplay.analysis.bots import native_game, search_tree
from ruleplay.analysis.bots.belief import Belief
from ruleplay.analysis.bots.learning.experience import Experience
from ruleplay.analysis.bots.learning.learner import mind_of
from ruleplay.analysis.bots.learning.trials import HORIZON, random_play
from ruleplay.analysis.bots.quick_bots import option_of, own_game, own_player, stand_in
from ruleplay.analysis.bots.search_tree import DEEPEST, EDGE, NODE, Search
from ruleplay.analysis.native_cache import once
from ruleplay.machine import stream
from ruleplay.machine.executor import Position
from ruleplay.machine.native import rows
from ruleplay.machine.native.kernel_compiler import native
from ruleplay.machine.native.kernels import Ints, ints
from ruleplay.runtime import history
from ruleplay.runtime.audiences import among, fixed_teams, has_secrets, place_audience, places_seen
from ruleplay.runtime.game import Game
from ruleplay.runtime.play import Play

_EFFORT_A_DESCENT = 100_000
"""The allowance on average, in instructions. Where descents cost more, a search makes fewer."""
_MOST_WORLDS = 256
_MOST_EDGES = 1 << 21
_LEAD_WEIGHT = 0.05
"""Of the usual lead, beside 1 for a win. It decides between moves that win about as often."""
_WIN_WEIGHT = 0.01
"""Beside 1 for the usual lead, for players who play for the score."""
_MOVES_BEFORE_JUDGING = 4
"""With secrets, where the critic has not been trained to compare moves."""


class Searcher:
    """One seat's bot. It shows the search only what that seat has seen."""

    def __init__(self, game: Game, seat: int, strength: int) -> None:
        self.game, self._seat, self._strength = game, seat, strength
        self._belief = Belief(game, seat)
        self._guide: Experience | None = None
        self._tree = _tree_for(game, strength)
        native(search_tree.best_option)

    def option(self, play: Play, guide: Experience | None) -> int:
        """The choice at a decision of this seat. A wide one is searched step by step."""
        self._take_advice(guide)
        game = own_game(self.game, play.turns + HORIZON)
        states = self._belief.states(play, min(8 + self._strength // 20, _MOST_WORLDS))
        if not states:  # No guess fits, and `learned` needs none.
            return option_of(own_player(self.game, stand_in(self._strength)), play)
        worlds = native_game.rows_of(play, states, self._seat)
        # The stream's own position would not do: it tells whether a secret input was forced.
        worlds[:, rows.DRAWN] = worlds[:, rows.WORK] = 0
        key = stream.game_key(stream.game_key(play.stream_key, self._seat), _inputs_in_turn(play))
        keys, taken = (stream.game_key(key, step) for step in count(play.turns << 20)), list[int]()

        def choose(position: Position) -> int:
            nonlocal worlds
            legal = self.game.executor.options(position.state)[0]
            if taken:
                native_game.run(game, _take_in_all, worlds, len(worlds), taken[-1])
                worlds = worlds[_offering(self.game, worlds, position)]
            is_open = len(legal) > 1 and len(worlds) > 0
            taken.append(self._best(game, worlds, next(keys)) if is_open else legal[0])
            return taken[-1]

        return play.option_by(choose)

    def _take_advice(self, guide: Experience | None) -> None:
        tree = self._tree
        if guide and guide is not self._guide:
            self._guide, tree.mind, tree.is_guided = guide, mind_of(self.game, guide), True
            tree.look_ahead = _MOVES_BEFORE_JUDGING * tree.has_secrets
            tree.win = _win(self.game, guide.worth_weight - guide.mean_reward)

    def _best(self, game: native_game.NativeGame, worlds: Ints, key: int) -> int:
        tree = self._tree
        tree.worlds, tree.world_count, tree.key = worlds, len(worlds), key
        tree.nodes[:] = 0
        effort = self._strength * _EFFORT_A_DESCENT
        return native_game.run(game, search_tree.best_option, tree, self._strength, effort)


def _win(game: Game, reward: float) -> float:
    """With scores, one win can be better than another."""
    return np.inf if game.compiled.scoring.score_rows else reward - 1e-9


def _tree_for(game: Game, strength: int) -> Search:
    compiled, code, seats = game.compiled, native_game.row_code(game), len(game.players)
    descents = strength + code.most_options
    nodes = 2 << descents.bit_length()
    edges = min(descents * code.most_options, _MOST_EDGES) + code.most_options
    a_point = 1 / random_play(game).lead_spread if compiled.scoring.score_rows else 0
    for_score = compiled.scoring.is_for_score and a_point
    seen = once(game, "seen words", lambda: [_seen_by(game, seat) for seat in range(seats)])
    return Search(
        has_secrets=has_secrets(compiled),
        look_ahead=-1,
        worth_weight=_WIN_WEIGHT if for_score else 1,
        lead_weight=a_point * (1 if for_score else _LEAD_WEIGHT),
        win=_win(game, 1),
        seen_starts=np.cumsum([0, *map(len, seen)], dtype=np.int64),
        seen=np.array([*chain(*seen)], np.int64),
        is_secret=np.array([site.secret for site in compiled.sites], np.int64),
        nodes=ints(nodes * NODE),
        node_mask=nodes - 1,
        edges=np.empty(edges * EDGE, np.int64),
        weights=np.empty(edges * EDGE),
        edge_room=edges,
        proofs=np.empty(1 + descents * seats),
        row=ints(code.width),
        options=ints(code.most_options),
        paths=ints(seats),
        trail=ints(4 * DEEPEST),
        rewards=np.zeros(seats),
        hopes=np.zeros(seats),
        leads=np.zeros(seats),
    )


def _seen_by(game: Game, seat: int) -> list[int]:
    """The words of the attributes that it sees, whatever team it may come to be in."""
    teams = fixed_teams(game.compiled)
    return [
        rows.STATE + address
        for attribute, owner in places_seen(game.compiled, None)
        if attribute.address is not None and among(place_audience(attribute, owner, teams), seat)
        for address in history.addresses_of((attribute, owner))
    ]


def _inputs_in_turn(play: Play) -> int:
    moments = takewhile(lambda one: one.position.turns == play.turns, history.backwards(play.last))
    return sum(moment.site is not None for moment in moments)


def _offering(game: Game, worlds: Ints, position: Position) -> Ints:
    """Which of the worlds wait for what the real game does."""
    args, first = game.executor.args(position.state), native_game.row_code(game).args_at
    fits = (worlds[:, first : first + len(args)] == args).all(axis=1)
    return np.flatnonzero(fits & (worlds[:, rows.STOP] == rows.DECIDE))


def _take_in_all(game: native_game.NativeGame, worlds: Ints, count: int, option: int) -> int:
    for at in range(count):
        native_game.advance(game, worlds[at * game.width :], option, game.uncounted)
    return 0
