"""The names and types in examples. Whether an example holds is for `test` to say."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from ruleplay.compiler.check.assignments import assign, target_of
from ruleplay.compiler.check.collections import selected
from ruleplay.compiler.check.context import Checker
from ruleplay.compiler.check.convert import condition, face, items_of, typed, value_of
from ruleplay.compiler.check.piles import arrange
from ruleplay.compiler.check.places import any_place, may_name_a_pile
from ruleplay.compiler.check.turns import players_in
from ruleplay.compiler.variants import variants_of
from ruleplay.diagnostics.record import RuleplayError, error, unknown
from ruleplay.diagnostics.spans import Span
from ruleplay.model import tree
from ruleplay.model.checked import ExampleLine
from ruleplay.model.summary import Summary
from ruleplay.model.types import Kind, PileOf
from ruleplay.syntax import tree as syntax

_WRITTEN_OUT = (
    *(syntax.Integer, syntax.Constant, syntax.FieldNumber, syntax.Text),
    *(syntax.Minus, syntax.Range, syntax.SetOf, syntax.ListOf),
)


def example_lines(ctx: Checker, lines: syntax.Nodes) -> dict[tree.Node, ExampleLine]:
    """Those lines that set or ask something, and the parts of each `expect`."""
    found: dict[tree.Node, ExampleLine] = {}
    for line in lines:
        with ctx.findings.gathering(), ctx.inside(in_setup=True):
            _seat(ctx, map(str, ctx.players.members), line.span)
            if checked := _line(ctx, line):
                found[line] = checked
            for part in parts_of(line.condition) if isinstance(line, syntax.Expect) else ():
                # Some parts mean nothing by themselves, such as a member of two kinds.
                with suppress(RuleplayError):
                    found[part] = ExampleLine((), value_of(ctx, part), is_part=True)
    return found


def parts_of(node: syntax.Node) -> Iterator[syntax.Node]:
    """The pieces of an expected condition whose values can tell why it does not hold."""
    if not isinstance(node, _WRITTEN_OUT):
        yield node
    if isinstance(node, syntax.Logic | syntax.Compare | syntax.Arithmetic):
        yield from (*parts_of(node.left), *parts_of(node.right))
    elif isinstance(node, syntax.NegationOf):
        yield from parts_of(node.operand)
    elif isinstance(node, syntax.Call):
        yield from (a for a in node.arguments if isinstance(a, syntax.Member | syntax.Name))


def _seat(ctx: Checker, names: Iterable[str], span: Span) -> None:
    for seat, name in enumerate(names):
        ctx.bind(name, tree.Literal(span, ctx.players, (seat,)), span)


def _given_place(ctx: Checker, node: syntax.Node) -> tree.Expr:
    """Unlike a rule, an example can say who is active, what a die shows, and how late it is."""
    name = node.text if isinstance(node, syntax.Name) else ""
    if name in ctx.die_kind.index:
        return face(ctx, tree.Literal(node.span, ctx.die_kind, (ctx.die_kind.index[name],)), None)
    counter = ctx.expression(node) if name in ("round_number", "turn_number") else None
    if isinstance(counter, tree.Get | tree.TurnNumber):
        return counter
    return tree.Active(node.span, ctx.players) if name == "active" else target_of(ctx, node)


def _given(ctx: Checker, node: syntax.Assign) -> tree.Lines:
    """A card is in exactly one pile, so a line for a pile moves it there."""
    if len(node.places) != len(node.values):
        return (assign(ctx, node, _given_place),)
    arranged: list[tree.Node] = []
    others = []
    for place, value in zip(node.places, node.values, strict=True):
        if pile := _pile_named(ctx, place):
            given = arrange(ctx, pile, value, node.span)
            if node.places[1:] and Summary(given.cards).reads:
                raise error("not-changeable.pile", place.span, text=place.span.text)
            arranged.append(given)
        else:
            others.append((place, value))
    if not others:
        return tuple(arranged)
    places, values = zip(*others, strict=True)
    return (assign(ctx, node.but(places=places, values=values), _given_place), *arranged)


def _pile_named(ctx: Checker, node: syntax.Node) -> tree.Get | None:
    place = any_place(ctx, node) if may_name_a_pile(ctx, node) else None
    return place if isinstance(place, tree.Get) and isinstance(place.type, PileOf) else None


def _line(ctx: Checker, line: syntax.Node) -> ExampleLine | None:
    match line:
        case syntax.Given(variable=syntax.Name() as variable, among=syntax.Node() as among):
            with ctx.inside():
                items = selected(ctx, items_of(ctx, among), variable, None)
                given = _given(ctx, line.assignment)
            return ExampleLine((tree.ForEach(line.span, items, given),))
        case syntax.Given():
            return ExampleLine(_given(ctx, line.assignment))
        case syntax.Expect():
            return ExampleLine((), condition(ctx, line.condition))
        case syntax.ExpectEnding(ending=syntax.Win() as ending):
            return ExampleLine((), players_in(ctx, ending.winners))
        case syntax.ExpectDecision():
            return ExampleLine((), typed(ctx, line.player, ctx.players))
    return None


def check_examples(ctx: Checker, usual: Kind) -> None:
    """Those of the last file that are for this variant and this number of players."""
    stack = ctx.rules.stack
    if len(stack[-1].ancestors) < len(stack) - 1:
        return
    variants = list(variants_of(stack))
    for example in stack[-1].tree.declarations:
        if isinstance(example, syntax.Example):
            with ctx.findings.gathering(), ctx.inside(in_setup=True):
                _example(ctx, example, variants, usual)


def _require(what: str, name: syntax.Name | syntax.Text, known: list[str]) -> None:
    if name.text not in known:
        raise unknown(what, name.text, name.span, known)


def _example(ctx: Checker, example: syntax.Example, variants: list[str], usual: Kind) -> None:
    variant = next(iter(variants), None)
    players = list(usual.texts)
    sized = False
    for line in example.lines:
        if isinstance(line, syntax.UseHouseRule):
            return
        if isinstance(line, syntax.UseVariant):
            _require("variant", line.name, variants)
            variant = line.name.text
        elif isinstance(line, syntax.Seating):
            players = [name.text for name in line.names]
        elif isinstance(line, syntax.SetOption):
            # A number can change the size of a board or a kind, and so what names there are.
            sized = sized or not isinstance(line.values[0], syntax.Name | syntax.Constant)
    if variant != ctx.rules.variant or len(players) != len(ctx.players):
        return
    _seat(ctx, players, example.span)
    for line in example.lines:
        with ctx.findings.gathering():
            _names(ctx, line, players)
            if not sized and (checked := _line(ctx, line)):
                ctx.loose[line] = (checked.value,) if checked.value else checked.given


def _names(ctx: Checker, line: syntax.Node, players: list[str]) -> None:
    declared = ctx.rules.declarations
    if isinstance(line, syntax.Refuse):
        if line.rule:
            _require("rule", line.rule, [name for sort, name in declared if sort == "rule"])
        line = line.line
    if isinstance(line, syntax.SetOption) and "." in line.name.text and ctx.tables:
        card, heading = (syntax.Name(line.name.span, part) for part in line.name.text.split("."))
        _require("card", card, [text for table in ctx.tables for text in table.kind.texts])
        _require("column", heading, [name for table in ctx.tables for name in table.headings])
    elif isinstance(line, syntax.SetOption):
        _require("option", line.name, list(ctx.options))
    elif isinstance(line, syntax.RollLine):
        _require("die", line.die, list(ctx.die_kind.texts))
    elif isinstance(line, syntax.DecisionLine):
        _require("player", line.player, players)
    if isinstance(line, syntax.DecisionLine | syntax.ExpectDecision):
        decisions = {node.name.text for node in ctx.survey.all(syntax.Decision)}
        _require("decision", line.decision, sorted(decisions))
