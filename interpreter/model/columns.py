"""The columns of card tables."""

from typing import NamedTuple

from ruleplay.model.attributes import OptionValue, Words
from ruleplay.model.declarations import Declaration
from ruleplay.model.types import Kind, Type


class Column(NamedTuple):
    """A value for each member of a kind, as the files give it."""

    kind: Kind
    name: str
    type: Type
    """What a cell could be set to."""
    rows: list[Words]
    declared: Declaration
    """That of the kind."""
    heading: str = ""
    """As a spreadsheet has it."""

    def cell(self, card: str) -> OptionValue:
        """A cell can be set like an option."""
        words = self.rows[self.kind.index[card]]
        declared = self.declared._replace(sort="option", name=f"{card}.{self.name}", doc="")
        return OptionValue(declared, False, self.type, words, words)
