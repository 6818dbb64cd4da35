"""A board as an SVG file, with its title and its key."""

import textwrap
from collections.abc import Iterator

from ruleplay.diagnostics.record import error
from ruleplay.diagnostics.words import say
from ruleplay.render.palette import Paint, Palette
from ruleplay.render.picture import legend, tokens
from ruleplay.render.picture.drawing import Drawing
from ruleplay.render.picture.landscape import drawing_of
from ruleplay.render.picture.shapes import Shape, disc, group, label, moved, text_width
from ruleplay.render.templating import render
from ruleplay.runtime.audiences import ONLOOKER
from ruleplay.runtime.game import Game
from ruleplay.runtime.view import opening

_MARGIN = 24
_NARROWEST = 420
_COLUMN = 380
_LINE = 18


def board_svg(game: Game) -> str:
    """The board as it is set up, without secrets."""
    compiled = game.compiled
    if compiled.tree.board_name is None:
        raise error("no-board.picture", None, title=game.title)
    palette = Palette(compiled)
    standing, dealt = opening(game, ONLOOKER)
    drawing = drawing_of(compiled, palette, [standing])
    start, size = drawing.frame
    sheet = _Sheet(max(_NARROWEST, size.real))
    sheet.write(game.title, 28, "title")
    about = compiled.words.text(compiled.tree.declarations["board", compiled.tree.board_name].doc)
    sheet.write(about + f" {say('board/random')}" * dealt, 14, "about")
    sheet.down += 12
    corner = complex((sheet.width - size.real) / 2, sheet.down)
    board = [*drawing.whole(standing), *drawing.standing_pieces(standing)]
    sheet.shapes.append(group(board, transform=moved(corner - start)))
    sheet.down += size.imag + 10
    key = legend.key(compiled, palette, drawing, standing)
    sheet.row([*_players(palette, drawing), *map(_colour, key.colours)])
    sheet.columns(key.entries)
    return render(
        "board.svg",
        title=game.title,
        width=round(sheet.width + 2 * _MARGIN),
        height=round(sheet.down + 2 * _MARGIN),
        shapes=[group(sheet.shapes, transform=moved(_MARGIN * (1 + 1j)))],
    )


def _players(palette: Palette, drawing: Drawing) -> Iterator[tuple[Shape, str]]:
    usual = "pawn" if drawing.pieces else "disc"
    for paint in palette.players if drawing.pieces or drawing.faces.show_players else ():
        yield (
            group(tokens.piece(paint, usual), transform=moved(2j * (usual == "pawn"), 0.52)),
            paint.name,
        )


def _colour(paint: Paint) -> tuple[Shape, str]:
    dot = [disc(0j, 11, "dot", fill=paint.colour), label(paint.sign, 0j, 11, paint.ink, 18)]
    return group(dot), paint.name


def _wrapped(text: str, size: float, width: float) -> list[str]:
    """Running text is narrower than the bold labels that `text_width` is made for."""
    letter = 0.86 * text_width(text, size) / max(1, len(text)) or 1
    return textwrap.wrap(text, max(8, int(width / letter)))


class _Sheet:
    """Fills a page from the top down."""

    def __init__(self, width: float) -> None:
        self.width, self.down = width, 0.0
        self.shapes: list[Shape] = []

    def write(self, text: str, size: float, style: str) -> None:
        for row in _wrapped(text, size * (1.15 if style == "title" else 1), self.width):
            self.shapes.append(label(row, 1j * (self.down + 0.6 * size), size, style=style))
            self.down += 1.35 * size

    def row(self, items: list[tuple[Shape, str]]) -> None:
        across = 0.0
        for icon, name in items:
            written = min(text_width(name, 13), self.width - 44)
            if across + written + 44 > self.width:
                across, self.down = 0, self.down + 32
            at = complex(across + 14, self.down + 18)
            text = label(name, at + 18, 13, room=written, style="about")
            self.shapes += [group([icon], transform=moved(at)), text]
            across += written + 44
        self.down += 42 * bool(items)

    def columns(self, entries: list[legend.Entry]) -> None:
        count = max(1, int(self.width // _COLUMN))
        width = self.width / count
        for first in range(0, len(entries), count):
            cells = enumerate(entries[first : first + count])
            self.down += max([self._entry(entry, at * width, width) for at, entry in cells])

    def _entry(self, entry: legend.Entry, left: float, width: float) -> float:
        """Draws it, and gives its height."""
        for place, sample in enumerate(entry.samples):
            at = complex(left + 26 + 52 * place, self.down + 26)
            self.shapes.append(group(sample, transform=moved(at, 0.76)))
        indent = 52 * len(entry.samples) + 10
        at, room = complex(left + indent, self.down + 12), width - indent - 14
        rows = _wrapped(entry.text, 13, room)
        self.shapes.append(label(entry.name, at, 14, room=room, style="term"))
        self.shapes += (
            label(row, at + 1j * _LINE * (place + 1), 13, style="about")
            for place, row in enumerate(rows)
        )
        return max(62, _LINE * (len(rows) + 1) + 14)
