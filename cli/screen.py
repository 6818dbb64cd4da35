"""Pictures on the terminal."""

import os
import shutil
import sys
from collections.abc import Iterable
from colorsys import rgb_to_hls
from functools import cache
from typing import TYPE_CHECKING

import click

from ruleplay.diagnostics.report import printable
from ruleplay.diagnostics.words import say
from ruleplay.render.terminal.position import position_lines
from ruleplay.render.terminal.text import Ink, Line, plain, wrapped
from ruleplay.runtime.play import Play

if TYPE_CHECKING:
    from ruleplay.render.narration.narrator import Sentence

_LEVELS = (0, 95, 135, 175, 215, 255)
"""Of each primary in the cube of 216 colours, which nearly every terminal has."""
_NARROWEST = 40


def width() -> int:
    """One less than the terminal's, where a full line may wrap."""
    return max(_NARROWEST, shutil.get_terminal_size().columns - 1)


def show(lines: Iterable[Line]) -> None:
    """In colour on a terminal, unless NO_COLOR is set."""
    coloured = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    if coloured and os.environ.get("TERM") != "dumb":
        click.echo("\n".join("".join(map(_styled, line)) for line in lines))
    else:
        click.echo(plain(lines))


def show_position(play: Play, seat: int | None) -> None:
    """As a seat sees it."""
    show(position_lines(play, seat, width()))


def tell(sentences: Iterable["Sentence"], remark: str = "", with_rules: bool = False) -> None:
    """Each under its turn. A remark goes beside the first."""
    lines: list[Line] = []
    rule = ""
    for one in sentences:
        is_heading = one.kind in ("turn", "closing")
        margin = 0 if is_heading or not one.turn else 2 if one.kind == "input" else 4
        words = [[Ink(word, bold=is_heading)] for word in one.text.split(" ")]
        words += [[Ink(remark, dim=True)]] * bool(remark)
        lines += [[]] * (one.kind == "turn") + wrapped(
            [Ink(" " * margin)], words, width(), margin + 2, 1
        )
        if with_rules and one.rule not in ("", rule):
            cited = say("narration/rule", rule=one.rule, place=one.place)
            words = [[Ink(word, dim=True)] for word in cited.split(" ")]
            lines += wrapped([Ink(" " * (margin + 4))], words, width(), margin + 4, 1)
        remark, rule = "", one.rule
    if lines:
        show(lines)


def wipe() -> None:
    """Leaves nothing on a terminal, nor in what has scrolled off it."""
    if sys.stdout.isatty():
        click.echo("\033[H\033[2J\033[3J", nl=False)


def _styled(ink: Ink) -> str:
    text = printable(ink.text).replace("\t", " ")
    if not text or not (ink.colour or ink.ground or ink.bold or ink.dim):
        return text
    colour = ink.colour if ink.ground or _is_legible(ink.colour) else None
    return click.style(
        text, _nearest(colour), _nearest(ink.ground), bold=ink.bold or None, dim=ink.dim or None
    )


def _is_legible(colour: str | None) -> bool:
    """Whether text in it shows on both a dark and a light terminal."""
    return colour is not None and 200 < sum(bytes.fromhex(colour[1:])) < 600


@cache
def _nearest(colour: str | None) -> int | tuple[int, int, int] | None:
    """Of the terminal's colours. The hue counts most, or red would pass for orange."""
    if colour is None:
        return None
    parts = bytes.fromhex(colour[1:])
    if os.environ.get("COLORTERM") in ("truecolor", "24bit"):
        return parts[0], parts[1], parts[2]
    if max(parts) - min(parts) < 20 and 8 <= min(parts) < 238:
        return 232 + min(23, round((sum(parts) / 3 - 8) / 10))
    hue, light, vivid = rgb_to_hls(*(part / 255 for part in parts))

    def distance(index: int) -> float:
        levels = (_LEVELS[index // 6**place % 6] / 255 for place in (2, 1, 0))
        other_hue, other_light, other_vivid = rgb_to_hls(*levels)
        turn = min(abs(hue - other_hue), 1 - abs(hue - other_hue))
        return 6 * turn * vivid + 2 * abs(light - other_light) + abs(vivid - other_vivid) / 2

    return 16 + min(range(216), key=distance)
