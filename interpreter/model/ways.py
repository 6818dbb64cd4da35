"""Where a step along the links of a board leads."""

from collections.abc import Iterator
from functools import cached_property
from itertools import count

from ruleplay.model.board import Board
from ruleplay.model.types import NONE, Kind


class Ways:
    """`table` has a row for no label and one for each label, forwards and then backwards."""

    def __init__(self, board: Board, fields: Kind, labels: Kind | None) -> None:
        forwards: list[int] = []
        backwards: list[int] = []
        self.goes_round = False
        for label in (None, *board.labels):
            ends = (field.way_on(label) for field in board.fields.values())
            row = [NONE if end is None else fields.index.get(end, NONE) for end in ends]
            back = [NONE] * len(row)
            for start in reversed(range(len(row))):
                if row[start] != NONE:
                    back[row[start]] = start
            forwards, backwards = forwards + row, backwards + back
            self.goes_round = self.goes_round or _has_cycle(row)
        rows = {label: place * len(fields) for place, label in enumerate(board.labels, 1)}
        self.kind, self.fields = fields, len(fields)
        self.table = tuple(forwards + backwards)
        self.rows = tuple(rows.get(str(member), 0) for member in (labels.members if labels else ()))
        """Where the row of each member of the labels' kind begins."""
        self.forwards = range(0, len(forwards), len(fields))
        """Where each row begins that goes forwards."""

    def ray(self, start: int, row: int) -> Iterator[int]:
        """The fields on the way from one, until it ends or comes to a field again."""
        met, at = {start}, self.table[row + start]
        while at != NONE and at not in met:
            yield at
            met.add(at)
            at = self.table[row + at]

    @cached_property
    def longest(self) -> int:
        """No ray has more fields."""
        if self.goes_round:
            return self.fields - 1
        longest = 0
        for row in self.forwards:
            lengths = {NONE: -1}
            for start in range(self.fields):
                trail = [start]
                while trail[-1] not in lengths:
                    trail.append(self.table[row + trail[-1]])
                lengths.update(zip(reversed(trail), count(lengths[trail[-1]])))
            longest = max(longest, *lengths.values())
        return longest

    def ends(self, row: int, steps: int) -> dict[int, int]:
        """Where so many steps end, from each field where they can be made. No way may go round."""
        row += len(self.table) // 2 * (steps < 0)
        ends = dict(enumerate(range(self.fields)))
        for _ in range(min(abs(steps), self.fields)):
            onward = ((start, self.table[row + at]) for start, at in ends.items())
            ends = {start: at for start, at in onward if at != NONE}
        return ends

    def shifts(self, row: int, steps: int) -> dict[int, int]:
        """Those ends as sets, by how far they are from their starts in the order of the fields."""
        found: dict[int, int] = {}
        for start, end in self.ends(row, steps).items():
            found[end - start] = found.get(end - start, 0) | 1 << end
        return found


def _has_cycle(following: list[int]) -> bool:
    reached_from: dict[int, int] = {}
    for start in range(len(following)):
        at = start
        while at != NONE and at not in reached_from:
            reached_from[at] = start
            at = following[at]
        if at != NONE and reached_from[at] == start:
            return True
    return False
