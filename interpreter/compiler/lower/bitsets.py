"""Instructions for sets that are spread over one word or several."""

from collections.abc import Callable, Sequence
from functools import cache

from ruleplay.machine.builder import Builder
from ruleplay.machine.instructions import WORD_BITS, Op, Operand, Slot, bits, join_words

Words = Sequence[Operand]
FULL = (1 << WORD_BITS) - 1


def padded(words: Words, count: int) -> tuple[Operand, ...]:
    """The same set in exactly that many words."""
    return (*words, *[0] * count)[:count]


def _locate(code: Builder, count: int, bit: Operand) -> tuple[Operand, Operand]:
    if count == 1:
        return 0, bit
    if count == 2:
        second = code.op(Op.LT, WORD_BITS - 1, bit)
        return second, code.op(Op.SUB, bit, code.select(second, WORD_BITS, 0))
    return code.op(Op.DIV, bit, WORD_BITS), code.op(Op.MOD, bit, WORD_BITS)


def has(code: Builder, words: Words, bit: Operand) -> Operand:
    """Whether a bit within the words is set."""
    word, offset = _locate(code, len(words), bit)
    return code.op(Op.AND, code.op(Op.SHR, code.pick(words, word), offset), 1)


def is_stored(code: Builder, slots: Sequence[Slot], bit: Operand) -> Operand:
    """`has` for adjacent slots, which need no copy."""
    word, offset = _locate(code, len(slots), bit)
    return code.op(Op.AND, code.op(Op.SHR, code.load(slots, word), offset), 1)


def single(code: Builder, count: int, bit: Operand) -> tuple[Operand, ...]:
    """The set with one member."""
    word, offset = _locate(code, count, bit)
    mask = code.op(Op.SHL, 1, offset)
    return tuple(code.select(code.op(Op.EQ, word, place), mask, 0) for place in range(count))


def include(code: Builder, slots: Sequence[Slot], bit: Operand) -> None:
    """Sets a bit in adjacent slots."""
    word, offset = _locate(code, len(slots), bit)
    code.store(slots, word, code.op(Op.OR, code.load(slots, word), code.op(Op.SHL, 1, offset)))


def combine(code: Builder, op: Op, a: Words, b: Words) -> tuple[Operand, ...]:
    """AND, OR or XOR, word by word."""
    count = max(len(a), len(b))
    return tuple(code.op(op, x, y) for x, y in zip(padded(a, count), padded(b, count), strict=True))


def without(code: Builder, a: Words, b: Words) -> tuple[Operand, ...]:
    """What is in the first and not in the second."""
    outside = [code.op(Op.XOR, word, FULL) for word in padded(b, len(a))]
    return combine(code, Op.AND, a, outside)


def occupied(code: Builder, words: Words) -> Operand:
    """Not 0 if the set has a member."""
    return code.fold(Op.OR, words)


def size(code: Builder, words: Words) -> Operand:
    """The number of members."""
    return code.fold(Op.ADD, [code.unary(Op.COUNT, word) for word in words])


def total(code: Builder, word: Operand, width: int) -> Operand:
    """The sum of the members, none of which is as high as `width`."""
    result: Operand = 0
    for first in range(0, width, 8):
        byte = code.op(Op.AND, code.op(Op.SHR, word, first), 255)
        result = code.op(Op.ADD, result, code.lookup(_sums_of_bytes(first), byte))
    return result


@cache
def _sums_of_bytes(first: int) -> tuple[int, ...]:
    return tuple(sum(bits(byte << first)) for byte in range(256))


def shifted_down(code: Builder, words: Words, distance: int) -> tuple[Operand, ...]:
    """The set with each bit that much lower."""
    whole, part = divmod(distance, WORD_BITS)
    source = padded(words[whole:], len(words) + 1)
    return tuple(
        code.op(
            Op.OR,
            code.op(Op.SHR, source[place], part),
            code.op(Op.SHL, code.op(Op.AND, source[place + 1], (1 << part) - 1), -part % WORD_BITS),
        )
        for place in range(len(words))
    )


def moved(code: Builder, words: Words, among: int, distance: int) -> tuple[Operand, ...]:
    """Those members that are among some constant ones, each that much higher or lower."""
    result: list[Operand] = [0] * len(words)
    whole, part = divmod(distance, WORD_BITS)
    for source, word in enumerate(words):
        own, staying = among >> (source * WORD_BITS) & FULL, FULL >> part
        for target, mask, op, by in (
            (source + whole, own & staying, Op.SHL, part),
            (source + whole + 1, own & ~staying, Op.SHR, WORD_BITS - part),
        ):
            if mask:
                shifted = code.op(op, code.op(Op.AND, word, mask), by)
                result[target] = code.op(Op.OR, result[target], shifted)
    return tuple(result)


def count_up(
    code: Builder, first: Operand, last: Operand, body: Callable[[Operand], object]
) -> None:
    """A loop from one number to another."""
    counter, last = code.variable(first), code.snapshot(last)
    top, after = code.enter(code.label()), code.label()
    code.jump_if(code.op(Op.LT, last, counter), after)
    body(counter)
    code.put(counter, code.op(Op.ADD, counter, 1))
    code.jump(top, after)


def each_bit(code: Builder, words: Words, body: Callable[[Operand], object]) -> None:
    """A loop over the members that the set has when it begins, lowest first."""
    constants = [word for word in words if isinstance(word, int)]
    if len(constants) == len(words):
        mask = join_words(constants)
        lowest = mask & -mask
        if mask and not (mask + lowest) & mask:
            count_up(code, lowest.bit_length() - 1, mask.bit_length() - 1, body)
            return

    def each_in(word: Operand, base: Operand) -> None:
        rest = code.variable(word)
        top, after = code.enter(code.label()), code.label()
        code.jump_unless(rest, after)
        bit = code.op(Op.ADD, base, code.unary(Op.LOWEST, rest))
        code.put(rest, code.op(Op.AND, rest, code.op(Op.SUB, rest, 1)))
        body(bit)
        code.jump(top, after)

    if len(words) == 1:
        each_in(words[0], 0)
    else:
        held = code.copy(words)
        count_up(
            code,
            0,
            len(words) - 1,
            lambda place: each_in(code.load(held, place), code.op(Op.MUL, place, WORD_BITS)),
        )
