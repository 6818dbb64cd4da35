"""A trace as the page asks to see it, and the game at one of its steps."""

from contextlib import suppress
from typing import NamedTuple

from ruleplay.diagnostics.record import error
from ruleplay.diagnostics.spans import Source
from ruleplay.runtime import history
from ruleplay.runtime.play import GameFault, Play
from ruleplay.studio.folder import Folder
from ruleplay.studio.hub import Json
from ruleplay.studio.in_force import switches
from ruleplay.traces.rejudge.other_rules import Changes
from ruleplay.traces.replay import Replay, replay_source


class Viewing(NamedTuple):
    """`viewer` is the name of a player."""

    source: Source
    changes: Changes
    viewer: str | None

    @classmethod
    def of(cls, folder: Folder, asked: Json) -> "Viewing":
        """From the page's `Viewing`. A text is read as if it lay in the folder under its name."""
        match asked:
            case {
                "name": str(name),
                "text": str() | None as text,
                "viewer": str() | None as viewer,
                "changes": {"rules": str() | None as rules} as chosen,
            }:
                changes = Changes(rules, *switches(chosen), folder.loader())
                return cls(folder.trace(name, text), changes, viewer)
        raise error("bad-request.studio-message", None)

    def replayed(self) -> tuple[Replay, int | None]:
        """With the viewer's seat."""
        if self.viewer is None:
            return replay_source(self.source, self.changes), None
        from ruleplay.traces.as_seen.replay import replay_as

        return replay_as(self.source, self.changes, self.viewer)

    def position(self, inputs: int | None) -> Play:
        """After so many inputs, or all, with every secret. If the rules break down right there,
        it is the last position before that."""
        play = replay_source(self.source, self.changes).play
        moments = history.moments(play.last)
        made = [at for at, moment in enumerate(moments) if moment.site]
        end = len(moments) if inputs is None or inputs >= len(made) else made[max(inputs, 0)]
        for moment in reversed(moments[1:end]):
            with suppress(GameFault):
                (found := play.at(moment)).release()
                return found
        (found := play.at(moments[0])).release()
        return found
