"""Goes through the declarations, and gives every name its meaning."""

from collections.abc import Mapping

from ruleplay.compiler.check.collections import constant_set
from ruleplay.compiler.check.constants import constant_number, resolve_type
from ruleplay.compiler.check.context import Checker
from ruleplay.compiler.check.convert import mismatch
from ruleplay.compiler.check.options import declare_option
from ruleplay.compiler.check.symbols import (
    declare,
    declare_kind,
    declare_members,
    declare_type,
    give,
    when_needed,
)
from ruleplay.diagnostics import limits
from ruleplay.diagnostics.record import RuleplayError, error, unknown, within_limit
from ruleplay.diagnostics.words import Phrase
from ruleplay.model import tree, values
from ruleplay.model.setup import Setting
from ruleplay.model.types import (
    NONE,
    TRUTH,
    Kind,
    ListOf,
    Number,
    Optional,
    Plain,
)
from ruleplay.syntax import tree as syntax


def declare_names(ctx: Checker, settings: Mapping[str, Setting]) -> None:
    """Everything that has a name, except fields and attributes."""
    rules, span = ctx.rules, ctx.rules.stack[0].source.line_span()
    ctx.types |= {"Number": Number, "Truth": lambda: TRUTH}
    declare_kind(ctx, ctx.players, span)
    declare_kind(ctx, ctx.die_kind, span)
    seats = len(ctx.players)
    give(ctx, ctx.players, "seat", Number(1, seats), lambda: [(seat + 1,) for seat in range(seats)])
    if teams := [team.name for team in rules.all(syntax.Team)]:
        kind = Kind("Team", [name.text for name in teams])
        declare_kind(ctx, kind, teams[0].span)
        declare_members(ctx, kind, [name.span for name in teams])
    for declared in rules.all(syntax.Definition, syntax.Procedure):
        assert isinstance(declared, syntax.Definition | syntax.Procedure)
        first = ctx.callables.setdefault(declared.name.text, declared)
        if first is not declared:
            problem = error("duplicate.name", declared.name.span, name=declared.name.text)
            ctx.findings.add(*problem.also(first.name.span, Phrase("label/first-one")).diagnostics)
    for node in rules.declarations.values():
        with ctx.findings.gathering():
            if isinstance(node, syntax.SheetKind | syntax.TableKind) or (
                isinstance(node, syntax.Kind) and node.name.text in rules.kind_changes
            ):
                _table(ctx, node, settings)
            elif isinstance(node, syntax.Kind):
                _kind(ctx, node)
            elif isinstance(node, syntax.Option | syntax.WordOption):
                declare_option(ctx, node, settings)
            elif isinstance(node, syntax.Dice):
                (name,) = node.names
                die = tree.NamedDie(name.span, ctx.die_kind, (ctx.die_kind.index[name.text],))
                declare(ctx, name.text, die, name.span)
            elif isinstance(node, syntax.Event):
                _event(ctx, node)
    words = {node.word.text: node.word for node in ctx.survey.all(syntax.WayOut)}
    for word in words.values():
        with ctx.findings.gathering():
            declare(ctx, word.text, tree.Literal(word.span, Optional(None), (NONE,)), word.span)
    options = [option for sort, option in rules.declarations if sort == "option"]
    cells = {name: (None, line.span) for name, line in rules.settings.items() if "." in name}
    for option, (_, place) in {**cells, **settings}.items():
        if "." in option and ctx.tables:
            card = option.partition(".")[0]
            cards = [text for table in ctx.tables for text in table.kind.texts]
            if card not in cards:
                raise unknown("card", card, place, cards)
        elif option not in options:
            raise unknown("option", option, place, options)
    for node in rules.declarations.values():
        with ctx.findings.gathering():
            if isinstance(node, syntax.ProductKind):
                _product(ctx, node)
            elif isinstance(node, syntax.Pieces):
                _pieces(ctx, node)


def _kind(ctx: Checker, node: syntax.Kind) -> None:
    first = node.members[0]
    if isinstance(first, syntax.Range) and len(node.members) == 1:
        numbers = when_needed(ctx, node.name, lambda: resolve_type(ctx, first))
        declare_type(ctx, node.name.text, numbers, node.name.span)
        return
    names = [member for member in node.members if isinstance(member, syntax.Name)]
    if len(names) < len(node.members):
        ctx.broken.add(node.name.text)
        raise error("not-a-type.member", next(m for m in node.members if m not in names).span)
    kind = Kind(node.name.text, [name.text for name in names])
    declare_kind(ctx, kind, node.name.span)
    declare_members(ctx, kind, [name.span for name in names])


def _table(
    ctx: Checker,
    node: syntax.Kind | syntax.TableKind | syntax.SheetKind,
    settings: Mapping[str, Setting],
) -> None:
    from ruleplay.compiler.check.tables import Table

    try:
        table = Table(ctx, node, settings)
    except RuleplayError:
        ctx.broken.add(node.name.text)
        raise
    ctx.tables.append(table)
    declare_kind(ctx, table.kind, node.name.span)
    declare_members(ctx, table.kind, table.spans)


def _product(ctx: Checker, node: syntax.ProductKind) -> None:
    """`every Rank of Suit`: `king_of_hearts`, or `hearts_7` if the first kind is of numbers."""
    sides: list[tuple[Plain, list[tuple[int, str]]]] = []
    for name in (node.first, node.second):
        of = resolve_type(ctx, name)
        if not isinstance(of, Kind | Number) or (
            isinstance(of, Number) and (name is node.second or of.low < 0)
        ):
            raise mismatch(of, Phrase("wanted/kind-with-named-members"), name.span)
        words = range(of.low, of.high + 1) if isinstance(of, Number) else range(len(of))
        within_limit(len(words), limits.MEMBERS, Phrase("size/members-of-a-kind"), name.span)
        sides.append((of, [(word, values.show(of, (word,))) for word in words]))
    (first, firsts), (second, seconds) = sides
    within_limit(
        len(firsts) * len(seconds), limits.MEMBERS, Phrase("size/members-of-a-kind"), node.span
    )
    pairs = [(a, b) for b in seconds for a in firsts]
    form = "{1}_{0}" if isinstance(first, Number) else "{0}_of_{1}"
    kind = Kind(node.name.text, [form.format(a[1], b[1]) for a, b in pairs])
    kind.parts = ((node.first.text, first), (node.second.text, second))
    declare_kind(ctx, kind, node.name.span)
    declare_members(ctx, kind, [node.name.span] * len(kind))
    give(ctx, kind, node.first.text.lower(), first, lambda: [(a[0],) for a, _ in pairs])
    give(ctx, kind, node.second.text.lower(), second, lambda: [(b[0],) for _, b in pairs])


def _pieces(ctx: Checker, node: syntax.Pieces) -> None:
    if (node.owner.article, node.owner.name.text) != ("each", "player"):
        raise error("misplaced.pieces", node.owner.span)
    each, players, name = constant_number(ctx, node.count), ctx.players, node.name.text
    if not 1 <= each <= limits.LIST_ITEMS:
        raise error("out-of-range", node.count.span, value=each, low=1, high=limits.LIST_ITEMS)
    members, texts = (
        [f"{owner}.{name}[{number + 1}]" for owner in owners for number in range(each)]
        for owners in (players.members, players.texts)
    )
    kind = Kind(node.kind.text, members, texts)
    declare_kind(ctx, kind, node.kind.span)
    give(ctx, kind, "owner", players, lambda: [(index // each,) for index in range(len(kind))])
    owned = [(each, *range(first, first + each)) for first in range(0, len(kind), each)]
    give(ctx, players, name, ListOf(kind, each), lambda: owned)


def _event(ctx: Checker, node: syntax.Event) -> None:
    """An event's name stands for the fields that carry it."""
    placed = ctx.events[node.name.text] = {}

    def carriers() -> tree.Literal:
        if ctx.fields is None:
            raise error("no-board", node.name.span)
        if not ctx.events_placed:
            raise error("not-constant", node.name.span, text=node.name.text)
        mask = sum(1 << ctx.fields.index[name] for name in placed)
        return constant_set(ctx.fields, mask, node.span)

    declare(ctx, node.name.text, carriers, node.name.span)
