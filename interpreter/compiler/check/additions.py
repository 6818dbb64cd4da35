"""The lines that a house rule or a variant adds before and after a block or a statement."""

from collections.abc import Iterable, Iterator

from ruleplay.compiler.check.context import Checker, read
from ruleplay.compiler.check.convert import typed
from ruleplay.compiler.check.standings import first_to_finish
from ruleplay.compiler.check.survey import survey
from ruleplay.compiler.keys import Key
from ruleplay.diagnostics.record import diagnostic
from ruleplay.diagnostics.words import Phrase
from ruleplay.model import tree
from ruleplay.model.tree import Lines, Scope
from ruleplay.syntax import tree as syntax

WINNERS = "winners"
_MAY_RECUR = ("procedure", "decision")
"""Lines that are added to one of these may use it again, and are left out there."""


def assigned_in(additions: Iterable[syntax.Addition]) -> set[str]:
    """The names that they change, which may be `let`s of the block."""
    return {name for addition in additions for name in survey(addition).assigned()}


def _due(ctx: Checker, key: Key, side: str) -> list[syntax.Addition]:
    running = ctx.scene.around.adding
    return [one for one in ctx.rules.added_to(key) if one.side == side and one not in running]


def _added(ctx: Checker, node: syntax.Addition, **changes: object) -> tree.Added:
    if node.sort.text in _MAY_RECUR:
        changes["adding"] = ctx.scene.around.adding | {node}
    if node.sort.text == "procedure":
        changes["procedures"] = ctx.scene.procedures[:-1]
    with ctx.inside(assigned=survey(node).assigned(), **changes):
        added: tree.Added = ctx.check(node)
    return added


def beside(ctx: Checker, key: Key, side: str, **changes: object) -> tuple[tree.Added, ...]:
    """What is added on one side, in the order of the files. Each has a scope of its own."""
    return tuple([_added(ctx, one, **changes) for one in _due(ctx, key, side)])


def around(ctx: Checker, key: Key, before: Lines, lines: Lines) -> Lines:
    """Checked lines, between those before them and those that are added after them."""
    if key[0] != "phase":  # Its names last for the turn, and are blank until they get a value.
        _refuse_unsure_names(ctx, lines, _due(ctx, key, "after"))
    after = beside(ctx, key, "after")
    written = [one.span for one in lines if not isinstance(one, tree.Sentence | tree.Added)]
    spans = written or [one.span for one in (*lines, *before, *after)]
    scope = Scope.PHASE if key[0] == "phase" else Scope.PROCEDURE
    return (tree.Extended(spans[0], before, lines, after, scope),) if spans else ()


def _unsure_locals(lines: Lines) -> Iterator[tuple[tree.Local, tree.Node]]:
    """Those that the block may never come to, each with the line that leaves it."""
    way_out: tree.Node | None = None
    for line in (one for one in lines if not isinstance(one, tree.Settle)):
        ends = (n for n in tree.walk(line) if isinstance(n, tree.Leave))
        way_out = way_out or next((n for n in ends if n.scope is Scope.PROCEDURE), None)
        if isinstance(line, tree.Decision):
            way_out = way_out or (line if line.otherwise else None)
            yield from ((choice, way_out) for choice in line.choices if way_out)
        elif way_out and isinstance(line, tree.Let):
            yield line.local, way_out


def _refuse_unsure_names(ctx: Checker, lines: Lines, after: list[syntax.Addition]) -> None:
    for local, way_out in _unsure_locals(lines) if after else ():
        ctx.bind(local.name, None, local.span)
        for name in (n for one in after for n in survey(one).names() if n.text == local.name):
            found = diagnostic("misplaced.unsure-name", name.span, name=name.text)
            ctx.findings.add(found.also(way_out.span, Phrase("label/block-may-end-here")))


def beside_decision(ctx: Checker, line: syntax.Node, side: str) -> Lines:
    """Nothing, unless the line is a decision. The added lines see what its rules see."""
    node = line.decision if isinstance(line, syntax.DecisionOtherwise) else line
    if not isinstance(node, syntax.Decision):
        return ()
    found = []
    for addition in _due(ctx, ("decision", node.name.text), side):
        with ctx.inside():
            lets: Lines = ()
            if "chooser" in survey(addition).words() and "chooser" not in ctx.symbols:
                lets = (_let(ctx, "chooser", typed(ctx, node.chooser, ctx.players), addition),)
            found.append(tree.Added(addition.span, lets + _added(ctx, addition).body))
    return tuple(found)


def _let(ctx: Checker, name: str, value: tree.Expr, addition: syntax.Addition) -> tree.Let:
    local = ctx.declare(tree.Local(name, addition.span, value.type, value))
    return tree.Let(addition.sort.span, local, value)


def ending(ctx: Checker, node: tree.EndGame) -> tree.Node:
    """An ending inside lines that are added to one goes on with those of the later files. Where
    they turn wins into places, the win that stands is that of whoever finished first."""
    due = _due(ctx, (node.ending.name.lower(), ""), "before")
    if not due:
        return node
    lines: list[tree.Node] = []
    with ctx.elsewhere(procedures=()):
        if node.winners:
            named = _let(ctx, WINNERS, node.winners, due[0])
            winners: tree.Expr = read(named.local, node.winners.span)
            if any(survey(one).all(syntax.Finishes) for one in due):
                winners = first_to_finish(ctx, winners)
            lines, node = [named], node.but(winners=winners)
        for at, one in enumerate(due, 1):
            lines.append(_added(ctx, one, adding=ctx.scene.around.adding.union(due[:at])))
    return tree.Extended(node.span, tuple(lines), (node,), (), Scope.PROCEDURE)
