"""The latest sentences of a game that goes on."""

from itertools import count

import attrs

from ruleplay.model.compiled import Compiled
from ruleplay.model.inputs import SiteKind
from ruleplay.render.narration.narrator import Narrator
from ruleplay.render.table.things import Json
from ruleplay.runtime.history import Moment, MomentKind

_MOST_SENTENCES = 60


def begins_passage(moment: Moment) -> bool:
    """Whether no sentence joins a moment to those before it."""
    if moment.kind is MomentKind.TURN:
        return not moment.previous or moment.previous.kind is not MomentKind.TURN
    return bool(moment.site and moment.site.kind is SiteKind.DECISION)


class Story:
    """Rolls and deals in a row share sentences, so the last passage is told anew as it grows. That
    makes the words the same however many moments are taken in at once."""

    def __init__(self, game: Compiled, seat: int | None) -> None:
        self.narrator = Narrator(game, seat)
        self._closed: list[tuple[str, Json]] = []
        self._passage: list[Moment] = []
        self._told: list[tuple[str, Json]] | None = None
        """The passage as it stands, once it has been worded."""
        self._inputs = self._sentences = 0

    def advance(self, moment: Moment) -> None:
        """Takes in a moment."""
        if begins_passage(moment):
            told = self._open()
            self._closed = [*self._closed, *told][-_MOST_SENTENCES:]
            self._sentences += len(told)
            self._inputs += sum(bool(one.site) for one in self._passage)
            self._passage = []
        self._passage.append(moment)
        self._told = None

    def _open(self) -> list[tuple[str, Json]]:
        if self._told is None:
            told = self.narrator.tell(self._passage, before=self._inputs)
            sentences = (attrs.asdict(one, recurse=False) for some in told for one in some)
            self._told = [*zip(map(str, count(self._sentences)), sentences, strict=False)]
        return self._told

    def latest(self) -> dict[str, Json]:
        """By their numbers."""
        return dict([*self._closed, *self._open()][-_MOST_SENTENCES:])
