"""Unfolds a game with secrets into its tree, one input deeper at a time, in NumPy.

A seat's *history* is the sights that it has had, so it forgets nothing. An *information set* is a
history after which it must choose, and a *sequence* is one option there, with all that led to it.
Everyone sees that there is an input, so all states with one history lie at one depth.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ruleplay.analysis.solver.components import Flags, Matrix
from ruleplay.analysis.solver.equations import Vector
from ruleplay.analysis.solver.secret_graph import SEATS, SecretGraph
from ruleplay.analysis.solver.states import ENDED, ranges

Numbers = NDArray[np.intp]


class Layer(NamedTuple):
    """A seat's information sets at one depth. Each one's sequences are adjacent."""

    histories: Numbers
    parents: Numbers
    """The sequence that leads to each."""
    degrees: Numbers
    sequences: slice
    sound: Flags
    """By sequence: false if another option is sure to end at least as well, whatever is hidden."""

    @property
    def firsts(self) -> Numbers:
        """Counted within the layer."""
        return np.cumsum(self.degrees) - self.degrees

    def spread(self, by_set: NDArray[Any]) -> NDArray[Any]:
        """One entry for each sequence."""
        return np.repeat(by_set, self.degrees)


class Seat:
    """History 0 and sequence 0 are the empty ones."""

    def __init__(self) -> None:
        self.layers: list[Layer] = []
        self.count = 1
        """Of sequences."""
        self.earlier: list[int] = [0]
        self.sights: list[int] = [0]
        """A history is an earlier one and a sight."""

    def extended(self, histories: Numbers, sights: Numbers) -> Numbers:
        """The numbers of the histories that are one sight longer."""
        width = int(sights.max()) + 1
        pairs, numbers = np.unique(histories * width + sights, return_inverse=True)
        numbers += len(self.earlier)
        self.earlier += (pairs // width).tolist()
        self.sights += (pairs % width).tolist()
        return numbers

    def constraints(self) -> Matrix:
        """A row that holds the empty sequence, and one for each information set, in which its
        sequences share what its parent has."""
        parents = np.concatenate([np.empty(0, np.intp), *(one.parents for one in self.layers)])
        degrees = np.concatenate([[1], *(one.degrees for one in self.layers)])
        sets = np.arange(len(degrees))
        rows = np.concatenate([np.repeat(sets, degrees), sets[1:]])
        signs = np.concatenate([np.ones(self.count), -np.ones(len(parents))])
        return sparse.csr_array((signs, (rows, np.concatenate([np.arange(self.count), parents]))))


class Nodes(NamedTuple):
    """States of the tree."""

    states: NDArray[np.int32]
    chances: Vector
    """That rolls and deals lead there, if the players do."""
    turns: NDArray[np.int32]
    sequences: Numbers
    """By seat."""
    starts: NDArray[np.int32]
    """The start that each follows."""

    def take(self, which: NDArray[Any]) -> "Nodes":
        """Some of them."""
        states, chances, turns, sequences, starts = self
        return Nodes(
            states[which], chances[which], turns[which], sequences[:, which], starts[which]
        )


class SequenceForm:
    """Both seats' sequences, and the ends of the game that they lead to."""

    def __init__(self, graph: SecretGraph, gains: Vector) -> None:
        """`gains` has the worth of each final state to the first seat."""
        self.seats, self.depth = (Seat(), Seat()), 0
        least, most = _bounds(graph, gains)
        nothing = np.zeros((len(SEATS), 1), np.intp)
        root = np.array([len(graph.movers) - 1], np.int32)
        nodes, histories, leaves = Nodes(root, np.ones(1), 0 * root, nothing, root), nothing, []
        while len(nodes.states):
            degrees, movers = graph.degrees[nodes.states], graph.movers[nodes.states]
            moves = ranges(graph.firsts[nodes.states], degrees)
            sources = np.repeat(np.arange(len(degrees)), degrees)
            targets, sequences = graph.targets[moves], nodes.sequences[:, sources]
            for number, (worst, best) in zip(SEATS, [(least, most), (-most, -least)], strict=True):
                if (own := movers == number).any():
                    made = own[sources]
                    sequences[number, made] = _choose(
                        self.seats[number],
                        (histories[number, own], nodes.sequences[number, own], degrees[own]),
                        worst[targets[made]],
                        best[targets[made]],
                    )
            if sum(seat.count for seat in self.seats) > graph.most_moves + len(SEATS):
                raise graph.too_large()
            chances = nodes.chances[sources] * graph.chances[moves]
            starts = nodes.starts[sources] if self.depth else np.arange(len(moves), dtype=np.int32)
            turns = nodes.turns[sources] + graph.turns[moves]
            nodes = Nodes(targets, chances, turns, sequences, starts)
            ended = graph.movers[targets] == ENDED
            leaves.append(nodes.take(ended))
            nodes, sources, moves = nodes.take(~ended), sources[~ended], moves[~ended]
            if len(moves):
                seen = zip(self.seats, histories[:, sources], graph.seen[:, moves], strict=True)
                histories = np.array([seat.extended(*step) for seat, *step in seen])
            self.depth += 1
        self.leaves = Nodes(
            *(np.concatenate(field, axis=-1) for field in zip(*leaves, strict=True))
        )
        worth = self.leaves.chances * gains[self.leaves.states]
        shape = [seat.count for seat in self.seats]
        self.gains: Matrix = sparse.csr_array((worth, tuple(self.leaves.sequences)), shape)
        """To the first seat, by its sequence and the other's."""


def _bounds(graph: SecretGraph, gains: Vector) -> tuple[Vector, Vector]:
    """The worst and the best end that can follow each state."""
    least, most, targets = gains.tolist(), gains.tolist(), graph.targets.tolist()
    spans = zip(graph.firsts.tolist(), graph.degrees.tolist(), strict=True)
    for state, (first, degree) in enumerate(spans):
        if following := targets[first : first + degree]:
            least[state] = min(least[target] for target in following)
            most[state] = max(most[target] for target in following)
    return np.array(least), np.array(most)


def _choose(
    seat: Seat, deciding: tuple[Numbers, Numbers, Numbers], worst: Vector, best: Vector
) -> Numbers:
    """Adds a layer for some states, given as histories, sequences and numbers of options.
    Gives the sequence of each of their moves, whose `worst` and `best` ends are given."""
    histories, parents, degrees = deciding
    distinct, examples, sets = np.unique(histories, return_index=True, return_inverse=True)
    sizes = degrees[examples]
    firsts, count = np.cumsum(sizes) - sizes, int(sizes.sum())
    sequences = ranges(firsts[sets], degrees)

    # Each option is measured against the one whose worst ends are best.
    safety = [np.bincount(sequences, ends, count) for ends in (best, worst)]
    safest = np.lexsort((-safety[0], -safety[1], np.repeat(np.arange(len(sizes)), sizes)))[firsts]
    assured = worst[np.cumsum(degrees) - degrees + (safest - firsts)[sets]]
    sound = np.bincount(sequences, best > np.repeat(assured, degrees), count) > 0
    sound[safest] = True

    numbers = slice(seat.count, seat.count + count)
    seat.layers.append(Layer(distinct, parents[examples], sizes, numbers, sound))
    seat.count += count
    return sequences + numbers.start
