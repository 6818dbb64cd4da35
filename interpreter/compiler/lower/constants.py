"""Works out values for the checker, by the same instructions that a game would run."""

from ruleplay.compiler.budget import Budget
from ruleplay.compiler.lower.context import Emitter, Operands
from ruleplay.diagnostics import limits
from ruleplay.diagnostics.record import RuleplayError
from ruleplay.machine.assemble import assemble
from ruleplay.machine.executor import Executor, Failure
from ruleplay.machine.instructions import Instruction, Op
from ruleplay.model import tree
from ruleplay.model.attributes import Words
from ruleplay.model.types import width

_ROUNDS_A_STEP = 20


class _Folder(Emitter):
    """Looks no further into an operand than what is known of it."""

    def value(self, node: tree.Expr) -> Operands:
        known = node.known or (None,) * width(node.type)
        return tuple([self.code.temporary() if word is None else word for word in known])


class Constants:
    """The checker's `Evaluator`."""

    def __init__(self) -> None:
        self._folder = _Folder(for_speed=True)

    def fold(self, value: tree.Expr) -> tree.Known | None:
        """What the builder can tell without an instruction."""
        folder = self._folder
        folder.code.__init__()  # type: ignore[misc]
        folder.budget.spent = 0
        known = tuple([word if isinstance(word, int) else None for word in folder.emit(value)])
        return known if known.count(None) < len(known) else None

    def evaluate(self, value: tree.Expr, budget: Budget) -> Words:
        """What does not fold is run."""
        if isinstance(value, tree.Literal) and not value.parts:
            return value.words
        ctx = Emitter()
        ctx.budget = budget
        words = ctx.value(value)
        folded = tuple(word for word in words if isinstance(word, int))
        if len(folded) == len(words) and not ctx.faults:
            return folded
        ctx.code.close(Instruction(Op.END, args=words))
        executor = Executor(assemble(ctx.code))
        try:
            end = executor.start()
        except Failure as failure:
            budget.spend(limits.INSTRUCTIONS // _ROUNDS_A_STEP, value.span)
            raise RuleplayError(ctx.faults[failure.fault].explain(failure.values)) from None
        budget.spend(end.work // _ROUNDS_A_STEP, value.span)
        return tuple(executor.args(end.state))
