"""The declarations of a game that is still being typed. Whatever has an error is passed over."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, suppress
from functools import cache
from typing import NamedTuple

from ruleplay.compiler.check import turns
from ruleplay.compiler.check.attributes import declare_attributes
from ruleplay.compiler.check.boards import declare_board
from ruleplay.compiler.check.context import Checker
from ruleplay.compiler.check.declarations import declare_names
from ruleplay.compiler.check.dice import declare_dice
from ruleplay.compiler.compose import Composer
from ruleplay.compiler.keys import keyed
from ruleplay.compiler.rules import Rules
from ruleplay.compiler.variants import variants_of
from ruleplay.diagnostics import limits
from ruleplay.diagnostics.record import Findings, RuleplayError
from ruleplay.diagnostics.spans import Source, Span
from ruleplay.model import tree
from ruleplay.sources.layers import Layer, Stack
from ruleplay.syntax import tree as syntax
from ruleplay.syntax.parser import parse_rules
from ruleplay.syntax.paths import Path, field_of

_STAND_INS = """\
board _board:
  fields 1
each player has _piece: Field
procedure _move: move active._piece to field 1
"""
"""With these, an event can be checked before the game has a board or a piece."""
_NOT_APPLIED = (syntax.Game, syntax.Extends, syntax.Variant, syntax.Example)
_BLOCKS_OF_ABILITIES = (syntax.OwnAbility, syntax.SharedAbility)
_FOUND_BY_KEY = (
    *(syntax.Always, syntax.Score, syntax.Event, syntax.Rule, syntax.Allow, syntax.Board),
    *_BLOCKS_OF_ABILITIES,
    syntax.Measure,
)
"""The checker finds these among the rules in force, so the one that is being typed must be."""
_SORTS: dict[type, str] = {
    syntax.AddPhase: "phase",
    syntax.Column: "attribute",
    syntax.Row: "member",
    syntax.AddRow: "member",
}


class Named(NamedTuple):
    """A name, and where it is declared."""

    sort: str
    name: str
    span: Span | None
    """None if it is built in."""


class _Ignored(Findings):
    def gathering(self) -> AbstractContextManager[None]:  # type: ignore[override]
        return suppress(RuleplayError)


@cache
def _stand_ins() -> Layer:
    source = Source("", _STAND_INS)
    return Layer(source, parse_rules(source), ())


def sort_of(node: syntax.Node) -> str:
    """The word that `remove` would use. What the table or the turn has is a plain `value`."""
    if isinstance(node, syntax.Attribute) and node.owner.article == "the":
        return "value"
    return _SORTS.get(type(node)) or next(keyed(node))[0][0]


def is_replacing(path: Path) -> bool:
    """Whether it leads to the name after a `replace`."""
    named = field_of(*path[-2:]) in ("name", "names")
    has_own_name = not isinstance(path[-2], _BLOCKS_OF_ABILITIES)
    return named and has_own_name and isinstance(path[-3], syntax.Replace)


def _variants(stack: Stack) -> list[syntax.Variant]:
    declared = (node for layer in stack for node in layer.tree.declarations)
    return [node for node in declared if isinstance(node, syntax.Variant)][: limits.VARIANTS]


def rules_around(stack: Stack, path: Path) -> Iterator[Rules]:
    """Those of each variant that a place belongs to."""
    variants = _variants(stack)
    if isinstance(path[1], syntax.Variant):
        variants = [path[1]]
    else:
        with suppress(RuleplayError):
            variants = list(variants_of(stack).values())
    if isinstance(path[1], syntax.Example):
        chosen = [line.name.text for line in path[1].lines if isinstance(line, syntax.UseVariant)]
        variants = [one for one in variants if one.name.text in chosen] or variants
    stack = (*stack, _stand_ins())
    yield from (_composed(stack, variant, path) for variant in variants)
    if not variants:
        yield _composed(stack, None, path)


def _composed(stack: Stack, variant: syntax.Variant | None, path: Path) -> Rules:
    rules = Rules(stack, variant.name.text if variant else None)
    composer = Composer(rules)
    # The name after `replace` or `remove` means what would be there without that line.
    left_out = path if is_replacing(path) or isinstance(path[-2], syntax.Remove) else ()
    for layer in stack:
        changes = variant.changes if variant and variant.span.source is layer.source else ()
        for node in (*layer.tree.declarations, *changes)[: 2 * limits.DECLARATIONS]:
            is_cell = isinstance(node, syntax.SetOption) and node in path and "." in node.name.text
            if not (isinstance(node, _NOT_APPLIED) or node in left_out or is_cell):
                with suppress(RuleplayError):
                    composer.apply(node)
    for lines in rules.kind_changes.values():  # One that is half typed would spoil the whole table.
        lines[:] = [line for line in lines if line not in path]
    for node in () if left_out else path:
        if isinstance(node, _FOUND_BY_KEY) or (
            isinstance(node, syntax.Turn) and not any(line in path for line in rules.turn)
        ):
            rules.declarations.update(keyed(node))
        if isinstance(node, syntax.Board | syntax.ChangeBoard):
            rules.board_choice = node.name
    return rules


def declare_all(ctx: Checker) -> None:
    """What the names mean. No value is worked out that they do not depend on."""
    ctx.findings = _Ignored()
    with suppress(RuleplayError):
        declare_names(ctx, {})
    declare_dice(ctx)
    for choice in (ctx.rules.board_choice, syntax.Name(_stand_ins().tree.span, "_board")):
        if ctx.fields is None:
            ctx.rules.board_choice = choice
            with suppress(RuleplayError):
                declare_board(ctx)
    declare_attributes(ctx, ())
    ctx.events_placed = True
    with suppress(RuleplayError):
        turns.declare_phases(ctx)


def declared_names(ctx: Checker) -> list[Named]:
    """All that holds for the whole game."""
    nodes = [*ctx.rules.declarations.values(), *_variants(ctx.rules.stack)]
    nodes += ctx.survey.all(syntax.Phase) + ctx.survey.all(syntax.Decision)
    found = [
        Named(sort_of(node), name.text, name.span)
        for node in nodes
        for name in getattr(node, "names", [getattr(node, "name", None)])
        if isinstance(name, syntax.Name)
        and not isinstance(node, (syntax.Look, *_BLOCKS_OF_ABILITIES))
    ]
    found += [Named("kind", one.kind.text, one.kind.span) for one in ctx.rules.all(syntax.Pieces)]
    found += [
        Named("attribute", part.text.lower(), one.name.span)
        for one in ctx.rules.all(syntax.ProductKind)
        for part in (one.first, one.second)
    ]
    found += [
        Named("field" if symbol.type is ctx.fields else "member", name, span)
        for name, meanings in ctx.symbols.items()
        for symbol, span in meanings
        if isinstance(symbol, tree.Literal) and not isinstance(symbol, tree.NamedDie)
    ]
    found += [
        Named("attribute", h, table.head_of(h)) for table in ctx.tables for h in table.headings
    ]
    if tiles := ctx.board and ctx.board.tiles:
        found.append(Named("attribute", tiles.terrain.name.lower(), tiles.span))
    spare = _stand_ins().source
    return [one for one in found if one.name and one.span and one.span.source is not spare]
