"""Small things that stand on a board or beside it: pieces, marks, counters and dice."""

import cmath
import math
import textwrap
import unicodedata

from ruleplay.model.types import Kind, Plain
from ruleplay.render.palette import INK, WHITE, Paint, Palette, blend, ink_on
from ruleplay.render.picture.shapes import Shape, box, disc, label, pair, shape

NEUTRAL = Paint("", "", "#6d7078", None)

BACK, _COVERED = "#344877", "#dde3f2"
_CARD_LETTERS = 9
_PAWN = "M-14,11C-14,0 -8,-5 -5,-11A9.5,9.5 0 1 1 5,-11C8,-5 14,0 14,11Q0,18 -14,11Z"
_PIPS = {
    1: (0j,),
    2: (1 - 1j, -1 + 1j),
    3: (1 - 1j, 0j, -1 + 1j),
    4: (1 + 1j, 1 - 1j, -1 + 1j, -1 - 1j),
    5: (1 + 1j, 1 - 1j, 0j, -1 + 1j, -1 - 1j),
    6: (1 + 1j, 1 + 0j, 1 - 1j, -1 + 1j, -1 + 0j, -1 - 1j),
}


def piece(paint: Paint, usual: str = "pawn", number: str = "") -> list[Shape]:
    """A player's piece or mark, round the origin."""
    colour, form = paint.colour or INK, paint.shape or usual
    rim = blend(colour, "#000000", 0.55)
    if form == "plain":
        return [label(paint.sign + number, 0j, 50, colour, room=56, style="mark")]
    if form == "disc":
        sign = "·".join(filter(None, [paint.sign, number]))
        is_pictogram = len(sign) == 1 and unicodedata.category(sign) == "So"
        return [
            disc(0j, 24, "body", fill=colour, stroke=rim),
            disc(0j, 17.5, "groove", stroke=blend(colour, "#000000", 0.16)),
            label(sign, 0j, 30 if is_pictogram else 17, paint.ink, room=30),
        ]
    return [
        shape("ellipse", "shadow", cx=2, cy=13, rx=17, ry=6),
        shape("path", "halo", d=_PAWN),
        shape("path", "body", d=_PAWN, fill=colour, stroke=rim),
        label(paint.sign, -19j, 10, paint.ink, 14) if number else disc(-3 - 22j, 2.6, "shine"),
        label(number or paint.sign, 3j, 14, paint.ink, room=20),
    ]


def card(paint: Paint | None, covered: bool = False) -> list[Shape]:
    """A card 44 wide and 56 high round the origin; without a paint, its back."""
    if paint is None:
        return [box(0j, 44 + 56j, 5, "face", BACK), box(0j, 34 + 46j, 3, "inlay")]
    rows = textwrap.wrap(
        paint.sign, _CARD_LETTERS, max_lines=3, placeholder="…", break_long_words=False
    )
    size = 12 if len(paint.sign) > (2 if paint.sign == paint.name else 4) else 20
    return [
        box(0j, 44 + 56j, 5, "face covered" if covered else "face", _COVERED if covered else WHITE),
        *(
            label(row, (at - (len(rows) - 1) / 2) * (size + 1) * 1j, size, paint.colour or INK, 40)
            for at, row in enumerate(rows)
        ),
    ]


def track(steps: int, reached: int) -> tuple[Shape, ...]:
    """A marker on a track, 96 wide round the origin."""
    places = [complex(88 * step / steps - 44) for step in range(steps + 1)]
    dots = (disc(at, 1.5, fill="#b9b4a6") for at in places)
    return (*dots, disc(places[reached], 4, "marker"))


def sunflower(count: int, radius: float) -> list[complex]:
    """Points that fill a circle evenly."""
    return [cmath.rect(radius * math.sqrt((at + 0.5) / count), 2.4 * at) for at in range(count)]


def wedges(colours: list[str], radius: float) -> list[Shape]:
    """A circle in equal slices, the first of them at the top."""
    edges = [
        cmath.rect(radius, 2 * math.pi * ((at - 0.5) / len(colours) - 0.25))
        for at in range(len(colours) + 1)
    ]
    size = pair(complex(radius, radius))
    return [
        shape("path", "wedge", d=f"M0,0L{pair(start)}A{size} 0 0 1 {pair(end)}Z", fill=colour)
        for colour, start, end in zip(colours, edges, edges[1:], strict=False)
    ]


def die_face(palette: Palette, of: Plain, face: int | None, body: str | None) -> list[Shape]:
    """A die 40 wide round the origin. Without a face it is blank."""
    body = body or WHITE
    ink = ink_on(body)
    shapes = [box(0j, 40 + 40j, 9, "die", body)]
    if face is None:
        return shapes
    if isinstance(of, Kind):
        paint = palette.of(of)[face]
        if paint.colour:
            return [
                *shapes,
                disc(0j, 14, "dot", fill=paint.colour),
                label(paint.sign, 0j, 14, paint.ink, 22),
            ]
        return [*shapes, label(paint.sign or paint.name, 0j, 20, ink, room=34)]
    if of.low >= 1 and of.high <= len(_PIPS):
        return shapes + [disc(10 * at, 3.9, fill=ink) for at in _PIPS[face]]
    return [*shapes, label(str(face), 0j, 22, ink, room=34)]


def die_icon(palette: Palette, of: Plain, faces: tuple[int, ...], body: str | None) -> list[Shape]:
    """A die that shows which die it is rather than a roll: all its colours, or its best face."""
    paints = [palette.of(of)[face] for face in dict.fromkeys(faces)] if isinstance(of, Kind) else []
    colours = [paint.colour for paint in paints if paint.colour]
    if len(colours) > 1:
        return [*die_face(palette, of, None, body), *wedges(colours, 15)]
    return die_face(palette, of, 5 if 5 in faces else max(faces), body)
