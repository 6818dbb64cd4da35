"""The messages of the replay screen."""

import base64
from contextlib import suppress
from pathlib import PurePosixPath

from ruleplay.diagnostics import limits
from ruleplay.diagnostics.languages import speaking
from ruleplay.diagnostics.record import diagnostic, error
from ruleplay.sources.loader import SUFFIX
from ruleplay.sources.reading import source_of
from ruleplay.studio.errands.bench import problem
from ruleplay.studio.errands.jobs import Job
from ruleplay.studio.errands.viewings import Viewing
from ruleplay.studio.folder import Folder
from ruleplay.studio.hub import Hub, Json, Visitor
from ruleplay.studio.tables.offers import choices_for
from ruleplay.studio.tables.seating import HUMAN
from ruleplay.studio.tables.tables import Tables
from ruleplay.traces.replay import own_game

_MOST_LISTED = 200


class ReplayService:
    """A page has one job of each kind at a time."""

    def __init__(self, hub: Hub, folder: Folder, tables: Tables) -> None:
        self._folder, self._tables = folder, tables
        self._jobs: dict[Visitor, dict[str, Job]] = {}
        hub.offer("replay/list", self._list)
        hub.offer("replay/text", self._text)
        hub.offer("replay/decode", self._decode)
        hub.offer("replay/save", self._save)
        hub.offer("replay/make", self._make)
        hub.offer("replay/offer", self._offer)
        hub.offer("replay/play-on", self._play_on)

    def _list(self, _visitor: Visitor) -> Json:
        found: list[Json] = []
        for name in self._folder.names(".trace"):
            with suppress(OSError):
                found.append({"name": name, "changed": self._folder.path(name).stat().st_mtime})
        return sorted(found, key=lambda one: one["changed"], reverse=True)[:_MOST_LISTED]

    def _text(self, _visitor: Visitor, name: str) -> str:
        return self._folder.read(name, limits.DESK_MESSAGE_BYTES // 2).text

    def _decode(self, _visitor: Visitor, name: str, content: str) -> str:
        return source_of(base64.b64decode(content), name).text

    def _save(self, _visitor: Visitor, name: str, text: str) -> str:
        return self._folder.create(str(PurePosixPath(name)).removesuffix(".trace"), ".trace", text)

    def _make(self, visitor: Visitor, kind: str, ticket: int, viewing: Json) -> None:
        """Its results arrive as events with the ticket."""
        if kind not in ("film", "page"):
            raise error("bad-request.studio-message", None)
        if visitor not in self._jobs:
            self._jobs[visitor] = {}
            visitor.on_leaving.append(lambda: self._leave(visitor))
        if earlier := self._jobs[visitor].get(kind):
            earlier.cancel()

        def hear(message: Json) -> None:
            if message:
                job.give_way()  # Nobody waits for what follows the film.
            elif job.process.returncode and not job.is_cancelled:
                with speaking(visitor.language):
                    message = {"failure": [problem(diagnostic("bad-request.errand-ended", None))]}
            if message:
                visitor.tell("replay", message | {"ticket": ticket})

        job = Job(self._folder, kind, {"viewing": viewing}, hear, is_urgent=True)
        self._jobs[visitor][kind] = job
        job.start()

    def _leave(self, visitor: Visitor) -> None:
        for job in self._jobs.pop(visitor).values():
            job.cancel()

    def _offer(self, _visitor: Visitor, viewing: Json) -> Json:
        """What can be changed, with the values that hold under the files that are chosen."""
        source, changes, _ = Viewing.of(self._folder, viewing)
        header = self._folder.script(source.name, source.text)._replace(steps=())
        script, game = own_game(header, changes, self._tables.game)
        base = changes._replace(house_rules=()).stack(game.stack)
        stack = changes.stack(game.stack)
        setup = changes.merged(script, game.stack, stack)
        offer = choices_for(self._folder, stack, base, setup._replace(players=len(game.players)))
        return offer | {"files": self._folder.names(SUFFIX)}

    def _play_on(
        self, _visitor: Visitor, viewing: Json, inputs: int | None, seats: list[str] | None
    ) -> Json:
        """Without seats, one person gives every input, so that a fault's position stays."""
        play = Viewing.of(self._folder, viewing).position(inputs)
        play.real_dice = seats is None
        return {"id": self._tables.open(play, seats or [HUMAN] * len(play.game.players))}
