"""Declares the attributes, and gives each its slots and its first values."""

from functools import partial

from ruleplay.compiler.check import implied
from ruleplay.compiler.check.constants import constant, resolve_type
from ruleplay.compiler.check.context import Checker
from ruleplay.compiler.check.survey import Survey, survey
from ruleplay.compiler.check.symbols import declare
from ruleplay.diagnostics import limits
from ruleplay.diagnostics.record import error, unknown, within_limit
from ruleplay.diagnostics.suggestions import suggestion
from ruleplay.diagnostics.words import Phrase
from ruleplay.model import tree
from ruleplay.model.attributes import ACTIVE_ADDRESS, Attribute, Pairs, Sight, Words
from ruleplay.model.types import TRUTH, Kind, Number, Optional, PileOf, SetOf, Type, blank, width
from ruleplay.syntax import tree as syntax

_SLOTS_A_STEP = 20
_PHRASES = (
    *(*Sight, "size hidden", "shown sorted", "anew each round", "refilled from PILE"),
    "for the rules only",
)


def declare_attributes(
    ctx: Checker, givens: syntax.Nodes
) -> list[tuple[Attribute, syntax.Attribute]]:
    """An attribute that nothing changes gets no slots: it becomes a table of constants."""
    assigned, moved = ctx.survey.assigned() | Survey(givens).assigned(), ctx.survey.moved()
    brought, declared = implied.attributes(ctx), []
    for node in (*ctx.rules.all(syntax.Attribute), *brought):
        ctx.broken.add(node.name.text)
        with ctx.findings.gathering():
            attribute = _attribute(ctx, node)
            ctx.broken.discard(node.name.text)
            declared.append((attribute, node))
            name = f".{attribute.name}" if attribute.owner else attribute.name
            of = attribute.type
            attribute.is_piece = name in moved and of in (ctx.fields, Optional(ctx.fields))
            if node in brought:
                ctx.brought[attribute.name] = attribute
            if name in assigned or brought.get(node) or isinstance(of, PileOf):
                attribute.address = 0  # `lay_out` gives the real one, once all sizes are known
            ctx.budget.spend(attribute.count * width(of) // _SLOTS_A_STEP, node.name.span)
            _read_phrases(ctx, attribute, node)
    return declared


def lay_out(ctx: Checker) -> None:
    """Gives what changes its place in the state."""
    address = ACTIVE_ADDRESS + 1
    for attribute in ctx.attributes:
        if attribute.address is not None:
            attribute.address = address
            address += attribute.count * width(attribute.type)
            what = Phrase("size/size-of-the-games-state")
            within_limit(address, limits.KEPT_SLOTS, what, attribute.head)


def _read_phrases(ctx: Checker, attribute: Attribute, node: syntax.Attribute) -> None:
    """Those after its type. `piles.py` reads where a pile is refilled from."""
    pile, said = isinstance(attribute.type, PileOf), node.secret and node.name
    attribute.size_hidden &= not pile
    for phrase in node.phrases or ():
        text, span = phrase.text, phrase.span
        if (text in (Sight.TOP, "shown sorted") or text.startswith("refilled from ")) and not pile:
            raise error("misplaced.only-piles", span, text=text)
        if text in tuple(Sight):
            if said:
                raise error("duplicate.sight", span, name=attribute.name)
            attribute.sight, said = Sight(text), phrase
        elif text == "size hidden":
            attribute.size_hidden = True
        elif text == "shown sorted":
            attribute.shown_sorted = True
        elif text == "for the rules only":
            attribute.out_of_sight = True
        elif text == "anew each round":
            attribute.per_round = True
        elif not text.startswith("refilled from "):
            hint = suggestion(text, _PHRASES)
            raise error("unknown-name.phrase", span, name=text, hint=hint, phrases=_PHRASES)
    if attribute.sight is Sight.OWNER and attribute.teams:
        attribute.sight = Sight.TEAM
    span = said.span if isinstance(said, syntax.Name) else node.span
    if attribute.sight is Sight.TEAM and not implied.teams(ctx):
        raise error("incomplete.teams", span)
    personal = attribute.sight in (Sight.OWNER, Sight.OTHERS, Sight.TEAM)
    if personal and not (attribute.seats or attribute.teams):
        if not node.secret:
            raise error("misplaced.no-owner", span, name=attribute.name)
        attribute.sight = Sight.NOBODY
    if attribute.size_hidden and not attribute.secret:
        raise error("no-effect.size-hidden", node.name.span, name=attribute.name)


def _type(ctx: Checker, node: syntax.Node) -> Type:
    """The size of a pile waits until all cards are counted."""
    if not isinstance(node, syntax.PileType):
        return resolve_type(ctx, node)
    item = resolve_type(ctx, syntax.SetType(node.span, node.item))
    assert isinstance(item, SetOf) and item.item
    return PileOf(item.item, 1, all_different=True, shuffled=False)


def _owners(ctx: Checker, word: syntax.Name) -> Kind:
    """A kind of numbers can own something too."""
    kinds = {kind.name.lower(): kind for kind in ctx.kinds}
    if word.text in kinds:
        return kinds[word.text]
    for name, resolve in ctx.types.items():
        if name.lower() == word.text and isinstance(of := resolve(), Number) and of != Number():
            within_limit(of.high - of.low + 1, limits.MEMBERS, Phrase("size/members"), word.span)
            return ctx.once((_owners, name), partial(Kind, name, range(of.low, of.high + 1)))
    if word.text == "field":
        raise error("no-board", word.span)
    raise unknown("kind", word.text, word.span, kinds)


def _with_second(ctx: Checker, first: Kind, node: syntax.Attribute) -> Kind:
    word = node.second_owner
    if word is None:
        return first
    second = _owners(ctx, word.but(text=word.text.lower()) if word.text in ctx.types else word)
    what = Phrase("size/size-of-the-games-state")
    within_limit(len(first) * len(second), limits.KEPT_SLOTS, what, node.name.span)
    return ctx.once((Pairs, first, second), partial(Pairs, first, second))


def _find_holders(ctx: Checker, attribute: Attribute) -> None:
    """Of two owners, it belongs to the first that is a player, a player's piece or a team."""
    for side, kind in enumerate(attribute.kinds):
        belonging = ctx.members.get((kind, "owner"))
        if kind is ctx.players:
            attribute.seats = attribute.owners_on(side)
        elif kind is implied.teams(ctx):
            attribute.teams = attribute.owners_on(side)
        elif isinstance(belonging, tuple) and belonging[0] is ctx.players:
            attribute.seats = tuple(belonging[1]()[at][0] for at in attribute.owners_on(side))
        if attribute.seats or attribute.teams:
            return


def _attribute(ctx: Checker, node: syntax.Attribute) -> Attribute:
    word, name = node.owner.name, node.name
    if node.owner.article == "the":
        if word.text not in ("table", "turn", "round"):
            raise error("unknown-name.owner", node.owner.span)
        if second := node.second_owner:
            raise error("misplaced.second-owner", second.span, name=name.text, owner=second.text)
        attribute = Attribute(node, None, _type(ctx, node.type))
        declare(ctx, name.text, attribute, name.span)
    else:
        owner = _owners(ctx, word)
        attribute = Attribute(node, _with_second(ctx, owner, node), _type(ctx, node.type))
        if isinstance(ctx.members.get((owner, name.text)), Attribute) or (owner, name.text) == (
            ctx.die_kind,
            "face",
        ):
            raise error("duplicate.name", name.span, name=name.text)
        if any(table.kind is owner and name.text in table.headings for table in ctx.tables):
            raise error("duplicate.attribute-column", name.span, name=name.text)
        _find_holders(ctx, attribute)
        ctx.members[owner, name.text] = attribute
    ctx.attributes.append(attribute)
    return attribute


def start_values(
    ctx: Checker, attribute: Attribute, node: syntax.Attribute, placed: dict[int, Words]
) -> None:
    """Works out an attribute's first values. `placed` has those that the board gives."""
    of = attribute.type
    if node.start is None:
        needs_one = (isinstance(of, Kind) and of is not TRUTH) or (
            isinstance(of, Number) and blank(of) != (0,)
        )
        if needs_one and len(placed) < attribute.count and not ctx.findings.found:
            raise error(
                "incomplete.start", node.name.span, name=attribute.name, type=node.type.span.text
            )
        found = [blank(of)] * attribute.count
    else:
        found = [words for _, words in for_each_owner(ctx, attribute, node.start, of)]
    attribute.start = [placed.get(index, words) for index, words in enumerate(found)]


def for_each_owner(
    ctx: Checker,
    attribute: Attribute,
    start: syntax.Node,
    of: Type | None,
    hint: Type | None = None,
) -> list[tuple[Type, Words]]:
    """A start value, which may name its owners by their kinds' words."""
    if survey(start).words().isdisjoint(kind.name.lower() for kind in attribute.kinds):
        return [constant(ctx, start, of, hint)] * attribute.count
    found = []
    for index in range(attribute.count):
        with ctx.inside():
            for kind, at in reversed(attribute.owners(index)):
                value = tree.Literal(start.span, kind, (at,))
                if kind not in ctx.kinds:
                    number = int(kind.members[at])
                    value = tree.Literal(start.span, Number(number, number), (number,))
                ctx.bind(kind.name.lower(), value, attribute.span)
            found.append(constant(ctx, start, of, hint))
    return found
