"""Reads observed moments. What has the author's words gets them here, and what needs no telling
is left out."""

from collections.abc import Iterator
from functools import cached_property

from ruleplay.diagnostics.words import Phrase, Text
from ruleplay.model import tree, wording
from ruleplay.model.attributes import Attribute
from ruleplay.model.compiled import Compiled, NoteKind
from ruleplay.model.inputs import Domain, Site, SiteKind
from ruleplay.model.types import TRUTH, Kind, ListOf, Number, PileOf, SetOf
from ruleplay.model.values import members
from ruleplay.model.wording import Told
from ruleplay.render.narration.causes import Cause, Causes
from ruleplay.render.narration.happenings import (
    CARDS,
    Chosen,
    Happening,
    Passed,
    Role,
    Rolled,
    Said,
    Thing,
    gained_and_lost,
    kind_of,
    seat_of,
    slot_of,
    things_of,
)
from ruleplay.render.narration.names import Names
from ruleplay.render.narration.own_words import Fact, OwnWords
from ruleplay.runtime import history
from ruleplay.runtime.effects import Effect, EffectKind, effects_of
from ruleplay.runtime.history import UNSEEN, Moment, MomentKind
from ruleplay.runtime.observation import observe

_CHANGES = (EffectKind.CHANGE, EffectKind.GAINS, EffectKind.LOSES)


class Reader:
    """For one seat. It remembers the turn's choices, so it takes moments in their order."""

    def __init__(self, game: Compiled, seat: int | None, names: Names) -> None:
        self._game, self._seat, self._names = game, seat, names
        self.causes, self._own = Causes(game, seat), OwnWords(game, names)
        self._part_names: dict[tuple[str, int], set[tuple[str, ...]]] = {}
        for site in game.sites if self.causes.careful else ():
            alike = self._part_names.setdefault((site.name, len(site.parts)), set())
            alike.add(tuple(part.name for part in site.parts))
        self._choosers: dict[str, int] = {}
        """Who has made each secret choice."""
        self._active = self._mover = self._at = self._turn = 0
        self._event = ""
        self._named: frozenset[Thing] = frozenset()
        """What the latest input or move was about."""

    def read(self, at: int, moment: Moment) -> list[Happening]:
        """Takes in a moment."""
        seen, own = observe(self._game, moment, self._seat), self._own
        self._at, self._turn = at, seen.position.turns
        own.state, own.table = moment.previous.position.state if moment.previous else (), {}
        found = list(self._itself(seen))
        first = found[-1].what if found else None
        # The author's sentence for a choice also tells that it is carried out.
        told = first.names if isinstance(first, Said) else frozenset()
        restart = None
        for what in self._in_order(moment, seen):
            if isinstance(what, Happening):
                found.append(what)
            elif isinstance(what, NoteKind):
                restart = what
            else:
                if what.kind is EffectKind.CHANGE and not slot_of(what)[0].owner:
                    own.table[slot_of(what)[0].name] = Fact.of(what.type, what.new)
                if not (_is_put_back(what, restart) or self._follows_from(seen, what, told)):
                    more = list(self._effect(what))
                    is_aside = _is_on_fields(what) or what.kind is EffectKind.CHANGE
                    told = frozenset() if more and not is_aside else told
                    found += more
        return found

    def _said(
        self,
        text: Text,
        cause: Cause,
        role: Role = Role.EFFECT,
        seat: int | None = None,
        names: frozenset[Thing] = frozenset(),
    ) -> list[Happening]:
        return [Happening(self._at, Said(text, role, seat, names), cause)] if text else []

    def _player(self, seat: int | None) -> dict[str, Fact]:
        return {wording.PLAYER: Fact(self._game.players, [self._active if seat is None else seat])}

    def _in_order(self, whole: Moment, seen: Moment) -> Iterator[Effect | NoteKind | Happening]:
        """The effects, between the ends of rounds and the decisions that had no option."""
        game, start = self._game, 0
        told = seen.told if self.causes.careful else whole.told
        for at, one in enumerate(told):
            note = game.notes[one[0]]
            is_stuck = note.kind is NoteKind.JUMP and note.span in self._own_decisions
            if note.kind in history.BREAKS or is_stuck:
                yield from self._effects(whole, seen, told, start, at)
                start = at
                if is_stuck:
                    key = "narration/no-move" if game.board else "narration/no-option"
                    stuck = Phrase(key, player=self._names.player(self._active))
                    cause = self.causes.of(note, self._turn)
                    cause = cause._replace(
                        sentence=self._own_decisions[note.span] or cause.sentence
                    )
                    yield from self._said(stuck, cause, Role.EFFECT, self._active)
                else:
                    key = "trace/numbered-round-end" if one[1:] else f"trace/{note.kind}"
                    yield from self._said(Phrase(key, number=one[-1]), Cause(), Role.CLOSING)
                    yield note.kind
        yield from self._effects(whole, seen, told, start, len(told))

    def _effects(
        self, whole: Moment, seen: Moment, told: list[tuple[int, ...]], start: int, end: int
    ) -> Iterator[Effect]:
        if end - start < len(told):
            part = whole._replace(told=told[start:end])
            seen = part if told is seen.told else observe(self._game, part, self._seat)
        return effects_of(self._game, seen)

    @cached_property
    def _own_decisions(self) -> dict[object, str]:
        """Those of the active player that may have no option, with what the rules say then."""
        return {
            node.head: " ".join(
                one.text for one in node.otherwise if isinstance(one, tree.Sentence)
            )
            for node in self._game.tree.nodes()
            if isinstance(node, tree.Decision) and isinstance(node.chooser.value, tree.Active)
        }

    def _itself(self, seen: Moment) -> Iterator[Happening]:
        site = seen.site
        if seen.kind is MomentKind.TURN:
            self._active = self._mover = seen.subject
            self._own.seen, self._choosers, self._event = {}, {}, ""
            player = self._names.player(seen.subject)
            heading = Phrase("narration/turn", turn=self._turn, player=player)
            yield from self._said(heading, Cause(), Role.TURN, seen.subject)
        elif seen.given:
            yield from self._said(Phrase("narration/given"), Cause(), Role.INPUT)
        elif site and not (site.attribute and isinstance(site.attribute.type, PileOf)):
            cause = self.causes.of(site, self._turn)
            if opening := self._event_sentence(cause, self._player(self._mover)):
                yield from self._said(opening, cause, Role.EFFECT, self._mover)
            if site.kind is SiteKind.DECISION:
                yield from self.decision(site, seen.subject, seen.option, cause)
            else:
                yield from self._chance(site, seen, cause)

    def _event_sentence(self, cause: Cause, facts: dict[str, Fact]) -> str | None:
        """Only for the first thing that an event does."""
        is_first, self._event = cause.event != self._event, cause.event
        return self._own.sentence(Told.EVENT, cause.event, facts) if is_first else None

    def decision(
        self, site: Site, seat: int, option: int, cause: Cause, usual: bool = False
    ) -> list[Happening]:
        """Where a secret may have picked between decisions of one name, they are told alike."""
        own, parts = self._own, site.parts
        alike = sorted(
            self._part_names.get((site.name, len(parts)), [tuple(p.name for p in parts)])
        )
        passes = option == site.combinations
        if passes or option == UNSEEN:
            facts = [Fact(word=str(site.way_out) if passes else wording.SECRET)] * len(parts)
        else:
            facts = [Fact.of(*part) for part in site.words(option)]
        own.seen.update(pair for names in alike for pair in zip(names, facts, strict=True))
        self._choosers.update((part.name, seat) for part in parts if site.secret and not alike[1:])
        self._named = frozenset().union(*(things_of(fact.kind, fact.held) for fact in facts))
        text = own.sentence(Told.DECISION, site.name, self._player(seat), alike[0][0] * passes)
        if text is not None and not usual:
            return self._said(text, cause, Role.INPUT, seat, self._named)
        if option == UNSEEN:
            key, what = "unseen" + "-at-all" * bool(alike[1:]), [*map(self._names.of, alike[0])]
        elif passes:
            key, what = "way-out", [self._names.of(str(site.way_out))]
        elif alike[1:]:
            key, what = "parts", [str(self._names.things(one.kind, one.held)) for one in facts]
        elif site.parts[0].type is TRUTH and not parts[1:]:
            key, what = str(facts[0].compared), [self._names.of(parts[0].name)]
        else:
            key, what = "parts", list(map(self._part, parts, facts))
        key += "-secretly" * (site.secret and option != UNSEEN)
        choice = Phrase(f"narration/chooses-{key}", player=self._names.player(seat), what=what)
        named = frozenset() if site.secret else self._named
        return [Happening(self._at, Chosen(Said(choice, Role.INPUT, seat, named)), cause)]

    def _part(self, part: Domain, fact: Fact) -> str:
        value = self._own.by_faces(fact) or self._names.things(fact.kind, fact.held)
        kind = fact.kind.name.lower() if isinstance(fact.kind, Kind) else ""
        if kind and part.name in (kind, f"{kind}s"):
            return str(value)
        return str(Phrase("narration/as", value=value, part=self._names.of(part.name)))

    def _chance(self, site: Site, seen: Moment, cause: Cause) -> Iterator[Happening]:
        of = site.parts[0].item
        face = None if seen.option == UNSEEN else site.parts[0].word(seen.option)
        self._named = things_of(of, [] if face is None else [face])
        if site.attribute:
            cards = (UNSEEN if face is None else face,)
            yield from self._passed(Passed(None, (site.attribute, seen.subject), of, cards), cause)
            return
        seat = self._active if cause.by_active else None
        if site.secret and not site.seen_like and seen.subject >= 0:
            seat = seen.subject
        self._own.seen[site.name] = Fact(word=wording.SECRET) if face is None else Fact(of, [face])
        facts = self._player(self._mover if seat is None else seat)
        text = self._own.sentence(Told.DIE, site.name, facts)
        if text is None:
            yield Happening(self._at, Rolled(site.name, of, face, seat, site.secret), cause)
        yield from self._said(text or "", cause, Role.INPUT, seat)

    def _follows_from(self, seen: Moment, effect: Effect, told: frozenset[Thing]) -> bool:
        """Whether it only carries out the input that has just been told."""
        site, held = seen.site, effect.note.attribute
        if not (site and held) or effect.kind is EffectKind.REVEAL:
            return False
        if site.kind is SiteKind.DEAL and site.attribute and not effect.is_of_cards:
            is_stock = effect.kind is EffectKind.LOSES and not held.owner
            is_stock = (
                is_stock and things_of(kind_of(effect), gained_and_lost(effect)[1]) == self._named
            )
            return is_stock or effect.kind is EffectKind.RESIZE
        if not told or seat_of(slot_of(effect)) not in (None, seen.subject):
            return False
        if _is_on_fields(effect):
            return things_of(self._game.fields, [effect.owner, effect.receiver]) <= told
        if effect.kind is EffectKind.MOVE:
            about = list(effect.new)
        elif effect.kind in (EffectKind.GAINS, EffectKind.LOSES):
            about = [word for some in gained_and_lost(effect) for word in some]
        elif effect.kind is EffectKind.CHANGE and not isinstance(kind_of(effect), Number):
            about = members(effect.type, effect.new) if held.type is not TRUTH else []
        else:
            return False
        return bool(about) and things_of(kind_of(effect), about) <= told

    def _effect(self, effect: Effect) -> Iterator[Happening]:
        held, cause = effect.note.attribute, self.causes.of(effect.note, self._turn)
        if effect.kind is EffectKind.MOVE and held and effect.note.target:
            target = effect.note.target, effect.receiver
            self._named = things_of(kind_of(effect), effect.new)
            passed = Passed(slot_of(effect), target, kind_of(effect), effect.new, effect.under)
            yield from self._passed(passed, cause)
        elif effect.kind is EffectKind.ABILITY:
            yield from self._ability(effect, cause)
        elif held is None:
            yield from self._revealed(effect, cause)
        elif effect.kind is EffectKind.RESIZE and self._own.has(Told.ATTRIBUTE, held.name):
            return
        elif effect.kind is EffectKind.REVEAL or not held.out_of_sight:
            yield from self._change(effect, held, cause)

    def _passed(self, passed: Passed, cause: Cause) -> Iterator[Happening]:
        seat = seat_of(passed.target)
        facts = self._player(seat) | _owner(*passed.target)
        if opening := self._event_sentence(cause, facts):
            yield from self._said(opening, cause, Role.EFFECT, seat)
        facts[wording.GAINED] = facts[wording.NEW] = Fact(passed.of, passed.cards, True, text=CARDS)
        text = self._own.sentence(Told.ATTRIBUTE, passed.target[0].name, facts)
        if text != "" or not passed.source:  # A deal is an input, and is always told.
            yield Happening(self._at, passed._replace(own_words=text or ""), cause)

    def _change(self, effect: Effect, held: Attribute, cause: Cause) -> Iterator[Happening]:
        if effect.kind not in _CHANGES:
            yield Happening(self._at, effect, cause)
            return
        seat, own = seat_of(slot_of(effect)), self._own
        moves = held.is_piece and bool(members(held.type, effect.new))
        if moves:
            self._mover, self._event = self._active if seat is None else seat, ""
        facts = self._facts(effect, held) if self._game.tree.wording.tellings else {}
        text = self._event_sentence(cause, facts)
        text = own.sentence(Told.ATTRIBUTE, held.name, facts) if text is None else text
        if text is None:
            yield Happening(self._at, effect, cause)
        yield from self._said(text or "", cause, Role.EFFECT, seat)
        for event, doc in self._idle_events(effect.new[0]) if moves and cause.lands else ():
            landing = own.sentence(Told.EVENT, event, facts) or ""
            yield from self._said(landing, Cause(doc), Role.EFFECT, seat)

    def _facts(self, effect: Effect, held: Attribute) -> dict[str, Fact]:
        of, kind = effect.type, kind_of(effect)
        facts = self._player(seat_of(slot_of(effect))) | _owner(held, effect.owner)
        old, new = Fact.of(of, effect.old), Fact.of(of, effect.new)
        facts |= {wording.OLD: old, wording.NEW: new} | (
            {wording.FIELD: new} if held.is_piece else {}
        )
        if isinstance(of, SetOf | ListOf):
            pairs = zip((wording.GAINED, wording.LOST), gained_and_lost(effect), strict=True)
            facts |= {name: Fact(kind, some, several=True) for name, some in pairs if some}
        elif isinstance(kind, Number) and old.held and new.held:
            by = new.held[0] - old.held[0]
            amount = Fact(kind, [abs(by)], text=self._names.amount(held.name, abs(by)))
            facts[wording.GAINED if by > 0 else wording.LOST] = amount
        return facts

    def _idle_events(self, field: int) -> Iterator[tuple[str, str]]:
        """Those on a field that have no lines of their own, each with its sentence."""
        game = self._game
        assert game.fields
        for name, placed in game.events.items():
            if game.fields.members[field] in placed and name not in self._running_events:
                yield name, game.tree.declarations["event", name].doc

    @cached_property
    def _running_events(self) -> set[str]:
        return {note.name for note in self._game.notes if note.kind is NoteKind.EVENT}

    def _revealed(self, effect: Effect, cause: Cause) -> Iterator[Happening]:
        """A value that is no attribute, such as a secret choice."""
        name, fact = effect.note.name, Fact.of(effect.type, effect.new)
        self._own.seen[name], seat = fact, self._choosers.get(name)
        text = self._own.sentence(Told.REVEALED, name, self._player(None))
        if text is None:
            yield Happening(self._at, effect._replace(owner=-1 if seat is None else seat), cause)
        yield from self._said(text or "", cause, Role.EFFECT, seat)

    def _ability(self, effect: Effect, cause: Cause) -> list[Happening]:
        """A card that has just been named is named again only with something to say."""
        kind, game, name = effect.type, self._game, effect.note.name
        assert isinstance(kind, Kind)
        facts = self._player(None) | {wording.CARD: Fact(kind, effect.new)}
        text: Text | None = self._own.sentence(Told.ABILITY, name, facts)
        if text is None:
            card = kind.members[effect.new[0]]
            block = game.outline.passages.get(("ability", f"{name} of {card}"))
            opening = game.words.text(" ".join(block.opening if block else ()))
            printed = game.words.card_text(kind, effect.new[0]) or opening
            title = self._names.member(kind, effect.new[0])
            text = Phrase("narration/card-text", card=title, text=printed)
            if not printed:
                is_known = things_of(kind, effect.new) <= self._named
                the_card = self._names.things(kind, effect.new)
                text = "" if is_known else Phrase("narration/takes-effect", card=the_card)
        return self._said(text, cause)


def _owner(attribute: Attribute, index: int) -> dict[str, Fact]:
    """Of two, the second."""
    owners = attribute.owners(index)
    return {wording.OWNER: Fact(owners[-1][0], [owners[-1][1]])} if owners else {}


def _is_on_fields(effect: Effect) -> bool:
    """Whether pieces go from one field's stack to another's."""
    stack = effect.note.attribute
    on_field = stack is not None and stack.owner is not None and stack.owner.name == "Field"
    return effect.kind is EffectKind.MOVE and on_field and stack is effect.note.target


def _is_put_back(effect: Effect, after: NoteKind | None) -> bool:
    """That a round or a game begins anew says it all."""
    held = effect.note.attribute
    if effect.kind is EffectKind.RESET:
        return True
    if not (held and after and (held.per_round or after is NoteKind.RESTART)):
        return False
    start = held.start[effect.owner]
    if effect.kind is EffectKind.RESIZE:
        return effect.new == (history.size(held.type, start),)
    return effect.kind in _CHANGES and effect.new == start
