"""Places a board that is built link by link, so that distances on paper follow the links."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import shortest_path

MOST_FIELDS = 400
_LINK_LENGTH = 1.9
_ROUNDS = 200


def balanced(count: int, links: Sequence[tuple[int, int]]) -> list[complex]:
    """Stress majorisation of a connected graph, from a start by classical scaling."""
    graph = coo_array((np.ones(len(links)), np.array(links).T), shape=(count, count))
    wanted = shortest_path(graph.tocsr(), directed=False, unweighted=True) * _LINK_LENGTH
    centring = np.eye(count) - 1 / count
    strengths, axes = np.linalg.eigh(-centring @ wanted**2 @ centring / 2)
    plane = axes[:, -2:] * np.sqrt(np.maximum(strengths[-2:], 0))
    # Fields with the same neighbours would begin on one point and never part.
    points = plane[:, 1] + 1j * plane[:, 0] + 0.1 * np.exp(2.4j * np.arange(count))
    weights = 1 / (wanted**2 + np.eye(count)) - np.eye(count)
    for _ in range(_ROUNDS):
        apart = points[:, None] - points[None, :]
        pulls = points[None, :] + wanted * apart / np.maximum(np.abs(apart), 1e-9)
        points = (points + (weights * pulls).sum(axis=1) / weights.sum(axis=1)) / 2
    # As many links as possible lie level or upright.
    ways = np.array([points[end] - points[start] for start, end in links])
    points = points * np.exp(-1j * np.angle((ways**4).sum()) / 4)
    if np.ptp(points.imag) > np.ptp(points.real):
        points = points * 1j
    return [complex(point) for point in points]
