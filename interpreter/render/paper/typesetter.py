"""Runs Typst on one of our templates. Everything else reaches it as JSON, so no text is markup."""

import hashlib
import json
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import typst

from ruleplay.diagnostics.languages import language
from ruleplay.diagnostics.record import Diagnostic, as_warning, diagnostic
from ruleplay.diagnostics.report import printable
from ruleplay.diagnostics.spans import Span
from ruleplay.diagnostics.words import Phrase
from ruleplay.render.picture.coordinates import Frame
from ruleplay.render.picture.shapes import Shape, figure
from ruleplay.render.templating import render
from ruleplay.sources.layers import Stack

PAPERS = {"a4": 210 + 297j, "letter": 215.9 + 279.4j}
"""Sizes on paper are in millimetres, across and down."""
_TEMPLATES = ("common", "cards", "blocks", "measure", "kit", "book")
_ASTRAY = re.compile("[\ud800-\udfff\ufe0e\ufe0f]")
"""Halves of characters, and requests for an emoji's style, which no font here has."""


class Printed(NamedTuple):
    """A PDF, and what the designer should know of it."""

    pdf: bytes
    warnings: list[Diagnostic]


@cache
def _fonts() -> typst.Fonts:
    """Only those in Typst's wheel, so that every machine prints the same."""
    return typst.Fonts(include_system_fonts=False)


class Typesetter:
    """For one document. Typst can read nothing but the files in `folder`."""

    def __init__(self, folder: Path, paper: str) -> None:
        self._folder, self.paper = folder, PAPERS[paper]
        self._characters: set[str] = set()
        for name in _TEMPLATES:
            template = files("ruleplay.render").joinpath("templates", f"{name}.typ")
            (folder / template.name).write_bytes(template.read_bytes())

    def file(self, content: bytes, suffix: str, checksum: str = "") -> str:
        """The name under which a template finds it."""
        name = (checksum or hashlib.sha256(content).hexdigest())[:16] + suffix
        (self._folder / name).write_bytes(content)
        return name

    def figure(self, shapes: Iterable[Shape], frame: Frame) -> str:
        """The name of a picture of these shapes."""
        start, size = frame
        view_box = " ".join(map(figure, (start.real, start.imag, size.real, size.imag)))
        svg = render("figure.svg", shapes=shapes, view_box=view_box)
        self._characters.update(svg)
        return self.file(svg.encode(errors="replace"), ".svg")

    def _plain(self, value: object) -> object:
        if isinstance(value, str | Phrase):
            lines = unicodedata.normalize("NFC", _ASTRAY.sub("", str(value))).split("\n")
            text = "\n".join(printable(line.replace("\t", " ")) for line in lines)
            self._characters.update(text)
            return text
        if isinstance(value, complex):
            return [value.real, value.imag]
        if hasattr(value, "_asdict"):
            value = {"is": type(value).__name__, **value._asdict()}
        if isinstance(value, Mapping):
            return {key: self._plain(item) for key, item in value.items()}
        return list(map(self._plain, value)) if isinstance(value, list | tuple) else value

    def _compiler(self, template: str, data: Mapping[str, object]) -> typst.Compiler:
        whole = self._plain({"paper": self.paper, "language": language(), **data})
        (self._folder / "data.json").write_text(json.dumps(whole))
        return typst.Compiler(self._folder / f"{template}.typ", self._folder, _fonts())

    def measure(self, question: str, things: object) -> Any:
        """What a function of measure.typ says of each thing."""
        compiler = self._compiler("measure", {"question": question, "things": things})
        return json.loads(compiler.query("<answer>", field="value", one=True))

    def print(self, template: str, data: Mapping[str, object], stack: Stack) -> Printed:
        """With a warning for each character that no font has, at its first place in the files."""
        # Without a date the same rules give the same file. Tags would triple a kit's size.
        pdf = self._compiler(template, data).compile(pdf_tags=template == "book")
        assert isinstance(pdf, bytes)
        unusual = sorted(one for one in self._characters if not one.isascii())
        lacking = zip(unusual, self.measure("is-lacking", unusual), strict=True)
        return Printed(pdf, _unprintable([one for one, is_lacking in lacking if is_lacking], stack))


@contextmanager
def typesetter(paper: str) -> Iterator[Typesetter]:
    """One whose files are removed afterwards."""
    with TemporaryDirectory(prefix="ruleplay-") as folder:
        yield Typesetter(Path(folder), paper)


def _unprintable(characters: list[str], stack: Stack) -> list[Diagnostic]:
    """One warning for those that first stand in one line."""
    by_line: dict[object, tuple[Span | None, list[str]]] = {}
    for character in characters:
        span = _first_place(character, stack)
        named = f"{character} (U+{ord(character):04X})"
        by_line.setdefault(span and span[:2], (span, []))[1].append(named)
    return [
        as_warning(diagnostic("unprintable.character", span, characters=named, count=len(named)))
        for span, named in by_line.values()
    ]


def _first_place(character: str, stack: Stack) -> Span | None:
    for source in (source for layer in stack for source in (*layer.sheets, layer.source)):
        if (at := source.text.find(character)) >= 0:
            line, column = source.text.count("\n", 0, at) + 1, at - source.text.rfind("\n", 0, at)
            return Span(source, line, column, line, column + 1)
    return None
