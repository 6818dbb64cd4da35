"""Finds a place for every field that the rule file does not place itself."""

import cmath
import math
from collections.abc import Hashable, Iterator, Mapping
from functools import lru_cache
from itertools import count, islice
from typing import NamedTuple

import attrs
import numpy as np

from ruleplay.model.board import Board, FieldName
from ruleplay.render.picture import curves

Places = dict[FieldName, complex]

_END_SIZE = 1.4
_PLACE_SIZE = 1.3
"""Of the fields of a board that is built link by link, whose names tend to be words."""
_WIDTH_TO_HEIGHT = 1.55
_LONGEST_STRAIGHT_TRACK = 9
_LARGEST_CIRCLE = 64
_SEARCH_BUDGET = 400
"""How many side roads may be laid on trial while the best winding is sought."""


class Layout(NamedTuple):
    """1 is the distance between neighbours, and the size of a plain field."""

    places: Places
    sizes: dict[FieldName, float]


def lay_out(board: Board, sizes: Mapping[FieldName, float]) -> Layout:
    """`sizes` has those that the rule file gives."""
    outline = tuple(
        (
            name,
            sizes.get(name),
            field.position,
            tuple(point for point, _ in field.places.values()),
            tuple((link.end, link.label) for link in field.links),
        )
        for name, field in board.fields.items()
    )
    runs = tuple((shape, *run) for shape, run in board.runs)
    return _planned(_Request(board, sizes, (outline, runs)))


@attrs.frozen
class _Request:
    """A book draws one board for many examples, and the search for a winding takes a while."""

    board: Board = attrs.field(eq=False)
    sizes: Mapping[FieldName, float] = attrs.field(eq=False)
    outline: Hashable


@lru_cache(maxsize=8)
def _planned(request: _Request) -> Layout:
    planner = _Planner(request.board, request.sizes)
    return Layout(planner.run(), planner.sizes)


class _Planner:
    def __init__(self, board: Board, sizes: Mapping[FieldName, float]) -> None:
        self._board = board
        self.sizes = {name: sizes.get(name, 1.0) for name in board.fields}
        self._given_sizes = sizes
        self._onward = {
            name: [link.end for link in field.links] for name, field in board.fields.items()
        }
        self._back: dict[FieldName, list[FieldName]] = {name: [] for name in board.fields}
        for name, ends in self._onward.items():
            for end in ends:
                self._back[end].append(name)
        self._reserved = [
            complex(*point) for field in board.fields.values() for point, _ in field.places.values()
        ]

    def run(self) -> Places:
        places: Places = {}
        for name, field in self._board.fields.items():
            point = field.position or next((point for point, _ in field.places.values()), None)
            if point:
                places[name] = complex(*point)
        drawn = set(places)
        loose = []
        for group in self._groups():
            if not drawn.isdisjoint(group):
                self._attach(self._chains([n for n in group if n not in drawn]), places)
            elif len(group) == 1:
                loose += group
            else:
                self._put_below(self._island(group), places)
        if loose:
            self._put_below(self._rows(loose, places), places)
        self._part(places, drawn)
        return places

    def _groups(self) -> list[list[FieldName]]:
        """The fields that links join, largest group first, each in the order of the file."""
        group_of: dict[FieldName, FieldName] = {}
        groups: dict[FieldName, list[FieldName]] = {}
        for name in self._board.fields:
            waiting = [name]
            while waiting:
                found = waiting.pop()
                if found not in group_of:
                    group_of[found] = name
                    waiting += self._onward[found] + self._back[found]
            groups.setdefault(group_of[name], []).append(name)
        return sorted(groups.values(), key=len, reverse=True)

    def _chains(self, names: list[FieldName]) -> list[list[FieldName]]:
        """Splits fields into roads, by following the links without a label."""
        left = dict.fromkeys(names)
        plain = {
            name: [link.end for link in self._board.fields[name].links if not link.label]
            for name in names
        }
        entered = {end for ends in plain.values() for end in ends}
        chains: list[list[FieldName]] = []
        for first in [*names[:1], *(name for name in names if name not in entered), *names]:
            chain: list[FieldName] = []
            name: FieldName | None = first
            while name in left and name is not None:
                del left[name]
                chain.append(name)
                name = next((end for end in plain[name] if end in left), None)
            if (
                chains
                and chain
                and chains[0][0] in plain[chain[-1]]
                and not self._closed(chains[0])
            ):
                chains[0][:0] = chain  # the first field of the file was in mid-track
            elif chain:
                chains.append(chain)
        return chains

    def _closed(self, chain: list[FieldName]) -> bool:
        return len(chain) > 2 and self._board.fields[chain[-1]].way_on(None) == chain[0]

    def _island(self, group: list[FieldName]) -> Places:
        """Linked fields of which none has a place."""
        on_roads = {name for shape, run in self._board.runs if shape != "fields" for name in run}
        branches = any(len({*self._onward[name], *self._back[name]}) > 2 for name in group)
        if branches and 2 * len(on_roads.intersection(group)) < len(group):
            from ruleplay.render.picture import graph_layout

            if len(group) <= graph_layout.MOST_FIELDS:
                self.sizes |= {name: self._given_sizes.get(name, _PLACE_SIZE) for name in group}
                index = {name: place for place, name in enumerate(group)}
                links = [(index[name], index[end]) for name in group for end in self._onward[name]]
                return dict(zip(group, graph_layout.balanced(len(group), links), strict=True))
        chains = self._chains(group)
        main = max(chains, key=len)
        sides = [chain for chain in chains if chain is not main]
        if not self._closed(main):
            for end in (main[0], main[-1]):
                self.sizes[end] = self._given_sizes.get(end, _END_SIZE)
        trials: list[tuple[float, int, Places]] = []
        for cost, points in islice(
            self._courses(main, sides), 1 + _SEARCH_BUDGET // max(1, len(sides))
        ):
            if trials and cost > min(trials)[0]:
                break
            places = dict(zip(main, points, strict=True))
            trials.append((cost + self._attach(sides, places), len(trials), places))
        return min(trials)[2]

    def _courses(
        self, main: list[FieldName], sides: list[list[FieldName]]
    ) -> Iterator[tuple[float, list[complex]]]:
        """Ways to lay the main road, each with how badly it fills a page, best first."""
        sizes = [self.sizes[name] for name in main]
        along = curves.offsets(sizes)
        if self._closed(main) and len(main) <= _LARGEST_CIRCLE:
            yield 0, curves.circle(sizes)
            return
        if len(main) <= _LONGEST_STRAIGHT_TRACK:
            yield 0, [complex(far) for far in along]
            return
        found = []
        for room in (0.0, 1.0, 1.5, 2.0) if sides else (0.0,):
            gap = max(1.5, max(sizes) + 0.2) + room
            turn = math.pi * gap / 2
            best = round(math.sqrt(along[-1] * gap * _WIDTH_TO_HEIGHT) - gap)
            for straight in range(max(2, best - 4), best + 6):
                for lead in range(0, straight, 1 + straight // 12):
                    rows, rest = divmod(along[-1] + lead, straight + turn)
                    height = rows * gap + (gap if rest > straight + turn / 2 else 0) + 1
                    shape = math.log((straight + gap + 1) / height / _WIDTH_TO_HEIGHT) ** 2
                    unused = (lead + abs(straight - rest)) / straight + (rest > straight + 0.3) / 2
                    wrong_side = self._closed(main) and (rows % 2 == 0) * 5 + 2 * unused
                    found.append((3 * shape + unused + room / 4 + wrong_side, straight, gap, lead))
        for cost, straight, gap, lead in sorted(found):
            yield cost, curves.winding(along, straight, gap, lead)

    def _attach(self, chains: list[list[FieldName]], places: Places) -> float:
        """Lays side roads beside what is placed. Gives how badly they fit."""
        cost = 0.0
        while chains:
            waiting = []
            for chain in chains:
                start, end = (
                    next((places[name] for name in names if name in places), None)
                    for names in (self._back[chain[0]], self._onward[chain[-1]])
                )
                root = next(self._placed_neighbours(chain, places), None)
                if root is None:
                    waiting.append(chain)
                    continue
                fields = np.array([*places.values(), *self._reserved])
                if start is not None and end is not None and (start != end or len(chain) > 2):
                    bad, curve = curves.detour(start, end, len(chain), fields)
                    points = curves.spread(curve, len(chain) + 2)[1:-1]
                else:
                    points = curves.spur(root, len(chain), fields)
                    points = points[::-1] if start is None and end is not None else points
                    bad = 30 * curves.crowding(points, fields, 1.0)
                places.update(zip(chain, map(complex, points), strict=True))
                cost += bad
            chains = waiting
        return cost

    def _placed_neighbours(self, chain: list[FieldName], places: Places) -> Iterator[complex]:
        for name in chain:
            yield from (places[n] for n in self._back[name] + self._onward[name] if n in places)

    def _rows(self, names: list[FieldName], places: Places) -> Places:
        """Fields without links, as in a text."""
        step = max(self.sizes[name] for name in names) + 0.1
        across = [place.real for place in places.values()] or [0.0]
        room = int((max(across) - min(across)) / step) + 1
        width = max(room, 8, round(math.sqrt(len(names) * _WIDTH_TO_HEIGHT)))
        return {name: step * complex(at % width, at // width) for at, name in enumerate(names)}

    def _put_below(self, island: Places, places: Places) -> None:
        shift = 0j
        if places:
            above = [*places.values(), *self._reserved]
            bottom = max(
                *(place.imag + self.sizes[name] / 2 for name, place in places.items()),
                *(place.imag + 0.5 for place in above),
            )
            top = min(place.imag - self.sizes[name] / 2 for name, place in island.items())
            middles = [
                (min(p.real for p in points) + max(p.real for p in points)) / 2
                for points in (above, list(island.values()))
            ]
            shift = complex(middles[0] - middles[1], bottom - top + 0.5)
        places.update((name, place + shift) for name, place in island.items())

    def _part(self, places: Places, drawn: set[FieldName]) -> None:
        """Moves each field that would still cover another to the nearest free spot."""
        names = sorted(places, key=lambda name: name not in drawn)
        points = np.array([places[name] for name in names])
        sizes = np.array([self.sizes[name] for name in names])
        for at in range(max(1, len(drawn)), len(names)):
            needed = 0.42 * (sizes[:at] + sizes[at])
            for attempt in count():
                # A sunflower's spiral; it widens faster and faster, so that a crowd is soon left.
                far = 0.25 * math.sqrt(attempt) * 1.01**attempt
                point = places[names[at]] + cmath.rect(far, 2.4 * attempt)
                if (np.abs(points[:at] - point) >= needed).all():
                    points[at] = places[names[at]] = point
                    break
