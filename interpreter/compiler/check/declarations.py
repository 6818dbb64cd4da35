"""The check of the declarations: gives every name its meaning, and every option its value."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import TypeVar

from ruleplay.compiler.check.collections import constant_set
from ruleplay.compiler.check.constants import constant, constant_number, resolve_type
from ruleplay.compiler.check.context import Checker, Symbol
from ruleplay.compiler.check.convert import mismatch
from ruleplay.compiler.check.survey import survey
from ruleplay.compiler.compose import declaration
from ruleplay.diagnostics import limits
from ruleplay.diagnostics.record import RuleplayError, error, unknown, within_limit
from ruleplay.diagnostics.spans import Span
from ruleplay.diagnostics.suggestions import suggestion
from ruleplay.diagnostics.words import Phrase
from ruleplay.machine.instructions import bits, join_words
from ruleplay.model import tree, values
from ruleplay.model.attributes import OptionValue, Words
from ruleplay.model.checked import Die
from ruleplay.model.setup import Setting
from ruleplay.model.types import (
    NONE,
    TRUTH,
    Kind,
    ListOf,
    Number,
    Optional,
    Plain,
    SetOf,
    Type,
    core,
    join,
)
from ruleplay.syntax import tree as syntax

_T = TypeVar("_T")


def declare(ctx: Checker, name: str, symbol: Symbol, span: Span) -> None:
    """Gives a name a meaning. Only members of different kinds may share one."""
    meanings = ctx.symbols.setdefault(name, [])
    declared = ctx.callables.get(name)
    clashes = [declared.name.span] if declared and not declared.parameters else []
    for other, place in meanings:
        if None in (_kind_of(symbol), _kind_of(other)) or _kind_of(symbol) is _kind_of(other):
            clashes.append(place)
    if clashes:
        first, second = sorted((clashes[0], span), key=lambda at: _order(ctx, at))
        raise error("duplicate.name", second, name=name).also(first, Phrase("label/first-one"))
    meanings.append((symbol, span))


def _kind_of(symbol: Symbol) -> Kind | None:
    member = symbol.type if isinstance(symbol, tree.Literal) else None
    return member if isinstance(member, Kind) else None


def _order(ctx: Checker, span: Span) -> tuple[int, int, int]:
    sources = [layer.source for layer in ctx.rules.stack]
    sources += [span.source]  # A sheet comes after the rules.
    return sources.index(span.source), span.line, span.column


def declare_kind(ctx: Checker, kind: Kind, span: Span) -> None:
    """Makes a kind's name a type."""
    within_limit(len(kind), limits.MEMBERS, Phrase("size/members-of-a-kind"), span)
    ctx.budget.spend(len(kind), span)
    _declare_type(ctx, kind.name, lambda: kind, span)
    ctx.kinds.append(kind)


def _declare_type(ctx: Checker, name: str, of: Callable[[], Type], span: Span) -> None:
    if name in ctx.types or (name == "Field" and ctx.fields is None):
        raise error("duplicate.name", span, name=name)
    ctx.types[name] = of


def declare_members(ctx: Checker, kind: Kind, spans: list[Span]) -> None:
    """Makes the members' names values."""
    for index, (member, span) in enumerate(zip(kind.members, spans, strict=True)):
        if isinstance(member, str):
            with ctx.findings.gathering():
                declare(ctx, member, tree.Literal(span, kind, (index,)), span)


def give(ctx: Checker, kind: Kind, name: str, of: Type, rows: Callable[[], list[Words]]) -> None:
    """An attribute that a kind has by its nature, worked out when it is first used."""
    ctx.members[kind, name] = (of, cache(rows))


def _once(ctx: Checker, name: syntax.Name, compute: Callable[[], _T]) -> Callable[[], _T]:
    """Declarations may stand in any order, so each is worked out when it is first needed."""
    started: list[bool] = []

    @cache
    def get() -> _T:
        if started:
            raise error("recursion", name.span, name=name.text)
        started.append(True)
        try:
            with ctx.elsewhere(procedures=(), in_rule=False):
                return compute()
        finally:
            started.clear()

    return get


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
                _option(ctx, node, settings)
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
        numbers = _once(ctx, node.name, lambda: resolve_type(ctx, first))
        _declare_type(ctx, node.name.text, numbers, node.name.span)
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


def _option(
    ctx: Checker, node: syntax.Option | syntax.WordOption, settings: Mapping[str, Setting]
) -> None:
    name = node.name.text
    words = None
    if isinstance(node, syntax.WordOption):
        words = Kind(f"value of {name}", [word.text for word in node.words])
        declare_members(ctx, words, [word.span for word in node.words])

    def compute() -> tree.Literal:
        of: Type
        if isinstance(node, syntax.Option):
            of, default = constant(ctx, node.default, resolve_type(ctx, node.type))
        else:
            of, default = words or TRUTH, (0,)
        line = ctx.rules.settings.get(name)
        if line:
            default = _set_value(node, of, values.literals(line.values), line.span)
        value = _set_value(node, of, *settings[name]) if name in settings else default
        declared = declaration(("option", name), node)
        ctx.options[name] = OptionValue(declared, bool(words), of, value, default)
        exact = Number(value[0], value[0]) if isinstance(of, Number) else of
        return tree.Literal(node.span, exact, value)

    declare(ctx, name, _once(ctx, node.name, compute), node.name.span)


def _set_value(
    node: syntax.Option | syntax.WordOption, of: Type, data: object, span: Span | None
) -> Words:
    words = values.encode(of, data)
    if words is None:
        texts = of.texts if isinstance(of, Kind) else ()
        hint = suggestion(data, texts) if isinstance(data, str) else ""
        problem = error(
            "bad-option", span, name=node.name.text, allowed=values.allowed(of), hint=hint
        )
        raise problem.also(node.name.span, Phrase("label/option-is-declared-here"))
    return words


def check_options(ctx: Checker, settings: Mapping[str, Setting]) -> None:
    """Works out every option, and holds them to the constraints."""
    declared = [name for sort, name in ctx.rules.declarations if sort == "option"]
    for name in declared:
        with ctx.findings.gathering():
            ctx.expression(syntax.Name(ctx.symbols[name][0][1], name))
    if len(ctx.options) < len(declared):
        return
    ctx.options = {name: ctx.options[name] for name in declared}
    for require in ctx.rules.all(syntax.Require):
        with ctx.findings.gathering():
            if constant(ctx, require.condition, TRUTH)[1] == (0,):
                involved = sorted(survey(require.condition).words() & set(declared))
                places = [settings[n][1] for n in involved if n in settings]
                places += [line.span for n in involved if (line := ctx.rules.settings.get(n))]
                shown = [f"{n} = {ctx.options[n].text}" for n in involved]
                span = require.condition.span
                problem = error(
                    "bad-option.require",
                    [*places, span][0],
                    syntax.doc_of(require),
                    name=require.name.text,
                    values="; ".join(shown) or Phrase("thing/these-rules"),
                )
                raise problem.also(span, Phrase("label/this-must-hold"))


def declare_dice(ctx: Checker) -> None:
    """The faces of each die."""
    dice = []
    for place, node in enumerate(ctx.rules.all(syntax.Dice)):
        name, span = node.names[0].text, node.faces[0].span
        with ctx.findings.gathering():
            sort: Plain | None = None
            faces: list[int] = []
            for part in node.faces:
                of, words = constant(ctx, part, hint=sort)
                inner = core(of)
                if inner is None or (sort and join(sort, inner) is None):
                    raise mismatch(of, sort or Phrase("wanted/face"), part.span)
                sort = core(join(sort or inner, inner))
                if isinstance(of, SetOf):
                    faces += bits(join_words(words))
                else:
                    faces += words[1 : words[0] + 1] if isinstance(of, ListOf) else words
                within_limit(len(faces), limits.FACES, Phrase("size/faces-of-a-die"), part.span)
            if not faces or sort is None or NONE in faces:
                raise error("empty.die", node.span)
            ctx.budget.spend(len(faces), node.span)
            within_limit(
                max(faces) - min(faces),
                limits.MEMBERS,
                Phrase("size/spread-of-a-dies-faces"),
                node.span,
            )
            sort = Number(min(faces), max(faces)) if isinstance(sort, Number) else sort
            dice.append(Die(name, sort, tuple(faces), span, syntax.has_no_names(node.faces)))
        if len(dice) == place:
            ctx.broken.add(name)
            dice.append(Die(name, Number(0, 0), (0,), span))
    ctx.dice = dice
