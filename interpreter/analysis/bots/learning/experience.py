"""What has been learned, as plain arrays that can be stored and sent to a worker."""

from typing import NamedTuple

import numpy as np

from ruleplay.analysis.bots.judgement.network import Network
from ruleplay.machine.native.kernels import LANES, Floats, Ints, Vectors, vectors

_FIRST_SIZE = 0.02
_FIRST_SQUARES = 1.0
"""Keeps a feature's first steps small."""
_MOST_KEPT_SQUARES = 1_000.0
"""So that what was learned under other rules can still change."""


class Weights(NamedTuple):
    """Of one network. Each array has an entry for each feature."""

    names: Ints
    """Hashes."""
    weights: Vectors
    squares: Floats
    peaks: Floats

    @classmethod
    def at_random(cls, names: Ints, seed: int) -> "Weights":
        """Small ones."""
        words = np.random.PCG64(seed).random_raw(len(names) * LANES // 8).view(np.int8)
        weights = vectors(len(names))
        weights[:] = words.reshape(-1, LANES) * np.float32(_FIRST_SIZE / 128)
        return cls(names, weights, np.full(len(names), _FIRST_SQUARES), np.ones(len(names)))

    def copy(self) -> "Weights":
        """Independent, and aligned for speed."""
        weights = vectors(len(self.names))
        weights[:] = self.weights
        return Weights(self.names, weights, self.squares.copy(), self.peaks.copy())

    def take_over(self, other: "Weights") -> None:
        """The features of the same name."""
        _, own, theirs = np.intersect1d(self.names, other.names, return_indices=True)
        self.weights[own], self.peaks[own] = other.weights[theirs], other.peaks[theirs]
        self.squares[own] = np.minimum(other.squares[theirs], _MOST_KEPT_SQUARES)

    def network(self, rate: float = 0.0) -> Network:
        """It shares the arrays."""
        return Network(weights=self.weights, squares=self.squares, peaks=self.peaks, rate=rate)


class Experience(NamedTuple):
    """`Mind` explains the numbers."""

    actor: Weights
    critic: Weights
    worth_weight: float
    lead_weight: float
    mean_reward: float
    temperature: float
    spread: float = 0.2
    trust: float = 0.5
    best_reward: float = 0.01
    games: int = 0
    """How many were played in practice."""
    edge: float = 0.0
    """The mean reward against random players, once the practice is over."""

    def copy(self) -> "Experience":
        """Independent of this."""
        return self._replace(actor=self.actor.copy(), critic=self.critic.copy())
