"""Enters names, kinds and members into the checker, and refuses those that clash."""

from collections.abc import Callable
from functools import cache
from typing import TypeVar

from ruleplay.compiler.check.context import Checker, Symbol
from ruleplay.diagnostics import limits
from ruleplay.diagnostics.record import error, within_limit
from ruleplay.diagnostics.spans import Span
from ruleplay.diagnostics.words import Phrase
from ruleplay.model import tree
from ruleplay.model.attributes import Words
from ruleplay.model.types import (
    Kind,
    Type,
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
    declare_type(ctx, kind.name, lambda: kind, span)
    ctx.kinds.append(kind)


def declare_type(ctx: Checker, name: str, of: Callable[[], Type], span: Span) -> None:
    """Gives a name to a type, which `of` works out."""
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


def when_needed(ctx: Checker, name: syntax.Name, compute: Callable[[], _T]) -> Callable[[], _T]:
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
