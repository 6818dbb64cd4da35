"""Seeded random programs that use every instruction and keep the machine's contract."""

import random

from ruleplay.machine.assemble import assemble
from ruleplay.machine.builder import Builder
from ruleplay.machine.instructions import MAX_WORK, NOWHERE, Instruction, Op, Operand, Program
from ruleplay.machine.results import Counter

COUNTERS = {0: Counter(0), 1: Counter(1, 5), 2: Counter(0), 3: Counter(6, 0)}
NOTES = 5
_PLAIN = (Op.ADD, Op.SUB, Op.MUL, Op.AND, Op.OR, Op.XOR, Op.EQ, Op.LT)
_FULL_WORD = (1 << 63) - 1


class Generator:
    """Variables hold numbers within a million of zero, so that no product overflows."""

    def __init__(self, seed: int, inline: bool = False) -> None:
        """With `inline`, the same game has each subroutine written out where it is called."""
        self.inline = inline
        self.random = random.Random(seed)
        self.b = Builder()
        self.arrays = [self.b.keep(size) for size in (2, 3, 6)] + [self.b.variables(4)]
        self.arrays.append(self.arrays[2][1:3])
        self.variables = [*self.b.keep(3), *self.b.variables(3)]
        self.variables += [slot for array in self.arrays for slot in array]
        self.saves = 0
        self.turn_end = self.b.label()
        self.routines = [(self.random.random(), self.b.subroutine()) for _ in range(3)]
        self.callable = len(self.routines)

    def program(self) -> Program:
        b = self.b
        for number, (_, routine) in enumerate(self.routines):
            with b.aside(routine.entry):
                self.body(number)
                b.leave(routine)
        self.statements(3, 2)
        loop, begun = b.enter(b.label()), b.label()
        b.spend(1_000, 0)
        b.close(Instruction(Op.TURN, args=(self.below(2),), targets=(begun,)), begun)
        self.statements(8, 3)
        b.enter(self.turn_end)
        with b.when(b.op(Op.EQ, b.stop(Op.CHANCE, 0, 0, 0b111111), 0)):
            self.end()
        self.rarely(0)
        b.jump(loop)
        return assemble(b)

    def leaf(self) -> Operand:
        if self.random.random() < 0.25:
            return self.random.choice([0, 1, 2, 4, 7, -1, -8, -13, 1000])
        return self.b.snapshot(self.random.choice(self.variables))

    def below(self, bound: int, depth: int = 1) -> Operand:
        return self.b.op(Op.MOD, self.number(depth), bound)

    def word(self) -> Operand:
        """Never 0, and spread over all 63 bits."""
        return self.b.op(Op.SHL, self.b.op(Op.ADD, self.below(255), 1), self.below(56))

    def number(self, depth: int = 2) -> Operand:
        b, choose = self.b, self.random.choice
        if depth == 0:
            return self.leaf()
        match self.random.randrange(8):
            case 0:
                divisor = choose([b.op(Op.OR, self.leaf(), 1), choose([3, 4, 10, -4, -7])])
                return b.op(choose([Op.DIV, Op.MOD]), self.number(depth - 1), divisor)
            case 1 if depth > 1:
                return b.unary(choose([Op.COUNT, Op.LOWEST]), self.word())
            case 2 if depth > 1:
                return b.op(Op.AND, b.op(Op.SHR, self.word(), self.below(63)), 1023)
            case 3:
                return b.select(self.below(2, depth - 1), self.number(depth - 1), self.leaf())
            case 4:
                top = choose([127, 128, 40_000, 1 << 31, 1 << 50])
                table = (top, *(self.random.randint(choose([0, -top]), top) for _ in range(4)))
                return b.op(Op.MOD, b.lookup(table, self.below(5, depth - 1)), 999_983)
            case 5:
                array = choose(self.arrays)
                return b.snapshot(b.load(array, self.below(len(array), depth - 1)))
        result = b.op(choose(_PLAIN), self.number(depth - 1), self.number(depth - 1))
        return b.op(Op.SUB, b.op(Op.MOD, result, 2003), 1001)

    def statements(self, count: int, depth: int) -> None:
        simple = [self.assign, self.store, self.note, self.note]
        if not self.saves:
            simple += [self.input, self.input] + [self.call] * 3 * bool(self.callable)
        for _ in range(count):
            if depth and self.random.random() < 0.4:
                nested = [self.condition, self.loop, self.look_ahead, self.look_ahead, self.rarely]
                self.random.choice([*nested, self.switch, self.row_of_tests])(depth - 1)
            else:
                self.random.choice(simple)()

    def assign(self) -> None:
        self.b.put(self.random.choice(self.variables), self.number())

    def store(self) -> None:
        array = self.random.choice(self.arrays)
        self.b.store(array, self.below(len(array)), self.number())

    def note(self) -> None:
        self.b.emit(self.random.randrange(NOTES), self.b.op(Op.SUB, self.below(7), 1))

    def input(self) -> None:
        b, choose = self.b, self.random.choice
        op = choose([Op.DECIDE, Op.CHANCE, Op.WEIGHTED])
        if op is Op.WEIGHTED:
            args = [self.below(3), choose([1, 1 << 30]), choose([0, self.below(2)])]
        else:
            args = [choose([self.word(), b.op(Op.ADD, self.below(3), 1), 0b100, 0b11100, 0b1011])]
            args += [choose([0, _FULL_WORD, self.below(4)]) for _ in range(choose([0, 0, 1, 2]))]
        self.random.shuffle(args)
        b.put(choose(self.variables), b.stop(op, 1, self.below(2), *args))

    def condition(self, depth: int) -> None:
        with self.b.when(self.below(2)):
            self.statements(2, depth)

    def switch(self, depth: int) -> None:
        b = self.b
        labels, after = [b.label(), b.label()], b.label()
        values = self.random.sample([-(1 << 40), -2, -1, 0, 1, 2, 3, 500], self.random.randrange(8))
        cases = {value: self.random.choice(labels) for value in values}
        b.switch(b.op(Op.SUB, self.below(6), 2), cases, self.random.choice([after, *labels]))
        for label in labels:
            b.current = label
            self.statements(1, depth)
            b.jump(after, after)

    def row_of_tests(self, depth: int) -> None:
        """Becomes a switch, unless a value comes twice or something changes what is tested."""
        b, choose = self.b, self.random.choice
        tested = choose([b.variable(0), choose(self.variables)])
        b.put(tested, self.below(10))
        for value in [*self.random.sample(range(10), 10), choose(range(10))]:
            with b.when(b.op(Op.EQ, tested, value)):
                b.emit(1, value)
                if self.random.random() < 0.05:
                    b.put(tested, self.below(10))
                if self.random.random() < 0.15:
                    self.statements(1, depth)

    def body(self, number: int) -> None:
        """The same statements each time. They call only earlier subroutines."""
        outer = self.random, self.callable
        self.random, self.callable = random.Random(self.routines[number][0]), number
        self.statements(2, 1)
        if self.random.random() < 0.4:
            self.b.jump_if(self.b.op(Op.EQ, self.below(5), 3), self.turn_end)
        self.statements(1, 0)
        self.random, self.callable = outer

    def call(self) -> None:
        waiting = self.random.choice([self.number(), 0])
        number = self.random.randrange(self.callable)
        if self.inline:
            self.body(number)
        else:
            self.b.call(self.routines[number][1])
        self.b.emit(1, waiting)

    def loop(self, depth: int) -> None:
        b = self.b
        left = b.variable(self.below(4))
        head = b.enter(b.label())
        with b.when(left):
            b.spend(self.random.choice([1, MAX_WORK // 12]), 1)
            b.put(left, b.op(Op.SUB, left, 1))
            self.statements(2, depth)
            b.jump(head)

    def look_ahead(self, depth: int) -> None:
        b = self.b
        inside, after, found = b.label(), b.label(), b.temporary()
        b.close(Instruction(Op.SAVE, found.address, targets=(inside, after)), inside)
        self.saves += 1
        self.statements(3, depth)
        self.saves -= 1
        with b.when(self.below(2)):
            b.close(Instruction(Op.RESTORE, NOWHERE, (self.number(),), (1,)))
        b.close(Instruction(Op.RESTORE, NOWHERE, (self.number(),), (0,)), after)
        b.put(self.random.choice(self.variables), found)

    def rarely(self, _depth: int) -> None:
        with self.b.when(self.b.op(Op.EQ, self.below(11, 2), 7)):
            if self.saves or self.random.random() < 0.5:
                self.b.fail(2, self.leaf())
            else:
                self.end()

    def end(self) -> None:
        scores = [self.number(), self.number()] if self.random.random() < 0.7 else []
        self.b.close(Instruction(Op.END, args=(self.below(3), self.below(4), *scores)))


def generated_program(seed: int, inline: bool = False) -> Program:
    return Generator(seed, inline).program()
