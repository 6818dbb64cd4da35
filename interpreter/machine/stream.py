"""The random stream: SplitMix64, addressed by seed, game index and position.

Every input with more than one option uses up one position, whoever or whatever answers it. So a
trace alone says where the stream stands, and undoing a roll brings the same roll again.
"""

from collections.abc import Sequence

GAMMA = 0x9E3779B97F4A7C15
FIRST_FACTOR, SECOND_FACTOR = 0xBF58476D1CE4E5B9, 0x94D049BB133111EB
NUMBER_BITS = 31
"""A draw uses so many of the top bits. The last step of `mix` leaves them alone, so native code
need not make it."""
_MASK = (1 << 64) - 1


def mix(value: int) -> int:
    """SplitMix64's output function."""
    value &= _MASK
    value = ((value ^ (value >> 30)) * FIRST_FACTOR) & _MASK
    value = ((value ^ (value >> 27)) * SECOND_FACTOR) & _MASK
    return value ^ (value >> 31)


def signed(value: int) -> int:
    """The low 64 bits of a number, as LLVM and C write them."""
    return (value + (1 << 63)) % (1 << 64) - (1 << 63)


def game_key(seed: int, index: int) -> int:
    """The stream of one game."""
    return mix(mix(seed + GAMMA) + (index + 1) * GAMMA)


def below(key: int, position: int, bound: int) -> int:
    """The number from 0 to `bound - 1` at a position (from 0) of a stream."""
    return ((mix(key + (position + 1) * GAMMA) >> (64 - NUMBER_BITS)) * bound) >> NUMBER_BITS


def pick(key: int, position: int, weights: Sequence[int]) -> int:
    """An index into `weights`: the first at which their running sum passes the drawn number."""
    drawn = below(key, position, sum(weights))
    index = 0
    while drawn >= weights[index]:
        drawn -= weights[index]
        index += 1
    return index
