"""Keeps a trace file up to date while its game is played."""

from itertools import chain
from pathlib import Path

from ruleplay.language.files import write_atomically
from ruleplay.traces import history
from ruleplay.traces.history import Moment
from ruleplay.traces.play import Play
from ruleplay.traces.write import Comments, moment_lines, trace_text


class Recorder:
    """The file is replaced whole, so whenever the program is stopped it holds a complete trace."""

    def __init__(self, path: Path, comments: Comments | None = None) -> None:
        self.path, self._comments = path, comments
        self._written: list[tuple[Moment, list[str]]] = []

    def save(self, play: Play) -> None:
        """Words only the moments that are new."""
        moments, written = history.moments(play.last), self._written
        del written[len(moments) :]
        while written and written[-1][0] is not moments[len(written) - 1]:
            written.pop()
        for moment in moments[len(written) :]:
            lines = moment_lines(play.game.compiled, moment, None, self._comments)
            written.append((moment, list(lines)))
        body = chain.from_iterable(lines for _, lines in written)
        text = trace_text(play, with_rules=True, comments=self._comments, body=body)
        write_atomically(self.path, text)
