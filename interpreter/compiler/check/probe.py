"""The names at one word of an unfinished game, as the checker sees them. For editors.

Only the declaration around the word is checked, and only up to the word. Where an error keeps the
checker from going on, the probe steps over it to the next node on the way.
"""

from collections.abc import Iterator
from contextlib import suppress
from inspect import signature
from typing import Any, NamedTuple

from ruleplay.compiler.check import triggers, turns
from ruleplay.compiler.check.audit import check_alone
from ruleplay.compiler.check.context import CHECKERS, Checker, Evaluator
from ruleplay.compiler.check.definitions import scores
from ruleplay.compiler.check.measures import measure_of
from ruleplay.compiler.check.survey import survey
from ruleplay.compiler.check.unfinished import Named, declare_all, declared_names, rules_around
from ruleplay.compiler.rules import Rules
from ruleplay.diagnostics.record import RuleplayError
from ruleplay.diagnostics.spans import Span
from ruleplay.model.types import Kind, Type
from ruleplay.sources.layers import Stack
from ruleplay.syntax import tree as syntax
from ruleplay.syntax.paths import Path, children, field_of, path_to

_OUTSIDE = ("among", "options", "subject", "chooser", "otherwise")
"""The fields that do not see the names which their node brings."""
_LEAVING_NAMES = (syntax.Let, syntax.Decision, syntax.DecisionOtherwise, syntax.Phase)


class Scope(NamedTuple):
    """What can be named at a word in one variant."""

    nearby: list[Named]
    """The locals, the latest first."""
    declared: list[Named]
    reference: Span | None
    """Where the word itself is declared, if the checker got to know."""


def scopes_at(stack: Stack, path: Path, evaluator: Evaluator) -> Iterator[Scope]:
    """One for each variant that the word at the end of a path belongs to."""
    for rules in rules_around(stack, path):
        probe = _Probe(rules, evaluator)
        declare_all(probe)
        nearby = probe.locals_at(_as_checked(rules, path))
        yield Scope(nearby, declared_names(probe), probe.references.get(path[-1].span))


def _as_checked(rules: Rules, path: Path) -> Path:
    """A house rule's phase is checked inside the turn, and a rule or advice inside its decision."""
    for depth, node in enumerate(path[:-1]):
        if isinstance(node, syntax.Phase | syntax.AddPhase):
            for phase in rules.turn:
                if isinstance(phase, syntax.Phase) and phase.body is node.body:
                    return [*rules.all(syntax.Turn), phase, *path[depth + 1 :]]
        elif isinstance(node, syntax.Rule | syntax.Allow | syntax.Advice):
            for holder in rules.declarations.values():
                for decision in survey(holder).all(syntax.Decision):
                    if decision.name.text == node.decision.text and holder is not node:
                        return [*_inside(holder, decision), *path[depth:]]
    return path


def _inside(holder: syntax.Node, decision: syntax.Decision) -> Path:
    """The phases of a turn may come from several files, so their places alone do not tell."""
    line = next(one for _, one in children(holder) if decision in survey(one).all(syntax.Decision))
    path = path_to(line, *decision.name.span[1:3])
    return [holder, *path[: path.index(decision) + 1]]


class _Arrived(Exception):
    """Ends the check."""


class _Probe(Checker):
    def __init__(self, rules: Rules, evaluator: Evaluator) -> None:
        super().__init__(rules, Kind("Player", ["Player1", "Player2"]), evaluator)
        self._path: Path = ()

    def locals_at(self, path: Path) -> list[Named]:
        self._path, names = path, {}
        try:
            self._enter(0)
        except _Arrived as arrival:
            (names,) = arrival.args
        except RecursionError:
            pass  # `check` refuses what nests so deeply.
        return [Named("local", name, span) for name, (_, span) in reversed(names.items()) if name]

    def check(self, node: syntax.Node, *wanted: Type | None) -> Any:
        if node not in self._path:
            return super().check(node, *wanted)
        scene, names = self.scene, self.scene.names.copy()
        with suppress(RuleplayError):
            super().check(node, *wanted)
        self.scene = scene._replace(names=names)
        self._step_over(self._path.index(node))

    def _enter(self, depth: int) -> None:
        """Has the checker take a node of the path, as it would if nothing else were wrong."""
        node, parent = self._path[depth], self._path[depth - 1]
        with suppress(RuleplayError):
            match node:
                case syntax.Definition() | syntax.Procedure():
                    check_alone(self, node, [node])
                case syntax.OnMove():
                    check_alone(self, parent, [node])
                case syntax.OwnAbility() | syntax.SharedAbility():
                    for declared in self.rules.all(syntax.Ability):
                        if declared.name.text == node.name.text:
                            check_alone(self, declared, [declared])
                case syntax.Setup() | syntax.RoundSetup() | syntax.RoundEnding():
                    turns.bodies_of(self, type(node))
                case syntax.Turn():
                    turns.turn_of(self, node)
                case syntax.Addition():
                    self._check_target(node)
                case syntax.Score():
                    scores(self, node.span)
                case syntax.Measure():
                    measure_of(self, node)
                case syntax.Always():
                    triggers.invariants(self)
                case syntax.When():
                    triggers.declare_triggers(self)
                case _ if type(node) in CHECKERS and node is not self._path[-1]:
                    _, _, *more = signature(CHECKERS[type(node)]).parameters.values()
                    self.check(node, *(None for wanted in more if wanted.default is wanted.empty))
        self._step_over(depth)

    def _check_target(self, node: syntax.Addition) -> None:
        """Added lines are checked with what they are added to, wherever that stands."""
        target = self.rules.declarations.get((node.sort.text, syntax.head_of(node).text))
        if isinstance(target, syntax.Definition | syntax.Procedure | syntax.Ability):
            check_alone(self, target, [target])
        elif isinstance(target, syntax.Event):
            check_alone(self, target, target.body)
        elif node.sort.text == "score":
            scores(self, node.span)
        triggers.declare_triggers(self)
        for sort in turns.OUTSIDE_TURNS:
            turns.bodies_of(self, sort)
        for turn in self.rules.all(syntax.Turn):
            turns.turn_of(self, turn)

    def _step_over(self, depth: int) -> None:
        """The names that the node brings are there, though it is not known what they stand for."""
        node = self._path[depth]
        if node is self._path[-1]:
            raise _Arrived(self._subjects() | dict(self.scene.names))
        child = self._path[depth + 1]
        field = field_of(node, child)
        with self.inside():
            if field not in _OUTSIDE:
                for name, span in _brought_by(node):
                    self.bind(name, None, span)
            row = [other for name, other in children(node) if name == field]
            for earlier in row[: row.index(child)] if row else ():
                if isinstance(earlier, _LEAVING_NAMES):
                    with suppress(RuleplayError):
                        self.check(earlier)
            self._enter(depth + 1)

    def _subjects(self) -> dict[str, tuple[None, Span]]:
        """The checker knows a word such as `player` in a condition only once it is written."""
        watched = (n for n in self._path if isinstance(n, syntax.When | syntax.Always))
        conditions = [node.condition for node in watched if node.condition in self._path]
        words = [word for word in triggers.subjects(self) if word not in self.callables]
        return {word: (None, condition.span) for condition in conditions for word in words}


def _brought_by(node: syntax.Node) -> Iterator[tuple[str, Span]]:
    names = [parameter.name for parameter in getattr(node, "parameters", None) or ()]
    names.append(getattr(node, "variable", None))
    match node:
        case syntax.Where(subject=syntax.Compare(left=variable)):
            names.append(variable)
        case syntax.Decision():
            names += [
                part.variable
                for part in node.parts
                if isinstance(part, syntax.Part | syntax.Several)
            ]
            yield "chooser", node.span
        case syntax.Example():
            names += [name for line in survey(node).all(syntax.Seating) for name in line.names]
        case syntax.Measure():
            yield "player", node.span
        case syntax.MoveAlong():
            yield "here", node.span
        case syntax.Attribute(owner=syntax.Owner(article="each", name=owner)):
            for word in filter(None, (owner, node.second_owner)):
                yield word.text.lower(), node.span
        case syntax.Look(name=syntax.Name(text=kind)) if kind[:1].isupper():
            yield kind.lower(), node.span
    yield from ((n.text, n.span) for n in names if isinstance(n, syntax.Name | syntax.Text))
