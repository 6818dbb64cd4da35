"""What kernels are written with: plain Python functions that `kernel_compiler.py` makes native.

Searching and learning are the same for every game, and too long to write as LLVM text. Numba would
need longer to start than a bot may think. A kernel also runs as it stands, slowly and with its
indices checked, which is how to find a fault in one.

A kernel has annotated parameters, assignments, `if`, `while`, `for ... in range(...)`, and calls of
other kernels, of the functions here, and of `min`, `max`, `abs`, `int` and `float`. It allocates
nothing. `array[start:]` is a pointer further on. `//` and `%` are for numbers from 0 up. Floats are
worked out in the written order and without the system's library, so all machines agree on them.
"""

import ctypes
import math
import struct
from collections.abc import Callable
from typing import Any, ClassVar, TypeVar

import numpy as np
from numpy.typing import NDArray

from ruleplay.machine import stream
from ruleplay.machine.stream import signed

LANES = 32

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Vector = NDArray[np.float32]
"""`LANES` numbers. Arithmetic works on all at once, also with one number on the other side."""
Vectors = NDArray[np.float32]
"""A `Vector` in each row."""

_F = TypeVar("_F", bound=Callable[..., Any])

INTRINSICS: dict[object, tuple[str, ...]] = {}
"""For a function, lines of LLVM. `{0}` is an argument, `{r0}` the result of a line."""


class Foreign:
    """A function of a game's native code, or a callback. It takes integers and arrays."""

    def __init__(self, function: Any, owner: object = None) -> None:
        self._function, self._owner = function, owner
        self.address = ctypes.cast(function, ctypes.c_void_p).value or 0

    def __call__(self, *args: "int | Ints | Floats") -> int:
        return int(self._function(*map(as_word, args)))


class Record:
    """Named values that kernels share with Python. A subclass annotates them.

    Besides numbers and arrays, a field may hold a `Foreign`, another record or a `list` of records.
    Kernels may assign only to its numbers. A field that is not given is 0, or points nowhere.
    """

    fields: ClassVar[dict[str, int]] = {}

    def __init_subclass__(cls) -> None:
        cls.fields = {name: place for place, name in enumerate(cls.__annotations__)}
        for name, of in cls.__annotations__.items():
            setattr(cls, name, _field(cls.fields[name], of))

    def __init__(self, **values: object) -> None:
        self._words = np.zeros(len(self.fields), np.int64)
        self._held: dict[int, tuple[object, object]] = {}
        """Keeps alive what the words point to."""
        for name, value in values.items():
            assert name in self.fields, name
            setattr(self, name, value)


def _field(place: int, of: object) -> property:
    def read(record: Record) -> object:
        if of is float:
            return float(record._words.view(np.float64)[place])
        return int(record._words[place]) if of in (int, bool) else record._held[place][0]

    def write(record: Record, value: Any) -> None:
        if of is float:
            record._words.view(np.float64)[place] = value
            return
        is_list = isinstance(value, list)
        pointed = np.array([as_word(one) for one in value], np.int64) if is_list else value
        record._words[place], record._held[place] = as_word(pointed), (value, pointed)

    return property(read, write)


def as_word(value: Any) -> int:
    """A number, or the address of anything else that a kernel can be given."""
    if isinstance(value, Record):
        value = value._words
    if isinstance(value, np.ndarray):
        assert value.flags.c_contiguous
        return int(value.ctypes.data)
    return value.address if isinstance(value, Foreign) else signed(int(value))


def ints(size: int) -> Ints:
    """So many zeros."""
    return np.zeros(size, np.int64)


def vectors(count: int) -> Vectors:
    """Zeros that begin on a line of the processor's cache, which makes them twice as fast."""
    room = np.zeros((count + 1) * LANES, np.float32)
    first = -room.ctypes.data % 64 // room.itemsize
    return room[first : first + count * LANES].reshape(count, LANES)


def _intrinsic(*lines: str) -> Callable[[_F], _F]:
    def register(function: _F) -> _F:
        INTRINSICS[function] = lines
        return function

    return register


VECTOR = f"<{LANES} x float>"
DECLARATIONS = """
declare i64 @llvm.ctpop.i64(i64)
declare i64 @llvm.cttz.i64(i64, i1)
declare i64 @llvm.ctlz.i64(i64, i1)
declare double @llvm.sqrt.f64(double)
declare i64 @llvm.fptosi.sat.i64.f64(double)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
"""


@_intrinsic("call i64 @llvm.ctpop.i64(i64 {0})")
def count_bits(word: int) -> int:
    """How many are set."""
    return (int(word) % (1 << 64)).bit_count()


@_intrinsic("call i64 @llvm.cttz.i64(i64 {0}, i1 false)")
def lowest_bit(word: int) -> int:
    """The index of the lowest that is set, of which there must be one."""
    return (int(word) & -int(word)).bit_length() - 1


@_intrinsic("call i64 @llvm.ctlz.i64(i64 {0}, i1 false)", "sub i64 64, {r0}")
def bit_length(word: int) -> int:
    """Of a number from 0 up."""
    return int(word).bit_length()


@_intrinsic("lshr i64 {0}, {1}")
def top_bits(word: int, dropped: int) -> int:
    """`>>` for a word whose sign is one more bit."""
    return signed(int(word) % (1 << 64) >> dropped)


@_intrinsic(
    f"mul i64 {{1}}, {signed(stream.GAMMA)}",
    "add i64 {0}, {r0}",
    "lshr i64 {r1}, 30",
    "xor i64 {r1}, {r2}",
    f"mul i64 {{r3}}, {signed(stream.FIRST_FACTOR)}",
    "lshr i64 {r4}, 27",
    "xor i64 {r4}, {r5}",
    f"mul i64 {{r6}}, {signed(stream.SECOND_FACTOR)}",
    "lshr i64 {r7}, 31",
    "xor i64 {r7}, {r8}",
)
def mixed(key: int, strides: int) -> int:
    """SplitMix64, so many steps after a key: a random word, or a hash of the two."""
    return signed(stream.mix(int(key) + int(strides) * stream.GAMMA))


@_intrinsic("shl i64 {2}, 3", "call void @llvm.memmove.p0.p0.i64(ptr {1}, ptr {0}, i64 {r0}, i1 0)")
def copy(source: Ints, target: Ints, count: int) -> None:
    """The first so many."""
    target[:count] = source[:count]


@_intrinsic("call double @llvm.sqrt.f64(double {0})")
def sqrt(number: float) -> float:
    """The square root."""
    return math.sqrt(number)


@_intrinsic("bitcast i64 {0} to double")
def _float_of(word: int) -> float:
    return float(struct.unpack("d", struct.pack("q", word))[0])


@_intrinsic("bitcast double {0} to i64")
def _word_of(number: float) -> int:
    return int(struct.unpack("q", struct.pack("d", number))[0])


@_intrinsic(
    f"fcmp ogt {VECTOR} {{0}}, zeroinitializer",
    f"select <{LANES} x i1> {{r0}}, {VECTOR} {{1}}, {VECTOR} zeroinitializer",
)
def where_positive(gate: Vector, values: Vector) -> Vector:
    """The values, with 0 wherever the gate is not above 0."""
    return np.where(gate > 0, values, np.float32(0))


def _halving() -> list[str]:
    lines, width = [f"fmul {VECTOR} {{0}}, {{1}}"], LANES
    while width > 1:
        whole, half = f"<{width} x float> {{r{len(lines) - 1}}}", width // 2
        for first in (0, half):
            lanes = ", ".join(f"i32 {lane}" for lane in range(first, first + half))
            mask = f"<{half} x i32> <{lanes}>"
            lines.append(f"shufflevector {whole}, <{width} x float> poison, {mask}")
        lines.append(f"fadd <{half} x float> {{r{len(lines) - 2}}}, {{r{len(lines) - 1}}}")
        width = half
    lines.append(f"extractelement <1 x float> {{r{len(lines) - 1}}}, i32 0")
    return [*lines, f"fpext float {{r{len(lines) - 1}}} to double"]


@_intrinsic(*_halving())
def dot(one: Vector, other: Vector) -> float:
    """The sum of the products, added half to half."""
    products = one * other
    while len(products) > 1:
        products = np.add(*np.split(products, 2))
    return float(products[0])


_LOG_OF_2 = 0.6931471805599453
_FRACTION_BITS, _EXPONENT_OF_1 = 52, 1023


def exp(power: float) -> float:
    """Right to six places."""
    twos = min(max(power / _LOG_OF_2, -1000.0), 1000.0)
    whole = int(twos + 1000.5) - 1000
    x = (twos - whole) * _LOG_OF_2
    series = 1 + x * (1 + x * (1 / 2 + x * (1 / 6 + x * (1 / 24 + x * (1 / 120 + x * (1 / 720))))))
    return series * _float_of((whole + _EXPONENT_OF_1) << _FRACTION_BITS)


def log(number: float) -> float:
    """The natural logarithm of a number above 0, right to six places."""
    twos = (_word_of(number * 1.4142135623730951) >> _FRACTION_BITS) - _EXPONENT_OF_1
    rest = number * _float_of((_EXPONENT_OF_1 - twos) << _FRACTION_BITS)
    x = (rest - 1) / (rest + 1)
    return twos * _LOG_OF_2 + 2 * x * (1 + x * x * (1 / 3 + x * x * (1 / 5 + x * x * (1 / 7))))


def below(key: int, position: int, bound: int) -> int:
    """`stream.below`."""
    drawn = top_bits(mixed(key, position + 1), 64 - stream.NUMBER_BITS)
    return drawn * bound >> stream.NUMBER_BITS


def fraction(key: int, position: int) -> float:
    """The number at a position of a stream, between 0 and 1."""
    return (top_bits(mixed(key, position + 1), 12) + 0.5) * (1 / (1 << 52))
