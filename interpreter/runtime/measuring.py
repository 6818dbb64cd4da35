"""Takes an author's measures of games that are over."""

from collections.abc import Sequence

from ruleplay.compiler.lower.context import Emitter
from ruleplay.compiler.lower.measures import lower_measures
from ruleplay.diagnostics.record import RuleplayError
from ruleplay.machine.assemble import assemble
from ruleplay.machine.executor import Executor, Failure
from ruleplay.runtime.game import Game


class Measurer:
    """For a game that has some."""

    def __init__(self, game: Game) -> None:
        emitter = Emitter()
        routine = lower_measures(emitter, game.compiled.tree)
        self._executor, self._faults = Executor(assemble(emitter.code, [routine])), emitter.faults
        self.slots = self._executor.program.kept
        """How many it reads, from the beginning of a state."""

    def values(self, state: Sequence[int], turns: int) -> list[int]:
        """Those of each measure, one after another. Raises `RuleplayError` if one has none."""
        rest = [0] * (self._executor.program.state_size - self.slots - 1)
        try:
            return self._executor.call(0, (*state[: self.slots], turns, *rest))[1]
        except Failure as failure:
            raise RuleplayError(self._faults[failure.fault].explain(failure.values)) from None
