"""Lowers the rules once more, to learn what is at hand at each decision and what may follow it."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from ruleplay.compiler.lower import lower
from ruleplay.compiler.lower.context import Emitter, Operands, Visit
from ruleplay.machine.assemble import held_at_stops
from ruleplay.machine.instructions import STOPS, Op, Slot
from ruleplay.model import card_nodes as cards
from ruleplay.model import tree
from ruleplay.model.checked import CheckedGame
from ruleplay.model.inputs import Site, SiteKind


class Point(NamedTuple):
    """A decision's site, with the operands that its names have there."""

    decision: tree.Decision
    locals: dict[tree.Local, Operands]
    active: Slot | None


class DecisionPoints(Emitter):
    """It writes the same program as the game's own emitter."""

    def __init__(self, game: CheckedGame, marks: bool) -> None:
        super().__init__(marks, for_speed=True)
        self.points: dict[int, Point] = {}
        self._runs: dict[int, list[tuple[tree.Node, Slot | None]]] = defaultdict(list)
        """By block, the statements and the outermost values that begin there."""
        self._decisions: list[tree.Decision] = []
        self._idle: set[tree.Node] = {watch.condition for watch in game.invariants}
        self._noting = True
        self.state_size, self.held = held_at_stops(self.code, lower(self, game))

    def emit(self, node: tree.Node, *visit: Visit) -> Any:
        """Notes what can bear on the state."""
        outer = self._noting
        if outer and node not in self._idle:
            self._runs[self.code.current].append((node, self.scene.active))
        if isinstance(node, tree.Decision):
            self._decisions.append(node)
        self._noting = outer and (bool(visit) or not _stands_for_its_parts(node))
        found = super().emit(node, *visit)
        self._noting = outer
        if isinstance(node, tree.Decision):
            self._decisions.pop()
        return found

    value = emit  # type: ignore[assignment]

    def site(self, site: Site) -> int:
        """Notes the operands."""
        if site.kind is SiteKind.DECISION:
            point = Point(self._decisions[-1], dict(self.locals), self.scene.active)
            self.points[len(self.sites)] = point
        return super().site(site)

    def onward(self, site: int) -> Iterator[tuple[tree.Node, bool]]:
        """What may run before the next stop, each with whether `active` means the same there."""
        blocks, active = self.code.blocks, self.points[site].active
        ends = [block[-1] for block in blocks if block]
        waiting = [(e.targets[0], True) for e in ends if e.op is Op.DECIDE and e.data[0] == site]
        seen = set(waiting)
        while waiting:
            number, same = waiting.pop()
            if number == self.layout.game_end or not blocks[number]:
                continue
            same = same and all(step.out != self.layout.active.address for step in blocks[number])
            for node, there in self._runs[number]:
                yield node, same and there is None and active is None
            end = blocks[number][-1]
            targets = () if end.op in STOPS else end.targets
            if end.op is Op.CALL:
                targets = targets[:1]
            elif end.op is Op.LEAVE:
                calls = (e for e in ends if e.op is Op.CALL and e.out == end.data[0])
                targets = tuple(call.targets[1] for call in calls)
            waiting += (found := [(to, same) for to in targets if (to, same) not in seen])
            seen.update(found)


def _stands_for_its_parts(node: tree.Node) -> bool:
    """What an input offers does not bear on the state in which it waits."""
    if isinstance(node, tree.Decision):
        return not node.otherwise
    return isinstance(node, tree.Expr | tree.Deal | tree.Roll | cards.Show | tree.Assign)
