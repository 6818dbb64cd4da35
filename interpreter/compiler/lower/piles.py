"""Statements and expressions on piles, and the showing of secrets.

Whenever a card of a pile that is ever shuffled is drawn or seen, the game stops for it, even if the
cell is decided already and has one outcome. Otherwise the number of stops could give away where a
search had found its card.
"""

from ruleplay.compiler.lower import bitsets
from ruleplay.compiler.lower.context import Emitter, Operands, Visit, emits
from ruleplay.compiler.lower.operators import in_range
from ruleplay.compiler.lower.pile_storage import Pile
from ruleplay.compiler.lower.places import load, place_of
from ruleplay.diagnostics.spans import Span
from ruleplay.machine.instructions import Op, Operand, Slot
from ruleplay.model import card_nodes as cards
from ruleplay.model import tree
from ruleplay.model.attributes import Attribute, Sight
from ruleplay.model.compiled import NoteKind
from ruleplay.model.inputs import Domain, Site, SiteKind
from ruleplay.model.types import NONE, Kind, Number, Optional, bounds, width, words_for

_EVERYONE = -1


@emits(cards.PileSize)
def _size(ctx: Emitter, node: cards.PileSize) -> Operands:
    return (Pile.at(ctx, node.pile).length,)


@emits(cards.Cards)
def _cards(ctx: Emitter, node: cards.Cards, visit: Visit) -> None:
    Pile.at(ctx, node.pile).copied().each_card(ctx.counted(node, visit))


def _cell_of(ctx: Emitter, pile: Pile, node: cards.CardAt) -> Operand:
    position, length = ctx.word(node.position), pile.length
    fits = in_range(ctx, position, tree.range_of(node.position), 1, length)
    ctx.ensure(fits, "out-of-range.item", node.span, position, text=node.pile.span.text)
    return ctx.code.op(Op.SUB, length, position)


@emits(cards.CardAt)
def _card_at(ctx: Emitter, node: cards.CardAt) -> Operands:
    code, pile, card = ctx.code, Pile.at(ctx, node.pile), ctx.code.variable(NONE)
    with code.when(pile.length if isinstance(node.type, Optional) else 1):
        cell = pile.cell(_cell_of(ctx, pile, node))
        if pile.of.shuffled:
            ctx.ensure(cell, "none.undecided", node.span, text=node.span.text)
        code.put(card, code.op(Op.SUB, cell, 1))
    return (card,)


def _decide(
    ctx: Emitter, pile: Pile, at: Operand, span: Span, to: Pile | None = None, open_: bool = False
) -> Operand:
    """The card in a cell. The stop is named after the pile that it goes `to`, or else its own."""
    code, cell, named = ctx.code, pile.cell(at), to or pile
    if not pile.of.shuffled:
        return code.op(Op.SUB, cell, 1)
    choices = code.copy([code.select(cell, 0, word) for word in pile.bag_words()])
    with code.when(cell):
        _include(ctx, pile, choices, code.op(Op.SUB, cell, 1))
    card = _chance(ctx, named, choices, span, open_)
    with code.when(code.negate(pile.cell(at))):
        pile.change_bag(card, -1)
        pile.fill(at, card)
    return card


def _include(ctx: Emitter, pile: Pile, choices: tuple[Slot, ...], card: Operand) -> None:
    if pile.of.all_different:
        bitsets.include(ctx.code, choices, card)
    else:
        ctx.code.store(choices, card, ctx.code.op(Op.ADD, ctx.code.load(choices, card), 1))


def _chance(ctx: Emitter, named: Pile, choices: Operands, span: Span, open_: bool) -> Operand:
    """The stop for one of some cards, which are given as a bag has them."""
    item, attribute = named.of.item, named.attribute
    parts = (Domain(attribute.name, item if isinstance(item, Kind) else Number(0, item.high)),)
    secret, sentence = attribute.secret and not open_, ctx.scene.sentence
    site = Site(SiteKind.DEAL, attribute.name, span, sentence, parts, secret, None, attribute)
    op = Op.CHANCE if named.of.all_different else Op.WEIGHTED
    return ctx.code.stop(op, ctx.site(site), named.owner, *choices)


def _see(
    ctx: Emitter, pile: Pile, first: Operand, last: Operand, viewers: Operand, span: Span
) -> None:
    """Decides the cards from the top down to a position, and shows those from `first` on."""
    code, length = ctx.code, pile.length

    def see(position: Operand) -> None:
        with ctx.counting(pile.of.capacity, span):
            at = code.op(Op.SUB, length, position)
            card = _decide(ctx, pile, at, span, open_=viewers == _EVERYONE and first == 1)
            with code.when(code.negate(code.op(Op.LT, position, first))):
                note = ctx.note(NoteKind.SEEN, span, attribute=pile.attribute)
                code.emit(note, pile.owner, position, card, viewers)

    if pile.of.shuffled or last != first:
        bitsets.count_up(code, 1 if pile.of.shuffled else first, code.least(last, length), see)
    else:
        with code.when(code.negate(code.op(Op.LT, length, last))):
            see(last)


def _turn_up_top(ctx: Emitter, pile: Pile, span: Span, decided: bool) -> None:
    """After a statement that may have given a pile another top card."""
    if pile.attribute.sight is not Sight.TOP:
        return
    if not decided:
        return _see(ctx, pile, 1, 1, _EVERYONE, span)
    code = ctx.code
    with code.when(length := pile.length):
        card = code.op(Op.SUB, pile.cell(code.op(Op.SUB, length, 1)), 1)
        code.emit(
            ctx.note(NoteKind.SEEN, span, attribute=pile.attribute), pile.owner, 1, card, _EVERYONE
        )


def _shuffle_one(ctx: Emitter, pile: Pile, span: Span) -> None:
    pile.shuffle()
    ctx.code.emit(ctx.note(NoteKind.SHUFFLED, span, attribute=pile.attribute), pile.owner)
    _turn_up_top(ctx, pile, span, decided=False)
    if pile.attribute.sight not in (Sight.NOBODY, Sight.TOP):
        _see(ctx, pile, 1, pile.length, 0, span)


@emits(cards.Shuffle)
def _shuffle(ctx: Emitter, node: cards.Shuffle) -> None:
    for pile in node.piles:
        _shuffle_one(ctx, Pile.at(ctx, pile), node.span)


class _Transfer:
    """Moves cards from one pile to another, one by one."""

    def __init__(
        self, ctx: Emitter, source: Pile, target: Pile, span: Span, under: bool = False
    ) -> None:
        self._ctx, self._span, self._under = ctx, span, under
        self.source, self.target = source, target

    def from_cell(self, at: Operand, alone: bool = False) -> None:
        """`alone` says that no other card follows it, so that it will lie on top."""
        ctx, source = self._ctx, self.source
        open_ = alone and not self._under and self.target.attribute.sight is Sight.TOP
        card = _decide(ctx, source, at, self._span, self.target, open_)
        self._move(at, ctx.code.op(Op.SUB, source.length, at), card)

    def from_top(self, alone: bool) -> None:
        """As `from_cell`."""
        ctx, source = self._ctx, self.source
        open_ = alone and self.target.attribute.sight is Sight.TOP
        at = ctx.code.op(Op.SUB, source.length, 1)
        card = _decide(ctx, source, at, self._span, self.target, open_)
        source.remove_top()
        self._land(1, card)

    def by_name(self, card: Operand) -> None:
        """Where it lay is not told."""
        card = self._ctx.code.snapshot(card)
        self._move(self.find(card), 0, card)

    def find(self, card: Operand) -> Operand:
        """The cell of a card that must be there."""
        ctx, pile = self._ctx, self.source
        at = pile.find(card)
        with ctx.code.when(ctx.code.op(Op.LT, at, 0)):
            fault = ctx.fault(
                "nothing-to-deal.missing",
                self._span,
                ("card", pile.of.item),
                name=pile.attribute.name,
            )
            ctx.code.fail(fault, card)
        return at

    def at_random(self) -> None:
        """Any card, without a shuffle, so that its holder still knows the others."""
        ctx, pile = self._ctx, self.source
        cards = bounds(pile.of.item).high + 1
        choices = ctx.code.copy([0] * (words_for(cards) if pile.of.all_different else cards))
        pile.copied().each_card(lambda card: _include(ctx, pile, choices, card))
        self.by_name(_chance(ctx, self.target, choices, self._span, open_=False))

    def all_but(self, kept: int, lowest: Operand = 0) -> None:
        """All from a cell upwards, but so many at the top. They keep their order."""
        ctx, code, source = self._ctx, self._ctx.code, self.source

        def move_one(_round: Operand) -> None:
            with ctx.counting(source.of.capacity, self._span):
                self.from_cell(code.op(Op.SUB, source.length, 1 + kept) if self._under else lowest)

        bitsets.count_up(code, code.op(Op.ADD, lowest, 1 + kept), source.length, move_one)

    def _move(self, at: Operand, position: Operand, card: Operand) -> None:
        self.source.remove(at)
        self._land(position, card)

    def _land(self, position: Operand, card: Operand) -> None:
        ctx, code, source, target = self._ctx, self._ctx.code, self.source, self.target
        room = code.op(Op.LT, target.length, target.of.capacity)
        ctx.ensure(
            room, "list-full.pile", self._span, name=target.attribute.name, count=target.of.capacity
        )
        target.add(card, self._under)
        note = ctx.note(
            NoteKind.MOVED, self._span, attribute=source.attribute, target=target.attribute
        )
        lands = -1 if self._under else 1
        code.emit(note, source.owner, position, target.owner, lands, card)

    def finish(self) -> None:
        """Shows the new top cards."""
        _turn_up_top(self._ctx, self.source, self._span, decided=False)
        _turn_up_top(self._ctx, self.target, self._span, decided=True)


@emits(cards.Draw)
def _draw(ctx: Emitter, node: cards.Draw) -> None:
    code, done = ctx.code, ctx.code.label()
    transfer = _Transfer(ctx, Pile.at(ctx, node.source), Pile.at(ctx, node.target), node.span)
    source = transfer.source

    def draw_one(_round: Operand = 1) -> None:
        if node.refill and source.attribute.refill:
            with code.when(code.negate(source.length)):
                _refill(
                    ctx, source, Pile.at(ctx, node.refill), source.attribute.refill[1], node.span
                )
        code.jump_unless(source.length, done)
        with ctx.counting(tree.range_of(node.count).high if node.count else 1, node.span):
            if node.at_random:
                transfer.at_random()
            else:
                transfer.from_top(alone=node.count is None)

    if node.count:
        bitsets.count_up(code, 1, ctx.word(node.count), draw_one)
    else:
        draw_one()
    code.enter(done)
    transfer.finish()


def _refill(ctx: Emitter, pile: Pile, other: Pile, kept: int, span: Span) -> None:
    with ctx.code.when(ctx.code.op(Op.LT, kept, other.length)):
        _Transfer(ctx, other, pile, span).all_but(kept)
        _shuffle_one(ctx, pile, span)


@emits(cards.Put)
def _put(ctx: Emitter, node: cards.Put) -> None:
    source, target = Pile.at(ctx, node.source), Pile.at(ctx, node.target)
    transfer = _Transfer(ctx, source, target, node.span, node.under)
    if node.cards is None:
        transfer.all_but(0)
    elif node.with_riders and isinstance(node.cards, cards.CardAt):
        transfer.all_but(0, _cell_of(ctx, source, node.cards))
    elif node.with_riders:
        ctx.emit(node.cards, lambda card: transfer.all_but(0, transfer.find(card[0])))
    elif isinstance(node.cards, cards.CardAt):
        transfer.from_cell(_cell_of(ctx, source, node.cards), alone=True)
    else:
        ctx.emit(node.cards, lambda card: transfer.by_name(card[0]))
    transfer.finish()


@emits(cards.Show)
def _show(ctx: Emitter, node: cards.Show) -> None:
    code, span = ctx.code, node.span
    viewers = code.snapshot(ctx.word(node.viewers)) if node.viewers else _EVERYONE
    kind, to = (NoteKind.SHOW, (viewers,)) if node.viewers else (NoteKind.REVEAL, ())
    for shown in node.shown:
        if isinstance(shown, cards.Top):
            pile = Pile.at(ctx, shown.pile)
            _see(ctx, pile, 1, ctx.word(shown.count) if shown.count else pile.length, viewers, span)
        elif isinstance(shown, cards.CardAt):
            pile = Pile.at(ctx, shown.pile)
            with code.when(pile.length if isinstance(shown.type, Optional) else 1):
                position = code.op(Op.SUB, pile.length, _cell_of(ctx, pile, shown))
                position = 1 if shown.position.constant == (1,) else position
                _see(ctx, pile, position, position, viewers, span)
        elif isinstance(shown, tree.Get):
            place = place_of(ctx, shown)
            note = ctx.note(kind, span, attribute=shown.attribute, type=shown.type)
            code.emit(note, place.owner, *load(ctx, place), *to)
        else:
            assert isinstance(shown, tree.Expr)
            note = ctx.note(kind, span, shown.span.text, type=shown.type)
            code.emit(note, 0, *ctx.value(shown), *to)


@emits(cards.Arrange)
def _arrange(ctx: Emitter, node: cards.Arrange) -> None:
    """What the pile had goes under the first of the piles, or out of the game if it is that one."""
    code, pile, first = ctx.code, Pile.at(ctx, node.pile), node.piles[0]
    length, *listed = code.copy(ctx.value(node.cards))
    if pile.attribute is not first:
        home = Pile(ctx, first, pile.owner if first.owner is pile.attribute.owner else 0)

        def give_back(card: Operand) -> None:
            with code.when(code.op(Op.LT, home.length, home.of.capacity)):
                home.add(card, under=True)

        pile.copied().each_card(give_back)
        pile.clear(range(width(pile.of)))
    bitsets.count_up(
        code,
        0,
        code.op(Op.SUB, length, 1),
        lambda at: _take(ctx, node, pile, code.load(listed, at)),
    )
    pile.clear(range(width(pile.of)))
    bitsets.count_up(
        code, 0, code.op(Op.SUB, length, 1), lambda at: pile.add(code.load(listed, at), under=True)
    )


def _take(ctx: Emitter, node: cards.Arrange, pile: Pile, card: Operand) -> None:
    """Out of the first pile that has it. Of each sort of pile, the same owner's is tried first."""
    code, taken = ctx.code, ctx.code.label()

    def take_from(other: Pile) -> None:
        at = other.find(card)
        with code.when(code.negate(code.op(Op.LT, at, 0))):
            other.remove(at)
            code.jump(taken)

    for attribute in node.piles:
        own = pile.owner if attribute.owner is pile.attribute.owner else 0

        def search(offset: Operand, attribute: Attribute = attribute, own: Operand = own) -> None:
            other = Pile(
                ctx, attribute, code.op(Op.MOD, code.op(Op.ADD, own, offset), attribute.count)
            )
            passed = code.label()
            for owner in {owner for one, owner in node.spared if one is attribute}:
                code.jump_if(code.op(Op.EQ, other.owner, owner), passed)
            take_from(other)
            code.enter(passed)

        bitsets.count_up(code, 0, attribute.count - 1, search)
    for attribute, owner in node.spared if pile.of.all_different or not node.from_the_box else ():
        take_from(Pile(ctx, attribute, owner))
    code.jump_if(int(node.from_the_box), taken)
    code.fail(ctx.fault("nothing-to-deal.given", node.span, ("card", pile.of.item)), card)
    code.current = taken
