"""Statements on piles, and the showing of secrets."""

from ruleplay.compiler.check.context import Checker, checks
from ruleplay.compiler.check.convert import (
    collect,
    convert,
    is_collection,
    mapped,
    mismatch,
    number_of,
    one_or_many,
    value_of,
)
from ruleplay.compiler.check.places import owned, pile_of, place_of
from ruleplay.compiler.check.turns import players_in
from ruleplay.diagnostics.record import error
from ruleplay.diagnostics.spans import Span
from ruleplay.diagnostics.words import Phrase
from ruleplay.model import card_nodes as cards
from ruleplay.model import tree
from ruleplay.model.types import ListOf, PileOf, Plain, core
from ruleplay.syntax import tree as syntax

_RIDERS = "with all above it"


def _item(pile: tree.Get) -> Plain:
    assert isinstance(pile.type, PileOf)
    return pile.type.item


def _alike(source: tree.Get, target: tree.Get) -> None:
    if _item(source) != _item(target):
        raise mismatch(target.type, source.type, target.span)


def _refuse_chance_in_plan(ctx: Checker, pile: tree.Get, span: Span) -> None:
    if isinstance(pile.type, PileOf) and pile.type.shuffled:
        ctx.refuse_in_plan(Phrase("unplannable/shuffled"), span)
    if pile.attribute.secret:
        ctx.refuse_in_plan(Phrase("unplannable/secret"), span)


@checks(syntax.Shuffle)
def _shuffle(ctx: Checker, node: syntax.Shuffle) -> cards.Shuffle:
    ctx.refuse_in_plan(Phrase("unplannable/shuffled"), node.span)
    return cards.Shuffle(node.span, tuple(pile_of(ctx, pile) for pile in node.piles))


@checks(syntax.Draw)
def draw(ctx: Checker, node: syntax.Draw | syntax.Deal) -> cards.Draw:
    """`draw` takes the top card of a pile, and `deal` any."""
    source, target = pile_of(ctx, node.stock), pile_of(ctx, node.place)
    _alike(source, target)
    _refuse_chance_in_plan(ctx, source, source.span)
    refill = None
    if source.attribute.refill:
        other = source.attribute.refill[0]
        refill = owned(other, source.owner if other.owner else None, source.span)
    count = number_of(ctx, node.count) if node.count else None
    return cards.Draw(node.span, count, source, target, refill, isinstance(node, syntax.Deal))


@checks(syntax.Put)
def _put(ctx: Checker, node: syntax.Put) -> cards.Put:
    target, what = pile_of(ctx, node.target), node.cards
    source = pile_of(ctx, node.source) if node.source else None
    if what.span.text == "all" and "all" not in ctx.scene.names and "all" not in ctx.symbols:
        taken = None
    else:
        found = ctx.expression(what, ListOf(_item(target), 1) if source else _item(target))
        taken = found if isinstance(found, cards.CardAt) and not source else one_or_many(found)
    if isinstance(taken, cards.CardAt):
        source = taken.pile
    elif source is None:
        raise error(
            "incomplete.from", what.span, cards=what.span.text, end=node.end, pile=target.span.text
        )
    elif taken:
        taken = mapped(taken, lambda card: convert(ctx, card, _item(target)))
    _alike(source, target)
    _refuse_chance_in_plan(ctx, source, source.span)
    if node.riders:
        _check_riders(node.riders, what, taken, source)
    return cards.Put(node.span, taken, source, target, node.end == "under", bool(node.riders))


def _check_riders(
    phrase: syntax.Name, what: syntax.Node, taken: tree.Node | None, source: tree.Get
) -> None:
    if phrase.text != _RIDERS:
        raise error(
            "unknown-name.phrase", phrase.span, name=phrase.text, hint="", phrases=[_RIDERS]
        )
    if not isinstance(taken, tree.Only | cards.CardAt):
        raise error("type-mismatch.riders", what.span, text=what.span.text)
    if isinstance(taken, tree.Only) and source.attribute.secret:
        raise error("misplaced.hidden-riders", phrase.span, pile=source.span.text)


@checks(syntax.Reveal, syntax.Show)
def _show(ctx: Checker, node: syntax.Reveal | syntax.Show) -> cards.Show:
    ctx.refuse_in_plan(Phrase("unplannable/secret"), node.span)
    shown = tuple(_shown(ctx, part) for part in node.places)
    viewers = players_in(ctx, node.viewers) if isinstance(node, syntax.Show) else None
    return cards.Show(node.span, shown, viewers)


def _shown(ctx: Checker, node: syntax.Node) -> cards.Top | tree.Expr:
    found = ctx.expression(node)
    if isinstance(found, tree.NamedDie):
        return value_of(ctx, node)
    if isinstance(found, tree.Read) and node.span.text in ctx.scene.names:
        return found
    place = found.pile if isinstance(found, cards.Cards | cards.CardAt) else place_of(ctx, node)
    if not (isinstance(place, tree.Get) and place.attribute.secret):
        raise error("no-effect.reveal", node.span, text=node.span.text)
    if isinstance(found, cards.Cards):
        return cards.Top(node.span, found.pile, None)
    return found if isinstance(found, cards.CardAt) else place


@checks(syntax.ShowTop)
def _show_top(ctx: Checker, node: syntax.ShowTop) -> cards.Show:
    ctx.refuse_in_plan(Phrase("unplannable/secret"), node.span)
    top = cards.Top(node.pile.span, pile_of(ctx, node.pile), number_of(ctx, node.count))
    return cards.Show(node.span, (top,), players_in(ctx, node.viewers))


def arrange(ctx: Checker, pile: tree.Get, node: syntax.Node, span: Span) -> cards.Arrange:
    """`given PILE = CARDS`. The cards come from the pile that begins with the most, if they can."""
    assert isinstance(pile.type, PileOf)
    of = ListOf(_item(pile), pile.type.capacity)
    value = value_of(ctx, node, of)
    listed = (
        convert(ctx, value, of)
        if is_collection(value)
        else collect(ctx, one_or_many(value), of, True)
    )
    alike = [
        one for one in ctx.attributes if isinstance(one.type, PileOf) and core(one.type) == of.item
    ]
    alike.sort(key=lambda one: -sum(words[0] for words in one.start))
    spared = tuple(one for one in dict.fromkeys(ctx.arranged) if one[0] in alike)
    on_fields = ctx.fields is not None and alike[0].owner is ctx.fields
    if pile.attribute is not alike[0] or on_fields:
        owner = pile.owner.constant if pile.owner else (0,)
        ctx.arranged += ((pile.attribute, index) for index in owner or ())
    return cards.Arrange(span, pile, listed, tuple(alike), spared, on_fields)
