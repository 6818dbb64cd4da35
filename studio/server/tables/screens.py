"""What one open page is sent of a table."""

import attrs

from ruleplay.render.table.patches import patch
from ruleplay.studio.hub import Json, Visitor


@attrs.define(eq=False)
class Screen:
    """A seat's phone, or the desk, at which any of the people may play."""

    visitor: Visitor
    seat: int | None
    unveiled: int | None = None
    """The person at the desk who has lifted the curtain."""
    _sent: dict[str, Json] | None = None

    def show(self, table: str, state: dict[str, Json]) -> None:
        """Whole at first, and then only what differs."""
        if self._sent is None:
            self.visitor.tell("table", {"id": table, "whole": state})
        elif (difference := patch(self._sent, state)) is not None:
            self.visitor.tell("table", {"id": table, "patch": difference})
        self._sent = state
