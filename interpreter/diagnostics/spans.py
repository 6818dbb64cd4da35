"""The text of a file, and places in it."""

import re
import unicodedata
from pathlib import Path
from typing import NamedTuple


class Source:
    """A file's text with plain line ends and composed accents, and the name that messages use."""

    def __init__(self, name: str, text: str, path: Path | None = None) -> None:
        self.name = name
        self.text = unicodedata.normalize("NFC", re.sub("\r\n?", "\n", text.removeprefix("\ufeff")))
        self.path = path
        self.lines = self.text.split("\n")

    def __repr__(self) -> str:
        return f"Source({self.name!r})"

    def line_span(self, line: int = 1) -> "Span":
        """A whole line, without its indentation."""
        text = self.lines[line - 1]
        return Span(self, line, len(text) - len(text.lstrip()) + 1, line, len(text) + 1)


class Span(NamedTuple):
    """From one character up to another. Lines and columns count from 1."""

    source: Source
    line: int
    column: int
    end_line: int
    end_column: int

    def __str__(self) -> str:
        return f"{self.source.name}:{self.line}"

    def has_line_of(self, other: "Span") -> bool:
        """Whether another begins on one of its lines."""
        return self.source is other.source and self.line <= other.line <= self.end_line

    @property
    def line_text(self) -> str:
        """The whole line on which it begins, without its indentation."""
        return self.source.line_span(self.line).text

    @property
    def whole_text(self) -> str:
        """What it covers of all its lines."""
        rows = self.source.lines[self.line - 1 : self.end_line]
        rows[-1] = rows[-1][: self.end_column - 1]
        return "\n".join(rows)[self.column - 1 :]

    @property
    def text(self) -> str:
        """What it covers of its first line."""
        line = self.source.lines[self.line - 1]
        return line[self.column - 1 : self.end_column - 1 if self.end_line == self.line else None]
