"""Where a step along the links of a board leads."""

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
        self.fields = len(fields)
        self.table = tuple(forwards + backwards)
        self.rows = tuple(rows.get(str(member), 0) for member in (labels.members if labels else ()))
        """Where the row of each member of the labels' kind begins."""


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
