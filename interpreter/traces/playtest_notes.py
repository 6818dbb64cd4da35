"""The comments in which a playtest keeps its times and remarks. Stored traces hold these forms."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from ruleplay.model.values import quote

_TIME = re.compile(r"# \+(\d{1,9}\.\d)s")
_REMARK = re.compile(r'# remark(?: by ("(?:[^"\\]|\\.)*"))?: (.*)')
_STAMP = re.compile(r"# playtest begun (\S+), revision (\d{1,9}), step (\d{1,9})")


def time_comment(seconds: float) -> str:
    """Beside an input: how long a person took over it."""
    return f"# +{seconds:.1f}s"


def seconds_in(comment: str) -> float | None:
    """The opposite."""
    return float(found[1]) if (found := _TIME.fullmatch(comment)) else None


class Remark(NamedTuple):
    """Above the line that it is pinned to."""

    seat: int | None
    text: str

    def comment(self, players: Iterable[str]) -> str:
        """On one line."""
        by = "" if self.seat is None else f" by {quote([*players][self.seat])}"
        return f"# remark{by}: {self.text}"

    @classmethod
    def of(cls, comment: str, players: Iterable[str]) -> "Remark | None":
        """None for any other comment."""
        seats = {quote(name): seat for seat, name in enumerate(players)}
        found = _REMARK.fullmatch(comment)
        return cls(seats.get(found[1]), found[2]) if found else None


class Stamp(NamedTuple):
    """The first line."""

    begun: str
    revision: int = 0
    """How often the game was taken back, or given other rules."""
    step: int = 0
    """How many moments it has."""

    def comment(self) -> str:
        """On one line."""
        return f"# playtest begun {self.begun}, revision {self.revision}, step {self.step}"

    @classmethod
    def of(cls, comment: str) -> "Stamp | None":
        """None for any other comment."""
        found = _STAMP.fullmatch(comment)
        return cls(found[1], int(found[2]), int(found[3])) if found else None
