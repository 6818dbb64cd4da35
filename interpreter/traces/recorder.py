"""Keeps a trace file up to date while its game is played."""

from itertools import chain
from pathlib import Path

from ruleplay.diagnostics.record import error
from ruleplay.runtime import history
from ruleplay.runtime.history import ITSELF, Moment
from ruleplay.runtime.play import Play
from ruleplay.runtime.transcript import Comments, moment_lines, trace_text
from ruleplay.sources.writing import write_atomically


class Recorder:
    """The file is replaced whole, so whenever the program is stopped it holds a complete trace."""

    def __init__(self, path: Path, comments: Comments | None = None) -> None:
        self.path, self._comments = path, comments or Comments()
        self._written: list[tuple[Moment, list[str]]] = []
        self._remarks: list[str] = []
        self._content = self._on_disk()

    def remark(self, sentence: str) -> None:
        """A comment for the trace. It stands at the end until there is a line to put it above."""
        self._remarks.append(f"# {sentence}")
        self._comments.bottom.append(self._remarks[-1])

    def reword_from(self, moment: int) -> None:
        """The comments at the moment of that number have changed."""
        del self._written[moment:]

    def save(self, play: Play) -> None:
        """Words only the moments that are new."""
        moments, written = history.moments(play.last), self._written
        del written[len(moments) :]
        while written and written[-1][0] is not moments[len(written) - 1]:
            written.pop()
        for moment in moments[len(written) :]:
            if self._remarks:
                del self._comments.bottom[-len(self._remarks) :]
                self._comments.add(moment, ITSELF, self._remarks, "")
                self._remarks = []
            lines = moment_lines(play.game.compiled, moment, None, self._comments)
            written.append((moment, list(lines)))
        body = chain.from_iterable(lines for _, lines in written)
        text = trace_text(play, with_rules=True, comments=self._comments, body=body)
        # No lock holds off a text editor, or another computer that shares the folder.
        if self._on_disk() not in (self._content, b""):
            raise error("unwritable-file.changed", None, file=self.path)
        content = text.encode(errors="replace")
        write_atomically(self.path, content)
        self._content = content

    def _on_disk(self) -> bytes:
        return self.path.read_bytes() if self.path.is_file() else b""
