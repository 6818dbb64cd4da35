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
        self.remarks: list[tuple[int, Remark]] = []
        """Each with the number of its moment."""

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
        if book.stamp.step and ahead and ahead[0].site and all(map(_needs_nobody, ahead)):
            del moments[book.stamp.step :]
        book.moments, play.last = moments, moments[-1]
        for number, moment in enumerate(moments):
            remarks = (Remark.of(one, play.game.players) for one in book._comments.at(moment)[0])
            book.remarks += [(number, remark) for remark in remarks if remark]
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
        self.moments += new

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
        self.moments, self.remarks = moments, [one for one in self.remarks if one[0] < kept]

    def pin(self, play: Play, number: int, remark: Remark) -> None:
        """A remark that arrives twice is kept once."""
        # The set-up has no line of its own to stand above.
        number = max(number, 1)
        if (number, remark) in self.remarks:
            return
        comment = remark.comment(play.game.players)
        if number < len(self.moments):
            above, beside = self._comments.at(moment := self.moments[number])
            self._comments.note(moment, [*dict.fromkeys([*above, comment])], beside)
            self._recorder.reword_from(number)
        elif comment not in self._comments.top:
            self._comments.top.append(comment)
        self._write(play, self.stamp)
        self.remarks.append((number, remark))

    def keep_a_copy(self) -> None:
        """Of the trace as it is, under a name of its own."""
        stem = self.name.removesuffix(".trace") + "-earlier"
        self._folder.create(stem, ".trace", self._folder.read_bytes(self.name))

    @speaking(ENGLISH)
    def _write(self, play: Play, stamp: Stamp) -> None:
        self._folder.path(self.name)  # It may have become a link since.
        self._comments.top[0] = stamp.comment()
        self._recorder.save(play)
        self.stamp = stamp


def _needs_nobody(moment: Moment) -> bool:
    return not moment.site or was_forced(moment)
