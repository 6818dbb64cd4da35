"""Lets a page hold each of its parts once."""

from collections.abc import Hashable
from typing import Generic, TypeVar

_T = TypeVar("_T", bound=Hashable)


class Numbering(Generic[_T]):
    """Gives each different thing a number."""

    def __init__(self) -> None:
        self.numbers: dict[_T, int] = {}

    def __call__(self, thing: _T) -> int:
        """Its number."""
        return self.numbers.setdefault(thing, len(self.numbers))
