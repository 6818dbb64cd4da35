"""Decides which settings are tried, and in which order."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, groupby, islice, permutations, takewhile

from ruleplay.analysis.tuning.optimiser import Optimiser
from ruleplay.analysis.tuning.space import Point, Space, moved
from ruleplay.analysis.tuning.trials import Trials

_LEEWAY = 0.04
"""By so much a setting may miss when bots play it without practice, and still be confirmed."""
_MOST_PRACTISED = 16
"""Up to so many settings, bots practise each. Past so many confirmations, there is no leeway."""
_SECOND_LOOKS = 4
_SHARES_NEARBY, _SHARE_OPTIMISED = (0.1, 0.3), 0.6
"""Of the trials in a large space: how many have been used when each part ends."""


class Search:
    """It tries at most so many settings, the unchanged rules among them."""

    def __init__(self, space: Space, trials: Trials, most: int, seed: int) -> None:
        self._space, self._trials, self._most, self._seed = space, trials, most, seed

    def best(self) -> Point | None:
        """The smallest change that meets the wishes, or else the nearest. None if no setting can
        be played."""
        space, trials = self._space, self._trials
        before = trials.confirm(space.origin, to_the_end=True)
        if before and before.met:
            return space.origin
        if space.count <= self._most:
            found = self._first_of(space.nearest_first())
        else:
            found = self._nearby() or self._optimised() or self._polished()
        if found := found or self._second_look():
            return self._shrunk(found)
        return self._nearest()

    def is_smallest(self, point: Point) -> bool:
        """Whether every smaller change was tried."""
        tried = self._trials.tried
        return all(other in tried for other in self._smaller_than(point))

    @property
    def _left(self) -> int:
        return self._most - len(self._trials.tried)

    @property
    def _leeway(self) -> float:
        trials = self._trials
        return _LEEWAY * (trials.bots_learn and len(trials.confirmed) < _MOST_PRACTISED)

    def _miss(self, point: Point) -> float | None:
        """None for what cannot be played, or once the trials are used up."""
        trials = self._trials
        if self._left <= 0 and point not in trials.tried:
            return None
        if trials.bots_learn and self._space.count <= _MOST_PRACTISED:
            reading = trials.confirm(point)
        else:
            reading = trials.screen(point, self._leeway)
        return reading.miss() if reading else None

    def _holds(self, point: Point) -> bool:
        reading = self._trials.confirm(point)
        return bool(reading and reading.is_clearly_met)

    def _passes(self, point: Point) -> bool:
        miss = self._miss(point)
        return miss is not None and miss <= self._leeway and self._holds(point)

    def _first_of(self, points: Iterable[Point]) -> Point | None:
        """Of changes that are equally large, the one that meets the wishes best."""
        for _, equals in groupby(points, self._space.size):
            misses = {point: miss for point in equals if (miss := self._miss(point)) is not None}
            for point in sorted(misses, key=misses.__getitem__):
                if self._passes(point):
                    return point
        return None

    def _nearby(self) -> Point | None:
        """The nearest settings, if possible a step each way on every axis; then more of the same
        change that helped most, since one thing changed is the easiest to play with."""
        space = self._space
        least, most = (int(share * self._most) for share in _SHARES_NEARBY)
        count = 1 + min(most, max(least, 2 * len(space.axes)))
        if found := self._first_of(islice(space.nearest_first(), count)):
            return found
        best = next(iter(self._ranked()), space.origin)
        return self._downhill(best, [n for n, place in enumerate(best) if place != space.origin[n]])

    def _optimised(self) -> Point | None:
        known = {point: self._miss(point) for point in sorted(self._trials.tried)}
        optimiser = Optimiser(self._space, self._seed, known)
        for _ in range(2 * self._most):  # It may propose a setting again.
            if self._left <= (1 - _SHARE_OPTIMISED) * self._most:
                break
            if self._passes(point := optimiser.ask()):
                return point
            optimiser.tell(self._miss(point))
        return None

    def _polished(self) -> Point | None:
        """The optimiser finds the neighbourhood, but seldom the very spot."""
        axes = range(len(self._space.axes))
        return next(filter(None, (self._downhill(point, axes) for point in self._ranked())), None)

    def _ranked(self) -> list[Point]:
        """What has been played, the nearest to the wishes first."""
        tried = sorted(self._trials.tried)
        misses = {point: miss for point in tried if (miss := self._miss(point)) is not None}
        return sorted(misses, key=misses.__getitem__)

    def _downhill(self, point: Point, axes: Sequence[int]) -> Point | None:
        """Along each axis in turn, with strides that double while they help."""
        least, start = self._miss(point), None
        while point != start and self._left > 0:
            start = point
            for number in axes:
                axis = self._space.axes[number]
                for stride in axis.first_strides(point[number]):
                    while 0 <= point[number] + stride < len(axis.values):
                        other = moved(point, number, point[number] + stride)
                        if self._passes(other):
                            return other
                        miss = self._miss(other)
                        if miss is None or (least is not None and miss >= least):
                            break
                        point, least, stride = other, miss, 2 * stride
        return None

    def _second_look(self) -> Point | None:
        """Screening may have been unkind to the nearest."""
        screened, confirmed = self._trials.screened, self._trials.confirmed
        ranked = sorted(screened.keys() - confirmed.keys(), key=lambda p: (screened[p].miss(), p))
        return next(filter(self._holds, ranked[:_SECOND_LOOKS]), None)

    def _shrunk(self, point: Point) -> Point:
        while True:
            smaller = [*islice(self._smaller_than(point), self._most + 1)]
            if len({*smaller} - self._trials.tried) <= min(self._left, self._most // 4):
                return self._first_of(smaller) or point
            if not (found := next(filter(self._passes, self._steps_back(point)), None)):
                return self._first_of(smaller) or point
            point = found

    def _smaller_than(self, point: Point) -> Iterator[Point]:
        size = self._space.size
        return takewhile(lambda other: size(other) < size(point), self._space.nearest_first())

    def _steps_back(self, point: Point) -> Iterator[Point]:
        """Smaller changes near one, the boldest first."""
        space = self._space
        ways = {n: axis.way_home(point[n]) for n, axis in enumerate(space.axes)}
        ways = {n: way for n, way in ways.items() if way}
        for stride in range(max(map(len, ways.values()))):
            places = {n: way[min(stride, len(way) - 1)] for n, way in ways.items()}
            yield tuple(places.get(n, place) for n, place in enumerate(point))
            for n in sorted(ways, key=lambda n: -space.axes[n].steps(point[n])):
                yield moved(point, n, places[n])
        # What one step back spoils, a step on another axis may mend.
        for one, other in combinations(ways, 2):
            yield moved(moved(point, one, ways[one][-1]), other, ways[other][-1])
        for one, other in permutations(ways, 2):
            further = point[other] + point[other] - ways[other][-1]
            if space.axes[other].is_ordered and 0 <= further < len(space.axes[other].values):
                traded = moved(moved(point, one, ways[one][-2:][0]), other, further)
                if space.size(traded) < space.size(point):
                    yield traded

    def _nearest(self) -> Point | None:
        """A close call, if there is one. Otherwise a larger change must come clearly nearer."""
        trials, size = self._trials, self._space.size
        while confirmed := trials.confirmed:
            least = min(confirmed.values(), key=lambda reading: reading.miss())
            bar = 0 if least.met else least.miss(1)
            point = min((p for p in confirmed if confirmed[p].miss() <= bar), key=size)
            reading = confirmed[point]
            if trials.confirm(point, to_the_end=True) == reading:
                return point
        return None
