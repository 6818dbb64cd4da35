"""Curves for roads. A point is a complex number: across and down, in steps between fields."""

import cmath
import math
from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.complex128]

_CLEARANCE = 1.08
_SAMPLES = 24
_BULGES = (0.5, 1.0, 1.5, 2.0, 2.8, 3.8)


def offsets(sizes: Sequence[float]) -> list[float]:
    """How far along a road each field lies, if fields of these sizes follow each other."""
    return [0.0, *accumulate((a + b) / 2 for a, b in pairwise(sizes))]


def winding(along: Sequence[float], straight: float, gap: float, lead: float) -> list[complex]:
    """Points on rows that half circles join. The first lies `lead` into the top row."""
    radius = gap / 2
    points = []
    for distance in along:
        row, rest = divmod(distance + lead, straight + math.pi * radius)
        point = complex(rest, 0)
        if rest > straight:
            angle = (rest - straight) / radius - math.pi / 2
            point = complex(straight, radius) + cmath.rect(radius, angle)
        points.append(
            complex(straight - point.real if row % 2 else point.real, point.imag + row * gap)
        )
    return points


def circle(sizes: Sequence[float]) -> list[complex]:
    """Points clockwise from the top."""
    *along, whole = offsets([*sizes, sizes[0]])
    radius = 1.04 * whole / len(sizes) / (2 * math.sin(math.pi / max(2, len(sizes))))
    return [cmath.rect(radius, 2 * math.pi * (far / whole - 0.25)) for far in along]


def spread(curve: Points, count: int) -> Points:
    """That many points at equal distances along a curve, both ends included."""
    reached = np.concatenate(([0], np.cumsum(np.abs(np.diff(curve)))))
    return np.interp(np.linspace(0, reached[-1], count), reached, curve)


def crowding(points: Points, others: Points, clearance: float = _CLEARANCE) -> float:
    """0 if every point keeps clear of all the others, and more the closer they come."""
    if not len(points) or not len(others):
        return 0.0
    nearest = np.abs(points[:, None] - others[None, :]).min(axis=1)
    return float((np.maximum(0, clearance - nearest) ** 2).sum())


def _arcs(start: complex, end: complex, stops: int) -> list[tuple[float, Points]]:
    """Curves from start to end, straight first, each with how much it bends."""
    length = abs(end - start)
    ahead = (end - start) / length if length else 1
    slack = max(0.0, stops + 1 - length)
    t = np.linspace(0, 1, _SAMPLES)
    shapes = [(0.0, 0.0, length / 3)]
    for bulge in (*_BULGES, 0.5 * slack + 1, 0.7 * slack + 1):
        for side in (bulge, -bulge):
            shapes.append((side, side, length / 4))
            if stops or not length:
                shapes += [(side, side, -bulge / 2), (side, -side, length / 2)]
    return [
        (
            abs(first),
            start * (1 - t) ** 3
            + (start + ahead * complex(reach, first)) * 3 * t * (1 - t) ** 2
            + (end + ahead * complex(-reach, second)) * 3 * t**2 * (1 - t)
            + end * t**3,
        )
        for first, second, reach in shapes
    ]


def detour(start: complex, end: complex, stops: int, fields: Points) -> tuple[float, Points]:
    """The best curve between two fields that has room for `stops` more, and how bad it is."""
    near = fields[np.abs(fields - (start + end) / 2) < abs(end - start) / 2 + stops + 4]
    others = near[np.minimum(np.abs(near - start), np.abs(near - end)) > 1e-6]
    scored = []
    for bend, curve in _arcs(start, end, stops):
        step = float(np.abs(np.diff(curve)).sum()) / (stops + 1)
        cost = 0.1 * bend**2 + 3 * step * (stops + 1) * crowding(curve[1:-1], others, 0.62)
        if stops:
            cost += stops * (60 * max(0, 1 - step) ** 2 + max(0, step - 1.1) ** 2)
            cost += 30 * crowding(spread(curve, stops + 2)[1:-1], near)
        elif start == end and step < 2.8:
            cost += 100
        scored.append((cost, curve))
        if not cost:
            break
    return min(scored, key=lambda pair: pair[0])


def spur(root: complex, count: int, fields: Points) -> Points:
    """A straight row that leaves a field where there is room, towards the middle if it can."""
    inward = complex(fields.mean()) - root
    first = cmath.phase(inward) if abs(inward) > 0.5 else 0.0
    near = fields[np.abs(fields - root) < count + 2]
    turns = sorted(range(-11, 13), key=abs)
    rows = (
        root + cmath.rect(1.05, first + turn * math.pi / 12) * np.arange(1, count + 1)
        for turn in turns
    )
    return min(rows, key=lambda row: round(crowding(row, near, 1.0), 3))
