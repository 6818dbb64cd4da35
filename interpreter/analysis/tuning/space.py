"""The settings that may be tried, and how large a change each is."""

import heapq
from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from itertools import pairwise
from math import prod
from typing import Any, NamedTuple

from ruleplay.analysis.variations import settable, spelled
from ruleplay.diagnostics import limits
from ruleplay.diagnostics.record import error, unknown, within_limit
from ruleplay.diagnostics.words import Phrase
from ruleplay.model import values
from ruleplay.model.attributes import OptionValue
from ruleplay.model.types import Kind, ListOf, Number, Optional, SetOf, Type, core
from ruleplay.model.values import Data
from ruleplay.runtime.game import Game

Point = tuple[int, ...]
"""For each axis, the place of a value."""

Wanted = Sequence[object] | None
"""The values to try. A `range` for a list is that of each item; None leaves it to the type."""

_LEAST_REACH = 5
"""A number without a range may grow by so much, or by twice its value."""


class Axis(NamedTuple):
    """An option or a cell; or one item of a list, or one possible member of a set."""

    name: str
    values: tuple[Data, ...]
    home: int
    """The place of the value that the rules have."""
    marks: tuple[Data, ...]
    """What steps are counted by: the values, or for fields their places on the board."""
    is_ordered: bool = False
    """Whether its values lie on a line."""

    @classmethod
    def of(cls, name: str, now: Data, others: Sequence[Data], fields: Kind | None = None) -> "Axis":
        """The value that the rules have is always among those tried."""
        places: Mapping[Any, int] = fields.index if fields else {}
        marks = {value: places.get(value, value) for value in [now, *others]}
        found = [*marks]
        if is_ordered := all(mark is None or type(mark) is int for mark in marks.values()):
            found.sort(key=lambda value: (value is not None, marks[value]))
        return cls(
            name, tuple(found), found.index(now), tuple(marks[one] for one in found), is_ordered
        )

    def steps(self, place: int) -> int:
        """From the value that the rules have."""
        return _steps(self.marks[self.home], self.marks[place])

    def first_strides(self, place: int) -> list[int]:
        """From a place to its neighbours. On no line, all others are."""
        if self.is_ordered:
            return [-1, 1]
        return [other - place for other in range(len(self.values)) if other != place]

    def way_home(self, place: int) -> list[int]:
        """Places that are nearer than one: home itself, then half the way, a quarter and so on."""
        gap = self.home - place
        if not self.is_ordered:
            return [self.home] * bool(gap)
        return [place + int(gap / 2**halved) for halved in range(abs(gap).bit_length())]


def _steps(one: Data, other: Data) -> int:
    if type(one) is int and type(other) is int:
        return abs(one - other)
    if isinstance(one, tuple) and isinstance(other, tuple):
        return sum(map(_steps, one, other)) + abs(len(one) - len(other))
    if isinstance(one, frozenset) and isinstance(other, frozenset):
        return len(one ^ other)
    return int(one != other)


class Space:
    """Every combination of the values of its axes."""

    def __init__(self, game: Game, wanted: Mapping[str, Wanted]) -> None:
        self.options: dict[str, OptionValue] = {}
        asked: dict[str, Wanted] = {}
        for pattern, given in wanted.items():
            for name, option in matching(game, pattern).items():
                self.options[name] = option
                asked[name] = asked.get(name) if given is None else given
        self._in_parts = {name for name in asked if _is_in_parts(self.options[name], asked[name])}
        self.axes = [
            axis for name in asked for axis in _axes(game, name, self.options[name], asked[name])
        ]
        self.unbounded = {
            name
            for name in asked
            if asked[name] is None and _is_wide(core(self.options[name].type))
        }
        """The numbers whose range neither the rules nor the caller give."""
        self.origin: Point = tuple(axis.home for axis in self.axes)
        self.count = prod(len(axis.values) for axis in self.axes)
        if self.count < 2:
            raise error("bad-request.nothing-to-vary", None, hint=Phrase("tune/name-another"))

    def settings(self, point: Point) -> dict[str, Data]:
        """The value of each option."""
        parts: dict[str, list[Data]] = {name: [] for name in self.options}
        for axis, place in zip(self.axes, point, strict=True):
            parts[axis.name].append(axis.values[place])
        return {name: self._joined(name, own) for name, own in parts.items()}

    def changes(self, point: Point) -> dict[str, Data]:
        """The values that differ from those of the rules."""
        before = self.settings(self.origin)
        return {name: new for name, new in self.settings(point).items() if new != before[name]}

    def size(self, point: Point) -> tuple[int, int]:
        """The steps of a change, and then how many things it touches."""
        steps = [axis.steps(place) for axis, place in zip(self.axes, point, strict=True)]
        return sum(steps), sum(map(bool, steps))

    def distance(self, one: Point, other: Point) -> int:
        """In steps."""
        ends = zip(self.axes, one, other, strict=True)
        return sum(_steps(axis.marks[here], axis.marks[there]) for axis, here, there in ends)

    def nearest_first(self) -> Iterator[Point]:
        """All points, by their size."""
        orders = [sorted(range(len(axis.values)), key=axis.steps) for axis in self.axes]
        further = [dict(pairwise(order)) for order in orders]
        waiting, seen = [(self.size(self.origin), self.origin)], {self.origin}
        while waiting:
            _, point = heapq.heappop(waiting)
            yield point
            for number, place in enumerate(point):
                other = moved(point, number, further[number].get(place, place))
                if other not in seen:
                    seen.add(other)
                    heapq.heappush(waiting, (self.size(other), other))

    def _joined(self, name: str, parts: list[Data]) -> Data:
        if name not in self._in_parts:
            return parts[0]
        if isinstance(self.options[name].type, ListOf):
            return tuple(parts)
        return frozenset(part for part in parts if part is not None)


def moved(point: Point, axis: int, place: int) -> Point:
    """With another value on one axis."""
    return (*point[:axis], place, *point[axis + 1 :])


def option_names(game: Game) -> list[str]:
    """All that can be varied: the options, and then the cells."""
    tree = game.compiled.tree
    cells = (f"{card}.{column.name}" for column in tree.columns for card in column.kind.texts)
    return [*dict.fromkeys([*tree.options, *cells])]


def matching(game: Game, pattern: str) -> dict[str, OptionValue]:
    """What a name stands for. It may be `all`, or have a `*` for any letters."""
    options = [name for name in game.compiled.tree.options if "." not in name]
    names = [pattern]
    if "*" in pattern:
        known = option_names(game) if "." in pattern else options
        names = [name for name in known if fnmatchcase(name, pattern)] or names
    elif pattern == "all" and pattern not in options:
        names = options
    found = {}
    for name in names:
        if option := settable(game, name):
            found[name] = option
        elif name in ("players", "variant"):
            raise error("bad-request.not-tunable", None, name=name)
        else:
            raise unknown("option", name, None, [*options, "all"])
    return found


def _is_in_parts(option: OptionValue, given: Wanted) -> bool:
    if isinstance(option.type, ListOf):
        return given is None or isinstance(given, range)
    return given is None and isinstance(option.type, SetOf)


def _axes(game: Game, name: str, option: OptionValue, given: Wanted) -> list[Axis]:
    of, inner = option.type, core(option.type)
    now = values.decode(of, option.words)
    if given is not None:
        within_limit(len(given[: limits.MOST_TUNED + 1]), limits.MOST_TUNED, _VALUES, None)
    if inner is None:
        return [Axis.of(name, now, ())]
    fields = inner if isinstance(inner, Kind) and inner is game.compiled.fields else None
    if not _is_in_parts(option, given):
        if given is not None:
            return [Axis.of(name, now, [_checked(name, of, value) for value in given], fields)]
        return [
            Axis.of(name, now, [*_usual(inner, [now]), *[None] * isinstance(of, Optional)], fields)
        ]
    if isinstance(now, frozenset):
        members = _usual(inner, [])
        return [Axis(name, (None, member), int(member in now), (False, True)) for member in members]
    assert isinstance(now, tuple)
    items = _usual(inner, now) if given is None else [_checked(name, inner, one) for one in given]
    return [Axis.of(name, item, items, fields) for item in now]


_VALUES = Phrase("tune/number-of-values")


def _checked(name: str, of: Type, value: object) -> Data:
    words = values.encode(of, value)
    if words is None:
        allowed = values.allowed(of)
        raise error("bad-option.to-try", None, name=name, value=spelled(value), allowed=allowed)
    return values.decode(of, words)


def _is_wide(of: Number | Kind | None) -> bool:
    return isinstance(of, Number) and of.high - of.low >= limits.MOST_TUNED


def _usual(of: Number | Kind, now: Sequence[Data]) -> Sequence[Data]:
    """All values of a type. Of too many numbers, those around the present ones, and none below 0
    unless one is already."""
    if isinstance(of, Kind):
        return of.members
    if not _is_wide(of):
        return range(of.low, of.high + 1)
    numbers = [number for number in now if isinstance(number, int)] or [max(0, of.low)]
    least, most = min(numbers), max(numbers)
    reach = max(_LEAST_REACH, 2 * most, -2 * least)
    low, high = max(of.low, least - reach if least < 0 else 0), min(of.high, most + reach)
    return range(low, high + 1, (high - low) // limits.MOST_TUNED + 1)
