"""Best play for two opposed players with secrets, by the linear programme of Koller, Megiddo and
von Stengel. A best answer to each side then measures how good the result is."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
from scipy import optimize, sparse

from ruleplay.analysis.solver.components import Flags, Matrix
from ruleplay.analysis.solver.equations import EPSILON, WORST_ERROR, Vector
from ruleplay.analysis.solver.markov import SUM_ERROR
from ruleplay.analysis.solver.refusals import unsolvable
from ruleplay.analysis.solver.secret_graph import SEATS, SecretGraph
from ruleplay.analysis.solver.sequence_form import Seat, SequenceForm
from ruleplay.analysis.solver.solution import Solution, quantities
from ruleplay.analysis.solver.strategy_table import StrategyTable
from ruleplay.diagnostics.limits import DEFAULT_MAX_STATES
from ruleplay.machine import stream
from ruleplay.model.aims import Scoring
from ruleplay.runtime.play import Play

_SECONDS = 300
"""For the linear programme, under the default limit of states."""
_NOISE = 1e-11
"""A smaller share of an option is rounding."""
_LOTS = 1 << 30


class Equilibrium:
    """A mix of options for each information set, which no way of playing can beat on average."""

    def __init__(
        self,
        starts: Sequence[tuple[Play, float]],
        max_states: int = DEFAULT_MAX_STATES,
        progress: Callable[[int], object] = lambda _states: None,
    ) -> None:
        """Each seat knows of the starts what it has seen in them, and both know their weights."""
        self._scoring = starts[0][0].game.compiled.scoring
        self._graph = graph = SecretGraph(starts, max_states, progress)
        gains, self._of_scores = _gains(graph, self._scoring)
        self._form = form = SequenceForm(graph, gains)
        self._top = float(np.abs(gains).max())
        found = _linear_programme(form, _SECONDS * max(1, max_states / DEFAULT_MAX_STATES))
        self._mixes = [_mix(seat, plan) for seat, plan in zip(form.seats, found, strict=True)]
        self._plans = [_plan(*pair) for pair in zip(form.seats, self._mixes, strict=True)]
        against = form.gains @ self._plans[1], -(form.gains.T @ self._plans[0])
        answers = map(_best_answer, form.seats, against, self._mixes)
        self._gap = max(0.0, sum(answers))
        if not self._gap <= WORST_ERROR * self._top:
            raise unsolvable("secret-rounding")

    def solution(self, is_possible: Sequence[bool] = ()) -> Solution:
        """What the game comes to; or if it is known to begin with one of some of the starts."""
        graph, leaves, seats = self._graph, self._form.leaves, self._scoring.seats
        chances, gap = self._chances, self._gap
        if is_possible:
            chances = chances * np.array(is_possible)[leaves.starts]
            chances, gap = chances / chances.sum(), float(gap / chances.sum())
        arrivals = np.bincount(leaves.states, chances)[list(graph.ends)]
        ends = np.zeros((self._scoring.width, len(arrivals)), np.int64)
        for column, end in zip(ends.T, graph.ends.values(), strict=True):
            column[: len(end)] = end
        table = quantities(ends, np.ones(len(arrivals), np.bool_), self._scoring)
        lows, highs = (extreme(table[:, arrivals > 0], axis=1) for extreme in (np.min, np.max))
        means = np.where(lows == highs, lows, (table * arrivals).sum(axis=1)).tolist()

        widest = int(np.bincount(leaves.states).max() + graph.degrees.max() * self._form.depth)
        rounding = EPSILON * (widest + 3 * self._form.depth) + SUM_ERROR
        turns, scores = float((chances * leaves.turns).sum()), means[seats + 3 :]
        scores_error = rounding * float(np.abs(table[seats + 3 :]).max(initial=0))
        return Solution(
            wins=means[:seats],
            draws=means[seats],
            losses=means[seats + 1],
            endless=0.0,
            turns=turns,
            scores=scores or None,
            states=graph.tree_size,
            error=rounding + gap * (not self._of_scores),
            turns_error=rounding * turns,
            scores_error=scores_error + gap * self._of_scores if scores else None,
            exploitability=self._gap + rounding * self._top,
            strategy=[
                row
                for seat, own in zip(SEATS, leaves.sequences, strict=True)
                for row in self._tables[seat].rows(self._plans[seat], own, chances)
            ],
        )

    def option(self, play: Play) -> int:
        """For the decision of a play that began at a start, from its stream and its seat's view."""
        options, shares = self._tables[play.subject].mix(play)
        lots = np.rint(shares * _LOTS).astype(int).tolist()
        drawn = [(option, lot) for option, lot in zip(options, lots, strict=True) if lot]
        weights = [lot for _, lot in drawn]
        return drawn[stream.pick(play.stream_key, play.position.drawn, weights)][0]

    @cached_property
    def _chances(self) -> Vector:
        """Of each leaf."""
        leaves, (first, second) = self._form.leaves, self._plans
        chances: Vector = leaves.chances * first[leaves.sequences[0]] * second[leaves.sequences[1]]
        return chances

    @cached_property
    def _tables(self) -> list[StrategyTable]:
        return [StrategyTable(self._graph, n, self._form.seats[n], self._mixes[n]) for n in SEATS]


def _gains(graph: SecretGraph, scoring: Scoring) -> tuple[Vector, bool]:
    """By state, the first seat's lead in what the players play for, and whether that is a score."""
    payoffs = {end: scoring.payoffs(end) for end in set(graph.ends.values())}
    gains = np.zeros(len(graph.movers))
    for rank in range(1 + bool(scoring.score_rows)):
        pairs = [rows[rank] for rows in payoffs.values()]
        # Both would prefer one of two even ends, such as a shared win to a draw.
        if len({first for first, second in pairs if first == second}) > 1:
            raise unsolvable("secret-unopposed")
        if any(first != second for first, second in pairs):
            of_scores = bool(rank) != (scoring.is_for_score and scoring.score_rows > 0)
            for state, end in graph.ends.items():
                first, second = payoffs[end][rank]
                gains[state] = (first - second) / (1 + of_scores)  # Scores come as leads.
            return gains, of_scores
    return gains, False


def _linear_programme(form: SequenceForm, seconds: float) -> list[Vector]:
    """The chance that each seat's own choices make each of its sequences.

    The unknowns are those of the first seat, and the worth of the other's information sets. The
    other's chances are the dual solution.
    """
    kept = [_sound(seat) for seat in form.seats]
    ours, theirs = map(_constraints, form.seats, kept)
    gains = form.gains[kept[0]][:, kept[1]]
    gains /= np.abs(gains.data).max(initial=0) or 1
    (sets, count), worths = ours.shape, theirs.shape[0]
    found = optimize.linprog(
        -np.eye(1, count + worths, count)[0],
        A_ub=sparse.hstack([-gains.T, theirs.T]),
        b_ub=np.zeros(theirs.shape[1]),
        A_eq=sparse.hstack([ours, sparse.coo_array((sets, worths))]),
        b_eq=np.eye(1, sets)[0],
        bounds=np.repeat([[0, np.inf], [-np.inf, np.inf]], [count, worths], axis=0),
        options={
            "time_limit": seconds,
            "primal_feasibility_tolerance": 1e-9,
            "dual_feasibility_tolerance": 1e-9,
        },
    )
    if not found.success:
        raise unsolvable("secret-time" if found.status == 1 else "secret-rounding")
    plans = [np.zeros(seat.count) for seat in form.seats]
    plans[0][kept[0]], plans[1][kept[1]] = found.x[:count], -found.ineqlin.marginals
    return plans


def _sound(seat: Seat) -> Flags:
    """The sequences without any option that is sure to be no better than another."""
    kept = np.ones(seat.count, np.bool_)
    for layer in seat.layers:
        kept[layer.sequences] = layer.sound & layer.spread(kept[layer.parents])
    return kept


def _constraints(seat: Seat, kept: Flags) -> Matrix:
    matrix = seat.constraints()[:, kept]
    return matrix[np.diff(matrix.indptr) > 0]


def _mix(seat: Seat, plan: Vector) -> Vector:
    """Each option's share of its information set; all 0 where the plan never leads."""
    mix = np.where(plan > _NOISE, plan, 0)
    for layer in seat.layers:
        totals = np.add.reduceat(mix[layer.sequences], layer.firsts)
        mix[layer.sequences] /= layer.spread(np.where(totals > 0, totals, 1))
        # The plan may lead here with a chance so small that all its options were taken for noise.
        lost = layer.spread((totals == 0) & (mix[layer.parents] > 0)) & layer.sound
        counts = np.add.reduceat(lost.astype(int), layer.firsts)
        mix[layer.sequences] += lost / layer.spread(np.maximum(counts, 1))
    return mix


def _plan(seat: Seat, mix: Vector) -> Vector:
    plan = np.ones(seat.count)
    for layer in seat.layers:
        plan[layer.sequences] = mix[layer.sequences] * layer.spread(plan[layer.parents])
    return plan


def _best_answer(seat: Seat, gains: Vector, mix: Vector) -> float:
    """The most that a seat can get, given what each sequence gains against the other's plan.

    Where its mix is empty, since its own choices never lead there, the best options are put in.
    """
    for layer in reversed(seat.layers):
        own = gains[layer.sequences]
        np.add.at(gains, layer.parents, np.maximum.reduceat(own, layer.firsts))
        own = np.where(layer.sound, own, -np.inf)
        best = own == layer.spread(np.maximum.reduceat(own, layer.firsts))
        shares = best / layer.spread(np.add.reduceat(best.astype(int), layer.firsts))
        empty = np.add.reduceat(mix[layer.sequences], layer.firsts) == 0
        mix[layer.sequences] += shares * layer.spread(empty)
    return float(gains[0])
