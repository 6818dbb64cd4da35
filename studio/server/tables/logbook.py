"""A table's trace, with its times and remarks. It is all that is needed to go on with the table."""

from datetime import datetime
from itertools import takewhile

from ruleplay.diagnostics.languages import ENGLISH, speaking
from ruleplay.diagnostics.record import RuleplayError
from ruleplay.runtime import history
from ruleplay.runtime.history import Moment
from ruleplay.runtime.play import Play
from ruleplay.runtime.transcript import Comments
from ruleplay.studio.folder import Folder
from ruleplay.traces.playtest_notes import Remark, Stamp, seconds_in, time_comment
from ruleplay.traces.recorder import Recorder
from ruleplay.traces.rejudge.other_rules import Changes, was_forced
from ruleplay.traces.replay import MakeGame, replay_script


class Logbook:
    """`moments` are those that have been saved."""

    def __init__(self, folder: Folder, name: str, comments: Comments | None = None) -> None:
        self._folder, self.name, self._comments = folder, name, comments or Comments()
        top = self._comments.top
        now = Stamp(datetime.now().isoformat(timespec="seconds"))
        self.stamp = next(filter(None, map(Stamp.of, top)), now)
        top[:] = ["", *(line for line in top if not Stamp.of(line))]
        self._recorder = Recorder(folder.path(name), self._comments)
        self.moments: list[Moment] = []
        self._inputs: list[int] = []
        """Their numbers among the moments."""
        self.remarks: list[tuple[int | None, Remark]] = []
        """Each with its move, from 1; 0 is the set-up. None if the move was taken back."""

    @property
    def moves(self) -> int:
        """How many inputs there are, with rolls and deals."""
        return len(self._inputs)

    @classmethod
    def opened(cls, folder: Folder, name: str, make: MakeGame) -> tuple["Logbook", Play]:
        """With the game as it was last saved."""
        found = replay_script(folder.script(name), Changes(), make)
        if found.stop:
            raise RuleplayError(found.stop.diagnostic)
        book, play = cls(folder, name, found.comments()), found.play
        moments = history.moments(play.last)
        # A reader makes forced inputs by itself. To skip the question would tell of a hand.
        ahead = moments[book.stamp.step :]
        if book.stamp.step and all(map(_needs_nobody, ahead)):
            del moments[book.stamp.step :]
        play.last = moments[-1]
        book._take_in(play, moments)
        return book, play

    def save(self, play: Play, seconds: float | None = None) -> None:
        """Of a game that has gone on. A person took the seconds over its first new input."""
        last = self.moments[-1] if self.moments else None
        new = [*takewhile(lambda one: one is not last, history.backwards(play.last))][::-1]
        if seconds is not None:
            self._comments.note(new[0], [], time_comment(seconds))
        try:
            self._write(play, self.stamp._replace(step=len(self.moments) + len(new)))
        except RuleplayError:
            for moment in new:
                self._comments.note(moment, [], "")
            raise
        self._add(new)

    def revise(self, play: Play, kept: int) -> None:
        """For a game that has only so many moments in common. Other remarks move to the end."""
        moments, comments = history.moments(play.last), self._comments
        notes = [comments.at(one) for one in self.moments]
        for moment in self.moments:
            comments.note(moment, [], "")
        for moment, note in zip(moments[:kept], notes, strict=False):
            comments.note(moment, *note)
        for above, beside in notes[kept:]:
            comments.bottom += [*above, beside] if beside and seconds_in(beside) is None else above
        self._write(play, Stamp(self.stamp.begun, self.stamp.revision + 1, len(moments)))
        self._take_in(play, moments)

    def pin(self, play: Play, move: int, remark: Remark) -> None:
        """To the last move, if there are not so many. One that arrives twice is kept once."""
        move = min(max(move, 0), self.moves)
        if (move, remark) in self.remarks:
            return
        comment = remark.comment(play.game.players)
        if move:
            number = self._inputs[move - 1]
            above, beside = self._comments.at(moment := self.moments[number])
            self._comments.note(moment, [*dict.fromkeys([*above, comment])], beside)
            self._recorder.reword_from(number)
        elif comment not in self._comments.top:
            self._comments.top.append(comment)
        self._write(play, self.stamp)
        self.remarks.append((move, remark))

    def keep_a_copy(self) -> None:
        """Of the trace as it is, under a name of its own."""
        stem = self.name.removesuffix(".trace") + "-earlier"
        self._folder.create(stem, ".trace", self._folder.read_bytes(self.name))

    def _add(self, moments: list[Moment]) -> None:
        self._inputs += [n for n, one in enumerate(moments, len(self.moments)) if one.site]
        self.moments += moments

    def _take_in(self, play: Play, moments: list[Moment]) -> None:
        self.moments, self._inputs, comments = [], [], self._comments
        self._add(moments)
        places: dict[int | None, list[str]] = {0: comments.top}
        places |= {move: comments.at(moments[n])[0] for move, n in enumerate(self._inputs, 1)}
        self.remarks = [
            (move, remark)
            for move, lines in (places | {None: comments.bottom}).items()
            for line in lines
            if (remark := Remark.of(line, play.game.players))
        ]

    @speaking(ENGLISH)
    def _write(self, play: Play, stamp: Stamp) -> None:
        self._folder.path(self.name)  # It may have become a link since.
        self._comments.top[0] = stamp.comment()
        self._recorder.save(play)
        self.stamp = stamp


def _needs_nobody(moment: Moment) -> bool:
    return not moment.site or was_forced(moment)
