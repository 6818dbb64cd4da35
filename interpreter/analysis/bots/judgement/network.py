"""Kernels for a network with one hidden layer, whose inputs are the features on a tape.

A state's features give the hidden layer. An output is its product with the sum of some other
features' weights: those of an option, or the one that stands for a seat.
"""

from ruleplay.analysis.bots.judgement.features import Tape
from ruleplay.machine.native.kernels import (
    Floats,
    Record,
    Vector,
    Vectors,
    dot,
    sqrt,
    where_positive,
)

_LEAK = 0.1
_OFFSET = 0.2
"""Is added to every hidden unit, so that an output can learn what holds in all states."""


class Network(Record):
    """It learns by Adagrad, with each feature measured against the largest amount seen of it."""

    weights: Vectors
    squares: Floats
    """By feature, the sum of its squared gradients."""
    peaks: Floats
    rate: float


def summed(network: Network, tape: Tape, start: int, stop: int, total: Vector) -> Vector:
    """The weights of some features, added to a total."""
    for at in range(start, stop):
        total = total + network.weights[tape.features[at]] * tape.amounts[at]
    return total


def activated(hidden: Vector) -> Vector:
    """A leaky rectifier."""
    leaky: Vector = hidden * _LEAK + where_positive(hidden, hidden) * (1 - _LEAK)
    return leaky + _OFFSET


def before_activation(hidden: Vector, gradient: Vector) -> Vector:
    """Takes a gradient back through `activated`."""
    return gradient * _LEAK + where_positive(hidden, gradient) * (1 - _LEAK)


def nudge(network: Network, feature: int, amount: float, gradient: Vector, square: float) -> None:
    """One step up a gradient, for one feature."""
    peak = network.peaks[feature]
    if abs(amount) > peak:
        network.weights[feature] *= peak / abs(amount)
        network.peaks[feature] = peak = abs(amount)
    share = amount / peak
    network.squares[feature] += square * share * share
    step = network.rate * share / (peak * sqrt(network.squares[feature]))
    network.weights[feature] += gradient * step


def train(network: Network, tape: Tape, start: int, stop: int, gradient: Vector) -> None:
    """`nudge` for some features."""
    square = dot(gradient, gradient)
    for at in range(start, stop):
        nudge(network, tape.features[at], tape.amounts[at], gradient, square)
