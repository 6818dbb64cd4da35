"""What the things of a game are called where people read them."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from ruleplay.diagnostics.words import Phrase, Text, listing, say
from ruleplay.model.attributes import Attribute, Words
from ruleplay.model.compiled import Compiled
from ruleplay.model.looks import look_of
from ruleplay.model.translation import PIECE
from ruleplay.model.types import TRUTH, Kind, PileOf, Plain, Type, core
from ruleplay.model.values import members
from ruleplay.runtime.history import UNSEEN

_NUMBERED_FIELD = re.compile(r"(?<=[a-z]{3})(?=[0-9]+$)")


class Names:
    """From `call` lines, the game's translation, or else the names in its file."""

    def __init__(self, game: Compiled) -> None:
        self._game, self._called = game, game.tree.wording.names

    def of(self, name: str) -> str:
        """Of an attribute, a die, an event or anything else, without an article."""
        return self._game.words.spoken(name)

    def _given(self, name: str) -> str | None:
        called, words = self._called.get(name), self._game.words
        return words.called(called.text) if called else words.translated_name(name)

    def one(self, name: str) -> str | None:
        """The word for one of them, if the file says that they are counted."""
        called = self._called.get(name)
        return self._game.words.called(called.one) if called and called.one else None

    def amount(self, name: str, count: int) -> Text:
        """`2 coins`, or the bare number."""
        if one := self.one(name):
            return Phrase(
                "narration/amount", count=abs(count), n=count, one=one, many=self.of(name)
            )
        return str(count)

    def sort(self, kind: Kind) -> str:
        """What any member of a kind is."""
        return self.one(kind.name) or self._given(kind.name) or self.of(kind.name.lower())

    def is_field(self, kind: Plain | None) -> bool:
        """Whether a kind is that of the board's fields."""
        return kind is not None and kind is self._game.fields

    def player(self, seat: int) -> str:
        """Exactly as it was given."""
        return str(self._game.players.members[seat])

    def member(self, kind: Plain | None, word: int) -> str:
        """A number or a member, without an article."""
        if not isinstance(kind, Kind):
            return str(word)
        member = kind.members[word]
        if kind is TRUTH or kind is self._game.players or member in kind.titles:
            return self._game.words.member(kind, member)
        if piece := PIECE.fullmatch(name := str(member)):
            return say("narration/piece", kind=self.sort(kind), **piece.groupdict())
        if kind is self._game.fields:
            return self._given(name) or _NUMBERED_FIELD.sub(" ", self.of(name))
        return self._index_of(kind, word) or self.of(name)

    def _index_of(self, kind: Kind, word: int) -> str:
        """A playing card goes by its corner, such as `7♣`."""
        member = kind.members[word]
        symbol = look_of(self._game.looks, kind.name, member).symbol or ""
        is_short = "_of_" in str(member) and " " in symbol and not re.search(r"\w{3}", symbol)
        return symbol.replace(" ", "") if is_short and not self._given(str(member)) else ""

    def value(self, of: Type, words: Words) -> str:
        """All that it holds, without articles."""
        return self.several(core(of), members(of, words)) or say("narration/none")

    def several(self, kind: Plain | None, held: Sequence[int]) -> str:
        """Cards that are alike are named once, and those that are not seen are counted."""
        if kind not in self._cards:
            return listing((self.member(kind, word) for word in held), "all")
        counted = Counter(held)
        unseen = counted.pop(UNSEEN, 0)
        named: list[Text] = [
            Phrase("narration/copies", name=self.member(kind, card), count=count)
            for card, count in counted.items()
        ]
        key = "narration/other-cards" if named else "narration/cards"
        return listing(named + [Phrase(key, count=unseen)] * bool(unseen), "all")

    @cached_property
    def _cards(self) -> set[Plain | None]:
        game = self._game
        kinds = {one.type.item for one in game.attributes if isinstance(one.type, PileOf)}
        shaped = {kind for (kind, _), look in game.looks.items() if look.shape == "card"}
        kinds |= {kind for kind in game.tree.kinds if kind.name in shaped}
        return {kind for kind in kinds if isinstance(kind, Kind) and kind is not game.players}

    def things(self, kind: Plain | None, held: Sequence[int]) -> Text:
        """For the middle of a sentence: a lone card, die or named field has its article."""
        if not isinstance(kind, Kind):
            unseen = held.count(UNSEEN) if set(held) == {UNSEEN} else 0
            if unseen:
                return Phrase("narration/cards", count=unseen)
        elif kind is self._game.fields and held:
            return listing(map(self.field, held), "all") if held[1:] else self.field(held[0])
        elif set(held) == {UNSEEN}:
            return Phrase("narration/cards", count=len(held))
        elif len(held) == 1 and (kind in self._cards or kind.name == "Die"):
            name = self.member(kind, held[0])
            if name[0].isalpha() and not (self._index_of(kind, held[0]) or "'" in name):
                return Phrase("narration/the", name=name)
        return self.several(kind, held) or Phrase("narration/nothing")

    def field(self, word: int, alone: bool = False) -> Text:
        """`3`, `b2` or `the yard`. Where nothing else says that it is a field, `field 3`."""
        fields = self._game.fields
        assert fields
        name = self.member(fields, word)
        if not any(map(str.isdigit, name)):
            return Phrase("narration/the", name=name)
        if alone and name.isdigit():
            own = self.one(fields.name) or self._given(fields.name)
            return Phrase("narration/numbered", kind=own or say("narration/field"), number=name)
        return name

    def place(self, attribute: Attribute, index: int, speaker: int | None = None) -> Text:
        """`the stock` or `Ann's hand`; in a sentence about Ann, `their hand`."""
        name: Text = self.of(attribute.name)
        if attribute.owner is None:
            return Phrase("narration/the", name=name)
        (kind, at), *second = attribute.owners(index)
        for other, member in second:
            name = Phrase("narration/for", name=name, owner=self.things(other, [member]))
        if kind is self._game.players:
            key = "narration/their" if at == speaker else "narration/of-player"
            return Phrase(key, player=self.player(at), name=name)
        if kind is self._game.fields:
            return Phrase("narration/of-field", field=self.field(at, alone=True), name=name)
        key = "narration/of-team" if attribute.teams else "narration/of-member"
        return Phrase(key, owner=self.member(kind, at), name=name)
