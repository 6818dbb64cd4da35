"""A small picture that stands for a game: its board in play, or else its cards or dice."""

import cmath
import math
from contextlib import suppress

from ruleplay.model.compiled import Compiled
from ruleplay.model.types import Kind, PileOf, bounds, core
from ruleplay.render.palette import Palette
from ruleplay.render.picture import tokens
from ruleplay.render.picture.coordinates import Frame
from ruleplay.render.picture.landscape import drawing_of
from ruleplay.render.picture.shapes import Shape, group, moved
from ruleplay.render.templating import render
from ruleplay.runtime.game import Game
from ruleplay.runtime.history import moments
from ruleplay.runtime.play import GameFault
from ruleplay.runtime.view import Standing

_INPUTS_PLAYED = 24
_MOST_CARDS = 3
_MOST_DICE = 5
_STILL_LIFE = Frame(-100 - 56j, 200 + 112j)


def box_art_svg(game: Game) -> str:
    """The same every time."""
    compiled = game.compiled
    palette, (start, size) = Palette(compiled), _STILL_LIFE
    if compiled.tree.board_name:
        standing = _under_way(game)
        drawing = drawing_of(compiled, palette, [standing])
        shapes = [*drawing.whole(standing), *drawing.standing_pieces(standing)]
        start, size = drawing.frame
    else:
        shapes = _cards(compiled, palette) or _dice(compiled, palette) or _pawns(palette)
    shapes = [group(shapes, transform=moved(-start))]
    width, height = round(size.real), round(size.imag)
    return render(
        "board.svg", title=game.title, width=width, height=height, shapes=shapes, bare=True
    )


def _under_way(game: Game) -> Standing:
    play, standing = game.start(), Standing(game.compiled, None)
    with suppress(GameFault):
        for _ in range(_INPUTS_PLAYED):
            if play.site:
                play.step()
    for moment in moments(play.last):
        standing.advance(moment)
    return standing


def _cards(game: Compiled, palette: Palette) -> list[Shape]:
    """A fan of the largest deck."""
    decks = [core(one.type) for one in game.attributes if isinstance(one.type, PileOf)]
    decks = decks or [core(one.type) for one in game.attributes if one.secret and not game.dice]
    if not (kinds := [one for one in decks if one and one is not game.players]):
        return []
    deck = max(kinds, key=lambda one: len(one) if isinstance(one, Kind) else 0)
    low, high = bounds(deck)
    count = min(_MOST_CARDS, high - low + 1)
    words = [low + (high - low) * at // max(1, count - 1) for at in range(count)]
    faces = [None, *(palette.card(deck, word) for word in words)]
    turns = [13 * (at - count / 2) for at in range(len(faces))]
    return [
        group(
            tokens.card(face),
            transform=moved(178j + cmath.rect(184, math.radians(turn - 90)), 1, turn),
        )
        for face, turn in zip(faces, turns, strict=True)
    ]


def _dice(game: Compiled, palette: Palette) -> list[Shape]:
    """As if just thrown."""
    dice = [*game.dice.items()][:_MOST_DICE]
    scale = min(1.5, 3.8 / max(1, len(dice)))
    return [
        group(
            tokens.die_face(
                palette,
                of,
                faces[(4 + 3 * at + at // 2) % len(faces)],
                palette.look("Die", name).colour,
            ),
            transform=moved(
                complex(50 * scale * (at - (len(dice) - 1) / 2), 8 * (-1) ** at * (len(dice) > 1)),
                scale,
                (at * 23) % 40 - 14,
            ),
        )
        for at, (name, (of, faces)) in enumerate(dice)
    ]


def _pawns(palette: Palette) -> list[Shape]:
    players = palette.players[:3]
    return [
        group(tokens.piece(paint), transform=moved(56 * (at - (len(players) - 1) / 2) + 8j, 1.4))
        for at, paint in enumerate(players)
    ]
