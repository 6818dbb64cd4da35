"""The instruction set, and programs made of it.

Memory is one flat array of signed 64-bit integers. Its first `state_size` slots are the game's
whole state; the rest is scratch that holds nothing while the machine stands still. Programs never
overflow, divide by zero, shift by less than 0 or more than 62, or index outside an array:
lowering puts a check before whatever could.
"""

from enum import Enum, auto
from typing import NamedTuple

WORD_BITS = 63
"""Members of a set in one slot. The sign bit stays clear, so Python and native code agree."""

MAX_WORK = 1_000_000
"""What SPEND may add up to before a turn counts as endless."""

MAX_SAVES = 1_000
"""No program has more SAVEs open at once."""

PC = 0
"""The slot that holds the number of the block at whose end the machine stands."""

NOWHERE = -1


class Op(Enum):
    """What an instruction does. `a`, `b`, `c` are its `args`; the result goes to `out`."""

    COPY = auto()  # a
    ADD = auto()
    SUB = auto()
    MUL = auto()
    DIV = auto()  # rounds down, as in Python
    MOD = auto()  # has the sign of b, as in Python
    AND = auto()
    OR = auto()
    XOR = auto()
    SHL = auto()
    SHR = auto()  # a is never negative
    EQ = auto()  # 1 or 0
    LT = auto()
    COUNT = auto()  # how many bits of a are set; a is never negative
    LOWEST = auto()  # the index of a's lowest set bit; a is above 0
    SELECT = auto()  # b if a is not 0, else c
    LOOKUP = auto()  # data[a]
    LOAD = auto()  # memory[base + a], with data = (base, size)
    STORE = auto()  # memory[base + a] = b, with data = (base, size)
    EMIT = auto()  # tells an observer note data[0], with the args; changes nothing
    SPEND = auto()  # work += data[0]; past MAX_WORK, fails with fault data[1]

    # Each block ends with exactly one of the following.
    JUMP = auto()  # to targets[0]
    BRANCH = auto()  # to targets[0] if a is not 0, else to targets[1]
    SWITCH = auto()  # to targets[i] if a is data[i], else to targets[-1]
    SAVE = auto()  # pushes all memory, and goes on at targets[0]
    # Pops memory: the newest SAVE, or with data = (1,) all of them down to the oldest. That SAVE's
    # `out` becomes a, and the machine goes on at its targets[1].
    RESTORE = auto()
    FAIL = auto()  # fault data[0], with the args

    # The machine stands still at the following, and no SAVE is open. The first three wait for an
    # input, which goes to `out`, and go on at targets[0]. They are site data[0], and have at least
    # one option.
    DECIDE = auto()  # seat a picks a set bit of the other args; bit i of word w is w * 63 + i
    CHANCE = auto()  # the same, uniformly at random; a says whom or what it concerns
    WEIGHTED = auto()  # an index into the args after a, which are weights with a sum below 2**31
    TURN = auto()  # a turn of seat a is about to begin; goes on at targets[0]
    END = auto()  # a is an Ending, b the winners as bits, and any others as `Scoring` reads them

    # Only a builder's blocks end with these. The assembler turns them into the others.
    CALL = auto()  # runs the subroutine at targets[0], then targets[1]; `out` is the return address
    LEAVE = auto()  # returns by a, which is slot data[0]


INPUTS = frozenset({Op.DECIDE, Op.CHANCE, Op.WEIGHTED})
STOPS = INPUTS | {Op.TURN, Op.END}
EFFECTS = frozenset({Op.STORE, Op.EMIT, Op.SPEND})


class Ending(Enum):
    """How a game ended."""

    WIN = 0
    DRAW = 1
    LOSS = 2


class Slot(NamedTuple):
    """An operand that is read from memory. Any other operand is a constant."""

    address: int


Operand = int | Slot


class Instruction(NamedTuple):
    """One step; `Op` says what each field means to it."""

    op: Op
    out: int = NOWHERE
    args: tuple[Operand, ...] = ()
    data: tuple[int, ...] = ()
    targets: tuple[int, ...] = ()


Block = tuple[Instruction, ...]
State = tuple[int, ...]


class Program(NamedTuple):
    """A game for the machine. It begins at block 0, with all memory 0.

    Sets of slots are integers with one bit a slot.
    """

    blocks: tuple[Block, ...]
    state_size: int
    kept: int
    """Slots 1 to `kept` hold what outlasts a turn. They are live at every stop. What any other
    slot means depends on the PC."""
    arrays: tuple[tuple[int, int], ...]
    """The (base, size) of the disjoint runs of slots within which LOAD and STORE stay."""
    live_in: tuple[int, ...]
    """For each block, the slots whose values matter when it begins."""
    live_at_stop: dict[int, int]
    """For each block that ends in a stop, the slots that are not zeroed there, the PC aside."""
    routines: tuple[int, ...] = ()
    """First blocks of side programs, which run on a stopped game's kept slots, up to an END."""


def written(instruction: Instruction) -> range:
    """The slots that an instruction may change."""
    if instruction.op is Op.STORE:
        return range(instruction.data[0], sum(instruction.data))
    return range(instruction.out, instruction.out + (instruction.out != NOWHERE))


def bits(mask: int) -> list[int]:
    """The indices of the set bits, lowest first."""
    found = []
    while mask:
        lowest = mask & -mask
        found.append(lowest.bit_length() - 1)
        mask ^= lowest
    return found


def join_words(words: "tuple[int, ...] | list[int]") -> int:
    """One integer with the bits of a set that is spread over several slots."""
    return sum(word << (WORD_BITS * place) for place, word in enumerate(words))


def split_words(mask: int, count: int) -> tuple[int, ...]:
    """The inverse of `join_words`."""
    return tuple((mask >> (WORD_BITS * place)) & ((1 << WORD_BITS) - 1) for place in range(count))
