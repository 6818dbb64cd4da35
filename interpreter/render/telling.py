"""Inputs and effects in words, for the book's stories and the steps of a card game."""

import re
from collections.abc import Iterable, Iterator

from ruleplay.diagnostics.words import say
from ruleplay.machine.instructions import bits
from ruleplay.model import tree
from ruleplay.model.attributes import Attribute, Words
from ruleplay.model.compiled import Compiled
from ruleplay.model.inputs import Site, SiteKind
from ruleplay.model.types import Kind, PileOf, SetOf, Type, core
from ruleplay.render.palette import Palette, spoken
from ruleplay.render.stacks import pieces_of
from ruleplay.runtime import history
from ruleplay.runtime.history import ITSELF, UNSEEN, Effect, EffectKind, Moment
from ruleplay.runtime.view import members


def settles_a_card(moment: Moment) -> bool:
    """Whether its input says which card of a shuffled pile is drawn or seen."""
    pile = moment.site.attribute if moment.site else None
    return pile is not None and isinstance(pile.type, PileOf)


def tells_of_leaving(game: Compiled, attribute: Attribute) -> bool:
    """Whether it is one that `drops out` or `finishes` brings, and not the file's own."""
    declared = (one.span for one in game.tree.declarations.values())
    return attribute.name in ("final_place", "out_of_round") and attribute.span not in declared


def step_lines(game: Compiled, seen: Moment) -> Iterator[tuple[int, str]]:
    """Those of `history.lines`, in words if the game has piles. There a card that is drawn has only
    the line of its move."""
    if not any(isinstance(attribute.type, PileOf) for attribute in game.attributes):
        yield from history.lines(game, seen)
        return
    teller, site, effects = Teller(game), seen.site, list(history.effects(game, seen))
    if site is None:
        yield from (line for line in history.lines(game, seen) if line[0] == ITSELF)
    elif not (effects and settles_a_card(seen)):
        option = None if seen.option == UNSEEN else seen.option
        yield ITSELF, teller.input(site, seen.subject, option, "?")
    yield from history.with_breaks(game, seen, teller.effects(effects))


class Teller:
    """For one game."""

    def __init__(self, game: Compiled) -> None:
        self._game = game

    def input(self, site: Site, subject: int, option: int | None, written: str = "") -> str:
        """Without an option, the answer is given as it is written."""
        shown = spoken(written)
        if option is not None and option == site.combinations:
            shown = spoken(site.way_out)
        elif option is not None:
            parts = [self.words(*part) for part in site.words(option)]
            named = zip(site.parts, parts, strict=True)
            shown = ("; " if site.wide else ", ").join(
                f"{spoken(part.name)} {text}"
                if (text.isdigit() or site.wide) and parts[1:]
                else text
                for part, text in named
            )
        if site.kind is SiteKind.DECISION:
            return f"{self._game.players.members[subject]}, {spoken(site.name)}: {shown}"
        what = self._place(site.attribute, subject) if site.attribute else spoken(site.name)
        key = "story/dealt" if site.kind is SiteKind.DEAL else "story/rolled"
        return say(key, what=what, value=shown)

    def effects(self, effects: Iterable[Effect]) -> Iterator[tuple[int, str]]:
        """Each with its number. All piles that begin anew share a line, and a card that has just
        been put down is named again only with something to say."""
        anew, moved = False, None
        for number, effect in enumerate(effects):
            is_idle = effect.kind is EffectKind.ABILITY and not self._printed(effect)
            again = is_idle and moved == (effect.type, effect.new)
            if not (again or (anew and effect.kind is EffectKind.RESET)):
                yield number, self.effect(effect)
            anew |= effect.kind is EffectKind.RESET
            moved = (effect.type, effect.new) if effect.kind is EffectKind.MOVE else None

    def _printed(self, ability: Effect) -> str:
        """What the card's own block says first, or else its text."""
        kind = ability.type
        assert isinstance(kind, Kind)
        card = kind.members[ability.new[0]]
        block = self._game.outline.passages.get(("ability", f"{ability.note.name} of {card}"))
        first = block.lines[0] if block and block.lines else None
        return first.text if isinstance(first, tree.Sentence) else kind.sentences.get(card, "")

    def effect(self, effect: Effect) -> str:
        """One line under an input."""
        held, of, kind = effect.note.attribute, effect.type, effect.kind
        what = self._place(held, effect.owner) if held else spoken(effect.note.name)
        if kind in (EffectKind.SHUFFLED, EffectKind.RESET):
            return say(f"story/{kind}", what=what)
        if isinstance(of, SetOf) and kind is not EffectKind.REVEAL:
            return say(f"story/{kind}", what=what, value=self.words(of, (effect.difference,)))
        value = self._cards(of, effect.new) if effect.is_of_cards else self.words(of, effect.new)
        if effect.names_position:
            what = say("story/place-in-pile", what=what, position=effect.position)
        match kind:
            case EffectKind.MOVE if held and held.owner and self.moves_pieces(effect):
                start, end = (self.words(held.owner, (i,)) for i in (effect.owner, effect.receiver))
                key = "story/stacked-under" if effect.under else "story/stacked"
                return say(key, start=start, end=end, value=value)
            case EffectKind.MOVE if effect.note.target:
                target = self._place(effect.note.target, effect.receiver)
                key = "story/moved-under" if effect.under else "story/moved"
                return say(key, what=what, target=target, value=value)
            case EffectKind.ABILITY if sentence := self._printed(effect):
                return f"{value}: {sentence}"
            case EffectKind.CHANGE if held and (key := self._of_leaver(held, effect.new)):
                return say(key, player=self._game.players.members[effect.owner], place=value)
            case EffectKind.ABILITY:
                return say("story/ability", card=value, ability=what)
            case EffectKind.REVEAL if effect.viewers >= 0:
                names = [self._game.players.members[seat] for seat in bits(effect.viewers)]
                return say("story/shown-to", what=what, players=names, value=value)
            case EffectKind.REVEAL:
                return say("story/shown", what=what, value=value)
            case EffectKind.RESIZE:
                what = say("story/size", what=what)
        return f"{what}: {self.words(of, effect.old)} → {value}"

    def moves_pieces(self, effect: Effect) -> bool:
        """Whether they go between stacks of one name, so that only the fields need telling."""
        stack = effect.note.attribute
        if effect.kind is not EffectKind.MOVE or not stack or stack is not effect.note.target:
            return False
        return bool(pieces_of(self._game, Palette(self._game), stack))

    def _of_leaver(self, attribute: Attribute, new: Words) -> str:
        """The key of the words for a player who leaves or comes back, if that is what it is."""
        if not tells_of_leaving(self._game, attribute):
            return ""
        return (
            "story/in-again"
            if new == attribute.start[0]
            else f"story/{attribute.name.replace('_', '-')}"
        )

    def _cards(self, of: Type, cards: Words) -> str:
        known = [self.words(of, (card,)) for card in cards if card != UNSEEN]
        unseen = cards.count(UNSEEN)
        return ", ".join([*known, *[say("story/unseen", count=unseen)] * bool(unseen)])

    def _place(self, attribute: Attribute, index: int) -> str:
        name = spoken(attribute.name)
        if attribute.owner is None:
            return name
        (owner, index), *second = attribute.owners(index)
        for kind, at in second:
            name = say("story/for", name=name, owner=self.words(kind, (at,)))
        key = "story/of-field" if isinstance(owner.members[index], int) else "story/of"
        return say(key, owner=self.words(owner, (index,)), name=name)

    def words(self, of: Type, words: Words) -> str:
        """A value, with cards by their titles."""
        kind, held = core(of), members(of, words)
        if not isinstance(kind, Kind):
            texts = list(map(str, held))
        elif kind is self._game.players:
            texts = [str(kind.members[seat]) for seat in held]
        else:
            texts = [_member(kind, word) for word in held]
        return ", ".join(texts) or say("story/none")


def _member(kind: Kind, word: int) -> str:
    """A piece, which a trace calls `Ann.pawns[2]`, becomes `Ann's pawn 2`."""
    piece = re.fullmatch(r"(.*)\.\w+\[(\d+)\]", str(kind.members[word]))
    if piece:
        return say("story/piece", player=piece[1], kind=spoken(kind.name.lower()), number=piece[2])
    return kind.titles.get(kind.members[word]) or spoken(kind.texts[word])
