"""Solves a chain by taking out one state after another (Grassmann, Taksar and Heyman).

It never subtracts, so a chance of 1 in 10**400 keeps its digits. But it runs in plain Python.
"""

from heapq import heapify, heappop, heappush
from typing import Any

Number = Any
"""A `Fraction` or a `Decimal`."""

MOST_WORK = 4_000_000
_BITS_A_STEP = 1_000


class TooMuchWork(Exception):
    """A budget is used up."""


class Budget:
    """Counts steps of arithmetic, not seconds, so that all machines give the same answer."""

    def __init__(self, steps: int) -> None:
        self._left = steps

    def spend(self, steps: int, like: Number = 0) -> None:
        """Steps with a long fraction count for more."""
        length = getattr(like, "denominator", 1).bit_length() / _BITS_A_STEP
        self._left -= int(steps * (1 + length) ** 2)
        if self._left < 0:
            raise TooMuchWork


def eliminate(
    rows: list[dict[int, Number]], exits: list[Number], known: list[Any], budget: Budget
) -> list[Any]:
    """Solves x[s] = (known[s] + sum of weight * x[target]) / (exits[s] + sum of weights).

    `rows` has the weight of each target. An exit can be reached from every state. `known` holds
    numbers, or arrays of them. All three lists are used up.
    """
    sources: list[set[int]] = [set() for _ in rows]
    for state, row in enumerate(rows):
        row.pop(state, None)
        for target in row:
            sources[target].add(state)

    def fill(state: int) -> int:
        return len(sources[state]) * len(rows[state])

    waiting = [(fill(state), state) for state in range(len(rows))]
    heapify(waiting)
    order = []
    while waiting:
        expected, state = heappop(waiting)
        if fill(state) > expected:
            heappush(waiting, (fill(state), state))
            continue
        order.append(state)
        row = rows[state]
        total = exits[state] + sum(row.values())
        budget.spend((len(sources[state]) + 2) * (len(row) + 2), total)
        exits[state], known[state] = exits[state] / total, known[state] / total
        for target in row:
            row[target] /= total
            sources[target].remove(state)
        for source in sources[state]:
            other = rows[source]
            weight = other.pop(state)
            budget.spend(1, weight)
            exits[source] += weight * exits[state]
            known[source] = known[source] + known[state] * weight
            for target, chance in row.items():
                if target != source:
                    other[target] = other.get(target, 0) + weight * chance
                    sources[target].add(source)
    for state in reversed(order):
        for target, chance in rows[state].items():
            budget.spend(1, known[target])
            known[state] = known[state] + known[target] * chance
    return known


def rows_from(count: int, sources: Any, targets: Any, weights: Any) -> list[dict[int, Number]]:
    """From arrays with an entry for each move."""
    rows: list[dict[int, Number]] = [{} for _ in range(count)]
    for source, target, weight in zip(sources.tolist(), targets.tolist(), weights, strict=True):
        rows[source][target] = rows[source].get(target, 0) + weight
    return rows
