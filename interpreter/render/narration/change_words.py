"""The usual words for attributes that change."""

from collections.abc import Sequence

from ruleplay.diagnostics.words import Phrase, Text
from ruleplay.model.attributes import Attribute
from ruleplay.model.brought import FINAL_PLACE, OUT_OF_ROUND, PLAY_REVERSED
from ruleplay.model.compiled import Compiled
from ruleplay.model.tile_board import FACING
from ruleplay.model.types import NONE, TRUTH, ListOf, Number, SetOf, core
from ruleplay.render.narration.happenings import (
    Said,
    gained_and_lost,
    kind_of,
    seat_of,
    slot_of,
    things_of,
)
from ruleplay.render.narration.usual_words import Ahead, Speaker, Worded
from ruleplay.render.tiles import comes_with_tiles
from ruleplay.runtime.effects import Effect, EffectKind
from ruleplay.runtime.history import Slot

_OF_SETS = (EffectKind.GAINS, EffectKind.LOSES)


def is_brought(game: Compiled, attribute: Attribute, *names: str) -> bool:
    """Whether it is one of these that a statement brings with it, and not the file's own."""
    declared = (one.span for one in game.tree.declarations.values() if one.sort == "attribute")
    return attribute.name in names and attribute.span not in declared


class ChangeWords(Speaker):
    """No sentence depends on whether a name is singular or plural, unless `call` says so."""

    def word(self, ahead: Ahead, effect: Effect) -> Worded:
        """`effect` is the first."""
        game, held, of = self._game, slot_of(effect)[0], effect.type
        if effect.kind is EffectKind.RESIZE:
            place = self._names.place(*slot_of(effect))
            return 1, [self._say("size", place=place, count=effect.new[0])]
        if held is game.tree.team:
            return self._teams(ahead, effect)
        if comes_with_tiles(game, held):
            return self._tile(ahead, effect)
        if (brought := self._of_play(effect, held)) is not None:
            return 1, brought
        if isinstance(of, SetOf | ListOf):
            return self._collection(ahead, effect)
        if isinstance(kind_of(effect), Number) and NONE not in (*effect.old, *effect.new):
            return self._numbers(ahead, held)
        if kind_of(effect) is game.fields and (held.owner or held.is_piece):
            return 1, [self._piece(ahead, effect)]
        return 1, [self._value(effect)]

    def _of_play(self, effect: Effect, held: Attribute) -> list[Said] | None:
        """Rounds, missed turns and leavers."""
        rules, seat, new = self._game.tree, seat_of(slot_of(effect)), effect.new[0]
        if held is rules.round_number:
            return []
        if held is rules.turns_to_miss:
            key = "must-miss" if new > effect.old[0] else "misses"
            return [self._say(key, seat, count=new)]
        if is_brought(self._game, held, PLAY_REVERSED):
            return [self._say("direction")]
        if is_brought(self._game, held, FINAL_PLACE, OUT_OF_ROUND):
            key = "in-again" if effect.new == held.start[0] else held.name.replace("_", "-")
            return [self._say(key, seat, place=new)]
        return None

    def _teams(self, ahead: Ahead, first: Effect) -> Worded:
        def goes_on(_: object, one: Effect) -> bool:
            return (one.kind, one.note.attribute, one.new) == (
                first.kind,
                first.note.attribute,
                first.new,
            )

        names, run = self._names, ahead.run(Effect, goes_on)
        players, team = [names.player(one.owner) for one in run], names.value(first.type, first.new)
        key = "no-team" if first.new == (NONE,) else "joins"
        return len(run), [self._say(key, players=players, team=team, count=len(run))]

    def _tile(self, ahead: Ahead, effect: Effect) -> Worded:
        names, held, after = self._names, slot_of(effect)[0], ahead.peek(1, Effect)
        field = names.field(effect.owner)
        if held.name == FACING:
            return 1, [
                self._say("tile-turned", field=field, way=names.value(held.type, effect.new))
            ]
        if effect.new == (NONE,):
            return 1, [self._say("tile-removed", field=field)]
        facing = next(
            one for one in self._game.attributes if one.name == FACING and one.span == held.span
        )
        turned = (
            after
            if after and (after.note.attribute, after.owner) == (facing, effect.owner)
            else None
        )
        way = turned.new if turned else facing.start[0]
        tile = names.things(kind_of(effect), effect.new)
        said = self._say("tile-laid", tile=tile, field=field, way=names.value(facing.type, way))
        about = things_of(self._game.fields, [effect.owner]) | things_of(core(facing.type), way)
        return 1 + bool(turned), [said._replace(names=about)]

    def _piece(self, ahead: Ahead, effect: Effect) -> Said:
        names, slot, event = self._names, slot_of(effect), ahead.first.cause.event
        (held, owner), (old,), (new,) = slot, effect.old, effect.new
        piece: Text = names.place(*slot)
        if (
            held.owner
            and held.seats
            and held.owner is not self._game.players
            and not held.kinds[1:]
        ):
            piece = names.member(held.owner, owner)
        start, end = ("" if field == NONE else names.field(field) for field in (old, new))
        key = "moves" if start and end else "enters" if end else "comes-off"
        if event and start and end:
            before = ahead.peek(-1, Effect)
            again = before and (before.note.attribute, before.owner) == slot
            numbered = all(isinstance(end, str) and end.isdecimal() for end in (start, end))
            way = "" if not numbered else "-on" if int(str(end)) > int(str(start)) else "-back"
            key, piece = f"carried{way}", Phrase("narration/it", piece=piece) if again else piece
        about = things_of(self._game.fields, [old, new]) | things_of(held.owner, [owner])
        return self._say(
            key, seat_of(slot), about, piece=piece, start=start, end=end, event=names.of(event)
        )

    def _numbers(self, ahead: Ahead, held: Attribute) -> Worded:
        """All that one rule does to one attribute, for however many owners."""

        def goes_on(run: list[Effect], one: Effect) -> bool:
            is_same = one.kind is EffectKind.CHANGE and one.note.attribute is held
            return is_same and NONE not in (*one.old, *one.new) and ahead.shares_cause(len(run))

        run, ends = ahead.run(Effect, goes_on), dict[int, tuple[int, int]]()
        for one in run:
            ends[one.owner] = ends.get(one.owner, one.old)[0], one.new[0]
        changes = {owner: (new - old, new) for owner, (old, new) in ends.items() if old != new}
        if not changes:
            return len(run), []
        names, seat = self._names, None if [*changes][1:] else seat_of((held, min(changes)))
        if names.one(held.name) and not held.kinds[1:]:
            return len(run), [self._say("counted", seat, clauses=self._counted(held, changes))]
        clauses = [
            Phrase(
                f"narration/{'up' if by > 0 else 'down'}{'-to' * (by == new or not new)}",
                place=names.place(held, owner),
                by=abs(by),
                new=new,
            )
            for owner, (by, new) in changes.items()
        ]
        return len(run), [self._say("numbers", seat, clauses=clauses)]

    def _counted(self, held: Attribute, changes: dict[int, tuple[int, int]]) -> list[Phrase]:
        names = self._names
        if held.owner is None:
            left = changes[0][1]
            return [
                Phrase("narration/there-are", amount=names.amount(held.name, left), count=abs(left))
            ]
        on_fields = held.owner is self._game.fields
        groups: dict[object, list[int]] = {}
        for owner, (by, _) in changes.items():
            groups.setdefault(by if on_fields else owner, []).append(owner)
        clauses = []
        for owners in groups.values():
            by, new = changes[owners[0]]
            who = [
                names.field(at, alone=True) if on_fields else names.member(held.owner, at)
                for at in owners
            ]
            key = f"narration/{'gains' if by > 0 else 'loses'}{'-each' * on_fields}"
            amount = names.amount(held.name, abs(by))
            clauses.append(Phrase(key, owners=who, count=len(who), amount=amount, new=new))
        return clauses

    def _collection(self, ahead: Ahead, effect: Effect) -> Worded:
        """What one set loses and another gains has moved."""
        slot, (gained, lost) = slot_of(effect), gained_and_lost(effect)
        after = ahead.peek(1, Effect)
        if (
            after
            and after.kind in _OF_SETS
            and effect.kind in _OF_SETS
            and after.kind != effect.kind
        ):
            pair = (effect, after) if effect.kind is EffectKind.GAINS else (after, effect)
            if after.type == effect.type and (both := self._exchange(*pair)):
                return 2, both
        changes = (("lost", lost), ("gained", gained))
        return 1, [self._members(way, slot, effect, some) for way, some in changes if some]

    def _exchange(self, gain: Effect, loss: Effect) -> list[Said]:
        names, kind, target, source = self._names, kind_of(gain), slot_of(gain), slot_of(loss)
        gained, lost = gained_and_lost(gain)[0], gained_and_lost(loss)[1]
        taker, giver = seat_of(target), seat_of(source)
        if source == target:
            if kind is not self._game.fields or taker is None or gained[1:] or lost[1:]:
                return []
            start, end = names.field(lost[0]), names.field(gained[0])
            return [self._say("steps", taker, things_of(kind, lost + gained), start=start, end=end)]
        if not set(lost) <= set(gained):
            return []
        fresh = [word for word in gained if word not in lost]
        said = [self._members("gained", target, gain, fresh)] if fresh else []
        things, count = names.things(kind, lost), len(lost)
        if source[0] is target[0] and None not in (taker, giver) and not target[0].kinds[1:]:
            key = "wins-fields" if kind is self._game.fields else "wins"
            rival, name = names.player(giver or 0), names.of(target[0].name)
            return [*said, self._say(key, taker, things=things, rival=rival, name=name)]
        if (
            names.is_field(kind)
            and taker is not None
            and taker == giver
            and names.one(target[0].name)
        ):
            was, now = (
                names.one(source[0].name) or names.of(source[0].name),
                names.of(target[0].name),
            )
            return [
                *said,
                self._say("promoted", taker, things=things, count=count, was=was, now=now),
            ]
        ends = {"source": names.place(*source), "target": names.place(*target)}
        return [*said, self._say("goes", cards=things, count=count, **ends)]

    def _members(self, way: str, slot: Slot, effect: Effect, some: Sequence[int]) -> Said:
        names, kind, seat, game = self._names, kind_of(effect), seat_of(slot), self._game
        facts = {
            "things": names.things(kind, some),
            "count": len(some),
            "place": names.place(*slot, seat),
        }
        key = way if seat is None else f"{way}-own"
        if kind is game.fields and slot[0].owner is game.players:
            alike = [one for one in game.attributes if one.type == slot[0].type and one.seats]
            if one := names.one(slot[0].name):
                key, facts = f"{way}-pieces", facts | {"one": one, "many": names.of(slot[0].name)}
            elif len(alike) == 1:
                key = f"{way}-fields"
        return self._say(key, seat, things_of(kind, some), **facts)

    def _value(self, effect: Effect) -> Said:
        names, (held, owner), seat = self._names, slot_of(effect), seat_of(slot_of(effect))
        if held.type is TRUTH:
            key = "holds" if effect.new[0] else "holds-no-more"
            whose = [names.things(kind, [at]) for kind, at in held.owners(owner)]
            return self._say(
                key + "-for" * bool(whose), seat, name=names.of(held.name), owners=whose
            )
        place = names.place(held, owner)
        if effect.new == (NONE,):
            return self._say("cleared", seat, place=place)
        return self._say(
            "becomes", seat, place=place, value=names.things(kind_of(effect), effect.new)
        )
