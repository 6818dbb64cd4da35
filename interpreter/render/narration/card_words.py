"""The usual words for cards, tiles and stacked pieces that move, are shuffled or are shown."""

from functools import cached_property

from ruleplay.diagnostics.words import Phrase, Text
from ruleplay.machine.instructions import bits
from ruleplay.model.attributes import Attribute, Sight
from ruleplay.model.types import Kind, PileOf, SetOf
from ruleplay.render.narration.happenings import (
    CARDS,
    Passed,
    Said,
    kind_of,
    seat_of,
    slot_of,
    things_of,
)
from ruleplay.render.narration.usual_words import Ahead, Speaker, Worded
from ruleplay.render.tiles import comes_with_tiles
from ruleplay.runtime.effects import Effect, EffectKind
from ruleplay.runtime.history import UNSEEN, Slot

_MOST_FIELDS_NAMED = 3


class CardWords(Speaker):
    """A player's pile that only serves the rules counts as their hand."""

    @cached_property
    def _hand(self) -> Attribute | None:
        own = [
            one
            for one in self._game.attributes
            if one.owner is self._game.players and isinstance(one.type, PileOf | SetOf)
        ]
        held = (one for one in own if one.sight in (Sight.OWNER, Sight.OTHERS, Sight.TEAM))
        return next(held, own[0] if len(own) == 1 else None)

    def _holder(self, slot: Slot | None) -> int | None:
        """Whose hand it is, if it is one."""
        return seat_of(slot) if slot and (slot[0] is self._hand or slot[0].out_of_sight) else None

    def moved(self, ahead: Ahead) -> Worded:
        """A deal is one sentence, and so are cards that go the same way one by one."""

        def goes_on(run: list[Passed], one: Passed) -> bool:
            alike = run[0]._replace(target=(run[0].target[0], one.target[1]), cards=one.cards)
            return one == alike

        run = ahead.run(Passed, goes_on)
        first, shares = run[0], dict[Slot, tuple[int, ...]]()
        for one in run:
            shares[one.target] = shares.get(one.target, ()) + one.cards
        moves = [first._replace(target=target, cards=cards) for target, cards in shares.items()]
        target, after = first.target[0], ahead.peek(len(run), Effect)
        if first.own_words:
            return len(run), [
                Said(
                    first.own_words.replace(CARDS, self._names.several(move.of, move.cards)),
                    seat=seat_of(move.target),
                )
                for move in moves
            ]
        is_on_fields = self._names.is_field(target.owner)
        is_aside = target.out_of_sight and (first.source or first.target)[0].out_of_sight
        if comes_with_tiles(self._game, target) or (is_on_fields and is_aside):
            return len(run), []
        if is_on_fields and moves[_MOST_FIELDS_NAMED:]:
            source = first.source and self._names.place(*first.source)
            facts = {"count": len(moves), "name": self._names.of(target.name), "source": source}
            return len(run), [self._say("laid-out" if source else "laid-out-by-lot", **facts)]
        is_even = len({len(move.cards) for move in moves}) == 1
        if target.owner is self._game.players and moves[1:] and is_even:
            return len(run), self._dealt(moves)
        shuffled = after and after.kind is EffectKind.SHUFFLED and slot_of(after)
        if first.source and not moves[1:] and shuffled == first.target:
            source, pile = (self._names.place(*end) for end in (first.source, first.target))
            key = (
                "reshuffled"
                if target.refill and target.refill[0] is first.source[0]
                else "shuffled-in"
            )
            said = self._say(key, source=source, target=pile, count=len(moves[0].cards))
            return len(run) + 1, [said._replace(seat=seat_of(first.target))]
        return len(run), [said for move in moves for said in self._move(move)]

    def _dealt(self, moves: list[Passed]) -> list[Said]:
        names, source = self._names, moves[0].source
        everyone = len(moves) == len(self._game.players)
        deal = self._say(
            f"deal{'-to-all' * everyone}{'-from' * bool(source)}",
            players=[names.player(move.target[1]) for move in moves],
            count=len(moves[0].cards),
            source=source and names.place(*source),
        )
        seen = [move for move in moves if set(move.cards) != {UNSEEN}]
        hands = [self._say("gets", move.target[1], cards=self._in_order(move)) for move in seen]
        return [deal, *hands]

    def _in_order(self, move: Passed) -> Text:
        """As people sort what they pick up."""
        return self._names.things(move.of, sorted(move.cards))

    def _move(self, move: Passed) -> list[Said]:
        names, source, target = self._names, move.source, move.target
        giver, taker = self._holder(source), self._holder(target)
        cards: Text = names.things(move.of, move.cards)
        about, count = things_of(move.of, move.cards), len(move.cards)
        if source and source[0] is target[0] and names.is_field(target[0].owner):
            fields = self._game.fields
            start, end = names.field(source[1]), names.field(target[1])
            pieces, about = (
                names.several(move.of, move.cards),
                things_of(fields, [source[1], target[1]]),
            )
            key = "stacked-under" if move.under else "stacked"
            return [self._say(key, None, about, pieces=pieces, start=start, end=end, count=count)]
        seat = giver if giver is not None else seat_of(target)
        start = names.place(*source, seat) if source and not source[0].out_of_sight else ""
        if source and names.is_field(source[0].owner) and source[0].owner is not target[0].owner:
            start = names.field(source[1], alone=True)
        end = "" if target[0].out_of_sight else names.place(*target, seat)
        if giver is not None and taker is not None:
            key, end = "" if giver == taker else "passes", names.player(taker)
        elif giver is not None:
            key = "puts-away" if not end else "puts-under" if move.under else "puts"
        elif taker is not None:
            is_blind = not source or source[0].secret
            key = "draws" if not start else "draws-from" if is_blind else "takes-from"
        elif start and end and source and seat not in (None, seat_of(source)) and not move.under:
            key = "collects"
        elif start and end:
            key = ("goes" if seat is None else "shifts") + "-under" * move.under
        elif end and not source and not target[0].secret:
            key = "turned-up-as"
        else:
            key = "" if not (start or end) else "leaves" if start else "goes-to"
        said = self._say(key, seat, about, cards=cards, source=start, target=end, count=count)
        is_drawn = key.startswith("draws") and count == 1
        return [said, *(self._text(move) if is_drawn else ())] if key else []

    def _text(self, move: Passed) -> list[Said]:
        kind, (card,) = move.of, move.cards
        if not isinstance(kind, Kind) or card == UNSEEN:
            return []
        text = self._game.words.card_text(kind, card)
        return [self._say("card-text", card=self._names.member(kind, card), text=text)] * bool(text)

    def shuffled(self, effect: Effect) -> Said:
        """A pile on its own."""
        seat = seat_of(slot_of(effect))
        pile = self._names.place(*slot_of(effect), seat)
        return self._say("shuffled" if seat is None else "shuffles", seat, pile=pile)

    def shown(self, effect: Effect) -> Said:
        """Cards, or any other attribute."""
        names, slot, of = self._names, slot_of(effect), effect.type
        seat = seat_of(slot)
        if effect.is_of_cards:
            value: Text = names.things(kind_of(effect), effect.new)
        else:
            value = names.value(of, effect.new)
        place, about = names.place(*slot, seat), things_of(None, [])
        if effect.is_of_cards and names.is_field(slot[0].owner):
            key, place = "turned-up-on", names.field(slot[1], alone=True)
            about = things_of(self._game.fields, [slot[1]])
        elif effect.is_of_cards:
            key = "shows" if self._holder(slot) is not None else "turned-up"
        else:
            key = "revealed" if seat is None else "reveals"
        if key == "turned-up":
            place = names.place(*slot)
        viewers = [names.player(one) for one in bits(max(effect.viewers, 0))]
        facts = {"value": value, "place": place, "viewers": viewers, "count": len(effect.new)}
        return self._say(key + "-to" * bool(viewers), seat, about, **facts)

    def values_shown(self, ahead: Ahead) -> Worded:
        """Values that are no attributes. The owner of each is whoever chose it, or -1."""

        def goes_on(run: list[Effect], one: Effect) -> bool:
            is_value = one.kind is EffectKind.REVEAL and not one.note.attribute
            return is_value and one.viewers == run[0].viewers

        names, run, clauses = self._names, ahead.run(Effect, goes_on), []
        for one in run:
            name, value = one.note.name, names.value(one.type, one.new)
            key = "value-is" if one.owner < 0 else "choice-is"
            player = "" if one.owner < 0 else names.player(one.owner)
            key = key if name.isidentifier() else "value-alone"
            clauses.append(
                Phrase(f"narration/{key}", name=names.of(name), value=value, player=player)
            )
        viewers = [names.player(one) for one in bits(max(run[0].viewers, 0))]
        return len(run), [
            self._say("values" + "-to" * bool(viewers), clauses=clauses, viewers=viewers)
        ]
