"""Lowers the rules once more, to learn what is at hand at each decision and what may follow it."""

from collections import defaultdict
from typing import Any, NamedTuple

from ruleplay.compiler.lower import lower
from ruleplay.compiler.lower.context import Emitter, Operands, Visit
from ruleplay.machine.assemble import held_at_stops
from ruleplay.machine.instructions import STOPS, Instruction, Op, Slot
from ruleplay.model import card_nodes as cards
from ruleplay.model import tree
from ruleplay.model.checked import CheckedGame
from ruleplay.model.inputs import Site, SiteKind
from ruleplay.model.strategies import Stretch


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

    value = emit

    def site(self, site: Site) -> int:
        """Notes the operands."""
        if site.kind is SiteKind.DECISION:
            point = Point(self._decisions[-1], dict(self.locals), self.scene.active)
            self.points[len(self.sites)] = point
        return super().site(site)

    def held_locals(self, site: int) -> set[tree.Local] | None:
        """Those whose values outlast a decision. None in a subroutine, whose callers hold more."""
        blocks, found = self.code.blocks, [0]
        seen = {0}
        for label in found:
            for end in blocks[label][-1:]:
                if end.op is Op.DECIDE and end.data[0] == site:
                    return {
                        local
                        for local, words in self.points[site].locals.items()
                        if any(isinstance(w, Slot) and w.address in self.held[site] for w in words)
                    }
                targets = set(end.targets[1:] if end.op is Op.CALL else end.targets) - seen
                found += targets
                seen |= targets
        return None

    def onward(self, site: int) -> list[Stretch]:
        """What may run between a decision and the next stop."""
        blocks, active = self.code.blocks, self.layout.active.address
        ends = [block[-1] for block in blocks if block]
        found = [(e.targets[0], True) for e in ends if e.op is Op.DECIDE and e.data[0] == site]
        numbers = {key: number for number, key in enumerate(found)}
        stretches = []
        for label, same in found:
            if label == self.layout.game_end or not blocks[label]:
                stretches.append(Stretch([], []))
                continue
            stays = same and all(step.out != active for step in blocks[label])
            following = [(target, stays) for target in _targets(blocks[label][-1], ends)]
            for key in following:
                if key not in numbers:
                    numbers[key] = len(found)
                    found.append(key)
            is_own = stays and self.points[site].active is None
            nodes = [(node, is_own and there is None) for node, there in self._runs[label]]
            stretches.append(Stretch(nodes, [numbers[key] for key in following]))
        return stretches


def _targets(end: Instruction, ends: list[Instruction]) -> tuple[int, ...]:
    if end.op is Op.LEAVE:
        return tuple(e.targets[1] for e in ends if e.op is Op.CALL and e.out == end.data[0])
    return () if end.op in STOPS else end.targets[:1] if end.op is Op.CALL else end.targets


def _stands_for_its_parts(node: tree.Node) -> bool:
    """What an input offers does not bear on the state in which it waits."""
    if isinstance(node, tree.Decision):
        return not node.otherwise
    return isinstance(
        node, tree.Expr | tree.EndGame | tree.Deal | tree.Roll | cards.Show | tree.Assign
    )
