"""Look-ahead. A plan's blocks are copied into a search that backtracks with SAVE and RESTORE.

Before each decision of the real plan, every option is tried in the copy. The copy shares the
real one's slots, emits nothing, and succeeds as soon as it leaves the plan.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from ruleplay.compiler.lower import bitsets
from ruleplay.compiler.lower.blocks import run_block
from ruleplay.compiler.lower.context import SEARCH_WORK, Emitter, emits
from ruleplay.diagnostics.spans import Span
from ruleplay.machine.builder import Builder
from ruleplay.machine.instructions import MAX_SAVES, NOWHERE, Instruction, Op, Operand, Slot
from ruleplay.model import tree
from ruleplay.model.compiled import Mark, NoteKind

_FOUND = -1
"""What a search gives back if the plan can be met; otherwise it gives the note of a `must`."""
_NO_OPTION = -2


class Trial:
    """A decision whose options a search tries as they are found. Mostly the first one works."""

    def __init__(self, code: Builder) -> None:
        self._code = code
        self.verdict = code.variable(_NO_OPTION)
        """In a search, that of the latest option."""
        self.found: dict[int, Operand] = {}
        """The block that admits an option, and the option."""

    @contextmanager
    def admitting(self, option: Operand) -> Iterator[None]:
        """What is written inside must be one block. The search tries the option in its place."""
        code = self._code
        self.found[code.enter(code.label())] = option
        code.put(self.verdict, 0)
        yield

    def is_empty(self) -> Operand:
        """Whether no option was found."""
        return self._code.op(Op.EQ, self.verdict, _NO_OPTION)


class Plan:
    """A plan being lowered."""

    def __init__(self, ctx: Emitter, span: Span) -> None:
        self.choices: list[tuple[int, int]] = []
        """Each block that ends in a DECIDE, and the note for its dead ends."""
        self.ways_out: dict[int, int] = {}
        """For a decision with a way out, its first block and the one that ends in its DECIDE."""
        self.trials: dict[int, Trial] = {}
        """By the block that ends in the DECIDE."""
        self.preferences: dict[Span, Slot] = {}
        """For each `prefer`, whether it can be met, and so counts as a `must`."""
        self._ctx = ctx
        self._verdicts: dict[Instruction, Slot] = {}
        self._musts: list[int] = []
        self._too_far = ctx.fault("limit.look-ahead", span)
        (self._depth,) = ctx.code.variables(1)

    def give_up(self, span: Span, by_must: bool = False) -> None:
        """This way does not meet the plan."""
        note = self._ctx.note(NoteKind.MUST, span)
        self._musts += [note] * by_must
        self._restore(note, everything=False)

    def binds(self, preference: tree.Prefer) -> Slot:
        """Settled when the plan begins."""
        return self.preferences.setdefault(preference.span, *self._ctx.code.variables(1))

    def mark_verdict(self, verdict: Operand) -> None:
        """Lets coverage see which `must` a search failed on."""
        ctx = self._ctx
        for note in self._musts if ctx.marks else ():
            with ctx.code.when(ctx.code.op(Op.EQ, verdict, note)):
                ctx.mark(ctx.notes[note].span, Mark.REFUSES)

    def _restore(self, verdict: Operand, everything: bool) -> None:
        self._ctx.code.close(Instruction(Op.RESTORE, NOWHERE, (verdict,), (int(everything),)))

    def attempt(self, target: int, choice: tuple[int, Operand] | None, first: bool) -> Slot:
        """Saves, tries going on at a block of the copy, and gives the verdict."""
        code = self._ctx.code
        verdict, onward, back = code.temporary(), code.label(), code.label()
        code.spend(SEARCH_WORK, self._too_far)
        code.close(Instruction(Op.SAVE, verdict.address, targets=(onward, back)), onward)
        code.put(self._depth, 1 if first else code.op(Op.ADD, self._depth, 1))
        if not first:
            with code.when(code.op(Op.EQ, self._depth, MAX_SAVES)):
                code.fail(self._too_far)
        if choice:
            code.put(Slot(choice[0]), choice[1])
        code.jump(target, back)
        return verdict

    def weave(self, region: range) -> dict[int, int]:
        """Copies the plan's blocks and joins the two. Gives each block's copy."""
        code = self._ctx.code
        found = code.label()
        with code.aside(found):
            self._restore(_FOUND, everything=True)
        copies = {label: code.label() for label in region if code.blocks[label]}
        admitting = {label: last for last, trial in self.trials.items() for label in trial.found}
        for label, copy in copies.items():
            with code.aside(copy):
                if label in self.ways_out:
                    self._try_way_out(code.blocks[self.ways_out[label]][-1], copies)
                if label in admitting:
                    self._try_at_once(label, admitting[label], copies)
                elif label in self.trials:
                    self._restore(self.trials[label].verdict, everything=False)
                else:
                    self._copy(code.blocks[label], copies, found)
            if code.blocks[label][-1].op is Op.RESTORE:
                code.blocks[label][-1] = Instruction(Op.FAIL, data=(self._too_far,))
        for label, note in self.choices:
            with code.aside(label):
                self._offer_what_works(code.blocks[label].pop(), copies, note)
        return copies

    def _copy(self, block: list[Instruction], copies: dict[int, int], found: int) -> None:
        code = self._ctx.code
        for instruction in block:
            targets = tuple(copies.get(target, found) for target in instruction.targets)
            if instruction.op is Op.SPEND:
                code.spend(min(instruction.data[0], SEARCH_WORK), self._too_far)
            elif instruction.op is Op.DECIDE:
                self._try_each(instruction, targets[0])
            elif instruction.op is not Op.EMIT:
                code.add(instruction._replace(targets=targets))

    def _try_at_once(self, admitting: int, deciding: int, copies: dict[int, int]) -> None:
        code, trial = self._ctx.code, self.trials[deciding]
        decide = code.blocks[deciding][-1]
        choice = decide.out, trial.found[admitting]
        code.put(trial.verdict, self.attempt(copies[decide.targets[0]], choice, first=False))
        code.jump(copies[code.blocks[admitting][-1].targets[0]])

    def _try_way_out(self, decide: Instruction, copies: dict[int, int]) -> None:
        """It is the likeliest to end the search, so the other options need not even be found."""
        way_out = decide.out, self._ctx.sites[decide.data[0]].combinations
        self._verdicts[decide] = self.attempt(copies[decide.targets[0]], way_out, first=False)

    def _try_each(self, decide: Instruction, target: int) -> None:
        """If none works, the verdict is that of the last option, which may be the way out."""
        code, options = self._ctx.code, decide.args[1:]

        def attempt(option: Operand) -> Slot:
            return self.attempt(target, (decide.out, option), first=False)

        if verdict := self._verdicts.get(decide):
            tried = bitsets.single(code, len(options), self._ctx.sites[decide.data[0]].combinations)
            bitsets.each_bit(code, bitsets.without(code, options, tried), attempt)
        else:
            last = verdict = code.variable(0)
            bitsets.each_bit(code, options, lambda option: code.put(last, attempt(option)))
        self._restore(verdict, everything=False)

    def _offer_what_works(self, decide: Instruction, copies: dict[int, int], note: int) -> None:
        code = self._ctx.code
        chooser, *offered = decide.args
        working = code.copy([0] * len(offered))

        def probe(option: Operand) -> None:
            verdict = self.attempt(copies[decide.targets[0]], (decide.out, option), first=True)
            works = code.op(Op.EQ, verdict, _FOUND)
            with code.when(works):
                bitsets.include(code, working, option)
            with code.when(code.negate(works)):
                code.emit(note, option, verdict)
                self.mark_verdict(verdict)

        bitsets.each_bit(code, offered, probe)
        code.add(decide._replace(args=(chooser, *working)))


@emits(tree.Plan)
def _plan(ctx: Emitter, node: tree.Plan) -> None:
    code, plan = ctx.code, Plan(ctx, node.span)
    entrance, after = code.label(), code.label()
    first = code.label()
    code.jump(entrance, first)
    run_block(ctx, node.body, Mark.PLAN, plan=plan)
    code.jump(after, entrance)
    copies = plan.weave(range(first, len(code.blocks)))
    preferences = list(plan.preferences.values())

    def search() -> tuple[Slot, Operand]:
        verdict = plan.attempt(copies[first], None, first=True)
        return verdict, code.op(Op.EQ, verdict, _FOUND)

    code.put_all(preferences, [1] * len(preferences))
    verdict, works = search()
    code.jump_if(works, first)
    if preferences:
        code.put_all(preferences, [0] * len(preferences))
        verdict, works = search()
        with code.when(works):
            for binds in preferences:
                code.put(binds, 1)
                code.put(binds, search()[1])
            code.jump(first)
    plan.mark_verdict(verdict)
    if node.otherwise:
        run_block(ctx, node.otherwise, Mark.NO_OPTION)
    else:
        code.fail(ctx.fault("no-option.plan", node.span))
    code.enter(after)
