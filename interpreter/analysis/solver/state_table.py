"""Numbers millions of states: a hash table that works on whole batches with NumPy."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ruleplay.machine.instructions import State

Words = NDArray[np.uint64]
"""Packed states, indexed by word and then by state."""

_EMPTY = -1
_SPREAD = 0x9E3779B97F4A7C15
_MASK = (1 << 64) - 1
_ROOM = 3
"""The table has at least this many places for each state, so that probes are short."""


class _Field(NamedTuple):
    slot: int
    word: int
    shift: int
    mask: int


class _Packing:
    """Gives each slot just the bits that its values need."""

    def __init__(self, lows: NDArray[np.int64], highs: NDArray[np.int64]) -> None:
        self.lows, self.highs = lows, highs.copy()
        self.fields: list[_Field] = []
        used = [0]
        for slot, (low, high) in enumerate(zip(lows.tolist(), highs.tolist(), strict=True)):
            if width := (high - low).bit_length():
                if used[-1] + width > 64:
                    used.append(0)
                self.fields.append(_Field(slot, len(used) - 1, used[-1], (1 << width) - 1))
                self.highs[slot] = min(low + (1 << width) - 1, _MASK >> 1)
                used[-1] += width
        self.words = len(used)

    def pack(self, columns: NDArray[np.int64]) -> Words:
        words = np.zeros((self.words, columns.shape[1]), np.uint64)
        for slot, word, shift, _ in self.fields:
            words[word] |= (columns[slot] - self.lows[slot]).view(np.uint64) << np.uint64(shift)
        return words

    def unpack(self, words: Words) -> NDArray[np.int64]:
        columns = np.repeat(self.lows[:, None], words.shape[1], axis=1)
        for slot, word, shift, mask in self.fields:
            columns[slot] += (words[word] >> np.uint64(shift) & np.uint64(mask)).view(np.int64)
        return columns


class StateTable:
    """States come and go as columns: indexed by slot, then by state. The first is number 0."""

    def __init__(self, first: State) -> None:
        column = np.array(first, np.int64)
        self._packing = _Packing(column, column)
        self._words: Words = np.zeros((1, 1), np.uint64)
        self._places = np.empty(0, np.int32)
        self.count = 1
        self._rehash(1024)

    @property
    def bytes_used(self) -> int:
        """The memory that the table takes."""
        return self._words.nbytes + self._places.nbytes

    def drop_index(self) -> None:
        """Frees all that `columns` does not need."""
        self._places, self._words = self._places[:0].copy(), self._words[:, : self.count].copy()

    def columns(self, numbers: slice | NDArray[np.intp]) -> NDArray[np.int64]:
        """The states with these numbers."""
        return self._packing.unpack(self._words[:, numbers])

    def number(self, columns: NDArray[np.int64]) -> NDArray[np.int32]:
        """The numbers of these states. New ones get the next free numbers."""
        self._make_room(columns)
        words = self._packing.pack(columns)
        numbers = np.empty(words.shape[1], np.int32)
        waiting, places = np.arange(len(numbers)), self._hash(words)
        while len(waiting):
            held = self._places[places]
            free = np.flatnonzero(held == _EMPTY)
            # Of those that want one free place, the one whose mark stays there gets it.
            self._places[places[free]] = free
            new = free[self._places[places[free]] == free]
            self._places[places[new]] = np.arange(self.count, self.count + len(new))
            self._words[:, self.count : self.count + len(new)] = words[:, new]
            self.count += len(new)
            held[free] = self._places[places[free]]
            numbers[waiting] = held
            differs = np.zeros(len(held), np.bool_)
            for stored, wanted in zip(self._words, words, strict=True):
                differs |= stored.take(held) != wanted
            again = np.flatnonzero(differs)
            waiting, words = waiting[again], words[:, again]
            places = (places[again] + 1) & (len(self._places) - 1)
        return numbers

    def find(self, state: State) -> int | None:
        """The number of one state, without the cost of NumPy's calls."""
        packing = self._packing
        lows, highs = packing.lows.tolist(), packing.highs.tolist()
        if not all(
            low <= value <= high for low, value, high in zip(lows, state, highs, strict=True)
        ):
            return None
        words, mixed = [0] * packing.words, 0
        for slot, word, shift, _ in packing.fields:
            words[word] |= (state[slot] - lows[slot]) << shift
        for word in words:
            mixed = (mixed ^ word) * _SPREAD & _MASK
            mixed = (mixed ^ mixed >> 32) * _SPREAD & _MASK
        place = mixed >> self._unused_bits()
        while (held := int(self._places[place])) != _EMPTY:
            if self._words[:, held].tolist() == words:
                return held
            place = (place + 1) % len(self._places)
        return None

    def _unused_bits(self) -> int:
        return 65 - len(self._places).bit_length()

    def _hash(self, words: Words) -> NDArray[np.int64]:
        mixed = np.zeros(words.shape[1], np.uint64)
        for word in words:
            mixed ^= word
            mixed *= np.uint64(_SPREAD)
            mixed ^= mixed >> np.uint64(32)
            mixed *= np.uint64(_SPREAD)
        return (mixed >> np.uint64(self._unused_bits())).view(np.int64)

    def _make_room(self, columns: NDArray[np.int64]) -> None:
        if not columns.size:
            return
        old, needed = self._packing, self.count + columns.shape[1]
        lows = np.minimum(old.lows, columns.min(axis=1))
        highs = np.maximum(old.highs, columns.max(axis=1))
        repack = bool((lows < old.lows).any() or (highs > old.highs).any())
        if repack:
            self._repack(lows, highs)
        if needed > self._words.shape[1]:
            grown = np.empty((len(self._words), needed * 3 // 2), np.uint64)
            grown[:, : self.count] = self._words[:, : self.count]
            self._words = grown
        if repack or needed * _ROOM > len(self._places):
            self._rehash(needed)

    def _repack(self, lows: NDArray[np.int64], highs: NDArray[np.int64]) -> None:
        old = self._packing
        # A value that sinks step by step would otherwise cause a repacking at every step.
        doubled = [
            max(2 * low - high, ~(_MASK >> 1)) if low < before else low
            for low, high, before in zip(lows.tolist(), highs.tolist(), old.lows, strict=True)
        ]
        new = self._packing = _Packing(np.array(doubled, np.int64), highs)
        words = np.empty((new.words, self._words.shape[1]), np.uint64)
        step = max(1, (1 << 20) // len(lows))
        for first in range(0, self.count, step):
            part = slice(first, min(first + step, self.count))
            words[:, part] = new.pack(old.unpack(self._words[:, part]))
        self._words = words

    def _rehash(self, needed: int) -> None:
        self._places = np.full(1 << (needed * _ROOM).bit_length(), _EMPTY, np.int32)
        waiting = np.arange(self.count, dtype=np.int32)
        places = self._hash(self._words[:, : self.count])
        while len(waiting):
            free = self._places[places] == _EMPTY
            self._places[places[free]] = waiting[free]
            lost = self._places[places] != waiting
            waiting, places = waiting[lost], (places[lost] + 1) & (len(self._places) - 1)
