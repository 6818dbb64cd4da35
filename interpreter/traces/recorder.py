"""Keeps a trace file up to date while its game is played."""

from collections.abc import Iterable
from itertools import takewhile
from pathlib import Path

from ruleplay.diagnostics.record import error
from ruleplay.model.compiled import Compiled
from ruleplay.runtime import history
from ruleplay.runtime.history import Moment
from ruleplay.runtime.notation import ITSELF
from ruleplay.runtime.play import Play
from ruleplay.runtime.transcript import Comments, carried_lines, header_lines, moment_lines
from ruleplay.sources.writing import write_atomically


class Recorder:
    """The file is replaced whole, so whenever the program is stopped it holds a complete trace."""

    def __init__(self, path: Path, comments: Comments | None = None) -> None:
        self.path, self._comments = path, comments or Comments()
        self._body = bytearray()
        self._written: list[tuple[Moment, int]] = []
        """Each with the place in `_body` at which its lines begin."""
        self._numbers: dict[int, int] = {}
        """In `_written`, by a moment's id."""
        self._undone: list[str] | None = None
        self._carried: tuple[Compiled, bytes] | None = None
        self._remarks: list[str] = []
        self._content = self._on_disk()

    def remark(self, sentence: str) -> None:
        """A comment for the trace. It stands at the end until there is a line to put it above."""
        self._remarks.append(f"# {sentence}")
        self._comments.bottom.append(self._remarks[-1])

    def reword_from(self, number: int) -> None:
        """The comments at the moment of that number have changed."""
        while len(self._written) > number:
            moment, start = self._written.pop()
            del self._numbers[id(moment)], self._body[start:]
            self._undone = None

    def save(self, play: Play) -> None:
        """Goes through only the moments that are new."""
        game, comments = play.game.compiled, self._comments
        self._catch_up(play)
        if self._undone is None:
            self._undone = [*comments.undone(play.last)]
        head = _encoded([*comments.top, *header_lines(play, None, True)])
        gap = b"\n" if self._body and not self._body.startswith(b"\n") else b""
        end = ["", *self._undone, *comments.bottom, f"# {play.outcome()}"]
        if not self._carried or self._carried[0] is not game:
            self._carried = game, _encoded(carried_lines(game))
        content = b"".join([head, gap, self._body, _encoded(end), self._carried[1]])
        # No lock holds off a text editor, or another computer that shares the folder.
        if self._on_disk() not in (self._content, b""):
            raise error("unwritable-file.changed", None, file=self.path)
        write_atomically(self.path, content)
        self._content = content

    def _catch_up(self, play: Play) -> None:
        new = [*takewhile(lambda one: id(one) not in self._numbers, history.backwards(play.last))]
        known = new[-1].previous if new else play.last
        self.reword_from(self._numbers[id(known)] + 1 if known else 0)
        for moment in reversed(new):
            if self._remarks:
                del self._comments.bottom[-len(self._remarks) :]
                self._comments.add(moment, ITSELF, self._remarks, "")
                self._remarks = []
            lines = _encoded(moment_lines(play.game.compiled, moment, None, self._comments))
            self._numbers[id(moment)] = len(self._written)
            self._written.append((moment, len(self._body)))
            self._body += lines

    def _on_disk(self) -> bytes:
        return self.path.read_bytes() if self.path.is_file() else b""


def _encoded(lines: Iterable[str]) -> bytes:
    return "\n".join([*lines, ""]).encode(errors="replace")
