"""How values lie in a flat tensor, as named pieces."""

from array import array
from collections.abc import Callable, Iterator, MutableSequence, Sequence
from functools import lru_cache
from math import prod
from typing import TypeVar

import attrs
import numpy as np
from numpy.typing import NDArray

from ruleplay.machine.instructions import join_words
from ruleplay.model import values
from ruleplay.model.types import NONE, ListOf, Number, Optional, Plain, SetOf, Type, bounds, core

MOST_ONE_HOT = 16
"""A number with more possible values stands in a tensor as itself."""
_MOST_KEPT, _MOST_ENTRIES_KEPT = 512, 1 << 18
_BITS_OF_BYTE = [array("f", [byte >> bit & 1 for bit in range(8)]).tobytes() for byte in range(256)]

Axis = tuple[str, ...]
Tensor = NDArray[np.float32]
Entries = MutableSequence[float]
_Made = TypeVar("_Made")
_Entry = TypeVar("_Entry", bound=np.generic)


@attrs.frozen
class Piece:
    """A run of a tensor's entries. Its last axis runs fastest."""

    name: str
    start: int
    axes: tuple[Axis, ...] = attrs.field(repr=False)
    """For each axis, what its places stand for."""
    shape: tuple[int, ...]
    low: int
    high: int

    @property
    def stop(self) -> int:
        """Where the next begins."""
        return self.start + prod(self.shape)

    def of(self, tensor: NDArray[_Entry]) -> NDArray[_Entry]:
        """Its entries in its shape, without a copy. The tensor may be a batch."""
        return tensor[..., self.start : self.stop].reshape((*tensor.shape[:-1], *self.shape))


class Layout(dict[str, Piece]):
    """The pieces by name, in their order."""

    size = 0

    def add(self, name: str, *axes: Axis, low: int = 0, high: int = 1) -> int:
        """Gives where the new piece starts. The same name gets a number the second time."""
        alike = sum(one.partition(" #")[0] == name for one in self) if name in self else 0
        name = f"{name} #{alike + 1}" if alike else name
        shape = tuple(map(len, axes)) or (1,)
        piece = self[name] = Piece(name, self.size, axes or (("",),), shape, low, high)
        self.size = piece.stop
        return piece.start

    def ends(self) -> tuple[Tensor, Tensor]:
        """The least and the most of each entry."""
        low, high = np.zeros((2, self.size), np.float32)
        for piece in self.values():
            piece.of(low)[...], piece.of(high)[...] = piece.low, piece.high
        return low, high

    def lines(self, tensor: Tensor) -> Iterator[str]:
        """All that a tensor says, in words."""
        for piece in self.values():
            entries, told = piece.of(tensor), []
            for place in zip(*entries.nonzero(), strict=True):
                label = " ".join(axis[at] for axis, at in zip(piece.axes, place, strict=True))
                amount = int(entries[place])
                is_flag = label and piece.high == amount == 1 and piece.low == 0
                told.append(label if is_flag else f"{label} = {amount}" if label else str(amount))
            if told:
                yield f"{piece.name}: {', '.join(told)}"


def labels(of: Plain) -> Axis:
    """One for each value."""
    low, high = bounds(of)
    return tuple(values.show(of, (word,)) for word in range(low, high + 1))


def positions(count: int) -> Axis:
    """From 1."""
    return labels(Number(1, count))


def zeros(size: int) -> Entries:
    """To be copied into a tensor."""
    return array("f", bytes(4 * size))


def remembering(make: Callable[..., _Made], size: int) -> Callable[..., _Made]:
    """For what makes so many entries. From one move to the next, most values stay the same."""
    return lru_cache(min(_MOST_KEPT, _MOST_ENTRIES_KEPT // max(1, size)))(make)


class Code:
    """How the values of a type are written. A pile has several pieces, and is not among them."""

    def __init__(self, of: Type) -> None:
        item = core(of) or Number(0, -1)
        self._first, last = bounds(item)
        self._is_set, self._is_list = isinstance(of, SetOf), isinstance(of, ListOf)
        many = isinstance(item, Number) and last - self._first >= MOST_ONE_HOT
        self._is_amount = many and not self._is_set
        self._may_lack = isinstance(of, Optional | ListOf)
        self.low, self.high = (min(0, self._first), max(1, last)) if self._is_amount else (0, 1)
        self.axes: list[Axis] = [positions(of.capacity)] if isinstance(of, ListOf) else []
        if not self._is_amount:
            self.axes.append(labels(item))
        elif self._may_lack:
            self.axes.append(("present", "value"))
        self.size = prod(map(len, self.axes))
        self.entries = remembering(self._entries, self.size)
        """Those of a value."""

    def lay_out(self, layout: Layout, name: str, *owners: Axis) -> int:
        """Adds a piece with a value for each of some owners, and gives where it starts."""
        return layout.add(name, *owners, *self.axes, low=self.low, high=self.high)

    def _entries(self, words: Sequence[int]) -> Entries:
        if self._is_set:
            members = (join_words(tuple(words)) >> self._first).to_bytes(
                self.size // 8 + 1, "little"
            )
            return array("f", b"".join([_BITS_OF_BYTE[byte] for byte in members])[: 4 * self.size])
        entries = zeros(self.size)
        if self._is_list:
            for place, word in enumerate(words[1 : words[0] + 1]):
                self._write_one(entries, place * len(self.axes[1]), word)
        elif words[0] != NONE:
            self._write_one(entries, 0, words[0])
        return entries

    def _write_one(self, entries: Entries, start: int, word: int) -> None:
        if not self._is_amount:
            entries[start + word - self._first] = 1
        elif self._may_lack:
            entries[start], entries[start + 1] = 1, word
        else:
            entries[start] = word
