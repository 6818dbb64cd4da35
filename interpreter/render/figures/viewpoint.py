"""Whose knowledge the figures for a position in mid-game rest on."""

from typing import NamedTuple

from ruleplay.diagnostics.words import say
from ruleplay.runtime.audiences import holds_secrets
from ruleplay.runtime.game import Game, game_of
from ruleplay.runtime.play import Play


class Knowing(NamedTuple):
    """Where an analysis began, and the seat whose view it took."""

    start: Game | Play
    seat: int | None

    @property
    def name(self) -> str | None:
        """Of that seat."""
        game = game_of(self.start)
        return None if self.seat is None else game.players[self.seat]

    @property
    def sees_secrets(self) -> bool:
        """Whether the figures rest on something that a player does not know."""
        if self.name or isinstance(self.start, Game):
            return False
        return holds_secrets(self.start.game.compiled, self.start.last)

    def notes(self) -> list[str]:
        """A sentence, if there is anything to say."""
        if self.name:
            return [say("viewpoints/as-known", name=self.name)]
        return [say("viewpoints/sees-all")] * self.sees_secrets

    def document(self) -> dict[str, object]:
        """For `--json`, if it began in mid-game."""
        is_begun = isinstance(self.start, Play)
        return {"as": self.name, "sees_secrets": self.sees_secrets} if is_begun else {}
