"""Checks the `look` lines, and works out what they say of each member of a kind and each event."""

import re
from collections.abc import Sequence

from ruleplay.compiler.check.constants import constant, constant_number
from ruleplay.compiler.check.context import Checker
from ruleplay.diagnostics import limits
from ruleplay.diagnostics.record import error, unknown, within_limit
from ruleplay.diagnostics.suggestions import suggestion
from ruleplay.diagnostics.words import Phrase
from ruleplay.model import tree, values
from ruleplay.model.field_names import field_name, names_in
from ruleplay.model.looks import BOARD, COLOURS, EVENT, MARKS, Look, look_of
from ruleplay.model.types import NONE, Kind, Member, Number, SetOf, core
from ruleplay.syntax import tree as syntax

_SHAPES = {
    "Field": ("round", "square", "point", "tray"),
    EVENT: ("arrow", "rungs", "wavy"),
    "Player": ("pawn", "disc", "plain"),
    MARKS: ("disc", "plain"),
    "Die": (),
    BOARD: (),
}
_OTHER_SHAPES = ("chip", "card", "disc")
_LONGEST_SYMBOL = 12
_LARGEST_SIZE = 5
_NAMING_SORTS = ("board", "choice-of-board", "kind", "event", "die")


def declare_looks(ctx: Checker) -> None:
    """Lines for whole kinds come first, so that a line for one member makes an exception."""
    for node in sorted(ctx.rules.all(syntax.Look), key=lambda n: n.name.span.text not in ctx.types):
        with ctx.findings.gathering():
            _look(ctx, node)
    for product in ctx.rules.all(syntax.ProductKind):
        _combine(ctx, product)
    for field in ctx.board.fields.values() if ctx.board else ():
        for colour, (_, span) in field.places.items():
            with ctx.findings.gathering():
                known = _colour_names(ctx)
                if colour not in known:
                    raise unknown("colour", colour, span, known)


def _colour_names(ctx: Checker) -> list[str]:
    return [*(str(member) for (_, member), look in ctx.looks.items() if look.colour), *COLOURS]


def _members(ctx: Checker, name: syntax.Name) -> Sequence[Member]:
    of = ctx.types[name.text]()
    if isinstance(of, Number):
        within_limit(of.high - of.low + 1, limits.MEMBERS, Phrase("size/members"), name.span)
        return range(of.low, of.high + 1)
    assert isinstance(of, Kind)
    return of.members


def _look(ctx: Checker, node: syntax.Look) -> None:
    given: dict[str, syntax.FieldValue] = {}
    for setting in node.settings:
        first = given.setdefault(setting.name.text, setting)
        if first is not setting:
            problem = error(
                "duplicate",
                setting.name.span,
                what=Phrase("thing/setting-here", name=setting.name.text),
            )
            raise problem.also(first.name.span, Phrase("label/first-one"))
    if isinstance(node.name, syntax.Name) and node.name.text in ctx.types:
        _whole_kind(ctx, node.name, node.settings)
        return
    name = field_name(node.name)
    sorts = [kind.name for kind in ctx.kinds if kind is not ctx.players and name in kind.index]
    sorts += [EVENT] * (name in ctx.events) + [BOARD] * (("board", name) in ctx.rules.declarations)
    marking = [a.name for a in ctx.attributes if ctx.fields and a.type == SetOf(ctx.fields)]
    sorts += [MARKS] * (name in marking)
    if not sorts and not _may_be_gone(ctx, node):
        members = (text for kind in ctx.kinds if kind is not ctx.players for text in kind.texts)
        known = [*(kind.name for kind in ctx.kinds), *ctx.events, *marking, *members]
        raise unknown("thing-with-a-look", str(name), node.name.span, known)
    for sort in sorts:
        for setting in node.settings:
            _set(ctx, (sort, name), setting.name, setting.value)


def _whole_kind(ctx: Checker, name: syntax.Name, settings: Sequence[syntax.FieldValue]) -> None:
    """A list has a value for each member in turn. Anything else is worked out for each."""
    of = ctx.types[name.text]()
    for place, member in enumerate(_members(ctx, name)):
        with ctx.inside():
            word = place if isinstance(of, Kind) else int(member)
            ctx.bind(name.text.lower(), tree.Literal(name.span, of, (word,)), name.span)
            for setting in settings:
                nodes: syntax.Nodes = (setting.value,)
                if isinstance(setting.value, syntax.ListOf):
                    nodes = (setting.value.items or ())[place : place + 1]
                for value in nodes:
                    _set(ctx, (name.text, member), setting.name, value)


def _may_be_gone(ctx: Checker, node: syntax.Look) -> bool:
    """Whether the thing is on another board, or a variant or house rule may have taken it away."""
    rules, name = ctx.rules, field_name(node.name)
    runs = (
        run for one in rules.all(syntax.Board) for run in one.body if isinstance(run, syntax.Run)
    )
    if any(name == other for run in runs for other, _ in names_in(run.fields)):
        return True
    sources = [layer.source for layer in rules.stack]
    return any(
        sort in _NAMING_SORTS
        and (
            sources.index(span.source) > sources.index(node.span.source)
            or (rules.variant is not None and span.source is node.span.source)
        )
        for (sort, _), span in rules.changed.items()
    )


def _set(ctx: Checker, key: tuple[str, Member], setting: syntax.Name, value: syntax.Node) -> None:
    look, shapes = ctx.looks.get(key, Look()), _SHAPES.get(key[0], _OTHER_SHAPES)
    applies = {"symbol": key[0] not in ("Die", BOARD), "shape": shapes, "size": key[0] == "Field"}
    allowed = ["colour", *(name for name in applies if applies[name])]
    if setting.text not in allowed:
        raise unknown("setting", setting.text, setting.span, allowed)
    if setting.text == "colour":
        look = look._replace(colour=_colour(ctx, value))
    elif setting.text == "size":
        size = constant_number(ctx, value)
        if not 1 <= size <= _LARGEST_SIZE:
            raise error("out-of-range", value.span, value=size, low=1, high=_LARGEST_SIZE)
        look = look._replace(size=size)
    elif not isinstance(value, syntax.Text):
        raise error("bad-look.quotes", value.span, name=setting.text)
    elif setting.text == "symbol":
        within_limit(
            len(value.text), _LONGEST_SYMBOL, Phrase("size/length-of-a-symbol"), value.span
        )
        look = look._replace(symbol=value.text)
    elif value.text in shapes:
        look = look._replace(shape=value.text)
    else:
        known = list(map(values.quote, shapes))
        raise error("bad-look.shape", value.span, name=value.text, shapes=known)
    ctx.looks[key] = look


def _colour(ctx: Checker, node: syntax.Node) -> str | None:
    """A colour in quotes, or that of the member which an expression gives."""
    if isinstance(node, syntax.Text):
        text = node.text
        found = text.lower() if re.fullmatch("#[0-9a-fA-F]{6}", text) else COLOURS.get(text)
    elif isinstance(node, syntax.Name) and node.text in COLOURS and not _is_name(ctx, node.text):
        raise error("bad-look.quotes", node.span, name="colour")
    else:
        of, words = constant(ctx, node)
        member, kind, text = values.decode(of, words), core(of), values.show(of, words)
        if words == (NONE,):
            return None
        found = None
        if isinstance(kind, Kind) and isinstance(member, int | str):
            found = look_of(ctx.looks, kind.name, member).colour or _given_colour(ctx, member)
    if found is None:
        hint = suggestion(text, list(COLOURS))
        raise error("bad-look.colour", node.span, name=text, hint=hint, known=list(COLOURS))
    return found


def _is_name(ctx: Checker, text: str) -> bool:
    return text in ctx.symbols or text in ctx.callables


def _given_colour(ctx: Checker, member: Member) -> str | None:
    """The colour in quotes that a member's own line gives it, which may not have been read yet."""
    for node in ctx.rules.all(syntax.Look):
        for setting in node.settings if field_name(node.name) == member else ():
            if setting.name.text == "colour" and isinstance(setting.value, syntax.Text):
                return _colour(ctx, setting.value)
    return None


def _combine(ctx: Checker, node: syntax.ProductKind) -> None:
    """A member of `every Rank of Suit` is a card with the symbols and the colour of its parts."""
    firsts, seconds = (
        [(look_of(ctx.looks, name.text, member), member) for member in _members(ctx, name)]
        for name in (node.first, node.second)
    )
    pairs = ((first, second) for second in seconds for first in firsts)
    for member, parts in zip(_members(ctx, node.name), pairs, strict=True):
        own = ctx.looks.get((node.name.text, member), Look())
        ctx.looks[node.name.text, member] = Look(
            own.colour or parts[1][0].colour or parts[0][0].colour,
            own.symbol or " ".join(look.symbol or str(name) for look, name in parts),
            own.shape or "card",
        )
