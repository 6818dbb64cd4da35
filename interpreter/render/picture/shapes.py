"""The elements of an SVG picture as plain data. Only a template turns them into markup."""

from collections.abc import Iterable
from typing import NamedTuple

from ruleplay.diagnostics.text_width import columns
from ruleplay.render.palette import INK

_LETTER_WIDTH = 0.62
"""Of bold text, as a share of the font size. The reader's font is unknown, so it is generous."""


class Shape(NamedTuple):
    """One element."""

    tag: str
    attributes: dict[str, str]
    text: str = ""
    children: tuple["Shape", ...] = ()


def figure(value: float) -> str:
    """A number, as short as a picture allows."""
    return f"{round(value, 1) + 0:.1f}".removesuffix(".0")


def shape(tag: str, style: str = "", **attributes: str | float | None) -> Shape:
    """`style` is a class of picture.css."""
    written = {
        name.replace("_", "-"): value if isinstance(value, str) else figure(value)
        for name, value in attributes.items()
        if value is not None
    }
    return Shape(tag, {"class": style, **written} if style else written)


def group(children: Iterable[Shape], style: str = "", **attributes: str | float | None) -> Shape:
    """Shapes that belong together."""
    return shape("g", style, **attributes)._replace(children=tuple(children))


def moved(to: complex, scale: float = 1, degrees: float = 0) -> str:
    """The value of a `transform`."""
    turn = f" rotate({figure(degrees)})" * bool(degrees)
    return f"translate({pair(to)}){turn}" + f" scale({scale:.2f})" * (scale != 1)


def pair(point: complex) -> str:
    """A point in a path."""
    return f"{figure(point.real)},{figure(point.imag)}"


def line(points: Iterable[complex], style: str, **attributes: str | float | None) -> Shape:
    """A path through points."""
    return shape("path", style, d="M" + " ".join(map(pair, points)), **attributes)


def disc(at: complex, radius: float, style: str = "", **attributes: str | float | None) -> Shape:
    """A circle."""
    return shape("circle", style, cx=at.real or None, cy=at.imag or None, r=radius, **attributes)


def box(at: complex, size: complex, corner: float, style: str, fill: str | None = None) -> Shape:
    """A rectangle round a middle."""
    start = at - size / 2
    return shape(
        "rect",
        style,
        x=start.real,
        y=start.imag,
        width=size.real,
        height=size.imag,
        rx=corner,
        fill=fill,
    )


def text_width(text: str, size: float) -> float:
    """An estimate."""
    return max(columns(text), len(text)) * size * _LETTER_WIDTH


def _most_letters(room: float) -> int:
    return max(2, int(room / (7 * _LETTER_WIDTH)))


def is_cut(text: str, room: float) -> bool:
    """Whether a label in that much room would lose some of it."""
    return len(text) > _most_letters(room)


def label(
    text: str, at: complex, size: float, fill: str = INK, room: float = 0, style: str = ""
) -> Shape:
    """Text round a middle. With `room` it shrinks to that width, and is cut if it gets tiny."""
    if room and text_width(text, size) > room:
        text = text[: _most_letters(room) - 1] + "…" if is_cut(text, room) else text
        size = min(size, room / text_width(text, 1))
    found = shape(
        "text", style, x=at.real or None, y=at.imag + 0.35 * size, font_size=size, fill=fill
    )
    return found._replace(text=text)
