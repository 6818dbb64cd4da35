"""The random stream in LLVM. It must agree with `machine/stream.py`, bit for bit."""

from collections.abc import Sequence
from math import isqrt

from ruleplay.machine.instructions import WORD_BITS, bits, join_words
from ruleplay.machine.native.code import Code, Value
from ruleplay.machine.native.jit import has_fast_deposit
from ruleplay.machine.stream import FIRST_FACTOR, GAMMA, NUMBER_BITS, SECOND_FACTOR, signed

_AHEAD = 2
_MOST_WORDS_UNGROUPED = 15
"""Among more, a draw first finds a group of words, and then the word in it."""
_GAMMA = signed(GAMMA)
_MIXING = ((30, signed(FIRST_FACTOR)), (27, signed(SECOND_FACTOR)))


class Draws:
    """One game's stream.

    Each number is made two draws before it is needed. The processor has then finished it by the
    time it recovers from a mispredicted branch, and a game consists largely of those.
    """

    def __init__(self, code: Code) -> None:
        self._code = code
        self._cursor = code.local()
        self._ready = [code.local() for _ in range(_AHEAD)]

    def open(self, mixed_seed: Value, index: Value, position: Value) -> None:
        """Goes to a position in the stream of a game."""
        code = self._code
        key = self._mix(code.op("add", mixed_seed, self._stride(index)))
        cursor = code.op("add", key, self._stride(position))
        for ahead, ready in enumerate(self._ready):
            cursor = code.op("add", cursor, _GAMMA if ahead else 0)
            code.store(self._number(cursor), ready)
        code.store(cursor, self._cursor)

    def member(self, words: Sequence[Value]) -> Value:
        """A set bit of the words, each as likely as any other."""
        code = self._code
        constants = [word for word in words if isinstance(word, int)]
        if len(constants) == len(words):
            return self._constant_member(bits(join_words(constants)))
        size = isqrt(len(words)) if len(words) > _MOST_WORDS_UNGROUPED else 1
        groups = [words[first : first + size] for first in range(0, len(words), size)]
        counts = [self._sum(list(map(code.count_bits, group))) for group in groups]
        total = self._sum(counts)
        place, rank = self._locate(self._below(total, self._several(total)), counts)
        first: Value = 0
        if size > 1:
            first, held = code.op("mul", place, size), code.local(len(groups) * size)
            for at in range(len(groups) * size):
                code.store(words[at] if at < len(words) else 0, held, at)
            words = [code.load(held, code.op("add", first, at)) for at in range(size)]
            place, rank = self._locate(rank, list(map(code.count_bits, words)))
        word = words[0]
        for later in range(1, len(words)):
            word = code.select(code.test("eq", place, later), words[later], word)
        start = code.op("mul", code.op("add", first, place), WORD_BITS)
        return code.op("add", start, self._nth_bit(word, rank))

    def weighted(self, weights: Sequence[Value]) -> Value:
        """An index into the weights."""
        code = self._code
        options = self._sum([code.widen(code.test("ne", weight, 0)) for weight in weights])
        return self._locate(self._below(self._sum(weights), self._several(options)), weights)[0]

    def _constant_member(self, options: list[int]) -> Value:
        if len(options) == 1:
            return options[0]
        rank = self._below(len(options), "true")
        if options[-1] - options[0] == len(options) - 1:
            return self._code.op("add", rank, options[0])
        return self._code.lookup(tuple(options), rank)

    def _several(self, options: Value) -> str:
        return self._code.test("ugt", options, 1)

    def _below(self, bound: Value, uses_position: str) -> Value:
        code = self._code
        ready, cursor = list(map(code.load, self._ready)), code.load(self._cursor)
        following = code.op("add", cursor, _GAMMA)
        code.store(code.select(uses_position, following, cursor), self._cursor)
        moved_up = [*ready[1:], self._number(following)]
        for place, old, new in zip(self._ready, ready, moved_up, strict=True):
            code.store(code.select(uses_position, new, old), place)
        return code.op("lshr", code.op("mul", ready[0], bound), NUMBER_BITS)

    def _locate(self, drawn: Value, sizes: Sequence[Value]) -> tuple[Value, Value]:
        """Which of some runs of numbers holds the drawn one, and how far into the run it lies."""
        code = self._code
        place: Value = 0
        rank, passed = drawn, sizes[0]
        for size in sizes[1:]:
            beyond = code.test("uge", drawn, passed)
            place = code.op("add", place, code.widen(beyond))
            rank = code.select(beyond, code.op("sub", drawn, passed), rank)
            passed = code.op("add", passed, size)
        return place, rank

    def _nth_bit(self, word: Value, rank: Value) -> Value:
        code = self._code
        if has_fast_deposit():
            bit = code.op("shl", 1, rank)
            return code.lowest_bit(
                code.value(f"call i64 @llvm.x86.bmi.pdep.64(i64 {bit}, i64 {word})")
            )
        index: Value = 0
        for width in (32, 16, 8, 4, 2, 1):
            low = code.count_bits(code.op("and", code.op("lshr", word, index), (1 << width) - 1))
            beyond = code.test("uge", rank, low)
            rank = code.select(beyond, code.op("sub", rank, low), rank)
            index = code.op("add", index, code.select(beyond, width, 0))
        return index

    def _sum(self, values: Sequence[Value]) -> Value:
        total = values[0]
        for value in values[1:]:
            total = self._code.op("add", total, value)
        return total

    def _stride(self, count: Value) -> str:
        return self._code.op("mul", self._code.op("add", count, 1), _GAMMA)

    def _number(self, cursor: Value) -> str:
        return self._code.op("lshr", self._mix(cursor), 64 - NUMBER_BITS)

    def _mix(self, value: Value) -> str:
        code = self._code
        for shift, factor in _MIXING:
            value = code.op("mul", code.op("xor", value, code.op("lshr", value, shift)), factor)
        return code.op("xor", value, code.op("lshr", value, 31))
