"""The text of one LLVM function, under construction.

It is written as text because llvmlite's object builder takes longer than LLVM needs to compile the
result. The text holds only numbers and fixed words: nothing from a rule file reaches it.
"""

from collections.abc import Sequence

Value = str | int
"""A 64-bit integer: the name of a register, or a constant."""

_DECLARATIONS = """
declare i64 @llvm.ctpop.i64(i64)
declare i64 @llvm.cttz.i64(i64, i1)
declare i64 @llvm.x86.bmi.pdep.64(i64, i64)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
!0 = !{!"branch_weights", i32 1, i32 10000}
!1 = !{!"branch_weights", i32 10000, i32 1}
"""
SLOT_BYTES = 8


class Code:
    """A function called `run` that returns an integer."""

    def __init__(self, parameters: str) -> None:
        self._entry = [f"define i64 @run({parameters}) nounwind {{", "entry:"]
        self._lines: list[str] = []
        self._tables: dict[tuple[int, ...], tuple[str, int]] = {}
        self._globals: list[str] = []
        self._names = 0

    def text(self) -> str:
        """The whole module."""
        return "\n".join([_DECLARATIONS, *self._globals, *self._entry, *self._lines, "}"])

    def _fresh(self, prefix: str) -> str:
        self._names += 1
        return f"{prefix}{self._names}"

    def value(self, expression: str) -> str:
        """A new register with the result of any LLVM instruction."""
        name = self._fresh("%v")
        self._lines.append(f"{name} = {expression}")
        return name

    def op(self, name: str, a: Value, b: Value) -> str:
        """Arithmetic by its LLVM name."""
        return self.value(f"{name} i64 {a}, {b}")

    def test(self, relation: str, a: Value, b: Value) -> str:
        """A comparison, as a condition for `select` and `branch`."""
        return self.value(f"icmp {relation} i64 {a}, {b}")

    def widen(self, condition: str) -> str:
        """A condition as 1 or 0."""
        return self.value(f"zext i1 {condition} to i64")

    def select(self, condition: str, yes: Value, no: Value) -> str:
        """One of two values."""
        return self.value(f"select i1 {condition}, i64 {yes}, i64 {no}")

    def count_bits(self, word: Value) -> Value:
        """How many bits are set."""
        if isinstance(word, int):
            return word.bit_count()
        return self.value(f"call i64 @llvm.ctpop.i64(i64 {word})")

    def lowest_bit(self, word: Value) -> str:
        """The index of the lowest set bit."""
        return self.value(f"call i64 @llvm.cttz.i64(i64 {word}, i1 false)")

    def local(self, size: int = 1) -> str:
        """A pointer to slots on the stack. LLVM keeps a single one in a register."""
        name = self._fresh("%m")
        self._entry.append(f"{name} = alloca " + ("i64" if size == 1 else f"[{size} x i64]"))
        return name

    def at(self, pointer: str, index: Value) -> str:
        """A pointer some slots further on."""
        if index == 0:
            return pointer
        return self.value(f"getelementptr inbounds i64, ptr {pointer}, i64 {index}")

    def load(self, pointer: str, index: Value = 0) -> str:
        """The value of a slot."""
        return self.value(f"load i64, ptr {self.at(pointer, index)}")

    def store(self, value: Value, pointer: str, index: Value = 0) -> None:
        """Assigns to a slot."""
        target = self.at(pointer, index)
        self._lines.append(f"store i64 {value}, ptr {target}")

    def increase(self, pointer: str, amount: Value) -> str:
        """Adds to a slot, and gives the sum."""
        total = self.op("add", self.load(pointer), amount)
        self.store(total, pointer)
        return total

    def copy(self, source: str, target: str, size: int) -> None:
        """Copies adjacent slots."""
        if size == 1:
            self.store(self.load(source), target)
        else:
            arguments = f"ptr align 8 {target}, ptr align 8 {source}, i64 {size * SLOT_BYTES}"
            self._lines.append(f"call void @llvm.memcpy.p0.p0.i64({arguments}, i1 false)")

    def clear(self, pointer: str, size: int) -> None:
        """Zeroes adjacent slots."""
        if size == 1:
            self.store(0, pointer)
        else:
            arguments = f"ptr align 8 {pointer}, i8 0, i64 {size * SLOT_BYTES}"
            self._lines.append(f"call void @llvm.memset.p0.i64({arguments}, i1 false)")

    def lookup(self, table: tuple[int, ...], index: Value) -> str:
        """An entry of a constant table, which is kept in the narrowest type that holds it."""
        if table not in self._tables:
            needed = max(max(table), ~min(table)).bit_length() + 1
            name, width = self._fresh("@t"), next(w for w in (8, 16, 32, 64) if w >= needed)
            entries = ", ".join(f"i{width} {entry}" for entry in table)
            self._globals.append(f"{name} = private constant [{len(table)} x i{width}] [{entries}]")
            self._tables[table] = name, width
        name, width = self._tables[table]
        pointer = self.value(f"getelementptr inbounds i{width}, ptr {name}, i64 {index}")
        entry = self.value(f"load i{width}, ptr {pointer}")
        if width == 64:
            return entry
        return self.value(f"{'sext' if min(table) < 0 else 'zext'} i{width} {entry} to i64")

    def label(self) -> str:
        """The name for a new block."""
        return self._fresh("l")

    def begin(self, label: str) -> None:
        """Starts a block. The one before must have been ended."""
        self._lines.append(f"{label}:")

    def jump(self, label: str) -> None:
        """Ends the block."""
        self._lines.append(f"br label %{label}")

    def enter(self, label: str) -> None:
        """Runs on into a new block."""
        self.jump(label)
        self.begin(label)

    def branch(self, condition: str, yes: str, no: str, rare: str | None = None) -> None:
        """Ends the block with a choice of two, of which one may be known to be `rare`."""
        weights = "" if rare is None else f", !prof !{int(rare == no)}"
        self._lines.append(f"br i1 {condition}, label %{yes}, label %{no}{weights}")

    def leave_if(self, condition: str, label: str) -> None:
        """Jumps if a condition holds, which it rarely does."""
        rest = self.label()
        self.branch(condition, label, rest, rare=label)
        self.begin(rest)

    def switch(self, value: Value, cases: Sequence[tuple[int, str]]) -> None:
        """Ends the block with a choice among cases. The first applies if no other does."""
        if not cases:
            self._lines.append("unreachable")
            return
        listed = " ".join(f"i64 {case}, label %{label}" for case, label in cases[1:])
        self._lines.append(f"switch i64 {value}, label %{cases[0][1]} [{listed}]")

    def give(self, value: Value) -> None:
        """Ends the block, and returns."""
        self._lines.append(f"ret i64 {value}")
