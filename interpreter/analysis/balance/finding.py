"""Something that a designer may want to change."""

from attrs import field, frozen

from ruleplay.analysis.balance.choices import Choice
from ruleplay.diagnostics.words import Phrase


@frozen
class Finding:
    """It is stated only if it is unlikely to be noise."""

    kind: str
    phrase: Phrase
    weight: float = field(repr=False)
    """Roughly the share of a win that is at stake. The heaviest comes first."""
    choices: tuple[Choice, ...] = ()
    seats: tuple[int, ...] = ()
    """Those that it is about."""

    @property
    def message(self) -> str:
        """In sentences."""
        return str(self.phrase)
