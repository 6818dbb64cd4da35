"""The names in a choice as people read them: called, titled or translated."""

from attrs import field, frozen

from ruleplay.diagnostics.words import Phrase, Text
from ruleplay.model.translation import PIECE, Translation
from ruleplay.model.types import Kind, Plain


@frozen
class Naming:
    """It tells no two choices apart."""

    words: Translation = field(eq=False, repr=False)
    values: Plain | None = field(default=None, eq=False, repr=False)
    """What the choice is among."""

    def name(self, name: str) -> Text:
        """Of a decision, a part or a way out."""
        return name and _later(_Name(name, Naming(self.words)))

    def label(self, label: Text) -> Text:
        """A value, or a phrase about values."""
        if isinstance(label, str):
            return _later(_Name(label, self))
        facts = label.facts.items()
        named = {key: self.label(one) for key, one in facts if isinstance(one, Phrase | str)}
        return Phrase(label.key, **label.facts | named)


@frozen
class _Name:
    """It is worded in the language that is spoken when it is shown."""

    name: str
    naming: Naming

    def __str__(self) -> str:
        words, of = self.naming.words, self.naming.values
        if not isinstance(of, Kind):
            return words.spoken(self.name)
        if self.name in of.texts:
            at = of.texts.index(self.name)
            is_piece = PIECE.fullmatch(self.name)
            return words.shown_type(of).texts[at] if is_piece else words.title(of, at)
        # A trait has the name of its kind in small letters.
        kind = next((name for name, _ in of.parts if name.lower() == self.name), self.name)
        return words.spoken(kind if words.spoken(kind) != kind else self.name)


def _later(name: _Name) -> Phrase:
    return Phrase("list/sentences", sentences=(name,))
